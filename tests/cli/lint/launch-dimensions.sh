#!/usr/bin/env bash
# CG002: an empty or oversized grid or block, however its size gets to the launch.
# shellcheck source=tests/cli/lint/cases.bash
source "$(dirname "$0")/cases.bash"

finds CG002 sizes.cu <<'EOF'
#define TILE 64
#define LAUNCH(kernel, threads) kernel<<<1, threads>>>()
__global__ void k() {}
__global__ void __launch_bounds__(128) bounded() {}
constexpr int huge = 1 << 11;
const dim3 wide(64, 32);
int setElsewhere = 0;
struct Options { int threads; };
void choose(int *threads);

void literals(int n) {
  k<<<0, 32>>>(); // found
  k<<<1, 0>>>(); // found
  k<<<1, 1024>>>();
  k<<<1, 1025>>>(); // found
  k<<<100000, huge>>>(); // found
  k<<<setElsewhere, n>>>();
  LAUNCH(k, TILE);
  LAUNCH(k, TILE * TILE); // found
  bounded<<<1, 128>>>();
  bounded<<<1, 256>>>(); // found
  cudaLaunchKernel((void *)k, 1, 2048, nullptr); // found
}
void dimensions(int n) {
  k<<<1, dim3(32, 32)>>>();
  k<<<1, dim3(TILE, TILE)>>>(); // found
  k<<<1, wide>>>(); // found
  k<<<1, dim3(2048, n)>>>(); // found
  k<<<dim3(n, 0), 1>>>(); // found
  k<<<1, dim3(1, 1, 128)>>>(); // found
  k<<<dim3(1, 70000), 1>>>(); // found
  dim3 block{16, 16};
  k<<<1, block>>>();
  block.z = 8;
  k<<<1, block>>>(); // found
  block = dim3(8, 8, 8);
  k<<<1, block>>>();
}
void variables(int n) {
  int count = 100, threads = 256, blocks = 0;
  k<<<count / threads, threads>>>(); // found
  k<<<(count + threads - 1) / threads, threads>>>();
  if (blocks > 0) k<<<blocks, 1>>>();
  for (int i = 0; i < n; ++i) blocks++;
  k<<<blocks, 1>>>();
  threads = 4096;
  k<<<1, threads>>>(); // found
  if (n) threads = 64;
  k<<<1, threads>>>();
  int chosen = 0;
  choose(&chosen);
  k<<<1, chosen>>>();
  Options options{2048};
  k<<<1, options.threads>>>(); // found
}
void helper(int threads) { k<<<1, threads>>>(); } // found
void guarded(int blocks) { if (blocks == 0) return; k<<<blocks, 1>>>(); }
template <int N> void fits() { k<<<1, N * N>>>(); }
template <int N> void overflows() { k<<<1, N * N>>>(); } // found
template <int N> void picks() { if (N <= 1024) k<<<1, N>>>(); }
void use() { helper(32); helper(2048); guarded(0); fits<32>(); overflows<8>(); overflows<33>(); picks<2048>(); }
EOF
prints "the block has 1089 threads, above the limit of 1024" "in the call at line 61" \
  "the grid's y dimension is zero" "__launch_bounds__(128)"
