// What the lanes of a warp do together: votes, shuffles, matches and reductions.
#pragma once

__OPENCUDA_BUILTIN unsigned __activemask() { return __nvvm_activemask(); }
__OPENCUDA_BUILTIN void __syncwarp(unsigned mask = 0xffffffff) { __nvvm_bar_warp_sync(mask); }

#define __OPENCUDA_VOTE(Result, kind)                                                              \
  __OPENCUDA_BUILTIN Result __##kind##_sync(unsigned mask, int vote) {                             \
    return __nvvm_vote_##kind##_sync(mask, vote);                                                  \
  }
__OPENCUDA_VOTE(int, all)
__OPENCUDA_VOTE(int, any)
__OPENCUDA_VOTE(int, uni)
__OPENCUDA_VOTE(unsigned, ballot)
__OPENCUDA_BUILTIN bool all(bool vote) { return __all(vote); }
__OPENCUDA_BUILTIN bool any(bool vote) { return __any(vote); }
__OPENCUDA_BUILTIN unsigned ballot(bool vote) { return __ballot(vote); }

/// The instruction's last operand: the bits that tell a segment of `width` lanes, and the lane at
/// which a source is out of range.
#define __OPENCUDA_SEGMENT(limit) ((32 - width) << 8 | (limit))

#define __OPENCUDA_SHUFFLE_WORD(name, kind, Lane, limit, T, suffix)                                \
  __OPENCUDA_BUILTIN T name##_sync(unsigned mask, T value, Lane lane, int width = warpSize) {      \
    return __nvvm_shfl_sync_##kind##_##suffix(mask, value, lane, __OPENCUDA_SEGMENT(limit));       \
  }                                                                                                \
  __OPENCUDA_WITHOUT_MASK(name, Lane, T)
#define __OPENCUDA_SHUFFLE_WORDS(name, Lane, T)                                                    \
  __OPENCUDA_BUILTIN T name##_sync(unsigned mask, T value, Lane lane, int width = warpSize) {      \
    uint2 words = __builtin_bit_cast(uint2, value);                                                \
    words.x = name##_sync(mask, words.x, lane, width);                                             \
    words.y = name##_sync(mask, words.y, lane, width);                                             \
    return __builtin_bit_cast(T, words);                                                           \
  }                                                                                                \
  __OPENCUDA_WITHOUT_MASK(name, Lane, T)

// The forms with no mask ended with sm_70. The host's pass sees them in code for older GPUs.
#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ < 700
#define __OPENCUDA_WITHOUT_MASK(name, Lane, T)                                                     \
  __OPENCUDA_BUILTIN T name(T value, Lane lane, int width = warpSize) {                            \
    return name##_sync(__activemask(), value, lane, width);                                        \
  }
#else
#define __OPENCUDA_WITHOUT_MASK(name, Lane, T)
#endif

#define __OPENCUDA_SHUFFLES(name, kind, Lane, limit)                                               \
  __OPENCUDA_SHUFFLE_WORD(name, kind, Lane, limit, int, i32)                                       \
  __OPENCUDA_SHUFFLE_WORD(name, kind, Lane, limit, unsigned, i32)                                  \
  __OPENCUDA_SHUFFLE_WORD(name, kind, Lane, limit, float, f32)                                     \
  __OPENCUDA_SHUFFLE_WORDS(name, Lane, long)                                                       \
  __OPENCUDA_SHUFFLE_WORDS(name, Lane, unsigned long)                                              \
  __OPENCUDA_SHUFFLE_WORDS(name, Lane, long long)                                                  \
  __OPENCUDA_SHUFFLE_WORDS(name, Lane, unsigned long long)                                         \
  __OPENCUDA_SHUFFLE_WORDS(name, Lane, double)
__OPENCUDA_SHUFFLES(__shfl, idx, int, 31)
__OPENCUDA_SHUFFLES(__shfl_up, up, unsigned, 0)
__OPENCUDA_SHUFFLES(__shfl_down, down, unsigned, 31)
__OPENCUDA_SHUFFLES(__shfl_xor, bfly, int, 31)

#if __OPENCUDA_HAS_SM(70)
#define __OPENCUDA_MATCH(T, Bits, suffix)                                                          \
  __OPENCUDA_BUILTIN unsigned __match_any_sync(unsigned mask, T value) {                           \
    return __nvvm_match_any_sync_##suffix(mask, __builtin_bit_cast(Bits, value));                  \
  }                                                                                                \
  __OPENCUDA_BUILTIN unsigned __match_all_sync(unsigned mask, T value, int *same) {                \
    return __nvvm_match_all_sync_##suffix##p(mask, __builtin_bit_cast(Bits, value), same);         \
  }
__OPENCUDA_MATCH(int, int, i32)
__OPENCUDA_MATCH(unsigned, int, i32)
__OPENCUDA_MATCH(float, int, i32)
__OPENCUDA_MATCH(long, long, i64)
__OPENCUDA_MATCH(unsigned long, long, i64)
__OPENCUDA_MATCH(long long, long, i64)
__OPENCUDA_MATCH(unsigned long long, long, i64)
__OPENCUDA_MATCH(double, long, i64)
#endif

#if __OPENCUDA_HAS_SM(80)
#define __OPENCUDA_REDUCE(T, name, operation)                                                      \
  __OPENCUDA_BUILTIN T __reduce_##name##_sync(unsigned mask, T value) {                            \
    return __nvvm_redux_sync_##operation(value, mask);                                             \
  }
__OPENCUDA_REDUCE(int, add, add)
__OPENCUDA_REDUCE(int, min, min)
__OPENCUDA_REDUCE(int, max, max)
__OPENCUDA_REDUCE(unsigned, add, add)
__OPENCUDA_REDUCE(unsigned, min, umin)
__OPENCUDA_REDUCE(unsigned, max, umax)
__OPENCUDA_REDUCE(unsigned, and, and)
__OPENCUDA_REDUCE(unsigned, or, or)
__OPENCUDA_REDUCE(unsigned, xor, xor)
#endif
