// Right code that a checker could mistake for faults.
#include "mirror.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

namespace {

constexpr int blocks = 80, threads = 64, n = blocks * threads;

__device__ int globalIndex() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void lastBlockSums(int *data) {
  __shared__ bool isLast;
  data[2 + globalIndex()] = 1;
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0)
    isLast = atomicAdd(data + 1, 1) == blocks - 1;
  __syncthreads();
  for (int i = threadIdx.x; isLast && i < n; i += threads)
    atomicAdd(data, data[2 + i]);
}

__global__ void underLock(int *data) {
  while (atomicCAS(data + 1, 0, 1) != 0) {
  }
  __threadfence();
  ++*data;
  __threadfence();
  atomicExch(data + 1, 0);
}

__global__ void passedAlong(int *data) {
  if (threadIdx.x != 0)
    return;
  volatile int *turn = data + 1;
  while (*turn != int(blockIdx.x)) {
  }
  __threadfence();
  *data += threads;
  __threadfence();
  *turn = blockIdx.x + 1;
}

__global__ void compareAndSwapLoop(int *data) {
  for (int old = *data, assumed = ~old; old != assumed;) {
    assumed = old;
    old = atomicCAS(data, assumed, assumed + 1);
  }
}

__global__ void allStoreTheSame(int *data) { *data = n; }

__global__ void warpSynchronous(int *data) {
  __shared__ int sums[threads];
  const int lane = threadIdx.x % 32;
  sums[threadIdx.x] = 1;
  __syncwarp();
  for (int width = 16; width > 0 && lane < width; width /= 2) {
    sums[threadIdx.x] += sums[threadIdx.x + width];
    __syncwarp((1U << width) - 1);
  }
  if (lane == 0)
    atomicAdd(data, sums[threadIdx.x]);
}

__global__ void namedBarrier(int *data) {
  __shared__ int mail[32];
  if (threadIdx.x < 32) {
    mail[threadIdx.x] = 2;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  } else {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    atomicAdd(data, mail[63 - threadIdx.x]);
  }
}

__global__ void earlyReturn(int *data) {
  __shared__ char marks[threads];
  if (threadIdx.x >= threads / 4)
    return;
  marks[threadIdx.x] = 4;
  __syncthreads();
  atomicAdd(data, marks[threadIdx.x ^ 1]);
}

/// The upper lanes add values from lanes that are absent, and nothing comes of them.
__global__ void halfWarpSum(int *data) {
  if (threadIdx.x % 32 >= 16)
    return;
  int sum = 2;
  for (int distance = 8; distance > 0; distance /= 2)
    sum += __shfl_down_sync(0xffff, sum, distance);
  if (threadIdx.x % 32 == 0)
    atomicAdd(data, sum);
}

__global__ void unusedGarbage(int *data) {
  __shared__ int half[threads];
  const bool isLow = threadIdx.x < threads / 2;
  if (isLow)
    half[threadIdx.x] = 1;
  __syncthreads();
  const int doubled = 2 * half[threadIdx.x ^ 1];
  atomicAdd(data, isLow ? doubled : 0);
}

struct Tallies {
  short small;
  int pair[2];
};

/// The optimiser reads what a reference names ahead of the condition, in every thread.
__device__ __noinline__ int tallyIfOwner(Tallies &tallies, int index, int rounds) {
  int sum = 0;
  for (int round = 0; round < rounds; ++round) {
    if (index + round == 0)
      tallies.small += 2;
    if (index == 1 && tallies.pair[1] == 0)
      tallies.pair[1] = 3;
    sum += index == 1 ? tallies.pair[1] : 0;
  }
  return sum;
}

__device__ int readIfOwner(const int &value, bool isOwner) { return isOwner ? 2 * value + 1 : 0; }

__global__ void hoistedReads(int *data) {
  Tallies &tallies = *reinterpret_cast<Tallies *>(data + 2);
  const int index = globalIndex();
  const int sum = tallyIfOwner(tallies, index, gridDim.x / blocks);
  const int small = readIfOwner(data[2], index == 0);
  atomicAdd(data, 1 + (index == 0 ? small - 5 : index == 1 ? sum - 3 : sum + small));
}

