#include "tests/nesting/Types.h"

#include "tests/nesting/Text.h"

#include <algorithm>

namespace opencuda::nesting {
namespace {

using enum Family;

constexpr Type types[] = {
    {"Char", Integer, "signed char", 8},
    {"Byte", Integer, "unsigned char", 8},
    {"Short", Integer, "short", 16},
    {"Int", Integer, "int"},
    {"Unsigned", Integer, "unsigned"},
    {"Long", Integer, "long long"},
    {"Int128", Integer, "__int128"},
    {"Float", Real, "float"},
    {"Double", Real, "double"},
    {"ComplexFloat", Complex, "float"},
    {"ComplexDouble", Complex, "double"},
    {"Bytes3", Structure, "unsigned char", 8, 3},
    {"Shorts5", Structure, "unsigned short", 16, 5},
    {"Floats3", Structure, "float", 24, 3},
    {"Doubles9", Structure, "double", 24, 9},
    {"Aligned16", Structure, "float", 24, 4, 16},
    {"Aligned64", Structure, "int", 24, 2, 64},
    {"Object", Object, "int"},
};

int64_t add(int64_t a, int64_t b) { return a + b; }
int64_t larger(int64_t a, int64_t b) { return std::max(a, b); }
int64_t smaller(int64_t a, int64_t b) { return std::min(a, b); }
int64_t both(int64_t a, int64_t b) { return a && b; }

// In the second `max` and `min`, the variable's first value wins.
constexpr Operator operators[] = {
    {"+", Object, add, 0, 5, 1},
    {"-", Complex, add, 0, 4, 2},
    {"*", Real, [](int64_t a, int64_t b) { return a * b; }, 1, 3, 1},
    {"max", Real, larger, INT64_MIN, 90, 5},
    {"max", Real, larger, INT64_MIN, 8, 5},
    {"min", Real, smaller, INT64_MAX, 3, 70},
    {"min", Real, smaller, INT64_MAX, 70, 80},
    {"&&", Real, both, 1, 0, 1},
    {"&&", Real, both, 1, 1, 1},
    {"||", Real, [](int64_t a, int64_t b) -> int64_t { return a || b; }, 0, 1, 0},
    {"&", Integer, [](int64_t a, int64_t b) { return a & b; }, -1, 0x35, 0x7e},
    {"|", Integer, [](int64_t a, int64_t b) { return a | b; }, 0, 0x41, 0x02},
    {"^", Integer, [](int64_t a, int64_t b) { return a ^ b; }, 0, 0x15, 0x26},
};

// In these, @ stands for the type's name and $ for its element.
constexpr const char *realText = R"(typedef $ @;
#define @_OF(n) (n)
#define make@(n) ((@)(n))
#define valueOf@(x) ((int)(x) & @_MASK)
)";

constexpr const char *complexText = R"(typedef $ _Complex @;
#define @_OF(n) ((n) * (1 + 2.0fi))
static inline @ make@(int n) {
  @ x = 0;
  __real__ x = n, __imag__ x = 2 * n;
  return x;
}
#define valueOf@(x) (__imag__(x) == 2 * __real__(x) ? (int)__real__(x) : -1)
)";

constexpr const char *structureText = R"(static inline @ make@(int n) {
  @ x = @_OF(n);
  return x;
}
static inline int read@(const @ *x) {
  for (int f = 1; f < @_FIELDS; ++f)
    if (x->field[f] != ($)(x->field[0] * (f + 1)))
      return -1;
  return @_IS_ALIGNED(x) ? (int)x->field[0] : -2;
}
#define valueOf@(x) read@(&(x))
static inline @ add@(@ a, @ b) {
  for (int f = 0; f < @_FIELDS; ++f)
    a.field[f] += b.field[f];
  return a;
}
)";

constexpr const char *objectText = R"(struct @ {
  $ value, isAlive = 1;
  @(int n = @_DEFAULT) : value(n) { countObjects(1); }
  @(const @ &other) : value(other.read()) { countObjects(1); }
  @ &operator=(const @ &other) { return value = other.read(), *this; }
  ~@() { countObjects(-1), *(volatile $ *)&isAlive = 0; }
  int read() const { return isAlive == 1 ? value : -1; }
};
#define @_OF(n) @(n)
#define make@(n) @(n)
#define valueOf@(x) (x).read()
static inline @ add@(const @ &a, const @ &b) { return a.read() + b.read(); }
)";

constexpr const char *mergeText =
    "#pragma omp declare reduction(merge : @ : omp_out = add@(omp_out, omp_in)) "
    "initializer(omp_priv = make@(0))\n";

std::string structureHead(const Type &type) {
  std::vector<std::string> fields;
  for (int field = 1; field <= type.fields; ++field)
    fields.push_back(concat("($)((n) * ", field, ")"));
  return concat("#define @_FIELDS ", type.fields, "\ntypedef struct { $ field[@_FIELDS]",
                type.alignment ? concat(" __attribute__((aligned(", type.alignment, ")))") : "",
                "; } @;\n#define @_OF(n) {{", commaList(fields), "}}\n#define @_IS_ALIGNED(x) ",
                type.alignment ? concat("isAligned(x, ", type.alignment, ")\n") : "1\n");
}

std::string pattern(const Type &type) {
  switch (type.family) {
  case Complex:
    return complexText;
  case Structure:
    return structureHead(type) + structureText + mergeText;
  case Object:
    return concat("#define @_DEFAULT ", constructedValue, "\n", objectText, mergeText);
  default:
    return concat("#define @_MASK ", (1 << type.bits) - 1, "\n", realText);
  }
}

} // namespace

std::string Type::definition() const {
  std::string text;
  for (char letter : pattern(*this))
    text += letter == '@' ? name : letter == '$' ? element : std::string(1, letter);
  return text;
}

std::span<const Type> allTypes() { return types; }
std::span<const Operator> allOperators() { return operators; }

} // namespace opencuda::nesting
