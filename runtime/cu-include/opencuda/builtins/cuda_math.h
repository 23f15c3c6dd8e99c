// The functions that CUDA adds to the device's math library.
#pragma once

#include <opencuda/builtins/standard_math.h>

#define __OPENCUDA_EXTRA(name, parameters, ...)                                                    \
  __OPENCUDA_PRECISIONS(float, double, name, __nv_##name, parameters, __VA_ARGS__)
#define __OPENCUDA_EXTRA_UNARY(name) __OPENCUDA_EXTRA(name, __OPENCUDA_OF_X, x)
/// For those that have no overload for floats.
#define __OPENCUDA_EXTRA_PAIR(name, parameters, ...)                                               \
  __OPENCUDA_BUILTIN double name parameters(double) { return __nv_##name(__VA_ARGS__); }           \
  __OPENCUDA_BUILTIN float name##f parameters(float) { return __nv_##name##f(__VA_ARGS__); }
#define __OPENCUDA_OF_XYZW(T) (T x, T y, T z, T w)
#define __OPENCUDA_OF_ORDER(T) (int order, T x)
#define __OPENCUDA_OF_POWER(T) (T x, int power)
#define __OPENCUDA_OF_LIST(T) (int count, const T *values)
#define __OPENCUDA_OF_ANGLE(T) (T x, T * sine, T * cosine)

#ifdef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#define __nv_exp10f __exp10f
#define __nv_sincosf __sincosf
#endif
__OPENCUDA_EXTRA_UNARY(exp10)
__OPENCUDA_PRECISIONS(void, void, sincos, __nv_sincos, __OPENCUDA_OF_ANGLE, x, sine, cosine)
#undef __nv_exp10f
#undef __nv_sincosf

__OPENCUDA_PRECISIONS(void, void, sincospi, __nv_sincospi, __OPENCUDA_OF_ANGLE, x, sine, cosine)
__OPENCUDA_EXTRA_UNARY(cospi)
__OPENCUDA_EXTRA_UNARY(cyl_bessel_i0)
__OPENCUDA_EXTRA_UNARY(cyl_bessel_i1)
__OPENCUDA_EXTRA_UNARY(erfcinv)
__OPENCUDA_EXTRA_UNARY(erfcx)
__OPENCUDA_EXTRA_UNARY(erfinv)
__OPENCUDA_EXTRA_UNARY(j0)
__OPENCUDA_EXTRA_UNARY(j1)
__OPENCUDA_EXTRA_UNARY(normcdf)
__OPENCUDA_EXTRA_UNARY(normcdfinv)
__OPENCUDA_EXTRA_UNARY(rcbrt)
__OPENCUDA_EXTRA_UNARY(rsqrt)
__OPENCUDA_EXTRA_UNARY(sinpi)
__OPENCUDA_EXTRA_UNARY(y0)
__OPENCUDA_EXTRA_UNARY(y1)
__OPENCUDA_EXTRA(jn, __OPENCUDA_OF_ORDER, order, x)
__OPENCUDA_EXTRA(yn, __OPENCUDA_OF_ORDER, order, x)
__OPENCUDA_EXTRA_PAIR(norm, __OPENCUDA_OF_LIST, count, values)
__OPENCUDA_EXTRA_PAIR(norm3d, __OPENCUDA_OF_XYZ, x, y, z)
__OPENCUDA_EXTRA_PAIR(norm4d, __OPENCUDA_OF_XYZW, x, y, z, w)
__OPENCUDA_EXTRA_PAIR(powi, __OPENCUDA_OF_POWER, x, power)
__OPENCUDA_EXTRA_PAIR(rhypot, __OPENCUDA_OF_XY, x, y)
__OPENCUDA_EXTRA_PAIR(rnorm, __OPENCUDA_OF_LIST, count, values)
__OPENCUDA_EXTRA_PAIR(rnorm3d, __OPENCUDA_OF_XYZ, x, y, z)
__OPENCUDA_EXTRA_PAIR(rnorm4d, __OPENCUDA_OF_XYZW, x, y, z, w)

__OPENCUDA_BUILTIN double fdivide(double x, double y) { return x / y; }
__OPENCUDA_BUILTIN float fdividef(float x, float y) { return x / y; }
__OPENCUDA_BUILTIN int __signbit(double x) { return __nv_signbitd(x); }

#define __OPENCUDA_EXTREMES(Result, First, Second, prefix, suffix)                                 \
  __OPENCUDA_BUILTIN Result min(First x, Second y) { return __nv_##prefix##min##suffix(x, y); }    \
  __OPENCUDA_BUILTIN Result max(First x, Second y) { return __nv_##prefix##max##suffix(x, y); }
#define __OPENCUDA_MIXED_EXTREMES(Wider, Narrower, prefix)                                         \
  __OPENCUDA_EXTREMES(Wider, Wider, Wider, prefix, )                                               \
  __OPENCUDA_EXTREMES(Wider, Wider, Narrower, prefix, )                                            \
  __OPENCUDA_EXTREMES(Wider, Narrower, Wider, prefix, )
__OPENCUDA_EXTREMES(int, int, int, , )
__OPENCUDA_EXTREMES(long, long, long, ll, )
__OPENCUDA_EXTREMES(long long, long long, long long, ll, )
__OPENCUDA_EXTREMES(float, float, float, f, f)
__OPENCUDA_MIXED_EXTREMES(unsigned, int, u)
__OPENCUDA_MIXED_EXTREMES(unsigned long, long, ull)
__OPENCUDA_MIXED_EXTREMES(unsigned long long, long long, ull)
__OPENCUDA_MIXED_EXTREMES(double, float, f)

#define __OPENCUDA_NAMED_EXTREMES(T, prefix)                                                       \
  static __forceinline__ __host__ __device__ T prefix##min(T x, T y) { return x < y ? x : y; }     \
  static __forceinline__ __host__ __device__ T prefix##max(T x, T y) { return x > y ? x : y; }
__OPENCUDA_NAMED_EXTREMES(unsigned, u)
__OPENCUDA_NAMED_EXTREMES(long long, ll)
__OPENCUDA_NAMED_EXTREMES(unsigned long long, ull)

// The operations on doubles that take their rounding as an argument.
#define __OPENCUDA_BY_MODE(stem, ...)                                                              \
  return mode == cudaRoundZero     ? stem##_rz(__VA_ARGS__)                                        \
         : mode == cudaRoundPosInf ? stem##_ru(__VA_ARGS__)                                        \
         : mode == cudaRoundMinInf ? stem##_rd(__VA_ARGS__)                                        \
                                   : stem##_rn(__VA_ARGS__)
#define __OPENCUDA_ROUNDED_PAIR(name)                                                              \
  __OPENCUDA_BUILTIN double name(double x, double y, cudaRoundMode mode = cudaRoundNearest) {      \
    __OPENCUDA_BY_MODE(__##name, x, y);                                                            \
  }
#define __OPENCUDA_ROUNDED_CAST(To, name, From, usual)                                             \
  __OPENCUDA_BUILTIN To name(From x, cudaRoundMode mode = usual) {                                 \
    __OPENCUDA_BY_MODE(__##name, x);                                                               \
  }
#define __OPENCUDA_EXACT_CAST(name, From)                                                          \
  __OPENCUDA_BUILTIN double name(From x, cudaRoundMode = cudaRoundNearest) { return x; }

__OPENCUDA_BUILTIN double fma(double x, double y, double z, cudaRoundMode mode) {
  __OPENCUDA_BY_MODE(__fma, x, y, z);
}
__OPENCUDA_ROUNDED_PAIR(dadd)
__OPENCUDA_ROUNDED_PAIR(dmul)
__OPENCUDA_ROUNDED_PAIR(dsub)
__OPENCUDA_ROUNDED_CAST(int, double2int, double, cudaRoundZero)
__OPENCUDA_ROUNDED_CAST(unsigned, double2uint, double, cudaRoundZero)
__OPENCUDA_ROUNDED_CAST(long long, double2ll, double, cudaRoundZero)
__OPENCUDA_ROUNDED_CAST(unsigned long long, double2ull, double, cudaRoundZero)
__OPENCUDA_ROUNDED_CAST(double, ll2double, long long, cudaRoundNearest)
__OPENCUDA_ROUNDED_CAST(double, ull2double, unsigned long long, cudaRoundNearest)
__OPENCUDA_EXACT_CAST(float2double, float)
__OPENCUDA_EXACT_CAST(int2double, int)
__OPENCUDA_EXACT_CAST(uint2double, unsigned)
