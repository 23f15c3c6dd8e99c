// The minima and maxima for dynamic programming. ptxas fuses their steps where the GPU can.
#pragma once

#include <opencuda/builtins/arithmetic.h>

namespace __opencuda {
typedef short SignedPair __attribute__((vector_size(4)));
typedef unsigned short UnsignedPair __attribute__((vector_size(4)));
} // namespace __opencuda

/// `T` is what the functions take, `Lanes` is how they see it, and `Wrapping` how they add.
#define __OPENCUDA_DPX(pick, suffix, T, Lanes, Wrapping)                                           \
  __OPENCUDA_FOR_BOTH T __vi##pick##3_##suffix(T a, T b, T c) {                                    \
    return (T)__builtin_elementwise_##pick(__builtin_elementwise_##pick((Lanes)a, (Lanes)b),       \
                                           (Lanes)c);                                              \
  }                                                                                                \
  __OPENCUDA_FOR_BOTH T __viadd##pick##_##suffix(T a, T b, T c) {                                  \
    return (T)__builtin_elementwise_##pick((Lanes)((Wrapping)a + (Wrapping)b), (Lanes)c);          \
  }
#define __OPENCUDA_DPX_RELU(pick, suffix, T, Lanes)                                                \
  __OPENCUDA_FOR_BOTH T __vi##pick##_##suffix##_relu(T a, T b) {                                   \
    return (T)__builtin_elementwise_max(__builtin_elementwise_##pick((Lanes)a, (Lanes)b),          \
                                        (Lanes)0);                                                 \
  }                                                                                                \
  __OPENCUDA_FOR_BOTH T __vi##pick##3_##suffix##_relu(T a, T b, T c) {                             \
    return (T)__builtin_elementwise_max((Lanes)__vi##pick##3_##suffix(a, b, c), (Lanes)0);         \
  }                                                                                                \
  __OPENCUDA_FOR_BOTH T __viadd##pick##_##suffix##_relu(T a, T b, T c) {                           \
    return (T)__builtin_elementwise_max((Lanes)__viadd##pick##_##suffix(a, b, c), (Lanes)0);       \
  }
/// These also tell whether the first operand was picked, as it is in a tie.
#define __OPENCUDA_DPX_CHOICE(pick, suffix, T)                                                     \
  __OPENCUDA_FOR_BOTH T __vib##pick##_##suffix(T a, T b, bool *first) {                            \
    const T picked = __builtin_elementwise_##pick(a, b);                                           \
    *first = picked == a;                                                                          \
    return picked;                                                                                 \
  }
#define __OPENCUDA_DPX_CHOICES(pick, suffix, Lanes)                                                \
  __OPENCUDA_FOR_BOTH unsigned __vib##pick##_##suffix(unsigned a, unsigned b, bool *high,          \
                                                      bool *low) {                                 \
    const Lanes picked = __builtin_elementwise_##pick((Lanes)a, (Lanes)b);                         \
    *high = picked[1] == ((Lanes)a)[1];                                                            \
    *low = picked[0] == ((Lanes)a)[0];                                                             \
    return (unsigned)picked;                                                                       \
  }

#define __OPENCUDA_ALL_DPX(pick)                                                                   \
  __OPENCUDA_DPX(pick, s32, int, int, unsigned)                                                    \
  __OPENCUDA_DPX(pick, u32, unsigned, unsigned, unsigned)                                          \
  __OPENCUDA_DPX(pick, s16x2, unsigned, __opencuda::SignedPair, __opencuda::UnsignedPair)          \
  __OPENCUDA_DPX(pick, u16x2, unsigned, __opencuda::UnsignedPair, __opencuda::UnsignedPair)        \
  __OPENCUDA_DPX_RELU(pick, s32, int, int)                                                         \
  __OPENCUDA_DPX_RELU(pick, s16x2, unsigned, __opencuda::SignedPair)                               \
  __OPENCUDA_DPX_CHOICE(pick, s32, int)                                                            \
  __OPENCUDA_DPX_CHOICE(pick, u32, unsigned)                                                       \
  __OPENCUDA_DPX_CHOICES(pick, s16x2, __opencuda::SignedPair)                                      \
  __OPENCUDA_DPX_CHOICES(pick, u16x2, __opencuda::UnsignedPair)
__OPENCUDA_ALL_DPX(min)
__OPENCUDA_ALL_DPX(max)
