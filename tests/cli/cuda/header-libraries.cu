// Thrust, libcu++ and curand's device API. They are slow to compile, so one program has them all.
#include "check.h"

#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/std/cmath>
#include <curand_kernel.h>
#include <thrust/device_vector.h>
#include <thrust/scan.h>

constexpr int threads = 64;

/// Each thread reads what its neighbour wrote before the barrier.
__global__ void sumOfNeighbours(int *total) {
  using Barrier = cuda::barrier<cuda::thread_scope_block>;
  alignas(Barrier) __shared__ char storage[sizeof(Barrier)];
  Barrier &barrier = *reinterpret_cast<Barrier *>(storage);
  __shared__ int values[threads];
  if (threadIdx.x == 0)
    init(&barrier, threads);
  __syncthreads();
  values[threadIdx.x] = threadIdx.x;
  barrier.arrive_and_wait();
  cuda::atomic_ref<int, cuda::thread_scope_device>(*total).fetch_add(
      values[(threadIdx.x + 1) % threads], cuda::memory_order_relaxed);
}

__global__ void draw(unsigned *words) {
  curandStatePhilox4_32_10_t state;
  curand_init(0, 0, 0, &state);
  for (int i = 0; i < 4; ++i)
    words[i] = curand(&state);
}

/// Thrust assigns to raw memory, where it should construct, if it takes the compiler for Clang.
struct Copy {
  bool isAssigned = false;
  Copy() = default;
  __host__ __device__ Copy(const Copy &other) : isAssigned(other.isAssigned) {}
  __host__ __device__ void operator=(const Copy &) { isAssigned = true; }
};

__global__ void countAssigned(const Copy *copies, int *count) {
  atomicAdd(count, copies[threadIdx.x].isAssigned);
}

/// For nvcc, libcu++ writes these as the compiler's built-in functions.
__global__ void computeSix(int *value) {
  const double two = *value;
  *value = cuda::std::lround(cuda::std::exp(cuda::std::log(two)) + cuda::std::pow(two, two) +
                             cuda::std::scalbln(two, -(long(two) << 40)));
}

int main() {
  thrust::device_vector<int> values(3000, 2);
  thrust::inclusive_scan(values.begin(), values.end(), values.begin());
  CHECK_EQ(int(values.back()), 6000);

  sumOfNeighbours<<<1, threads>>>(values.data().get());
  CHECK_EQ(int(values.front()), 2 + threads * (threads - 1) / 2);

  // Philox4x32-10 of a zero counter and key, from its authors' published test vectors.
  constexpr unsigned expected[] = {0x6627e8d5, 0xe169c58d, 0xbc57ac4c, 0x9b00dbd8};
  draw<<<1, 1>>>(reinterpret_cast<unsigned *>(values.data().get()));
  for (int i = 0; i < 4; ++i)
    CHECK_EQ(unsigned(int(values[i])), expected[i]);

  const thrust::device_vector<Copy> copies(threads, Copy());
  values[0] = 0;
  countAssigned<<<1, threads>>>(copies.data().get(), values.data().get());
  CHECK_EQ(int(values[0]), 0);

  values[0] = 2;
  computeSix<<<1, 1>>>(values.data().get());
  CHECK_EQ(int(values[0]), 6);
}
