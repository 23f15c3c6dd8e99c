// <cmath> for the device, as calls of the math library.
#pragma once

#include <opencuda/builtins/traits.h>

#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
// The functions that fast math replaces with intrinsics.
#define __nv_cosf __cosf
#define __nv_expf __expf
#define __nv_log10f __log10f
#define __nv_log2f __log2f
#define __nv_logf __logf
#define __nv_powf __powf
#define __nv_sinf __sinf
#define __nv_tanf __tanf
#define __nv_tanhf __tanhf
#endif
// libdevice's versions of these are meant for NVIDIA's back end, which replaces them.
#define __nv_nearbyint __builtin_nearbyint
#define __nv_nearbyintf __builtin_nearbyintf
#define __nv_rint __builtin_rint
#define __nv_rintf __builtin_rintf

/// Defines name(double), namef(float) and name(float). `parameters` makes the list for a type.
#define __OPENCUDA_PRECISIONS(Float, Double, name, routine, parameters, ...)                       \
  __OPENCUDA_BUILTIN Double name parameters(double) { return routine(__VA_ARGS__); }               \
  __OPENCUDA_BUILTIN Float name##f parameters(float) { return routine##f(__VA_ARGS__); }           \
  __OPENCUDA_BUILTIN Float name parameters(float) { return routine##f(__VA_ARGS__); }
#define __OPENCUDA_OF_X(T) (T x)
#define __OPENCUDA_OF_XY(T) (T x, T y)
#define __OPENCUDA_OF_XYZ(T) (T x, T y, T z)

// As on the host, an integer among the arguments makes them all doubles, and so does a mixture.
#define __OPENCUDA_PROMOTE_ONE(Result, name)                                                       \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN typename __opencuda::If<__is_integral(T), Result>::type name(T x) {           \
    return name((double)x);                                                                        \
  }                                                                                                \
  __OPENCUDA_IN_STD(name)
#define __OPENCUDA_PROMOTE_TWO(Result, name)                                                       \
  template <class T, class Other>                                                                  \
  __OPENCUDA_BUILTIN                                                                               \
      typename __opencuda::If<__is_arithmetic(T) && __is_arithmetic(Other), Result>::type          \
      name(T x, Other y) {                                                                         \
    return name((double)x, (double)y);                                                             \
  }                                                                                                \
  __OPENCUDA_IN_STD(name)

