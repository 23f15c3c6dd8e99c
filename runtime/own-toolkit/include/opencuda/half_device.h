// What only kernels can do with halves. Part of cuda_fp16.h.
#pragma once

namespace __opencuda {

__OPENCUDA_DEVICE unsigned short bitsOf(__half h) { return __half_as_ushort(h); }
__OPENCUDA_DEVICE unsigned bitsOf(const __half2 &h) {
  return __builtin_bit_cast(unsigned, native(h));
}
__OPENCUDA_DEVICE __half fromBits(unsigned short bits) { return __ushort_as_half(bits); }
__OPENCUDA_DEVICE __half2 fromBits(unsigned bits) {
  return wrap(__builtin_bit_cast(NativePair, bits));
}

} // namespace __opencuda

// The _rn forms are never fused with a neighbour; the _sat forms clamp to [0, 1].
#define __OPENCUDA_HALF_INSTRUCTION(T, name, instruction, place)                                   \
  __OPENCUDA_DEVICE T name(T a, T b) {                                                             \
    auto bits = __opencuda::bitsOf(a);                                                             \
    __asm__(instruction " %0, %0, %1;" : "+" place(bits) : place(__opencuda::bitsOf(b)));          \
    return __opencuda::fromBits(bits);                                                             \
  }
#define __OPENCUDA_HALF_VARIANTS(T, two, operation, type, place)                                   \
  __OPENCUDA_HALF_INSTRUCTION(T, __h##operation##two##_rn, #operation ".rn" type, place)           \
  __OPENCUDA_HALF_INSTRUCTION(T, __h##operation##two##_sat, #operation ".sat" type, place)
#define __OPENCUDA_HALF_FMA(T, name, instruction, place)                                           \
  __OPENCUDA_DEVICE T name(T a, T b, T c) {                                                        \
    auto bits = __opencuda::bitsOf(c);                                                             \
    __asm__(instruction " %0, %1, %2, %0;"                                                         \
            : "+" place(bits)                                                                      \
            : place(__opencuda::bitsOf(a)), place(__opencuda::bitsOf(b)));                         \
    return __opencuda::fromBits(bits);                                                             \
  }
#define __OPENCUDA_HALF_SHUFFLE(T, name, Lane)                                                     \
  __OPENCUDA_DEVICE T name(unsigned mask, T value, Lane lane, int width = 32) {                    \
    const auto bits = __opencuda::bitsOf(value);                                                   \
    return __opencuda::fromBits((decltype(bits))name(mask, (unsigned)bits, lane, width));          \
  }
#define __OPENCUDA_HALF_LOAD(T, name)                                                              \
  __OPENCUDA_DEVICE T name(const T *address) {                                                     \
    return __opencuda::fromBits(name((const decltype(__opencuda::bitsOf(*address)) *)address));    \
  }
#define __OPENCUDA_HALF_STORE(T, name)                                                             \
  __OPENCUDA_DEVICE void name(T(*address), T value) {                                              \
    name((decltype(__opencuda::bitsOf(value)) *)address, __opencuda::bitsOf(value));               \
  }

#define __OPENCUDA_HALF_ON_DEVICE(T, two, type, place)                                             \
  __OPENCUDA_HALF_VARIANTS(T, two, add, type, place)                                               \
  __OPENCUDA_HALF_VARIANTS(T, two, sub, type, place)                                               \
  __OPENCUDA_HALF_VARIANTS(T, two, mul, type, place)                                               \
  __OPENCUDA_HALF_FMA(T, __hfma##two, "fma.rn" type, place)                                        \
  __OPENCUDA_HALF_FMA(T, __hfma##two##_sat, "fma.rn.sat" type, place)                              \
  __OPENCUDA_HALF_SHUFFLE(T, __shfl_sync, int)                                                     \
  __OPENCUDA_HALF_SHUFFLE(T, __shfl_xor_sync, int)                                                 \
  __OPENCUDA_HALF_SHUFFLE(T, __shfl_up_sync, unsigned)                                             \
  __OPENCUDA_HALF_SHUFFLE(T, __shfl_down_sync, unsigned)                                           \
  __OPENCUDA_DEVICE T __hfma##two##_relu(T a, T b, T c) {                                          \
    return __hmax##two##_nan(__hfma##two(a, b, c), __float2half##two##_rn(0));                     \
  }                                                                                                \
  __OPENCUDA_DEVICE T h##two##tanh_approx(T h) {                                                   \
    auto bits = __opencuda::bitsOf(h);                                                             \
    __asm__("tanh.approx" type " %0, %0;" : "+" place(bits));                                      \
    return __opencuda::fromBits(bits);                                                             \
  }                                                                                                \
  __OPENCUDA_HALF_LOAD(T, __ldg)                                                                   \
  __OPENCUDA_HALF_LOAD(T, __ldca)                                                                  \
  __OPENCUDA_HALF_LOAD(T, __ldcg)                                                                  \
  __OPENCUDA_HALF_LOAD(T, __ldcs)                                                                  \
  __OPENCUDA_HALF_LOAD(T, __ldcv)                                                                  \
  __OPENCUDA_HALF_LOAD(T, __ldlu)                                                                  \
  __OPENCUDA_HALF_STORE(T, __stcg)                                                                 \
  __OPENCUDA_HALF_STORE(T, __stcs)                                                                 \
  __OPENCUDA_HALF_STORE(T, __stwb)                                                                 \
  __OPENCUDA_HALF_STORE(T, __stwt)                                                                 \
  __OPENCUDA_DEVICE T atomicAdd(T(*address), T value) {                                            \
    auto bits = __opencuda::bitsOf(value);                                                         \
    __asm__ volatile("atom.add.noftz" type " %0, [%1], %0;"                                        \
                     : "+" place(bits)                                                             \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return __opencuda::fromBits(bits);                                                             \
  }
__OPENCUDA_HALF_ON_DEVICE(__half, , ".f16", "h")
__OPENCUDA_HALF_ON_DEVICE(__half2, 2, ".f16x2", "r")

/// a * b + c, for complex numbers.
__OPENCUDA_DEVICE __half2 __hcmadd(__half2 a, __half2 b, __half2 c) {
  return {__hfma(__hneg(a.y), b.y, __hfma(a.x, b.x, c.x)), __hfma(a.y, b.x, __hfma(a.x, b.y, c.y))};
}

// Computed in single precision and rounded.
#define __OPENCUDA_HALF_FUNCTION(name, single)                                                     \
  __OPENCUDA_DEVICE __half h##name(__half h) { return __float2half(single(__half2float(h))); }     \
  __OPENCUDA_DEVICE __half2 h2##name(__half2 h) { return {h##name(h.x), h##name(h.y)}; }
__OPENCUDA_HALF_FUNCTION(ceil, ceilf)
__OPENCUDA_HALF_FUNCTION(cos, cosf)
__OPENCUDA_HALF_FUNCTION(exp, expf)
__OPENCUDA_HALF_FUNCTION(exp10, exp10f)
__OPENCUDA_HALF_FUNCTION(exp2, exp2f)
__OPENCUDA_HALF_FUNCTION(floor, floorf)
__OPENCUDA_HALF_FUNCTION(log, logf)
__OPENCUDA_HALF_FUNCTION(log10, log10f)
__OPENCUDA_HALF_FUNCTION(log2, log2f)
__OPENCUDA_HALF_FUNCTION(rcp, __frcp_rn)
__OPENCUDA_HALF_FUNCTION(rint, rintf)
__OPENCUDA_HALF_FUNCTION(rsqrt, rsqrtf)
__OPENCUDA_HALF_FUNCTION(sin, sinf)
__OPENCUDA_HALF_FUNCTION(sqrt, sqrtf)
__OPENCUDA_HALF_FUNCTION(tanh, tanhf)
__OPENCUDA_HALF_FUNCTION(trunc, truncf)
