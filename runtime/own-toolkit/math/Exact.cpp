// Functions whose results IEEE 754 and C fix to the bit, in both precisions.
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {
namespace {

double twoTo(int exponent) { return fromBits(static_cast<uint64_t>(exponent + 1023) << 52); }
int clamp(int x, int low, int high) { return x < low ? low : x > high ? high : x; }

double scale(double x, int exponent) {
  // The odd part goes first. Downwards, a step that rounds is then followed by one that gives 0.
  const int step = exponent < 0 ? -1022 : 1023;
  exponent = clamp(exponent, -3000, 3000);
  x *= twoTo(exponent % step);
  for (int steps = exponent / step; steps > 0; --steps)
    x *= twoTo(step);
  return x;
}

float scale(float x, int exponent) {
  return static_cast<float>(x * twoTo(clamp(exponent, -300, 300)));
}

bool hasExponent(double x) { return x != 0 && __builtin_isfinite(x); }

int exponentOf(double x) {
  const bool tiny = abs(x) < 0x1p-1022;
  return static_cast<int>(bits(abs(tiny ? x * 0x1p54 : x)) >> 52) - (tiny ? 1077 : 1023);
}

struct Division {
  double rest;
  /// The lowest bits of its magnitude.
  uint32_t quotient;
};

/// Long division of the magnitudes, 50 bits at a time. Each step is exact.
Division divide(double x, double y) {
  if (!__builtin_isfinite(x) || !(abs(y) > 0))
    return {notANumber, 0};
  Division result = {abs(x), 0};
  while (result.rest >= abs(y)) {
    const int shift = clamp(exponentOf(result.rest) - exponentOf(y) - 50, 0, 3000);
    const double divisor = scale(abs(y), shift);
    double digit = trunc(result.rest / divisor);
    // The quotient may have been rounded up to a whole number.
    if (fma(-digit, divisor, result.rest) < 0)
      digit -= 1;
    result.rest = fma(-digit, divisor, result.rest);
    if (shift < 32)
      result.quotient += static_cast<uint64_t>(digit) << shift;
  }
  return result;
}

double nearestRemainder(double x, double y, int *quotient) {
  auto [rest, bits] = divide(x, y);
  if (2 * rest > abs(y) || (2 * rest == abs(y) && bits % 2)) {
    rest -= abs(y);
    ++bits;
  }
  *quotient = static_cast<int>(bits % 8) * ((x < 0) == (y < 0) ? 1 : -1);
  return __builtin_signbit(x) ? -rest : rest;
}

template <typename T> T next(T from, T to) {
  if (__builtin_isunordered(from, to))
    return from + to;
  if (from == to)
    return to;
  if (from == 0)
    return copysign(fromBits(decltype(bits(from)){1}), to);
  return fromBits((from < to) == (from > 0) ? bits(from) + 1 : bits(from) - 1);
}

} // namespace

#define EXACT(T, f)                                                                                \
  MATH(T, fabs##f)(T x) { return abs(x); }                                                         \
  MATH(T, ceil##f)(T x) { return __builtin_ceil##f(x); }                                           \
  MATH(T, floor##f)(T x) { return __builtin_floor##f(x); }                                         \
  MATH(T, trunc##f)(T x) { return trunc(x); }                                                      \
  MATH(T, rint##f)(T x) { return __builtin_rint##f(x); }                                           \
  MATH(T, nearbyint##f)(T x) { return __builtin_rint##f(x); }                                      \
  MATH(T, round##f)(T x) {                                                                         \
    const T whole = trunc(x);                                                                      \
    return abs(x - whole) >= static_cast<T>(0.5) ? whole + copysign(static_cast<T>(1), x) : whole; \
  }                                                                                                \
  MATH(int64_t, llrint##f)(T x) { return __nvvm_d2ll_rn(x); }                                      \
  MATH(int64_t, llround##f)(T x) { return __nvvm_d2ll_rz(__nv_round##f(x)); }                      \
  MATH(T, sqrt##f)(T x) { return __builtin_sqrt##f(x); }                                           \
  MATH(T, fma##f)(T x, T y, T z) { return fma(x, y, z); }                                          \
  MATH(T, fmin##f)(T x, T y) { return __builtin_fmin##f(x, y); }                                   \
  MATH(T, fmax##f)(T x, T y) { return __builtin_fmax##f(x, y); }                                   \
  MATH(T, fdim##f)(T x, T y) { return x <= y ? 0 : x - y; }                                        \
  MATH(T, copysign##f)(T x, T y) { return copysign(x, y); }                                        \
  MATH(T, nextafter##f)(T x, T y) { return next(x, y); }                                           \
  MATH(T, fmod##f)(T x, T y) { return copysign<double>(divide(x, y).rest, x); }                    \
  MATH(T, remquo##f)(T x, T y, int *quotient) { return nearestRemainder(x, y, quotient); }         \
  MATH(T, remainder##f)(T x, T y) {                                                                \
    int unused;                                                                                    \
    return nearestRemainder(x, y, &unused);                                                        \
  }                                                                                                \
  MATH(T, nan##f)(const char *) { return notANumber; }                                             \
  MATH(T, ldexp##f)(T x, int exponent) { return scale(x, exponent); }                              \
  MATH(T, scalbn##f)(T x, int exponent) { return scale(x, exponent); }                             \
  MATH(T, frexp##f)(T x, int *exponent) {                                                          \
    *exponent = hasExponent(x) ? exponentOf(x) + 1 : 0;                                            \
    return scale(x, -*exponent);                                                                   \
  }                                                                                                \
  MATH(int, ilogb##f)(T x) {                                                                       \
    return hasExponent(x) ? exponentOf(x) : __builtin_isinf(x) ? INT32_MAX : INT32_MIN;            \
  }                                                                                                \
  MATH(T, logb##f)(T x) { return hasExponent(x) ? exponentOf(x) : x == 0 ? -infinity : x * x; }    \
  MATH(T, modf##f)(T x, T(*whole)) {                                                               \
    *whole = trunc(x);                                                                             \
    return copysign(__builtin_isinf(x) ? static_cast<T>(0) : x - *whole, x);                       \
  }
EXACT(float, f)
EXACT(double, )

MATH(int, finitef)(float x) { return __builtin_isfinite(x); }
MATH(int, isfinited)(double x) { return __builtin_isfinite(x); }
MATH(int, isinff)(float x) { return __builtin_isinf(x); }
MATH(int, isinfd)(double x) { return __builtin_isinf(x); }
MATH(int, isnanf)(float x) { return __builtin_isnan(x); }
MATH(int, isnand)(double x) { return __builtin_isnan(x); }
MATH(int, signbitf)(float x) { return bits(x) >> 31; }
MATH(int, signbitd)(double x) { return bits(x) >> 63; }

} // namespace opencuda::math
