#!/usr/bin/env bash
# CG006: only some threads of a block reach a barrier.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG006 barriers.cu <<'EOF'
#include <cooperative_groups.h>
namespace cg = cooperative_groups;
#define SYNC() __syncthreads()
#define TID threadIdx.x
__device__ int lane() { return TID % 32; }
__device__ int halve(int x) { return x / 2; }
__device__ void wait() { SYNC(); }
__device__ void waitIf(bool wanted) { if (wanted) SYNC(); }
__device__ void below(int i) { if (i < 4) SYNC(); } // found
__device__ int broadcast(int x) { __shared__ int s; if (TID == 0) s = x; SYNC(); return s; }

__global__ void conditions(int *data, int n) {
  const int i = blockIdx.x * blockDim.x + TID;
  if (threadIdx.x < 16) __syncthreads(); // found
  if (i < n) { data[i] = 0; } else { SYNC(); } // found
  if (data[i]) SYNC(); // found
  if (lane() == 0) wait(); // found
  if (halve(i)) SYNC(); // found
  if (atomicAdd(data, 1)) SYNC(); // found
  if (i < n) data[i] = 1;
  SYNC();
  if (blockIdx.x == 0 && n > 1 && data[0] && halve(n)) SYNC();
  if (__syncthreads_or(i > n)) SYNC();
  if (broadcast(i)) SYNC();
  if (i < n) { __syncwarp(); waitIf(false); }
  below(i);
  bool chosen = false;
  if (i > n) chosen = true;
  if (chosen) SYNC(); // found
  int2 at{i, n};
  if (at.y) SYNC();
}
__global__ void loops(int *data, int n) {
  int i;
  for (i = TID; i < n; i += blockDim.x) SYNC(); // found
  for (i = 0; i < n; ++i) { if (TID < i) data[i] = 0; SYNC(); }
  for (i = 0; i < n; ++i) { SYNC(); if (data[TID]) break; } // found
  for (i = 0; i < n; ++i) { if (data[TID]) continue; SYNC(); } // found
  for (i = 0; i < n; ++i) { SYNC(); if (data[TID]) continue; data[i] = 0; }
  SYNC();
  if (TID >= n) return;
}
__global__ void returns(int n) {
  if (blockIdx.x >= n) return;
  SYNC();
  if (TID >= n) return;
  SYNC(); // found
}
struct Range {
  int size;
  __device__ void set(int n) { size = n; }
  __device__ int get() const { return size; }
};
__global__ void objects(Range *ranges) {
  Range &ofBlock = ranges[blockIdx.x], own;
  own.set(TID);
  if (ofBlock.get()) SYNC();
  if (own.get()) SYNC(); // found
}
__global__ void groups() {
  cg::thread_block block = cg::this_thread_block();
  auto tile = cg::tiled_partition<32>(block);
  if (block.thread_rank() < 32) block.sync(); // found
  if (tile.meta_group_rank() == 0) cg::sync(block); // found
  if (block.thread_rank() < 32) { tile.sync(); cg::sync(tile); }
  if (block.size() > 32) block.sync();
}
template <int N> __global__ void sized() { if (N > 32) SYNC(); if (N > 64 && TID < N) SYNC(); }
template <int N> __global__ void wrong() { if (TID < N) SYNC(); } // found
template __global__ void sized<64>();
template __global__ void wrong<8>();
template __global__ void wrong<16>();
EOF
prints "the barrier in 'wait' is under a condition that depends on the thread" "skipped by a break"

finds CG006 device-only.cu <<'EOF'
__global__ void k() {
#if __CUDA_ARCH__ >= 900
  if (threadIdx.x) __syncthreads(); // found
#endif
}
EOF
