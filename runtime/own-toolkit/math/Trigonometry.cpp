// Single-precision sine, cosine and tangent. fit.py derives the coefficients.
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {
namespace {

/// An angle of quadrant * pi/2 + rest. Only the quadrant's lowest two bits count.
struct Angle {
  uint32_t quadrant;
  float rest;
};

/// The binary digits of 2/pi, from 32 places before the point.
constexpr uint32_t twoOverPi[] = {0,          0xa2f9836e, 0x4e441529, 0xfc2757d1,
                                  0xf534ddc0, 0xdb629599, 0x3c439041, 0xfe5163ab};

/// Multiplies by only those 96 digits of 2/pi that decide the product modulo 4.
Angle reduceLarge(float a) {
  const uint32_t place = (bits(a) >> 23) - 120;
  const uint64_t significand = (bits(a) & 0x7fffff) | 0x800000;
  const uint32_t *words = twoOverPi + place / 32;
  const auto times = [&](int i) {
    return significand * __builtin_elementwise_fshl(words[i], words[i + 1], place);
  };
  const uint64_t quarters = (times(0) << 32) + times(1) + (times(2) >> 32);
  const double rest = static_cast<double>(static_cast<int64_t>(quarters << 2)) * (pi * 0x1p-65);
  // a * 0 turns an infinity into NaN.
  return {static_cast<uint32_t>((quarters + (1ULL << 61)) >> 62),
          fma(a, 0.0F, static_cast<float>(rest))};
}

Angle reduce(float x) {
  const float a = abs(x);
  if (a > 0x1p16F) [[unlikely]]
    return reduceLarge(a);
  const float shifted = fma(a, static_cast<float>(2 / pi), rounder);
  const float q = shifted - rounder;
  // pi/2 in three parts.
  return {bits(shifted), fma(q, 1.71512451e-15F, fma(q, 4.37113883e-08F, fma(q, -1.57079637F, a)))};
}

/// Negated if the top bit of `sign` is set.
float withSign(float x, uint32_t sign) { return fromBits(bits(x) ^ (sign & 0x80000000)); }

float sine(Angle angle, uint32_t sign) {
  const float r = angle.rest;
  const float z = r * r;
  const float odd = fma(r * z, polynomial(z, -0.166666538F, 0.00833212864F, -0.000195104221F), r);
  const float even = polynomial(z, 1.0F, -0.5F, 0.0416666195F, -0.00138866727F, 2.43817321e-05F);
  return withSign(angle.quadrant & 1 ? even : odd, sign ^ (angle.quadrant << 30));
}

float cosine(Angle angle) { return sine({angle.quadrant + 1, angle.rest}, 0); }

} // namespace

MATH(float, sinf)(float x) { return sine(reduce(x), bits(x)); }
MATH(float, cosf)(float x) { return cosine(reduce(x)); }

MATH(void, sincosf)(float x, float *sin, float *cos) {
  const Angle angle = reduce(x);
  *sin = sine(angle, bits(x));
  *cos = cosine(angle);
}

MATH(float, tanf)(float x) {
  const Angle angle = reduce(x);
  return sine(angle, bits(x)) / cosine(angle);
}

MATH(float, fast_sinf)(float x) {
  return flushesDenormals() ? __nvvm_sin_approx_ftz_f(x) : __nvvm_sin_approx_f(x);
}

MATH(float, fast_cosf)(float x) {
  return flushesDenormals() ? __nvvm_cos_approx_ftz_f(x) : __nvvm_cos_approx_f(x);
}

MATH(float, fast_fdividef)(float x, float y) {
  return flushesDenormals() ? __nvvm_div_approx_ftz_f(x, y) : __nvvm_div_approx_f(x, y);
}

MATH(float, fast_tanf)(float x) { return __nv_fast_fdividef(__nv_fast_sinf(x), __nv_fast_cosf(x)); }

MATH(void, fast_sincosf)(float x, float *sin, float *cos) {
  *sin = __nv_fast_sinf(x);
  *cos = __nv_fast_cosf(x);
}

} // namespace opencuda::math
