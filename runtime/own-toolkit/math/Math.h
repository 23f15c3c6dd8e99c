// What the math library's files share. Code generation may fuse any product with a sum, so a
// product whose rounding matters is written with fma() or roundedProduct().
#pragma once

#include <stdint.h>

/// A function under the name that Clang's headers and our code generation call.
#define MATH(Result, name) extern "C" [[gnu::always_inline]] Result __nv_##name
/// The same for one that is too long to be inlined at every call.
#define LONG_MATH(Result, name) extern "C" Result __nv_##name

// Clang 22 takes its own builtin of this name never to return.
unsigned askBackend(const char *question) asm("__nvvm_reflect");

namespace opencuda::math {

inline constexpr double pi = 3.14159265358979323846;
inline constexpr double infinity = __builtin_inf();
inline constexpr double notANumber = __builtin_nan("");

inline bool flushesDenormals() { return askBackend("__CUDA_FTZ"); }

inline uint32_t bits(float x) { return __builtin_bit_cast(uint32_t, x); }
inline uint64_t bits(double x) { return __builtin_bit_cast(uint64_t, x); }
inline float fromBits(uint32_t x) { return __builtin_bit_cast(float, x); }
inline double fromBits(uint64_t x) { return __builtin_bit_cast(double, x); }

template <typename T> T abs(T x) { return __builtin_elementwise_abs(x); }
template <typename T> T trunc(T x) { return __builtin_elementwise_trunc(x); }
template <typename T> T fma(T x, T y, T z) { return __builtin_elementwise_fma(x, y, z); }
template <typename T> T copysign(T x, T sign) { return __builtin_elementwise_copysign(x, sign); }

inline float roundedProduct(float x, float y) { return __nvvm_mul_rn_f(x, y); }
inline double roundedProduct(double x, double y) { return __nvvm_mul_rn_d(x, y); }

/// The coefficients start with the constant term.
template <typename T, typename... Rest> T polynomial(T x, T first, Rest... rest) {
  if constexpr (sizeof...(rest) == 0)
    return first;
  else
    return fma(polynomial(x, rest...), x, first);
}

/// A number with twice the precision, as an unevaluated sum.
template <typename T> struct Wide {
  T high;
  T low;
};

inline Wide<double> exactProduct(double x, double y) {
  const double high = roundedProduct(x, y);
  return {high, fma(x, y, -high)};
}

inline Wide<double> exactSum(double x, double y) {
  const double high = x + y;
  const double fromY = high - x;
  return {high, (x - (high - fromY)) + (y - fromY)};
}

/// Adding this to a small float rounds it to an integer, which the sum's lowest bits then hold.
inline constexpr float rounder = 0x1.8p23F;

} // namespace opencuda::math
