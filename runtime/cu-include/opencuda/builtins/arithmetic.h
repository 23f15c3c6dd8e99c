// The integer and floating-point intrinsics that Clang's headers lack.
#pragma once

#define __OPENCUDA_FOR_BOTH static __forceinline__ __host__ __device__

__OPENCUDA_FOR_BOTH unsigned short __nv_bswap16(unsigned short x) { return __builtin_bswap16(x); }
__OPENCUDA_FOR_BOTH unsigned __nv_bswap32(unsigned x) { return __builtin_bswap32(x); }
__OPENCUDA_FOR_BOTH unsigned long long __nv_bswap64(unsigned long long x) {
  return __builtin_bswap64(x);
}

__OPENCUDA_BUILTIN unsigned __fns(unsigned mask, unsigned base, int offset) {
  return __nvvm_fns(mask, base, offset);
}

#define __OPENCUDA_FUNNEL_SHIFT(name, form)                                                        \
  __OPENCUDA_BUILTIN unsigned name(unsigned low, unsigned high, unsigned shift) {                  \
    [[clang::noconvergent]] __asm__("shf." form ".b32 %0, %0, %1, %2;" : "+r"(low) : "r"(high),    \
                                    "r"(shift));                                                   \
    return low;                                                                                    \
  }
__OPENCUDA_FUNNEL_SHIFT(__funnelshift_l, "l.wrap")
__OPENCUDA_FUNNEL_SHIFT(__funnelshift_lc, "l.clamp")
__OPENCUDA_FUNNEL_SHIFT(__funnelshift_r, "r.wrap")
__OPENCUDA_FUNNEL_SHIFT(__funnelshift_rc, "r.clamp")

#define __OPENCUDA_DOT(name, instruction, T, First, Second)                                        \
  __OPENCUDA_BUILTIN T name(First a, Second b, T sum) {                                            \
    [[clang::noconvergent]] __asm__(                                                               \
        instruction " %0, %1, %2, %0;" : "+r"(sum) : "r"(__builtin_bit_cast(T, a)),                \
        "r"(__builtin_bit_cast(T, b)));                                                            \
    return sum;                                                                                    \
  }
#define __OPENCUDA_DOTS(types, T, Shorts, Bytes)                                                   \
  __OPENCUDA_DOT(__dp4a, "dp4a" types, T, T, T)                                                    \
  __OPENCUDA_DOT(__dp4a, "dp4a" types, T, Bytes, Bytes)                                            \
  __OPENCUDA_DOT(__dp2a_lo, "dp2a.lo" types, T, T, T)                                              \
  __OPENCUDA_DOT(__dp2a_lo, "dp2a.lo" types, T, Shorts, Bytes)                                     \
  __OPENCUDA_DOT(__dp2a_hi, "dp2a.hi" types, T, T, T)                                              \
  __OPENCUDA_DOT(__dp2a_hi, "dp2a.hi" types, T, Shorts, Bytes)
#if __OPENCUDA_HAS_SM(61)
__OPENCUDA_DOTS(".s32.s32", int, short2, char4)
__OPENCUDA_DOTS(".u32.u32", unsigned, ushort2, uchar4)
#endif

__OPENCUDA_BUILTIN float __tanhf(float x) {
#if __OPENCUDA_HAS_SM(75)
  [[clang::noconvergent]] __asm__("tanh.approx.f32 %0, %0;" : "+f"(x));
  return x;
#else
  return __nv_tanhf(x);
#endif
}

#if __OPENCUDA_HAS_SM(100)
namespace __opencuda {
// Clang 22 takes its own builtin of this name never to return.
__device__ int askBackend(const char *question) __asm__("__nvvm_reflect");
} // namespace __opencuda

#define __OPENCUDA_PAIR(value) "l"(__builtin_bit_cast(unsigned long long, value))
#define __OPENCUDA_ON_PAIRS(instruction, operands, ...)                                            \
  unsigned long long pair;                                                                         \
  if (__opencuda::askBackend("__CUDA_FTZ")) [[clang::noconvergent]]                                \
    __asm__(instruction ".ftz.f32x2 " operands : "=l"(pair) : __VA_ARGS__);                        \
  else [[clang::noconvergent]]                                                                     \
    __asm__(instruction ".f32x2 " operands : "=l"(pair) : __VA_ARGS__);                            \
  return __builtin_bit_cast(float2, pair)
#define __OPENCUDA_PAIR_ARITHMETIC(suffix, rounding)                                               \
  __OPENCUDA_BUILTIN float2 __fadd2_##suffix(float2 x, float2 y) {                                 \
    __OPENCUDA_ON_PAIRS("add" rounding, "%0, %1, %2;", __OPENCUDA_PAIR(x), __OPENCUDA_PAIR(y));    \
  }                                                                                                \
  __OPENCUDA_BUILTIN float2 __fmul2_##suffix(float2 x, float2 y) {                                 \
    __OPENCUDA_ON_PAIRS("mul" rounding, "%0, %1, %2;", __OPENCUDA_PAIR(x), __OPENCUDA_PAIR(y));    \
  }                                                                                                \
  __OPENCUDA_BUILTIN float2 __ffma2_##suffix(float2 x, float2 y, float2 z) {                       \
    __OPENCUDA_ON_PAIRS("fma" rounding, "%0, %1, %2, %3;", __OPENCUDA_PAIR(x), __OPENCUDA_PAIR(y), \
                        __OPENCUDA_PAIR(z));                                                       \
  }
__OPENCUDA_PAIR_ARITHMETIC(rn, ".rn")
__OPENCUDA_PAIR_ARITHMETIC(rz, ".rz")
__OPENCUDA_PAIR_ARITHMETIC(rd, ".rm")
__OPENCUDA_PAIR_ARITHMETIC(ru, ".rp")
#endif
