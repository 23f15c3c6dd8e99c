// Arithmetic and comparisons in half precision. Part of cuda_fp16.h.
#pragma once

// In an expression, a and b are the operands as _Float16, or as vectors of two.
#define __OPENCUDA_HALF_BINARY(Result, name, T, ...)                                               \
  __OPENCUDA_ANYWHERE Result name(const T &left, const T &right) {                                 \
    const auto a = __opencuda::native(left), b = __opencuda::native(right);                        \
    return __VA_ARGS__;                                                                            \
  }

#define __OPENCUDA_HALF_ARITHMETIC(T, two)                                                         \
  __OPENCUDA_HALF_BINARY(T, __hadd##two, T, __opencuda::wrap(a + b))                               \
  __OPENCUDA_HALF_BINARY(T, __hsub##two, T, __opencuda::wrap(a - b))                               \
  __OPENCUDA_HALF_BINARY(T, __hmul##two, T, __opencuda::wrap(a *b))                                \
  __OPENCUDA_HALF_BINARY(T, __h##two##div, T, __opencuda::wrap(a / b))                             \
  __OPENCUDA_HALF_BINARY(T, __hmin##two, T, __opencuda::wrap(__builtin_elementwise_min(a, b)))     \
  __OPENCUDA_HALF_BINARY(T, __hmax##two, T, __opencuda::wrap(__builtin_elementwise_max(a, b)))     \
  __OPENCUDA_HALF_BINARY(T, __hmin##two##_nan, T,                                                  \
                         __opencuda::wrap(__builtin_elementwise_minimum(a, b)))                    \
  __OPENCUDA_HALF_BINARY(T, __hmax##two##_nan, T,                                                  \
                         __opencuda::wrap(__builtin_elementwise_maximum(a, b)))                    \
  __OPENCUDA_ANYWHERE T __hneg##two(T h) { return __opencuda::wrap(-__opencuda::native(h)); }      \
  __OPENCUDA_ANYWHERE T __habs##two(T h) {                                                         \
    return __opencuda::wrap(__builtin_elementwise_abs(__opencuda::native(h)));                     \
  }
__OPENCUDA_HALF_ARITHMETIC(__half, )
__OPENCUDA_HALF_ARITHMETIC(__half2, 2)

// For one half; for each of a pair, as 1 or 0 and as a mask; and for both of a pair.
#define __OPENCUDA_HALF_COMPARISON(name, ...)                                                      \
  __OPENCUDA_HALF_BINARY(bool, __h##name, __half, __VA_ARGS__)                                     \
  __OPENCUDA_ANYWHERE __half2 __h##name##2(__half2 a, __half2 b) {                                 \
    return __floats2half2_rn(__h##name(a.x, b.x), __h##name(a.y, b.y));                            \
  }                                                                                                \
  __OPENCUDA_ANYWHERE unsigned __h##name##2_mask(__half2 a, __half2 b) {                           \
    return (__h##name(a.x, b.x) ? 0xffffU : 0) | (__h##name(a.y, b.y) ? 0xffff0000U : 0);          \
  }                                                                                                \
  __OPENCUDA_ANYWHERE bool __hb##name##2(__half2 a, __half2 b) {                                   \
    return __h##name(a.x, b.x) && __h##name(a.y, b.y);                                             \
  }
// The second form also holds if an operand is NaN.
#define __OPENCUDA_HALF_COMPARISONS(name, ordered)                                                 \
  __OPENCUDA_HALF_COMPARISON(name, ordered)                                                        \
  __OPENCUDA_HALF_COMPARISON(name##u, a != a || b != b || (ordered))
__OPENCUDA_HALF_COMPARISONS(eq, a == b)
__OPENCUDA_HALF_COMPARISONS(ne, a < b || b < a)
__OPENCUDA_HALF_COMPARISONS(lt, a < b)
__OPENCUDA_HALF_COMPARISONS(le, a <= b)
__OPENCUDA_HALF_COMPARISONS(gt, a > b)
__OPENCUDA_HALF_COMPARISONS(ge, a >= b)

__OPENCUDA_ANYWHERE bool __hisnan(__half h) { return __hneu(h, h); }
__OPENCUDA_ANYWHERE __half2 __hisnan2(__half2 h) { return __hneu2(h, h); }
__OPENCUDA_ANYWHERE int __hisinf(__half h) { return __builtin_isinf_sign(__half2float(h)); }

#define __OPENCUDA_HALF_OPERATOR(T, symbol, function)                                              \
  __OPENCUDA_ANYWHERE T operator symbol(const T &a, const T &b) { return function(a, b); }         \
  __OPENCUDA_ANYWHERE T &operator symbol## = (T & a, const T &b) { return a = function(a, b); }
#define __OPENCUDA_HALF_RELATION(T, symbol, function)                                              \
  __OPENCUDA_ANYWHERE bool operator symbol(const T &a, const T &b) { return function(a, b); }
#define __OPENCUDA_HALF_STEP(T, symbol, step)                                                      \
  __OPENCUDA_ANYWHERE T &operator symbol(T &h) { return h += step; }                               \
  __OPENCUDA_ANYWHERE T operator symbol(T &h, int) {                                               \
    const T before = h;                                                                            \
    h += step;                                                                                     \
    return before;                                                                                 \
  }
#define __OPENCUDA_HALF_OPERATORS(T, two, both)                                                    \
  __OPENCUDA_HALF_OPERATOR(T, +, __hadd##two)                                                      \
  __OPENCUDA_HALF_OPERATOR(T, -, __hsub##two)                                                      \
  __OPENCUDA_HALF_OPERATOR(T, *, __hmul##two)                                                      \
  __OPENCUDA_HALF_OPERATOR(T, /, __h##two##div)                                                    \
  __OPENCUDA_HALF_RELATION(T, ==, __h##both##eq##two)                                              \
  __OPENCUDA_HALF_RELATION(T, !=, __h##both##neu##two)                                             \
  __OPENCUDA_HALF_RELATION(T, <, __h##both##lt##two)                                               \
  __OPENCUDA_HALF_RELATION(T, <=, __h##both##le##two)                                              \
  __OPENCUDA_HALF_RELATION(T, >, __h##both##gt##two)                                               \
  __OPENCUDA_HALF_RELATION(T, >=, __h##both##ge##two)                                              \
  __OPENCUDA_HALF_STEP(T, ++, __float2half##two##_rn(1))                                           \
  __OPENCUDA_HALF_STEP(T, --, __float2half##two##_rn(-1))                                          \
  __OPENCUDA_ANYWHERE T operator+(const T &h) { return h; }                                        \
  __OPENCUDA_ANYWHERE T operator-(const T &h) { return __hneg##two(h); }

#ifndef __CUDA_NO_HALF_OPERATORS__
__OPENCUDA_HALF_OPERATORS(__half, , )
#endif
#ifndef __CUDA_NO_HALF2_OPERATORS__
__OPENCUDA_HALF_OPERATORS(__half2, 2, b)
#endif
