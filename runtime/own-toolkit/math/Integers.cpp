// The integer intrinsics.
#include "runtime/own-toolkit/math/Math.h"

namespace opencuda::math {

#define ORDER(Type, prefix)                                                                        \
  MATH(Type, prefix##min)(Type x, Type y) { return x < y ? x : y; }                                \
  MATH(Type, prefix##max)(Type x, Type y) { return x < y ? y : x; }
ORDER(int32_t, )
ORDER(uint32_t, u)
ORDER(int64_t, ll)
ORDER(uint64_t, ull)

MATH(int32_t, abs)(int32_t x) { return abs(x); }
MATH(int64_t, llabs)(int64_t x) { return abs(x); }

MATH(uint32_t, brev)(uint32_t x) { return __builtin_bitreverse32(x); }
MATH(uint64_t, brevll)(uint64_t x) { return __builtin_bitreverse64(x); }
MATH(int, clz)(uint32_t x) { return __builtin_clzg(x, 32); }
MATH(int, clzll)(uint64_t x) { return __builtin_clzg(x, 64); }
MATH(int, ffs)(int32_t x) { return __builtin_ffs(x); }
MATH(int, ffsll)(int64_t x) { return __builtin_ffsll(x); }
MATH(int, popc)(uint32_t x) { return __builtin_popcountg(x); }
MATH(int, popcll)(uint64_t x) { return __builtin_popcountg(x); }

// A selector's fourth bit would make prmt spread the byte's sign.
MATH(int, byte_perm)(int x, int y, int selectors) { return __nvvm_prmt(x, y, selectors & 0x7777); }

MATH(int32_t, hadd)(int32_t x, int32_t y) { return (x & y) + ((x ^ y) >> 1); }
MATH(uint32_t, uhadd)(uint32_t x, uint32_t y) { return (x & y) + ((x ^ y) >> 1); }
MATH(int32_t, rhadd)(int32_t x, int32_t y) { return (x | y) - ((x ^ y) >> 1); }
MATH(uint32_t, urhadd)(uint32_t x, uint32_t y) { return (x | y) - ((x ^ y) >> 1); }

MATH(int32_t, mul24)(int32_t x, int32_t y) { return __nvvm_mul24_i(x, y); }
MATH(uint32_t, umul24)(uint32_t x, uint32_t y) { return __nvvm_mul24_ui(x, y); }
MATH(int32_t, mulhi)(int32_t x, int32_t y) { return __nvvm_mulhi_i(x, y); }
MATH(uint32_t, umulhi)(uint32_t x, uint32_t y) { return __nvvm_mulhi_ui(x, y); }
MATH(int64_t, mul64hi)(int64_t x, int64_t y) { return __nvvm_mulhi_ll(x, y); }
MATH(uint64_t, umul64hi)(uint64_t x, uint64_t y) { return __nvvm_mulhi_ull(x, y); }
MATH(int32_t, sad)(int32_t x, int32_t y, int32_t z) { return __nvvm_sad_i(x, y, z); }
MATH(uint32_t, usad)(uint32_t x, uint32_t y, uint32_t z) { return __nvvm_sad_ui(x, y, z); }

} // namespace opencuda::math
