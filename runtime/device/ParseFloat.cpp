// strtod and its kin, rounded to nearest.
#include "runtime/device/Decimal.h"

using namespace opencuda::device;

extern "C" {
int isalnum(int character);
int isdigit(int character);
int isspace(int character);
int isxdigit(int character);
int tolower(int character);
int strncasecmp(const char *left, const char *right, size_t limit);
long strtol(const char *text, char **end, int base);
}

namespace {

/// The digits of a number's text, which may have a point among them.
struct Numeral {
  bool isHexadecimal = false;
  const char *begin = nullptr;
  const char *end = nullptr;
  /// The power of ten, or of two if it is hexadecimal, that a one as its first digit stands for.
  int64_t place = 0;

  /// The sign of this number less mantissa * 2^exponent.
  int compare(uint64_t mantissa, int exponent) const {
    if (isHexadecimal)
      return compareDigits(4, exponent, exponent + 63, [=](int64_t at) {
        const int64_t shift = at - exponent;
        if (shift <= -4 || shift >= 64)
          return 0;
        return int((shift < 0 ? mantissa << -shift : mantissa >> shift) % 16);
      });
    uint32_t storage[Decimal::limbsFor(-1075)];
    const Decimal other(mantissa, exponent, storage);
    return compareDigits(1, min(exponent, 0), other.leadingPlace(),
                         [&](int64_t at) { return other.digit(at); });
  }

private:
  /// The other number has digits from the place `highest` down to `lowest`.
  template <typename DigitAt>
  int compareDigits(int step, int64_t lowest, int64_t highest, DigitAt digitAt) const {
    for (int64_t at = place + step; at <= highest; at += step)
      if (digitAt(at) != 0)
        return -1;
    const char *next = begin;
    for (int64_t at = place; next < end || at + step > lowest; at -= step) {
      next += next < end && *next == '.';
      const int character = next < end ? tolower(*next++) : '0';
      const int digit = character <= '9' ? character - '0' : character - 'a' + 10;
      if (const int difference = digit - digitAt(at))
        return difference;
    }
    return 0;
  }
};

/// Moves `text` past the numeral. One without digits has a null `begin`.
Numeral takeNumeral(const char *&text) {
  Numeral numeral;
  numeral.isHexadecimal = strncasecmp(text, "0x", 2) == 0 && isxdigit(text[2 + (text[2] == '.')]);
  const char *next = numeral.isHexadecimal ? text + 2 : text;
  const auto skipDigits = [&] {
    const char *first = next;
    while (numeral.isHexadecimal ? isxdigit(*next) : isdigit(*next))
      ++next;
    return next - first;
  };
  const char *begin = next;
  const int64_t wholeDigits = skipDigits();
  next += *next == '.';
  if (wholeDigits + skipDigits() == 0)
    return {};
  numeral.begin = begin;
  numeral.end = text = next;
  numeral.place = (wholeDigits - 1) * (numeral.isHexadecimal ? 4 : 1);
  if (tolower(*next) == (numeral.isHexadecimal ? 'p' : 'e') &&
      isdigit(next[1 + (next[1] == '-' || next[1] == '+')])) {
    // Beyond this every number is zero or infinite, and comparing would only take longer.
    const long limit = 1200 + 4 * (next - begin);
    numeral.place += max(-limit, min(strtol(next + 1, const_cast<char **>(&text), 10), limit));
  }
  return numeral;
}

/// Floats are in the order of their bits, so this bisects, and compares the numeral with the exact
/// midpoints between neighbours.
uint64_t nearestTo(const Numeral &numeral, int fractionBits, int bias) {
  uint64_t low = 0;
  uint64_t high = uint64_t(2 * bias + 1) << fractionBits;
  while (low < high) {
    const uint64_t bits = low + (high - low) / 2;
    const int biased = max(int(bits >> fractionBits), 1);
    const uint64_t mantissa = bits - (uint64_t(biased - 1) << fractionBits);
    const int order = numeral.compare(2 * mantissa + 1, biased - bias - fractionBits - 1);
    order > 0 || (order == 0 && bits % 2 == 1) ? low = bits + 1 : high = bits;
  }
  return low;
}

bool takeWord(const char *&text, const char *word, size_t length) {
  const bool isNext = strncasecmp(text, word, length) == 0;
  text += isNext ? length : 0;
  return isNext;
}

template <typename T, typename Bits>
T parse(const char *text, char **end, int fractionBits, int bias) {
  const char *next = text;
  while (isspace(*next))
    ++next;
  const bool isNegative = *next == '-';
  next += *next == '-' || *next == '+';
  T magnitude = 0;
  if (takeWord(next, "infinity", 8) || takeWord(next, "inf", 3)) {
    magnitude = __builtin_inff();
  } else if (takeWord(next, "nan", 3)) {
    magnitude = __builtin_nanf("");
    const char *last = next + 1;
    while (*next == '(' && (isalnum(*last) || *last == '_'))
      ++last;
    if (*next == '(' && *last == ')')
      next = last + 1;
  } else if (const Numeral numeral = takeNumeral(next); numeral.begin) {
    magnitude = __builtin_bit_cast(T, Bits(nearestTo(numeral, fractionBits, bias)));
  } else {
    next = text;
  }
  if (end)
    *end = const_cast<char *>(next);
  return isNegative && next != text ? -magnitude : magnitude;
}

} // namespace

extern "C" {

double strtod(const char *text, char **end) { return parse<double, uint64_t>(text, end, 52, 1023); }
float strtof(const char *text, char **end) { return parse<float, uint32_t>(text, end, 23, 127); }
double atof(const char *text) { return strtod(text, nullptr); }
}
