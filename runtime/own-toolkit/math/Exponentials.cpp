// Single-precision exponentials and logarithms, and what is made of them. fit.py derives the
// coefficients.
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {
namespace {

constexpr Wide<float> log2OfE = {1.44269502F, 1.92596303e-08F};
constexpr Wide<float> log2OfTen = {3.32192802F, 7.05953696e-08F};
constexpr Wide<float> log10OfE = {0.434294492F, -1.010305e-08F};
constexpr float log10OfTwo = 0.30103001F;
constexpr float logOfTwo = 0.693147182F;

float exp2(float x) {
  return flushesDenormals() ? __nvvm_ex2_approx_ftz_f(x) : __nvvm_ex2_approx_f(x);
}

float log2(float x) {
  return flushesDenormals() ? __nvvm_lg2_approx_ftz_f(x) : __nvvm_lg2_approx_f(x);
}

/// 2^(x * factor). The whole part is clamped to the normal exponents; the rest then overflows or
/// underflows by itself, and the last product rounds a denormal result.
float exp2OfProduct(float x, Wide<float> factor) {
  const float shifted =
      __builtin_fminf(__builtin_fmaxf(x * factor.high, -126), 127) + (rounder + 127);
  const float whole = shifted - (rounder + 127);
  const float rest = fma(x, factor.low, fma(x, factor.high, -whole));
  return __nvvm_ex2_approx_ftz_f(rest) * fromBits(bits(shifted) << 23);
}

/// x = (1 + fraction) * 2^exponent, with 1 + fraction between sqrt(1/2) and sqrt(2).
struct Split {
  float fraction;
  float exponent;
  /// Whether x is positive and finite. If not, the other two mean nothing.
  bool ordinary;
  /// The logarithm of an x that is not ordinary, in any base.
  float special;
};

Split split(float x) {
  const bool tiny = x < 0x1p-126F;
  const float normal = tiny ? x * 0x1p24F : x;
  const uint32_t exponent = (bits(normal) - bits(0.707106781F)) & 0xff800000;
  return {fromBits(bits(normal) - exponent) - 1,
          fma(static_cast<float>(static_cast<int32_t>(exponent)), 0x1p-23F, tiny ? -24.0F : 0.0F),
          bits(normal) - 1 < 0x7f7fffff, __nvvm_lg2_approx_ftz_f(normal)};
}

/// log(1 + f) = f + f * logTail(f)
float logTail(float f) {
  return f * polynomial(f, -0.499999881F, 0.333333105F, -0.250015348F, 0.200029403F, -0.166108474F,
                        0.141646713F, -0.13212119F, 0.129987642F, -0.0780865327F);
}

float logInBase(float x, Wide<float> logOfE, float logOf2) {
  const auto [f, exponent, ordinary, special] = split(x);
  const float small = f * fma(logTail(f), logOfE.high, logOfE.low);
  return ordinary ? fma(exponent, logOf2, fma(f, logOfE.high, small)) : special;
}

/// To about 31 bits, from log((1 + s) / (1 - s)) = 2 * (s + s^3 / 3 + ...).
Wide<float> wideLog2(float x) {
  constexpr Wide<float> scale = {2 * log2OfE.high, 2 * log2OfE.low};
  const auto [f, exponent, ordinary, special] = split(x);
  const float reciprocal = __nvvm_rcp_approx_ftz_f(f + 2);
  const float s = roundedProduct(f, reciprocal);
  const float sLow = fma(-s, f, fma(-2.0F, s, f)) * reciprocal;
  const float z = s * s;
  const float series = polynomial(z, 0.961796701F, 0.577082872F, 0.411704123F, 0.340263069F);

  const float high = fma(s, scale.high, exponent);
  float low = fma(s, scale.low, fma(s, scale.high, exponent - high));
  low = fma(sLow, fma(z, scale.high, scale.high), low);
  low = fma(s * z, series, low);
  const float sum = high + low;
  return {ordinary ? sum : special, ordinary ? low - (sum - high) : 0};
}

} // namespace

MATH(float, expf)(float x) { return exp2OfProduct(x, log2OfE); }
MATH(float, exp10f)(float x) { return exp2OfProduct(x, log2OfTen); }
MATH(float, exp2f)(float x) { return exp2(x); }

MATH(float, logf)(float x) {
  const auto [f, exponent, ordinary, special] = split(x);
  return ordinary ? fma(exponent, logOfTwo, fma(f, logTail(f), f)) : special;
}

MATH(float, log2f)(float x) { return logInBase(x, log2OfE, 1); }
MATH(float, log10f)(float x) { return logInBase(x, log10OfE, log10OfTwo); }

MATH(float, powf)(float x, float y) {
  // Any larger exponent gives the same power, and an infinite one would meet a zero.
  const float exponent = abs(y) > 0x1p64F ? copysign(0x1p64F, y) : y;
  float power = exp2OfProduct(exponent, wideLog2(abs(x)));
  if (abs(fma(trunc(y * 0.5F), -2.0F, y)) == 1)
    power = copysign(power, x);
  if (x < 0 && x > -infinity && trunc(y) != y)
    power = notANumber;
  return x == 1 || y == 0 ? 1 : power;
}

MATH(float, tanhf)(float x) {
  const float a = abs(x);
  const float z = x * x;
  const float small = fma(a * z,
                          polynomial(z, -0.333332986F, 0.133324102F, -0.0538840555F, 0.0214992613F,
                                     -0.007965005F, 0.00231531309F, -0.000362479128F),
                          a);
  const float grown = __nvvm_ex2_approx_ftz_f(a * (2 * log2OfE.high));
  const float large = fma(__nvvm_rcp_approx_ftz_f(grown + 1), -2.0F, 1.0F);
  return copysign(a >= 1 ? large : small, x);
}

MATH(float, erff)(float x) {
  const float small =
      fma(x,
          polynomial(x * x, 0.128379166F, -0.37612626F, 0.112836003F, -0.0268544424F,
                     0.00518953241F, -0.000802081719F, 7.88903853e-05F),
          x);
  // From 4 on, the result rounds to 1.
  const float t = __builtin_fminf(abs(x), 4) - 1;
  const float log2OfErfc = polynomial(t, -2.66841674F, -3.80722427F, -1.2163626F, -0.0598729216F,
                                      0.0142696081F, -0.00263460004F, 0.000267718831F);
  return abs(x) >= 1 ? copysign(1 - __nvvm_ex2_approx_ftz_f(log2OfErfc), x) : small;
}

MATH(float, fast_expf)(float x) { return exp2(x * log2OfE.high); }
MATH(float, fast_exp10f)(float x) { return exp2(x * log2OfTen.high); }
MATH(float, fast_log2f)(float x) { return log2(x); }
MATH(float, fast_logf)(float x) { return log2(x) * logOfTwo; }
MATH(float, fast_log10f)(float x) { return log2(x) * log10OfTwo; }
MATH(float, fast_powf)(float x, float y) { return exp2(y * log2(x)); }

} // namespace opencuda::math
