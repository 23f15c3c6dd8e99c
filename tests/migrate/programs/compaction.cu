// Keeps the positive elements of an array. Each warp votes, and reserves its room with one atomic.
#include <stdio.h>
#include <stdlib.h>

constexpr unsigned kAllLanes = 0xffffffffu;
constexpr int kWarpSize = 32;

struct Tally {
  int kept;
  int fullWarps;  // in which every element was kept
  int emptyWarps; // in which none was
};

__global__ void compact(const int *in, int *out, Tally *tally, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int lane = threadIdx.x & (kWarpSize - 1);
  const bool keep = i < n && in[i] > 0;

  const int all = __all_sync(kAllLanes, keep);
  if (!__any_sync(kAllLanes, keep)) {
    if (lane == 0)
      atomicAdd(&tally->emptyWarps, 1);
    return;
  }

  // The first lane that has something speaks for the warp.
  const unsigned votes = __ballot_sync(kAllLanes, keep);
  const int leader = __ffs(votes) - 1;
  int base = 0;
  if (lane == leader) {
    base = atomicAdd(&tally->kept, __popc(votes));
    if (all)
      atomicAdd(&tally->fullWarps, 1);
  }
  base = __shfl_sync(kAllLanes, base, leader);

  if (keep)
    out[base + __popc(votes & ((1u << lane) - 1))] = in[i];
}

static int ascending(const void *a, const void *b) { return *(const int *)a - *(const int *)b; }

int main() {
  const int n = 1000;
  int input[n], expected[n], output[n];
  Tally want = {0, 0, 0};
  for (int i = 0; i < n; i++) {
    input[i] = (i < 128 || (i >= 320 && i % 3 == 1)) ? i + 1 : -i;
    if (input[i] > 0)
      expected[want.kept++] = input[i];
  }
  for (int first = 0; first < n; first += kWarpSize) {
    int kept = 0;
    for (int i = first; i < first + kWarpSize && i < n; i++)
      kept += input[i] > 0;
    want.fullWarps += kept == kWarpSize;
    want.emptyWarps += kept == 0;
  }

  int *d_in, *d_out;
  Tally *d_tally, tally;
  cudaMalloc(&d_in, sizeof input);
  cudaMalloc(&d_out, sizeof output);
  cudaMalloc(&d_tally, sizeof(Tally));
  cudaMemcpy(d_in, input, sizeof input, cudaMemcpyHostToDevice);
  cudaMemset(d_tally, 0, sizeof(Tally));

  compact<<<(n + 127) / 128, 128>>>(d_in, d_out, d_tally, n);

  cudaMemcpy(&tally, d_tally, sizeof(Tally), cudaMemcpyDeviceToHost);
  printf("kept %d; %d full and %d empty warps\n", tally.kept, tally.fullWarps, tally.emptyWarps);
  if (tally.kept != want.kept || tally.fullWarps != want.fullWarps ||
      tally.emptyWarps != want.emptyWarps)
    return 1;

  // The warps finish in any order.
  cudaMemcpy(output, d_out, tally.kept * sizeof(int), cudaMemcpyDeviceToHost);
  qsort(output, tally.kept, sizeof(int), ascending);
  for (int i = 0; i < tally.kept; i++)
    if (output[i] != expected[i])
      return 1;

  cudaFree(d_in);
  cudaFree(d_out);
  cudaFree(d_tally);
  return 0;
}
