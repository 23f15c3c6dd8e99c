// What libclc lacks, or has less accurately than CUDA promises: norms, reciprocal roots, the gamma
// function and the relatives of erf. Single precision rounds the double result.
#include "runtime/own-toolkit/math/Libclc.h"
#include "runtime/own-toolkit/math/Math.h"

extern "C" double __nv_sinpi(double x);

namespace opencuda::math {
namespace {

constexpr double rootPi = 1.7724538509055160273;
constexpr Wide<double> rootHalf = {0.70710678118654757, -4.8336466567264567e-17};

double inverseRoot(Wide<double> x) {
  const double guess = 1 / __builtin_sqrt(x.high);
  const Wide<double> root = exactProduct(x.high, guess);
  const double error = fma(-root.high, guess, 1.0) - fma(x.low, guess, root.low) * guess;
  return guess > 0 && guess < infinity ? fma(error * 0.5, guess, guess) : guess;
}

/// The Euclidean norm or its reciprocal, scaled so that no square overflows or is lost.
template <typename T> double norm(int count, const T *values, bool reciprocal) {
  double largest = 0;
  for (int i = 0; i < count; ++i)
    largest = __builtin_fmax(largest, abs(values[i]));
  if (largest == infinity)
    return reciprocal ? 0 : infinity;
  const double scale = largest > 0x1p400 ? 0x1p-600 : largest < 0x1p-400 ? 0x1p700 : 1;
  Wide<double> sum = {0, 0};
  for (int i = 0; i < count; ++i) {
    const Wide<double> square = exactProduct(values[i] * scale, values[i] * scale);
    const Wide<double> grown = exactSum(sum.high, square.high);
    sum = {grown.high, sum.low + grown.low + square.low};
  }
  return reciprocal ? inverseRoot(sum) * scale : __builtin_sqrt(sum.high + sum.low) * (1 / scale);
}

/// Gamma(x) = first * second, for x from 0 to 200. As one number it would overflow before its
/// reciprocal, which negative arguments need, has underflowed.
struct Factors {
  double first;
  double second;
};

Factors gammaFactors(double x) {
  // Stirling's series needs a large argument: Gamma(x) = Gamma(x + n) / (x (x + 1) ... (x + n -
  // 1)).
  Wide<double> z = {x, 0};
  Wide<double> divisor = {1, 0};
  for (int n = 1; z.high < 12; ++n) {
    const Wide<double> product = exactProduct(divisor.high, z.high);
    divisor = {product.high, product.low + divisor.high * z.low + divisor.low * z.high};
    z = exactSum(x, n);
  }
  const double w = 1 / z.high;
  const double series = w * polynomial(w * w, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680,
                                       1.0 / 1188, -691.0 / 360360, 1.0 / 156);
  const double correction = series + z.low * clc::log(z.high - 0.5) - divisor.low / divisor.high;
  const double root = clc::pow(z.high, z.high * 0.5 - 0.25);
  const double rest = root * clc::exp(-z.high) * 2.5066282746310005024;
  return {root, fma(rest, clc::expm1(correction), rest) / divisor.high};
}

/// exp(x^2), without the error of a rounded square.
double expOfSquare(double x) {
  const Wide<double> square = exactProduct(x, x);
  const double power = clc::exp(square.high);
  return power < infinity ? fma(power, square.low, power) : power;
}

} // namespace

LONG_MATH(double, tgamma)(double x) {
  if (!(abs(x) >= 0x1p-60))
    return 1 / x;
  if (x < 0 && x == trunc(x))
    return notANumber;
  const auto [first, second] = gammaFactors(__builtin_fmin(abs(x), 200));
  if (x < 0)
    return -pi / (x * __nv_sinpi(x) * second) / first;
  // The factorials that a double holds exactly.
  if (x <= 23 && x == trunc(x)) {
    double factorial = 1;
    for (int n = 2; n < x; ++n)
      factorial *= n;
    return factorial;
  }
  return first * second;
}

LONG_MATH(double, erfcx)(double x) {
  if (!(x > 20))
    return expOfSquare(x) * clc::erfc(x);
  // The asymptotic series: 1 - 1/(2x^2) + 1*3/(2x^2)^2 - ...
  const double step = -0.5 / x / x;
  double sum = 1;
  for (int odd = 19; odd > 0; odd -= 2)
    sum = fma(step * odd, sum, 1.0);
  return sum / rootPi / x;
}

LONG_MATH(double, normcdf)(double x) {
  x = abs(x) > 40 ? copysign(40.0, x) : x;
  // In the lower tail, erfc magnifies the rounding of its argument t by about 2t^2.
  const Wide<double> t = exactProduct(-x, rootHalf.high);
  const double half = clc::erfc(t.high) * 0.5;
  return x < -1 ? fma(-2 * t.high * fma(-x, rootHalf.low, t.low), half, half) : half;
}

namespace {

/// Newton's method for erf(x) = y, with |y| up to 1/2.
double invertErf(double y) {
  double x = y * (rootPi / 2) * fma(y * y, pi / 12, 1.0);
  for (int step = 0; step < 3 && abs(y) > 0x1p-20; ++step)
    x = fma(y - clc::erf(x), clc::exp(x * x) * (rootPi / 2), x);
  return x;
}

/// Newton's method for log(erfc(x)) = log(y), with y up to 1/2.
double invertErfc(double y) {
  if (!(y > 0))
    return y == 0 ? infinity : notANumber;
  const double target = clc::log(y);
  double x = __builtin_sqrt(-target);
  for (int step = 0; step < 6; ++step) {
    const double scaled = __nv_erfcx(x);
    x = fma(clc::log(scaled) - fma(x, x, target), scaled * (rootPi / 2), x);
  }
  return x;
}

} // namespace

LONG_MATH(double, erfinv)(double y) {
  return abs(y) <= 0.5 ? invertErf(y) : copysign(invertErfc(1 - abs(y)), y);
}

LONG_MATH(double, erfcinv)(double y) { return y < 0.5 ? invertErfc(y) : __nv_erfinv(1 - y); }
MATH(double, normcdfinv)(double p) { return 0 - __nv_erfcinv(2 * p) * (2 * rootHalf.high); }
MATH(double, rsqrt)(double x) { return inverseRoot({x, 0}); }
MATH(float, frsqrt_rn)(float x) { return inverseRoot({x, 0}); }

LONG_MATH(double, rcbrt)(double x) {
  const double root = clc::cbrt(x);
  const double guess = 1 / root;
  // One Newton step on x * guess^3 = 1, multiplied in an order that cannot overflow.
  const Wide<double> once = exactProduct(x, guess);
  const Wide<double> square = exactProduct(guess, guess);
  const double error =
      fma(-once.high, square.high, 1.0) - once.high * square.low - once.low * square.high;
  return __builtin_isfinite(error) ? fma(error / 3, guess, guess) : guess;
}

#define ROUNDED(name)                                                                              \
  MATH(float, name##f)(float x) { return __nv_##name(x); }
ROUNDED(erfcinv)
ROUNDED(erfcx)
ROUNDED(erfinv)
ROUNDED(normcdf)
ROUNDED(normcdfinv)
ROUNDED(rcbrt)
ROUNDED(tgamma)

#define NORMS(T, f, r, reciprocal)                                                                 \
  MATH(T, r##norm##f)(int count, const T *values) { return norm(count, values, reciprocal); }      \
  MATH(T, r##hypot##f)(T x, T y) {                                                                 \
    const T values[] = {x, y};                                                                     \
    return norm(2, values, reciprocal);                                                            \
  }                                                                                                \
  MATH(T, r##norm3d##f)(T x, T y, T z) {                                                           \
    const T values[] = {x, y, z};                                                                  \
    return norm(3, values, reciprocal);                                                            \
  }                                                                                                \
  MATH(T, r##norm4d##f)(T x, T y, T z, T w) {                                                      \
    const T values[] = {x, y, z, w};                                                               \
    return norm(4, values, reciprocal);                                                            \
  }
NORMS(float, f, , false)
NORMS(float, f, r, true)
NORMS(double, , , false)
NORMS(double, , r, true)

template <typename T> static T integerPower(T x, int exponent) {
  T power = 1;
  for (uint32_t rest = abs(int64_t{exponent}); rest != 0; rest /= 2, x *= x)
    if (rest % 2)
      power *= x;
  return exponent < 0 ? 1 / power : power;
}

MATH(double, powi)(double x, int exponent) { return integerPower(x, exponent); }
MATH(float, powif)(float x, int exponent) { return integerPower(x, exponent); }

} // namespace opencuda::math
