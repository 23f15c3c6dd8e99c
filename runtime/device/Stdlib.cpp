// The functions of stdlib.h for integers, sorting and random numbers.
#include "runtime/device/Gpu.h"

using namespace opencuda::device;

extern "C" {
int isdigit(int character);
int isalpha(int character);
int isspace(int character);
int tolower(int character);
}

namespace {

using Compare = int (*)(const void *, const void *);

template <typename T> struct Division {
  T quotient;
  T remainder;
};
template struct Division<int>;
template struct Division<long>;

struct Parsed {
  bool isNegative = false;
  bool overflows = false;
  uint64_t magnitude = 0;

  int64_t asSigned() const {
    const uint64_t limit = uint64_t{INT64_MAX} + isNegative;
    const uint64_t kept = overflows ? limit : min(magnitude, limit);
    return int64_t(isNegative ? -kept : kept);
  }

  uint64_t asUnsigned() const {
    if (overflows)
      return UINT64_MAX;
    return isNegative ? -magnitude : magnitude;
  }
};

/// Above every base if it is no digit.
int digitValue(char character) {
  if (isdigit(character))
    return character - '0';
  return isalpha(character) ? tolower(character) - 'a' + 10 : INT32_MAX;
}

/// C23 added the prefix 0b.
Parsed parse(const char *text, char **end, int base, bool knowsBinary = false) {
  const char *next = text;
  while (isspace(*next))
    ++next;
  Parsed parsed{.isNegative = *next == '-'};
  next += *next == '-' || *next == '+';
  const auto takePrefix = [&](char letter, int itsBase) {
    if ((base == 0 || base == itsBase) && next[0] == '0' && tolower(next[1]) == letter &&
        digitValue(next[2]) < itsBase)
      next += 2, base = itsBase;
  };
  takePrefix('x', 16);
  if (knowsBinary)
    takePrefix('b', 2);
  if (base == 0)
    base = *next == '0' ? 8 : 10;

  const char *first = next;
  for (; digitValue(*next) < base; ++next)
    parsed.overflows |=
        __builtin_mul_overflow(parsed.magnitude, uint64_t(base), &parsed.magnitude) ||
        __builtin_add_overflow(parsed.magnitude, uint64_t(digitValue(*next)), &parsed.magnitude);
  if (end)
    *end = const_cast<char *>(next == first ? text : next);
  return parsed;
}

/// One sequence for the whole device, as the host's threads share one. It holds the seed in its
/// upper half, and counts the draws in its lower.
uint64_t randomState = uint64_t{1} << 32;

} // namespace

#define PARSE_FUNCTION(T, name, conversion)                                                        \
  T name(const char *text, char **end, int base) { return parse(text, end, base).conversion(); }   \
  T __isoc23_##name(const char *text, char **end, int base) {                                      \
    return parse(text, end, base, true).conversion();                                              \
  }

extern "C" {

PARSE_FUNCTION(long, strtol, asSigned)
PARSE_FUNCTION(long long, strtoll, asSigned)
PARSE_FUNCTION(unsigned long, strtoul, asUnsigned)
PARSE_FUNCTION(unsigned long long, strtoull, asUnsigned)

int atoi(const char *text) { return int(parse(text, nullptr, 10).asSigned()); }
long atol(const char *text) { return parse(text, nullptr, 10).asSigned(); }
long long atoll(const char *text) { return parse(text, nullptr, 10).asSigned(); }

Division<int> div(int a, int b) { return {a / b, a % b}; }
Division<long> ldiv(long a, long b) { return {a / b, a % b}; }
Division<long> lldiv(long a, long b) { return {a / b, a % b}; }

void srand(unsigned seed) { gpu::store(randomState, uint64_t{seed} << 32); }

/// SplitMix64, which needs only a counter.
int rand() {
  uint64_t bits = gpu::fetchAdd<uint64_t>(randomState, 1) * 0x9e3779b97f4a7c15;
  bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
  return int(bits >> 33);
}

ALWAYS_INLINE void *bsearch(const void *key, const void *items, size_t count, size_t size,
                            Compare compare) {
  for (size_t low = 0, high = count; low < high;) {
    const size_t middle = low + (high - low) / 2;
    const char *item = static_cast<const char *>(items) + middle * size;
    const int order = compare(key, item);
    if (order == 0)
      return const_cast<char *>(item);
    order < 0 ? high = middle : low = middle + 1;
  }
  return nullptr;
}

/// Heapsort, which needs neither recursion nor memory.
ALWAYS_INLINE void qsort(void *items, size_t count, size_t size, Compare compare) {
  const auto at = [=](size_t index) { return static_cast<char *>(items) + index * size; };
  const auto exchange = [=](char *left, char *right) {
    for (size_t i = 0; i < size; ++i) {
      const char kept = left[i];
      left[i] = right[i];
      right[i] = kept;
    }
  };
  for (size_t unheaped = count / 2; count > 1;) {
    if (unheaped > 0)
      --unheaped;
    else
      exchange(at(0), at(--count));
    for (size_t parent = unheaped, child; (child = 2 * parent + 1) < count; parent = child) {
      child += child + 1 < count && compare(at(child), at(child + 1)) < 0;
      if (compare(at(parent), at(child)) >= 0)
        break;
      exchange(at(parent), at(child));
    }
  }
}
}
