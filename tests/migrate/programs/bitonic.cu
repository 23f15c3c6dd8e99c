/*
 * Bitonic sort of keys with their values. Steps that stay within a block run in shared memory;
 * the wider ones take a launch each.
 */
#include <assert.h>
#include <stdio.h>

typedef unsigned int uint;

#define BLOCK_SIZE 128
#define COUNT 1024

template <class T> __device__ inline void exchange(T &a, T &b) {
  T t = a;
  a = b;
  b = t;
}

/* Called on shared and on global memory. */
__device__ void order(uint *keys, uint *values, uint a, uint b, bool ascending) {
  if ((keys[a] > keys[b]) == ascending) {
    exchange(keys[a], keys[b]);
    exchange(values[a], values[b]);
  }
}

__global__ void wideStep(uint *keys, uint *values, uint size, uint stride) {
  uint i = threadIdx.x + blockDim.x * blockIdx.x;
  uint partner = i ^ stride;
  if (partner > i)
    order(keys, values, i, partner, (i & size) == 0);
}

__global__ void narrowSteps(uint *keys, uint *values, uint size, uint stride) {
  __shared__ uint s_keys[BLOCK_SIZE], s_values[BLOCK_SIZE];
  const uint tid = threadIdx.x, i = blockIdx.x * BLOCK_SIZE + tid;
  s_keys[tid] = keys[i];
  s_values[tid] = values[i];

  for (; stride > 0; stride >>= 1) {
    __syncthreads();
    if (tid & stride)
      continue;
    order(s_keys, s_values, tid, tid | stride, (i & size) == 0);
  }
  __syncthreads();

  keys[i] = s_keys[tid];
  values[i] = s_values[tid];
}

static void sort(uint *keys, uint *values, uint count) {
  assert((count & (count - 1)) == 0 && count >= BLOCK_SIZE);
  for (uint size = 2; size <= count; size <<= 1) {
    uint stride = size / 2;
    for (; stride >= BLOCK_SIZE; stride >>= 1)
      wideStep<<<count / BLOCK_SIZE, BLOCK_SIZE>>>(keys, values, size, stride);
    narrowSteps<<<count / BLOCK_SIZE, BLOCK_SIZE>>>(keys, values, size, stride);
  }
}

static uint keyOf(uint value) { return value * 2654435761u; /* no two are equal */ }

int main(int argc, char **argv) {
  uint keys[COUNT], values[COUNT], *d_keys, *d_values;
  for (uint i = 0; i < COUNT; i++) {
    keys[i] = keyOf(i);
    values[i] = i;
  }

  cudaMalloc((void **)&d_keys, sizeof(keys));
  cudaMalloc((void **)&d_values, sizeof(values));
  cudaMemcpy(d_keys, keys, sizeof(keys), cudaMemcpyHostToDevice);
  cudaMemcpy(d_values, values, sizeof(values), cudaMemcpyHostToDevice);
  sort(d_keys, d_values, COUNT);
  cudaMemcpy(keys, d_keys, sizeof(keys), cudaMemcpyDeviceToHost);
  cudaMemcpy(values, d_values, sizeof(values), cudaMemcpyDeviceToHost);
  cudaFree(d_keys);
  cudaFree(d_values);

  for (uint i = 0; i < COUNT; i++) {
    if (values[i] >= COUNT || keys[i] != keyOf(values[i]) || (i > 0 && keys[i - 1] >= keys[i])) {
      printf("out of order at %u\n", i);
      return 1;
    }
  }
  printf("sorted: the median is %u, of element %u\n", keys[COUNT / 2], values[COUNT / 2]);
  return 0;
}
