// The Bessel functions: by recurrence for small arguments, and by Hankel's expansions for large
// ones. Single precision rounds the double result.
#include "runtime/own-toolkit/math/Libclc.h"
#include "runtime/own-toolkit/math/Math.h"

extern "C" void __nv_sincos(double x, double *sine, double *cosine);

namespace opencuda::math {
namespace {

/// Below the first, a series needs only its leading term. From the second on, the expansions reach
/// full precision before they diverge.
constexpr double tiny = 0x1p-30;
constexpr double large = 25;
constexpr int expansionTerms = 24;

/// log(x / 2) plus Euler's constant.
double logTerm(double x) { return clc::log(x) - 0.11593151565841244881; }

/// The ratio of term k of an expansion to the one before.
double ratio(int order, int k, double x) {
  return (4.0 * order * order - (2.0 * k - 1) * (2.0 * k - 1)) / (8 * k) / x;
}

struct Kinds {
  double first;
  double second;
};

/// Of order 0 or 1.
Kinds expand(int order, double x) {
  if (x == infinity)
    return {0, 0};
  double even = 1;
  double odd = 0;
  double term = 1;
  for (int k = 1; k < expansionTerms; k += 2) {
    odd += term *= ratio(order, k, x);
    even += term *= -ratio(order, k + 1, x);
  }
  double sine = 0;
  double cosine = 0;
  __nv_sincos(x, &sine, &cosine);
  // The phase is x - pi/4 - order * pi/2.
  const double along = order == 0 ? sine + cosine : sine - cosine;
  const double across = order == 0 ? sine - cosine : -sine - cosine;
  const double scale = 1 / __builtin_sqrt(pi) / __builtin_sqrt(x);
  return {scale * (even * along - odd * across), scale * (even * across + odd * along)};
}

/// Miller's method: the recurrence is stable downwards, and J0 + 2 J2 + 2 J4 + ... is 1. The second
/// kind comes from Neumann's series in the same values, and is right for orders 0 and 1.
Kinds recur(int order, double x) {
  const double reach = __builtin_fmax(order, x);
  double above = 0;
  double current = 1;
  double total = 0;
  double series = 0;
  double wanted = 0;
  for (auto k = static_cast<int64_t>(reach + 16 + __builtin_sqrt(160 * reach)); k > 0; --k) {
    const int64_t half = k / 2;
    const double sign = half % 2 ? -1 : 1;
    total += k % 2 ? 0 : 2 * current;
    if (k % 2 == order && half > 0)
      series += sign * current * (order == 0 ? 2.0 : double(k) / double(half + 1)) / double(half);
    wanted = k == order ? current : wanted;
    const double below = 2 * double(k) / x * current - above;
    const double scale = abs(below) > 0x1p400 ? 0x1p-400 : 1;
    above = current * scale;
    current = below * scale;
    total *= scale;
    series *= scale;
    wanted *= scale;
  }
  total += current;
  const double second =
      order == 0 ? logTerm(x) * current - series : (logTerm(x) - 1) * above - current / x - series;
  return {(order == 0 ? current : wanted) / total, 2 / pi * second / total};
}

/// Of order 0 or 1, or else only the first kind, for x below the order or `large`.
Kinds bothKinds(int order, double x) {
  if (x >= large && order < 2)
    return expand(order, x);
  if (x >= tiny)
    return recur(order, x);
  double first = 1;
  for (int k = 1; k <= order && first != 0; ++k)
    first *= x / (2.0 * k);
  return {first, order == 0 ? 2 / pi * logTerm(x) : -2 / pi / x};
}

/// The recurrence is stable upwards for the second kind, and for the first up to order x.
double climb(int order, double x, double Kinds::*kind) {
  double below = bothKinds(0, x).*kind;
  double current = order == 0 ? below : bothKinds(1, x).*kind;
  for (int k = 1; k < order && abs(current) < infinity; ++k) {
    const double above = 2.0 * k / x * current - below;
    below = current;
    current = above;
  }
  return current;
}

/// Of order 0 or 1.
double modified(int order, double x) {
  double term = 1;
  double sum = 1;
  if (x < large) {
    for (int k = 1; term > 0x1p-56 * sum; ++k)
      sum += term *= x * x / (4.0 * k * (k + order));
    return order == 0 ? sum : sum * x / 2;
  }
  for (int k = 1; k <= expansionTerms; ++k)
    sum += term *= -ratio(order, k, x);
  // In halves, since exp(x) overflows before the result does.
  const double root = x < 1000 ? clc::exp(x / 2) : x * infinity;
  return root < infinity ? root * sum / __builtin_sqrt(2 * pi * x) * root : root;
}

} // namespace

LONG_MATH(double, jn)(int order, double x) {
  if (order < 0 || __builtin_isnan(x))
    return notANumber;
  const double size = abs(x);
  const double value = size >= large && size > order ? climb(order, size, &Kinds::first)
                                                     : bothKinds(order, size).first;
  return order % 2 ? value * copysign(1.0, x) : value;
}

LONG_MATH(double, yn)(int order, double x) {
  if (order < 0 || !(x >= 0))
    return notANumber;
  return climb(order, abs(x), &Kinds::second);
}

MATH(double, j0)(double x) { return __nv_jn(0, x); }
MATH(double, j1)(double x) { return __nv_jn(1, x); }
MATH(double, y0)(double x) { return __nv_yn(0, x); }
MATH(double, y1)(double x) { return __nv_yn(1, x); }
LONG_MATH(double, cyl_bessel_i0)(double x) { return modified(0, abs(x)); }
LONG_MATH(double, cyl_bessel_i1)(double x) { return copysign(modified(1, abs(x)), x); }

MATH(float, jnf)(int order, float x) { return __nv_jn(order, x); }
MATH(float, ynf)(int order, float x) { return __nv_yn(order, x); }
MATH(float, j0f)(float x) { return __nv_j0(x); }
MATH(float, j1f)(float x) { return __nv_j1(x); }
MATH(float, y0f)(float x) { return __nv_y0(x); }
MATH(float, y1f)(float x) { return __nv_y1(x); }
MATH(float, cyl_bessel_i0f)(float x) { return __nv_cyl_bessel_i0(x); }
MATH(float, cyl_bessel_i1f)(float x) { return __nv_cyl_bessel_i1(x); }

} // namespace opencuda::math
