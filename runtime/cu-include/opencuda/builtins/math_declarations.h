// The device's overloads of <cmath>, which must be declared before that header is read. Clang
// would otherwise take its constexpr functions for both sides, and those cannot be overloaded.
#pragma once

/// Spelled without CUDA's macros, which come later.
#define __OPENCUDA_BUILTIN static __inline__ __attribute__((always_inline, device))

// clang-format off
#define __OPENCUDA_UNARY_MATH(ROW)                                                                 \
  ROW(acos) ROW(acosh) ROW(asin) ROW(asinh) ROW(atan) ROW(atanh) ROW(cbrt) ROW(ceil) ROW(cos)      \
  ROW(cosh) ROW(erf) ROW(erfc) ROW(exp) ROW(exp2) ROW(expm1) ROW(fabs) ROW(floor) ROW(lgamma)      \
  ROW(log) ROW(log10) ROW(log1p) ROW(log2) ROW(logb) ROW(nearbyint) ROW(rint) ROW(round) ROW(sin)  \
  ROW(sinh) ROW(sqrt) ROW(tan) ROW(tanh) ROW(tgamma) ROW(trunc)
#define __OPENCUDA_BINARY_MATH(ROW)                                                                \
  ROW(atan2) ROW(copysign) ROW(fdim) ROW(fmax) ROW(fmin) ROW(fmod) ROW(hypot) ROW(nextafter)       \
  ROW(pow) ROW(remainder)
#define __OPENCUDA_COMPARISONS(ROW)                                                                \
  ROW(isgreater) ROW(isgreaterequal) ROW(isless) ROW(islessequal) ROW(islessgreater)               \
  ROW(isunordered)
/// The result, the function, and the math library's name for it.
#define __OPENCUDA_INTEGER_RESULTS(ROW)                                                            \
  ROW(int, ilogb, ilogb) ROW(long, lrint, llrint) ROW(long long, llrint, llrint)                   \
  ROW(long, lround, llround) ROW(long long, llround, llround)
// clang-format on

/// Brings the overloads that are declared so far into std.
#define __OPENCUDA_IN_STD(name)                                                                    \
  namespace std {                                                                                  \
  using ::name;                                                                                    \
  }

#define __OPENCUDA_DECLARE(name, forFloat, forDouble)                                              \
  __OPENCUDA_BUILTIN forFloat;                                                                     \
  __OPENCUDA_BUILTIN forDouble;                                                                    \
  __OPENCUDA_IN_STD(name)
#define __OPENCUDA_DECLARE_UNARY(name)                                                             \
  __OPENCUDA_DECLARE(name, float name(float), double name(double))
#define __OPENCUDA_DECLARE_BINARY(name)                                                            \
  __OPENCUDA_DECLARE(name, float name(float, float), double name(double, double))
#define __OPENCUDA_DECLARE_COMPARISON(name)                                                        \
  __OPENCUDA_DECLARE(name, bool name(float, float), bool name(double, double))
#define __OPENCUDA_DECLARE_QUERY(Result, name, ...)                                                \
  __OPENCUDA_DECLARE(name, Result name(float), Result name(double))
#define __OPENCUDA_DECLARE_WITH(name, Second)                                                      \
  __OPENCUDA_DECLARE(name, float name(float, Second), double name(double, Second))

__OPENCUDA_BUILTIN int abs(int);
__OPENCUDA_BUILTIN long abs(long);
__OPENCUDA_BUILTIN long long abs(long long);
__OPENCUDA_DECLARE_UNARY(abs)
__OPENCUDA_UNARY_MATH(__OPENCUDA_DECLARE_UNARY)
__OPENCUDA_BINARY_MATH(__OPENCUDA_DECLARE_BINARY)
__OPENCUDA_COMPARISONS(__OPENCUDA_DECLARE_COMPARISON)
__OPENCUDA_INTEGER_RESULTS(__OPENCUDA_DECLARE_QUERY)
__OPENCUDA_DECLARE_QUERY(int, fpclassify)
__OPENCUDA_DECLARE_QUERY(bool, isfinite)
__OPENCUDA_DECLARE_QUERY(bool, isinf)
__OPENCUDA_DECLARE_QUERY(bool, isnan)
__OPENCUDA_DECLARE_QUERY(bool, isnormal)
__OPENCUDA_DECLARE_QUERY(bool, signbit)
__OPENCUDA_DECLARE_WITH(frexp, int *)
__OPENCUDA_DECLARE_WITH(ldexp, int)
__OPENCUDA_DECLARE_WITH(scalbln, long)
__OPENCUDA_DECLARE_WITH(scalbn, int)
__OPENCUDA_DECLARE(fma, float fma(float, float, float), double fma(double, double, double))
__OPENCUDA_DECLARE(modf, float modf(float, float *), double modf(double, double *))
__OPENCUDA_DECLARE(remquo, float remquo(float, float, int *), double remquo(double, double, int *))
