// Clang's __clang_cuda_intrinsics.h includes this name once it has the warp's 32- and 64-bit
// matches.
#pragma once

#define __OPENCUDA_MATCH(T, Bits, width)                                                           \
  __OPENCUDA_DEVICE unsigned __match_any_sync(unsigned mask, T value) {                            \
    return __match##width##_any_sync(mask, __builtin_bit_cast(Bits, value));                       \
  }                                                                                                \
  __OPENCUDA_DEVICE unsigned __match_all_sync(unsigned mask, T value, int *same) {                 \
    return __match##width##_all_sync(mask, __builtin_bit_cast(Bits, value), same);                 \
  }

__OPENCUDA_MATCH(int, unsigned, 32)
__OPENCUDA_MATCH(unsigned, unsigned, 32)
__OPENCUDA_MATCH(float, unsigned, 32)
__OPENCUDA_MATCH(long, unsigned long long, 64)
__OPENCUDA_MATCH(unsigned long, unsigned long long, 64)
__OPENCUDA_MATCH(long long, unsigned long long, 64)
__OPENCUDA_MATCH(unsigned long long, unsigned long long, 64)
__OPENCUDA_MATCH(double, unsigned long long, 64)