#define __OPENCUDA_DEFINE_UNARY(name)                                                              \
  __OPENCUDA_PRECISIONS(float, double, name, __nv_##name, __OPENCUDA_OF_X, x)                      \
  __OPENCUDA_PROMOTE_ONE(double, name) __OPENCUDA_IN_STD(name##f)
#define __OPENCUDA_DEFINE_BINARY(name)                                                             \
  __OPENCUDA_PRECISIONS(float, double, name, __nv_##name, __OPENCUDA_OF_XY, x, y)                  \
  __OPENCUDA_PROMOTE_TWO(double, name) __OPENCUDA_IN_STD(name##f)
#define __OPENCUDA_DEFINE_INTEGER_RESULT(Result, name, routine)                                    \
  __OPENCUDA_PRECISIONS(Result, Result, name, __nv_##routine, __OPENCUDA_OF_X, x)                  \
  __OPENCUDA_PROMOTE_ONE(Result, name) __OPENCUDA_IN_STD(name##f)
#define __OPENCUDA_DEFINE_COMPARISON(name)                                                         \
  __OPENCUDA_BUILTIN bool name(float x, float y) { return __builtin_##name(x, y); }                \
  __OPENCUDA_BUILTIN bool name(double x, double y) { return __builtin_##name(x, y); }              \
  __OPENCUDA_PROMOTE_TWO(bool, name)
#define __OPENCUDA_DEFINE_QUERY(Result, name, ofFloat, ofDouble)                                   \
  __OPENCUDA_BUILTIN Result name(float x) { return ofFloat(x); }                                   \
  __OPENCUDA_BUILTIN Result name(double x) { return ofDouble(x); }                                 \
  __OPENCUDA_PROMOTE_ONE(Result, name)
#define __OPENCUDA_DEFINE_WITH(name, routine, Second, second)                                      \
  __OPENCUDA_BUILTIN double name(double x, Second y) { return routine(x, second); }                \
  __OPENCUDA_BUILTIN float name##f(float x, Second y) { return routine##f(x, second); }            \
  __OPENCUDA_BUILTIN float name(float x, Second y) { return name##f(x, y); }                       \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN typename __opencuda::If<__is_integral(T), double>::type name(T x, Second y) { \
    return name((double)x, y);                                                                     \
  }                                                                                                \
  __OPENCUDA_IN_STD(name) __OPENCUDA_IN_STD(name##f)
#define __OPENCUDA_CLASSIFY(x)                                                                     \
  __builtin_fpclassify(FP_NAN, FP_INFINITE, FP_NORMAL, FP_SUBNORMAL, FP_ZERO, x)

__OPENCUDA_UNARY_MATH(__OPENCUDA_DEFINE_UNARY)
__OPENCUDA_BINARY_MATH(__OPENCUDA_DEFINE_BINARY)
__OPENCUDA_COMPARISONS(__OPENCUDA_DEFINE_COMPARISON)
__OPENCUDA_INTEGER_RESULTS(__OPENCUDA_DEFINE_INTEGER_RESULT)
__OPENCUDA_DEFINE_QUERY(int, fpclassify, __OPENCUDA_CLASSIFY, __OPENCUDA_CLASSIFY)
__OPENCUDA_DEFINE_QUERY(bool, isfinite, __nv_finitef, __nv_isfinited)
__OPENCUDA_DEFINE_QUERY(bool, isinf, __nv_isinff, __nv_isinfd)
__OPENCUDA_DEFINE_QUERY(bool, isnan, __nv_isnanf, __nv_isnand)
__OPENCUDA_DEFINE_QUERY(bool, isnormal, __builtin_isnormal, __builtin_isnormal)
__OPENCUDA_DEFINE_QUERY(bool, signbit, __nv_signbitf, __nv_signbitd)
__OPENCUDA_DEFINE_WITH(frexp, __nv_frexp, int *, y)
__OPENCUDA_DEFINE_WITH(ldexp, __nv_ldexp, int, y)
__OPENCUDA_DEFINE_WITH(scalbn, __nv_scalbn, int, y)
// Any exponent beyond these gives the same result.
__OPENCUDA_DEFINE_WITH(scalbln, __nv_scalbn, long, y < -4096 ? -4096 : y > 4096 ? 4096 : (int)y)

#define __OPENCUDA_OF_X_AND_WHOLE(T) (T x, T * whole)
#define __OPENCUDA_OF_XY_AND_QUOTIENT(T) (T x, T y, int *quotient)
__OPENCUDA_PRECISIONS(float, double, fma, __nv_fma, __OPENCUDA_OF_XYZ, x, y, z)
__OPENCUDA_PRECISIONS(float, double, modf, __nv_modf, __OPENCUDA_OF_X_AND_WHOLE, x, whole)
__OPENCUDA_PRECISIONS(float, double, remquo, __nv_remquo, __OPENCUDA_OF_XY_AND_QUOTIENT, x, y,
                      quotient)

template <class T, class Second, class Third>
__OPENCUDA_BUILTIN
    typename __opencuda::If<__is_arithmetic(T) && __is_arithmetic(Second) && __is_arithmetic(Third),
                            double>::type
    fma(T x, Second y, Third z) {
  return __nv_fma(x, y, z);
}
template <class T, class Other>
__OPENCUDA_BUILTIN
    typename __opencuda::If<__is_arithmetic(T) && __is_arithmetic(Other), double>::type
    remquo(T x, Other y, int *quotient) {
  return __nv_remquo(x, y, quotient);
}

__OPENCUDA_BUILTIN int abs(int x) { return __nv_abs(x); }
__OPENCUDA_BUILTIN long abs(long x) { return __nv_llabs(x); }
__OPENCUDA_BUILTIN long long abs(long long x) { return __nv_llabs(x); }
__OPENCUDA_BUILTIN float abs(float x) { return __nv_fabsf(x); }
__OPENCUDA_BUILTIN double abs(double x) { return __nv_fabs(x); }
__OPENCUDA_BUILTIN long labs(long x) { return __nv_llabs(x); }
__OPENCUDA_BUILTIN long long llabs(long long x) { return __nv_llabs(x); }
__OPENCUDA_BUILTIN double nan(const char *) { return __builtin_nan(""); }
__OPENCUDA_BUILTIN float nanf(const char *) { return __builtin_nanf(""); }

namespace std {
using ::fma;
using ::fmaf;
using ::labs;
using ::llabs;
using ::modff;
using ::nan;
using ::nanf;
using ::remquo;
using ::remquof;
} // namespace std

#undef __nv_cosf
#undef __nv_expf
#undef __nv_log10f
#undef __nv_log2f
#undef __nv_logf
#undef __nv_nearbyint
#undef __nv_nearbyintf
#undef __nv_powf
#undef __nv_rint
#undef __nv_rintf
#undef __nv_sinf
#undef __nv_tanf
#undef __nv_tanhf
