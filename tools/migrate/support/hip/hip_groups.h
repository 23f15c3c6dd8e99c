// What HIP 5.2's cooperative groups lack, made of the shuffles that they have.
#pragma once

#include <hip/hip_runtime.h>

#ifdef __HIPCC__
#include <hip/hip_cooperative_groups.h>

namespace hip_groups {

template <typename T> struct plus {
  __device__ T operator()(T a, T b) const { return a + b; }
};

/// As in CUDA, `less` and `greater` give one of their operands.
template <typename T> struct less {
  __device__ T operator()(T a, T b) const { return b < a ? b : a; }
};

template <typename T> struct greater {
  __device__ T operator()(T a, T b) const { return a < b ? b : a; }
};

template <typename T> struct bit_and {
  __device__ T operator()(T a, T b) const { return a & b; }
};

template <typename T> struct bit_or {
  __device__ T operator()(T a, T b) const { return a | b; }
};

template <typename T> struct bit_xor {
  __device__ T operator()(T a, T b) const { return a ^ b; }
};

template <typename Group, typename T, typename Combine = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Combine combine = {}) {
  for (unsigned distance = 1; distance < group.size(); distance *= 2) {
    const T before = group.shfl_up(value, distance);
    if (group.thread_rank() >= distance)
      value = combine(before, value);
  }
  return value;
}

template <typename Group, typename T, typename Combine = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Combine combine = {}) {
  const T before = group.shfl_up(hip_groups::inclusive_scan(group, value, combine), 1);
  return group.thread_rank() == 0 ? T() : before;
}

template <typename Group, typename T, typename Combine>
__device__ T reduce(const Group &group, T value, Combine combine) {
  return group.shfl(hip_groups::inclusive_scan(group, value, combine), group.size() - 1);
}

template <typename Group> __device__ unsigned ballot(const Group &group, int predicate) {
  return hip_groups::reduce(group, predicate ? 1u << group.thread_rank() : 0u, bit_or<unsigned>());
}

template <typename Group> __device__ int any(const Group &group, int predicate) {
  return hip_groups::reduce(group, predicate ? 1 : 0, bit_or<int>());
}

template <typename Group> __device__ int all(const Group &group, int predicate) {
  return !hip_groups::any(group, !predicate);
}

/// Of a tile that was cut from a block.
template <typename Tile> __device__ unsigned tileRank(const Tile &tile) {
  return cooperative_groups::this_thread_block().thread_rank() / tile.size();
}

template <typename Tile> __device__ unsigned tileCount(const Tile &tile) {
  return (cooperative_groups::this_thread_block().size() + tile.size() - 1) / tile.size();
}

__device__ inline unsigned long long blockCount() {
  return 1ULL * gridDim.x * gridDim.y * gridDim.z;
}

__device__ inline unsigned long long blockRank() {
  return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
}

} // namespace hip_groups
#endif