/// A hoisted read is held across an atomic operation that orders nothing.
__global__ void heldAcrossAtomic(int *data) {
  int next = 0;
  asm volatile("{ .reg .pred isFirst; .reg .b32 early, ticket;"
               "  ld.u32 early, [%1+8];"
               "  atom.add.u32 ticket, [%1], 1;"
               "  setp.eq.u32 isFirst, ticket, 0;"
               "  add.u32 early, early, 1;"
               "  selp.b32 %0, early, 0, isFirst; }"
               : "=r"(next)
               : "l"(data)
               : "memory");
  if (next)
    data[2] = next;
}

/// Hoisted reads of bytes are merged into that of a word, of which each thread uses its own byte.
__global__ void mergedBytes(int *data) {
  const int index = globalIndex();
  int next = 0;
  asm volatile("{ .reg .pred isFirst; .reg .b32 word, low, high;"
               "  ld.b32 word, [%1+8];"
               "  and.b32 low, word, 255;"
               "  prmt.b32 high, word, 0, 0x7771;"
               "  setp.eq.u32 isFirst, %2, 0;"
               "  selp.b32 %0, low, high, isFirst; }"
               : "=r"(next)
               : "l"(data + index / 2), "r"(index % 2)
               : "memory");
  reinterpret_cast<char *>(data + 2 + index / 2)[index % 2] = char(next + 1);
  atomicAdd(data, 1);
}

__global__ void acrossTheGrid(int *data) {
  data[1 + globalIndex()] = 1;
  cg::this_grid().sync();
  atomicAdd(data, data[n - globalIndex()]);
}

struct Padded {
  char tag;
  double value;
  short neverSet;
  unsigned low : 3, high : 5;
};

__global__ void fillPadded(Padded *items) {
  Padded &item = items[threadIdx.x];
  item.tag = 1;
  item.value = 2;
  item.high = 3;
}

__global__ void reversePadded(const Padded *in, Padded *out) {
  __shared__ Padded tile[threads];
  tile[threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = tile[threads - 1 - threadIdx.x];
}

__global__ void copyAll(const int *in, int *out) { out[threadIdx.x] = in[threadIdx.x]; }

void copyPartlyWrittenData() {
  Padded *items = nullptr, fetched[threads];
  CHECK_CUDA(cudaMalloc(&items, 2 * sizeof fetched));
  fillPadded<<<1, threads>>>(items);
  reversePadded<<<1, threads>>>(items, items + threads);
  CHECK_CUDA(cudaMemcpy(fetched, items + threads, sizeof fetched, cudaMemcpyDeviceToHost));
  CHECK_EQ(fetched[5].tag + fetched[5].value + fetched[5].high, 6);
  CHECK_CUDA(cudaFree(items));

  int *numbers = nullptr, half[threads / 2] = {7};
  CHECK_CUDA(cudaMalloc(&numbers, 4 * sizeof half));
  CHECK_CUDA(cudaMemcpy(numbers, half, sizeof half, cudaMemcpyHostToDevice));
  copyAll<<<1, threads>>>(numbers, numbers + threads);
  CHECK_CUDA(cudaMemcpy(half, numbers + threads, sizeof half, cudaMemcpyDeviceToHost));
  CHECK_EQ(half[0], 7);
  CHECK_CUDA(cudaFree(numbers));
}

/// Freed after main has returned.
Mirror<int> lasting(1);

} // namespace

int main() {
  for (void (*kernel)(int *) :
       {lastBlockSums, underLock, passedAlong, compareAndSwapLoop, allStoreTheSame, warpSynchronous,
        namedBarrier, earlyReturn, halfWarpSum, unusedGarbage, hoistedReads, heldAcrossAtomic,
        mergedBytes, acrossTheGrid}) {
    Mirror<int> data(n + 2);
    void *address = data.device(), *arguments[] = {&address};
    CHECK_CUDA((kernel == acrossTheGrid ? cudaLaunchCooperativeKernel<void(int *)>
                                        : cudaLaunchKernel<void(int *)>)(kernel, blocks, threads,
                                                                         arguments, 0, nullptr));
    data.download();
    CHECK_EQ(data[0], n);
  }
  copyPartlyWrittenData();
}
