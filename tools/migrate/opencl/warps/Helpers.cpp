// The OpenCL C functions that stand for intrinsics. Only those that a program calls are written
// out.
#include "tools/migrate/opencl/warps/Tables.h"

namespace opencuda::migrate::opencl {
namespace {

constexpr Helper helpers[] = {
    {"cuda_add_rn_@T", R"(
// A function, so that the sum is never fused with a product.
@T cuda_add_rn_@T(@T a, @T b) { return a + b; }
)"},
    {"cuda_mul_rn_@T", R"(
// A function, so that the product is never fused with a sum.
@T cuda_mul_rn_@T(@T a, @T b) { return a * b; }
)"},
    {"cuda_invert_erf_@T", R"(
// The x at which erf is `y`, by Newton's method. `rest` is 1 - |y|, which keeps the tails accurate.
@T cuda_invert_erf_@T(@T y, @T rest) {
  if (!(rest > 0))
    return rest == 0 ? copysign((@T)INFINITY, y) : NAN;
  const bool isTail = rest < 0.5f;
  @T x = isTail ? sqrt(-log(rest)) : 0;
  for (int step = 0; step < 8; ++step) {
    const @T slope = M_2_SQRTPI_F * exp(-x * x);
    x += (isTail ? log(erfc(x) / rest) * erfc(x) : fabs(y) - erf(x)) / slope;
  }
  return copysign(x, y);
}
)"},
    {"cuda_erfinv_@T", R"(
@T cuda_erfinv_@T(@T y) { return cuda_invert_erf_@T(y, 1 - fabs(y)); }
)"},
    {"cuda_erfcinv_@T", R"(
@T cuda_erfcinv_@T(@T y) { return cuda_invert_erf_@T(1 - y, fmin(y, 2 - y)); }
)"},
    {"cuda_mul24", R"(
// Unlike mul24, this ignores the top eight bits of each operand.
int cuda_mul24(int a, int b) { return (uint)(a << 8 >> 8) * (uint)(b << 8 >> 8); }
)"},
    {"cuda_ffs", R"(
// The position of the lowest set bit, from 1; 0 if there is none.
int cuda_ffs(ulong x) { return 64 - clz(x & -x); }
)"},
    {"cuda_brev_@T", R"(
@T cuda_brev_@T(@T x) {
  @T reversed = 0;
  for (uint bit = 0; bit < 8 * sizeof x; ++bit)
    reversed = reversed << 1 | (x >> bit & 1);
  return reversed;
}
)"},
    {"cuda_byte_perm", R"(
// Each of the selector's four low nibbles picks one of the eight bytes.
uint cuda_byte_perm(uint low, uint high, uint selector) {
  uint picked = 0;
  for (int i = 0; i < 4; ++i)
    picked |= (uint)(uchar)(upsample(high, low) >> 8 * (selector >> 4 * i & 7)) << 8 * i;
  return picked;
}
)"},
    {"cuda_dp4a", R"(
int cuda_dp4a(int4 a, int4 b, uint sum) {
  return sum + a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
)"},
    {"cuda_memcpy_@S_@R", R"(
@S void *cuda_memcpy_@S_@R(@S void *to, @R const void *from, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    ((@S char *)to)[i] = ((@R const char *)from)[i];
  return to;
}
)"},
    {"cuda_memset_@S", R"(
@S void *cuda_memset_@S(@S void *to, int value, size_t bytes) {
  for (size_t i = 0; i < bytes; ++i)
    ((@S char *)to)[i] = value;
  return to;
}
)"},

    {"cuda_half_to_float", R"(
float cuda_half_to_float(ushort bits) { return vload_half(0, (const half *)&bits); }
)"},
    {"cuda_half2_to_float2", R"(
float2 cuda_half2_to_float2(ushort2 bits) { return vload_half2(0, (const half *)&bits); }
)"},
    {"cuda_float_to_half", R"(
ushort cuda_float_to_half(float value) {
  ushort bits;
  vstore_half_rte(value, 0, (half *)&bits);
  return bits;
}
)"},
    {"cuda_double_to_half", R"(
ushort cuda_double_to_half(double value) {
  ushort bits;
  vstore_half_rte(value, 0, (half *)&bits);
  return bits;
}
)"},
    {"cuda_float2_to_half2", R"(
ushort2 cuda_float2_to_half2(float2 value) {
  return (ushort2)(cuda_float_to_half(value.x), cuda_float_to_half(value.y));
}
)"},

    {"cuda_atomic_add_@S_@T", R"(
@T cuda_atomic_add_@S_@T(volatile @S @T *sum, @T value) {
  volatile @S @U *bits = (volatile @S @U *)sum;
  @U old;
  do
    old = *bits;
  while (@A_cmpxchg(bits, old, as_@U(as_@T(old) + value)) != old);
  return as_@T(old);
}
)"},
    {"cuda_atomic_inc_@S", R"(
// Counts up to `limit`, then starts again at 0.
uint cuda_atomic_inc_@S(volatile @S uint *counter, uint limit) {
  uint old;
  do
    old = *counter;
  while (atomic_cmpxchg(counter, old, old >= limit ? 0 : old + 1) != old);
  return old;
}
)"},
    {"cuda_atomic_dec_@S", R"(
// Counts down to 0, then starts again at `limit`.
uint cuda_atomic_dec_@S(volatile @S uint *counter, uint limit) {
  uint old;
  do
    old = *counter;
  while (atomic_cmpxchg(counter, old, old == 0 || old > limit ? limit : old - 1) != old);
  return old;
}
)"},
    {"cuda_atomic_cas_@S_ushort", R"(
// OpenCL has no 16-bit atomics, so this swaps the word that holds the value.
ushort cuda_atomic_cas_@S_ushort(volatile @S ushort *place, ushort expected, ushort value) {
  const int isSecond = (uintptr_t)place / 2 % 2;
  volatile @S uint *word = (volatile @S uint *)(place - isSecond);
  for (;;) {
    const uint old = *word;
    const ushort2 pair = as_ushort2(old);
    const ushort found = isSecond ? pair.y : pair.x;
    const ushort2 next = isSecond ? (ushort2)(pair.x, value) : (ushort2)(value, pair.y);
    if (found != expected || atomic_cmpxchg(word, old, as_uint(next)) == old)
      return found;
  }
}
)"},
    {"cuda_atomic_add_@S_half", R"(
ushort cuda_atomic_add_@S_half(volatile @S ushort *sum, ushort value) {
  ushort old, next;
  do {
    old = *sum;
    next = cuda_float_to_half(cuda_half_to_float(old) + cuda_half_to_float(value));
  } while (cuda_atomic_cas_@S_ushort(sum, old, next) != old);
  return old;
}
)"},
    {"cuda_atomic_add_@S_half2", R"(
ushort2 cuda_atomic_add_@S_half2(volatile @S ushort2 *sum, ushort2 value) {
  volatile @S ushort *halves = (volatile @S ushort *)sum;
  return (ushort2)(cuda_atomic_add_@S_half(halves, value.x),
                   cuda_atomic_add_@S_half(halves + 1, value.y));
}
)"},

    {"cuda_thread", R"(
// A warp is 32 consecutive work-items. They talk through `lanes`, which has a slot for each, between
// barriers: every work-item of the group must reach each call that takes `lanes`.
uint cuda_thread(void) {
  return (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) +
         get_local_id(0);
}
)"},
    {"cuda_threads", R"(
uint cuda_threads(void) { return get_local_size(0) * get_local_size(1) * get_local_size(2); }
)"},
    {"cuda_group_count", R"(
int cuda_group_count(int predicate, local ulong *lanes) {
  local int *count = (local int *)lanes;
  if (cuda_thread() == 0)
    *count = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (predicate)
    atomic_inc(count);
  barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE);
  const int total = *count;
  barrier(CLK_LOCAL_MEM_FENCE);
  return total;
}
)"},
    {"cuda_group_any", R"(
int cuda_group_any(int predicate, local ulong *lanes) {
  return cuda_group_count(predicate, lanes) != 0;
}
)"},
    {"cuda_group_all", R"(
int cuda_group_all(int predicate, local ulong *lanes) {
  return cuda_group_count(!predicate, lanes) == 0;
}
)"},
    {"cuda_read_lane_@T", R"(
// The `value` of a lane of this warp; 0 if the group ends before that lane.
@T cuda_read_lane_@T(@T value, uint lane, local ulong *lanes) {
  local @T *values = (local @T *)lanes;
  const uint source = cuda_thread() / 32 * 32 + lane;
  values[cuda_thread()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  const @T found = source < cuda_threads() ? values[source] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  return found;
}
)"},
    {"cuda_shfl_@T", R"(
@T cuda_shfl_@T(@T value, int source, int width, local ulong *lanes) {
  const uint lane = cuda_thread() % 32;
  return cuda_read_lane_@T(value, ((lane & -width) | (source & (width - 1))) % 32, lanes);
}
)"},
    {"cuda_shfl_up_@T", R"(
@T cuda_shfl_up_@T(@T value, uint delta, int width, local ulong *lanes) {
  const uint lane = cuda_thread() % 32;
  const bool isInside = (lane & (width - 1)) >= delta % 32;
  return cuda_read_lane_@T(value, isInside ? lane - delta % 32 : lane, lanes);
}
)"},
    {"cuda_shfl_down_@T", R"(
@T cuda_shfl_down_@T(@T value, uint delta, int width, local ulong *lanes) {
  const uint lane = cuda_thread() % 32;
  const bool isInside = (lane & (width - 1)) + delta % 32 < width;
  return cuda_read_lane_@T(value, isInside ? lane + delta % 32 : lane, lanes);
}
)"},
    {"cuda_shfl_xor_@T", R"(
@T cuda_shfl_xor_@T(@T value, int bits, int width, local ulong *lanes) {
  const uint lane = cuda_thread() % 32;
  const uint other = (lane ^ bits) % 32;
  return cuda_read_lane_@T(value, other <= (lane | (width - 1)) ? other : lane, lanes);
}
)"},
    {"cuda_share", R"(
// Publishes `value`, and gives the slots of this warp, which hold until the next barrier.
local ulong *cuda_share(ulong value, local ulong *lanes) {
  lanes[cuda_thread()] = value;
  barrier(CLK_LOCAL_MEM_FENCE);
  return lanes + cuda_thread() / 32 * 32;
}
)"},
    {"cuda_takes_part", R"(
bool cuda_takes_part(uint lane, uint mask) {
  return (mask >> lane & 1) && cuda_thread() / 32 * 32 + lane < cuda_threads();
}
)"},
    {"cuda_lanes_with", R"(
// The lanes of `mask` whose `value` is `wanted`.
uint cuda_lanes_with(uint mask, ulong value, ulong wanted, local ulong *lanes) {
  local ulong *warp = cuda_share(value, lanes);
  uint found = 0;
  for (uint lane = 0; lane < 32; ++lane)
    if (cuda_takes_part(lane, mask) && warp[lane] == wanted)
      found |= 1u << lane;
  barrier(CLK_LOCAL_MEM_FENCE);
  return found;
}
)"},
    {"cuda_ballot", R"(
uint cuda_ballot(uint mask, int predicate, local ulong *lanes) {
  return cuda_lanes_with(mask, predicate != 0, 1, lanes);
}
)"},
    {"cuda_any", R"(
int cuda_any(uint mask, int predicate, local ulong *lanes) {
  return cuda_ballot(mask, predicate, lanes) != 0;
}
)"},
    {"cuda_all", R"(
int cuda_all(uint mask, int predicate, local ulong *lanes) {
  return cuda_ballot(mask, !predicate, lanes) == 0;
}
)"},
    {"cuda_uni", R"(
int cuda_uni(uint mask, int predicate, local ulong *lanes) {
  return cuda_lanes_with(mask, predicate != 0, predicate == 0, lanes) == 0;
}
)"},
    {"cuda_match_any_@T", R"(
uint cuda_match_any_@T(uint mask, @T value, local ulong *lanes) {
  return cuda_lanes_with(mask, as_@U(value), as_@U(value), lanes);
}
)"},
    {"cuda_match_all_@T", R"(
uint cuda_match_all_@T(uint mask, @T value, int *isSame, local ulong *lanes) {
  const uint present = cuda_ballot(mask, 1, lanes);
  const bool allMatch = cuda_match_any_@T(mask, value, lanes) == present;
  if (isSame)
    *isSame = allMatch;
  return allMatch ? present : 0;
}
)"},
#define REDUCTION(name, type, start, step)                                                         \
  {name, "\n" type " " name "(uint mask, " type " value, local ulong *lanes) {\n"                  \
         "  local ulong *warp = cuda_share(value, lanes);\n"                                       \
         "  " type " result = " start ";\n"                                                        \
         "  for (uint lane = 0; lane < 32; ++lane)\n"                                              \
         "    if (cuda_takes_part(lane, mask))\n"                                                  \
         "      result " step ";\n"                                                                \
         "  barrier(CLK_LOCAL_MEM_FENCE);\n"                                                       \
         "  return result;\n"                                                                      \
         "}\n"}
    REDUCTION("cuda_reduce_add_@T", "@T", "0", "+= warp[lane]"),
    REDUCTION("cuda_reduce_min_@T", "@T", "value", "= min(result, (@T)warp[lane])"),
    REDUCTION("cuda_reduce_max_@T", "@T", "value", "= max(result, (@T)warp[lane])"),
    REDUCTION("cuda_reduce_or", "uint", "0", "|= warp[lane]"),
    REDUCTION("cuda_reduce_xor", "uint", "0", "^= warp[lane]"),
#undef REDUCTION
};

} // namespace

llvm::ArrayRef<Helper> helperRows() { return helpers; }

} // namespace opencuda::migrate::opencl
