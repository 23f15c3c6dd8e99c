// CUDA's warp functions for HIP. A warp keeps its 32 lanes, so a wavefront of 64 holds two, and a
// mask names lanes of the caller's own.
#pragma once

#include <hip/hip_runtime.h>

#ifdef __HIPCC__
namespace warp32 {

constexpr int size = 32;
constexpr unsigned allLanes = 0xffffffff;

#ifdef __HIP_PLATFORM_AMD__

// A wavefront runs in lockstep, so no mask is needed to bring its lanes together.
__device__ inline unsigned ballot(unsigned mask, int predicate) {
  return unsigned(__ballot(predicate) >> (__lane_id() & size)) & mask;
}

__device__ inline unsigned activeMask() { return ballot(allLanes, true); }

__device__ inline void sync(unsigned = allLanes) {
  __builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront");
  __builtin_amdgcn_wave_barrier();
  __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront");
}

/// HIP has shuffles for fewer types than CUDA.
template <typename T, typename Shuffle> __device__ T byWords(T value, Shuffle shuffle) {
  int words[(sizeof(T) + 3) / 4] = {};
  __builtin_memcpy(words, &value, sizeof(T));
  for (int &word : words)
    word = shuffle(word);
  __builtin_memcpy(static_cast<void *>(&value), words, sizeof(T));
  return value;
}

template <typename T> __device__ T shfl(unsigned, T value, int lane, int width = size) {
  return byWords(value, [=](int word) { return __shfl(word, lane & (width - 1), width); });
}

template <typename T> __device__ T shflUp(unsigned, T value, unsigned delta, int width = size) {
  return byWords(value, [=](int word) { return __shfl_up(word, delta, width); });
}

template <typename T> __device__ T shflDown(unsigned, T value, unsigned delta, int width = size) {
  return byWords(value, [=](int word) { return __shfl_down(word, delta, width); });
}

template <typename T> __device__ T shflXor(unsigned, T value, int laneMask, int width = size) {
  return byWords(value, [=](int word) { return __shfl_xor(word, laneMask, width); });
}

#else

__device__ inline unsigned ballot(unsigned mask, int predicate) {
  return __ballot_sync(mask, predicate);
}

// Where it is called decides which lanes are active.
__device__ __forceinline__ unsigned activeMask() { return __activemask(); }

__device__ inline void sync(unsigned mask = allLanes) { __syncwarp(mask); }

template <typename T> __device__ T shfl(unsigned mask, T value, int lane, int width = size) {
  return __shfl_sync(mask, value, lane, width);
}

template <typename T>
__device__ T shflUp(unsigned mask, T value, unsigned delta, int width = size) {
  return __shfl_up_sync(mask, value, delta, width);
}

template <typename T>
__device__ T shflDown(unsigned mask, T value, unsigned delta, int width = size) {
  return __shfl_down_sync(mask, value, delta, width);
}

template <typename T> __device__ T shflXor(unsigned mask, T value, int laneMask, int width = size) {
  return __shfl_xor_sync(mask, value, laneMask, width);
}

#endif

__device__ inline int any(unsigned mask, int predicate) { return ballot(mask, predicate) != 0; }
__device__ inline int all(unsigned mask, int predicate) { return ballot(mask, !predicate) == 0; }

__device__ inline int uniform(unsigned mask, int predicate) {
  return all(mask, predicate) || !any(mask, predicate);
}

template <typename T> __device__ bool haveSameBits(T left, T right) {
  unsigned long long leftBits = 0, rightBits = 0;
  memcpy(&leftBits, &left, sizeof(T));
  memcpy(&rightBits, &right, sizeof(T));
  return leftBits == rightBits;
}

/// The lanes whose value is the caller's.
template <typename T> __device__ unsigned matchAny(unsigned mask, T value) {
  unsigned peers = 0;
  for (unsigned left = ballot(mask, true); left != 0;) {
    const bool isSame = haveSameBits(value, shfl(mask, value, int(__ffs(left)) - 1));
    const unsigned same = ballot(mask, isSame);
    peers = isSame ? same : peers;
    left &= ~same;
  }
  return peers;
}

template <typename T> __device__ unsigned matchAll(unsigned mask, T value, int *allAgree) {
  const int first = int(__ffs(ballot(mask, true))) - 1;
  *allAgree = all(mask, haveSameBits(value, shfl(mask, value, first)));
  return *allAgree ? mask : 0;
}

template <typename T, typename Combine>
__device__ T reduce(unsigned mask, T value, Combine combine) {
  unsigned lanes = ballot(mask, true);
  if (lanes == allLanes) {
    for (int distance = size / 2; distance > 0; distance /= 2)
      value = combine(value, shflXor(mask, value, distance));
    return value;
  }
  T result = shfl(mask, value, int(__ffs(lanes)) - 1);
  for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1)
    result = combine(result, shfl(mask, value, int(__ffs(lanes)) - 1));
  return result;
}

template <typename T> __device__ auto reduceAdd(unsigned mask, T value) -> decltype(+value) {
  return reduce(mask, unsigned(value), [](unsigned a, unsigned b) { return a + b; });
}

template <typename T> __device__ T reduceMin(unsigned mask, T value) {
  return reduce(mask, value, [](T a, T b) { return b < a ? b : a; });
}

template <typename T> __device__ T reduceMax(unsigned mask, T value) {
  return reduce(mask, value, [](T a, T b) { return a < b ? b : a; });
}

__device__ inline unsigned reduceAnd(unsigned mask, unsigned value) {
  return reduce(mask, value, [](unsigned a, unsigned b) { return a & b; });
}

__device__ inline unsigned reduceOr(unsigned mask, unsigned value) {
  return reduce(mask, value, [](unsigned a, unsigned b) { return a | b; });
}

__device__ inline unsigned reduceXor(unsigned mask, unsigned value) {
  return reduce(mask, value, [](unsigned a, unsigned b) { return a ^ b; });
}

} // namespace warp32
#endif
