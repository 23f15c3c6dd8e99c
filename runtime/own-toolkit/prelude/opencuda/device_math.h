// The overloads that CUDA adds to the math library.
#pragma once

// Clang has min and max of two ints.
#define __OPENCUDA_ORDER(Result, A, B)                                                             \
  __OPENCUDA_DEVICE Result min(A a, B b) {                                                         \
    return __builtin_elementwise_min((Result)a, (Result)b);                                        \
  }                                                                                                \
  __OPENCUDA_DEVICE Result max(A a, B b) { return __builtin_elementwise_max((Result)a, (Result)b); }
#define __OPENCUDA_ORDER_MIXED(Wider, Narrower)                                                    \
  __OPENCUDA_ORDER(Wider, Wider, Wider)                                                            \
  __OPENCUDA_ORDER(Wider, Wider, Narrower)                                                         \
  __OPENCUDA_ORDER(Wider, Narrower, Wider)

__OPENCUDA_ORDER(long, long, long)
__OPENCUDA_ORDER(long long, long long, long long)
__OPENCUDA_ORDER(float, float, float)
__OPENCUDA_ORDER_MIXED(unsigned, int)
__OPENCUDA_ORDER_MIXED(unsigned long, long)
__OPENCUDA_ORDER_MIXED(unsigned long long, long long)
__OPENCUDA_ORDER_MIXED(double, float)

#define __OPENCUDA_FOR_FLOAT(Result, name)                                                         \
  __OPENCUDA_DEVICE Result name(float x) { return name##f(x); }
__OPENCUDA_FOR_FLOAT(float, acosh)
__OPENCUDA_FOR_FLOAT(float, asinh)
__OPENCUDA_FOR_FLOAT(float, atanh)
__OPENCUDA_FOR_FLOAT(float, cbrt)
__OPENCUDA_FOR_FLOAT(float, cospi)
__OPENCUDA_FOR_FLOAT(float, erf)
__OPENCUDA_FOR_FLOAT(float, erfc)
__OPENCUDA_FOR_FLOAT(float, erfcinv)
__OPENCUDA_FOR_FLOAT(float, erfcx)
__OPENCUDA_FOR_FLOAT(float, erfinv)
__OPENCUDA_FOR_FLOAT(float, exp10)
__OPENCUDA_FOR_FLOAT(float, exp2)
__OPENCUDA_FOR_FLOAT(float, expm1)
__OPENCUDA_FOR_FLOAT(int, ilogb)
__OPENCUDA_FOR_FLOAT(float, lgamma)
__OPENCUDA_FOR_FLOAT(long long, llrint)
__OPENCUDA_FOR_FLOAT(long long, llround)
__OPENCUDA_FOR_FLOAT(float, log1p)
__OPENCUDA_FOR_FLOAT(float, log2)
__OPENCUDA_FOR_FLOAT(float, logb)
__OPENCUDA_FOR_FLOAT(long, lrint)
__OPENCUDA_FOR_FLOAT(long, lround)
__OPENCUDA_FOR_FLOAT(float, nearbyint)
__OPENCUDA_FOR_FLOAT(float, normcdf)
__OPENCUDA_FOR_FLOAT(float, normcdfinv)
__OPENCUDA_FOR_FLOAT(float, rcbrt)
__OPENCUDA_FOR_FLOAT(float, rint)
__OPENCUDA_FOR_FLOAT(float, round)
__OPENCUDA_FOR_FLOAT(float, rsqrt)
__OPENCUDA_FOR_FLOAT(float, sinpi)
__OPENCUDA_FOR_FLOAT(float, tgamma)
__OPENCUDA_FOR_FLOAT(float, trunc)

#define __OPENCUDA_FOR_FLOAT_AND(T, name)                                                          \
  __OPENCUDA_DEVICE float name(float x, T y) { return name##f(x, y); }
__OPENCUDA_FOR_FLOAT_AND(float, copysign)
__OPENCUDA_FOR_FLOAT_AND(float, fdim)
__OPENCUDA_FOR_FLOAT_AND(float, fmax)
__OPENCUDA_FOR_FLOAT_AND(float, fmin)
__OPENCUDA_FOR_FLOAT_AND(float, hypot)
__OPENCUDA_FOR_FLOAT_AND(float, nextafter)
__OPENCUDA_FOR_FLOAT_AND(float, remainder)
__OPENCUDA_FOR_FLOAT_AND(int, scalbn)
__OPENCUDA_FOR_FLOAT_AND(long, scalbln)

__OPENCUDA_DEVICE float fma(float x, float y, float z) { return fmaf(x, y, z); }
__OPENCUDA_DEVICE float remquo(float x, float y, int *quotient) { return remquof(x, y, quotient); }
__OPENCUDA_DEVICE void sincos(float x, float *sine, float *cosine) { sincosf(x, sine, cosine); }
__OPENCUDA_DEVICE void sincospi(float x, float *sine, float *cosine) { sincospif(x, sine, cosine); }
