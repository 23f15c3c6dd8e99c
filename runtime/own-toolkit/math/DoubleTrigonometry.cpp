// Double-precision sine, cosine and tangent; libclc's go wrong for the largest arguments.
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {
namespace {

/// An angle of quadrant * pi/2 + rest. Only the quadrant's lowest two bits count.
struct Angle {
  uint32_t quadrant;
  Wide<double> rest;
};

constexpr double halfPi[] = {1.5707963267948966, 6.123233995736766e-17, -1.4973849048591698e-33};

/// The binary digits of 2/pi, from 64 places before the point.
constexpr uint64_t twoOverPi[] = {0,
                                  0xa2f9836e4e441529,
                                  0xfc2757d1f534ddc0,
                                  0xdb6295993c439041,
                                  0xfe5163abdebbc561,
                                  0xb7246e3a424dd2e0,
                                  0x06492eea09d1921c,
                                  0xfe1deb1cb129a73e,
                                  0xe88235f52ebb4484,
                                  0xe99c7026b45f7e41,
                                  0x3991d639835339f4,
                                  0x9c845f8bbdf9283b,
                                  0x1ff897ffde05980f,
                                  0xef2f118b5a0a6d1f,
                                  0x6d367ecf27cb09b7,
                                  0x4f463f669e5fea2d,
                                  0x7527bac7ebe5f17b,
                                  0x3d0739f78a5292ea,
                                  0x6bfb5fb11f8d5d08,
                                  0x56033046fc7b6bab};

Wide<double> inRadians(Wide<double> quadrants) {
  const Wide<double> angle = exactProduct(quadrants.high, halfPi[0]);
  return exactSum(angle.high,
                  fma(quadrants.high, halfPi[1], fma(quadrants.low, halfPi[0], angle.low)));
}

/// Multiplies by only those 192 digits of 2/pi that decide the product modulo 4.
[[gnu::noinline]] Angle reduceLarge(double a) {
  const uint64_t place = (bits(a) >> 52) - 1013;
  const __uint128_t significand = (bits(a) & ((1ULL << 52) - 1)) | 1ULL << 52;
  const uint64_t *words = twoOverPi + place / 64;
  const auto times = [&](int i) {
    return significand * __builtin_elementwise_fshl(words[i], words[i + 1], place);
  };
  const __uint128_t quarters = (times(0) << 64) + times(1) + (times(2) >> 64);

  // The signed fraction, in three pieces that a double holds exactly.
  const auto fraction = static_cast<__int128_t>(quarters << 2);
  const auto piece = [&](int lowest, uint64_t mask) {
    return static_cast<double>(static_cast<int64_t>((fraction >> lowest) & mask));
  };
  Wide<double> sum = exactSum(piece(75, ~0ULL) * 0x1p-53, piece(22, (1ULL << 53) - 1) * 0x1p-106);
  // a * 0 turns an infinity into NaN.
  sum.low += fma(piece(0, (1 << 22) - 1), 0x1p-128, a * 0);
  return {static_cast<uint32_t>(((quarters >> 125) + 1) / 2), inRadians(sum)};
}

Angle reduce(double x) {
  const double a = abs(x);
  if (a > 0x1p30) [[unlikely]]
    return reduceLarge(a);
  const double q = __builtin_rint(a * (2 / pi));
  const Wide<double> second = exactProduct(q, -halfPi[1]);
  const Wide<double> rest = exactSum(fma(q, -halfPi[0], a), second.high);
  return {__nvvm_d2ui_rz(q), {rest.high, fma(q, -halfPi[2], rest.low + second.low)}};
}

/// Of x * pi.
Angle reduceHalfTurns(double x) {
  const double quadrants = 2 * fma(trunc(abs(x) * 0.5), -2.0, abs(x));
  const double q = __builtin_rint(quadrants);
  return {__nvvm_d2ui_rz(q), inRadians({quadrants - q, 0})};
}

constexpr double inverseFactorial(int n) { return n == 0 ? 1 : inverseFactorial(n - 1) / n; }

/// -1/n! + z/(n + 2)! - ..., to eight terms.
template <int n, int terms = 8> double taylor(double z) {
  constexpr double coefficient = -inverseFactorial(n);
  if constexpr (terms == 1)
    return coefficient;
  else
    return fma(taylor<n + 2, terms - 1>(z), -z, coefficient);
}

/// As a leading term and the sum of the others.
Wide<double> sine(Angle angle) {
  const auto [r, small] = angle.rest;
  const double z = r * r;
  const Wide<double> value =
      angle.quadrant & 1 ? Wide<double>{1, fma(z, taylor<2>(z), -r * small)}
                         : Wide<double>{r, fma(r * z, taylor<3>(z), fma(z * -0.5, small, small))};
  return angle.quadrant & 2 ? Wide<double>{-value.high, -value.low} : value;
}

Wide<double> cosine(Angle angle) { return sine({angle.quadrant + 1, angle.rest}); }

/// A zero is positive.
double rounded(Wide<double> value) { return value.high + value.low + 0; }

double withSignOf(double x, double value) { return __builtin_signbit(x) ? -value : value; }

} // namespace

LONG_MATH(double, sin)(double x) { return withSignOf(x, rounded(sine(reduce(x)))); }
LONG_MATH(double, cos)(double x) { return rounded(cosine(reduce(x))); }
LONG_MATH(double, sinpi)(double x) { return withSignOf(x, rounded(sine(reduceHalfTurns(x)))); }
LONG_MATH(double, cospi)(double x) { return rounded(cosine(reduceHalfTurns(x))); }

MATH(void, sincos)(double x, double *sin, double *cos) {
  const Angle angle = reduce(x);
  *sin = withSignOf(x, rounded(sine(angle)));
  *cos = rounded(cosine(angle));
}

LONG_MATH(double, tan)(double x) {
  const Angle angle = reduce(x);
  const auto normalized = [](Wide<double> value) { return exactSum(value.high, value.low); };
  const Wide<double> above = normalized(sine(angle));
  const Wide<double> below = normalized(cosine(angle));
  const double reciprocal = 1 / below.high;
  const double guess = above.high * reciprocal;
  const double error = fma(-guess, below.high, above.high) + fma(-guess, below.low, above.low);
  return withSignOf(x, fma(error, reciprocal, guess));
}

MATH(float, sinpif)(float x) { return __nv_sinpi(x); }
MATH(float, cospif)(float x) { return __nv_cospi(x); }

#define SINCOSPI(T, f)                                                                             \
  MATH(void, sincospi##f)(T x, T(*sin), T(*cos)) {                                                 \
    *sin = __nv_sinpi(x);                                                                          \
    *cos = __nv_cospi(x);                                                                          \
  }
SINCOSPI(float, f)
SINCOSPI(double, )

} // namespace opencuda::math
