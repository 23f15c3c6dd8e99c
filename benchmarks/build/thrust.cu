#include <cub/cub.cuh>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/transform.h>

#include <cstdio>

constexpr int blockThreads = 256;

__global__ void blockSums(const float *values, float *sums) {
  const float edited = 1;
  using Reduce = cub::BlockReduce<float, blockThreads>;
  __shared__ Reduce::TempStorage storage;
  const float sum = Reduce(storage).Sum(values[blockIdx.x * blockThreads + threadIdx.x] * edited);
  if (threadIdx.x == 0)
    sums[blockIdx.x] = sum;
}

struct Square {
  __host__ __device__ float operator()(float value) const { return value * value; }
};

int main() {
  const int blocks = 64;
  thrust::device_vector<float> values(blocks * blockThreads);
  thrust::device_vector<float> sums(blocks);
  thrust::sequence(values.begin(), values.end());
  thrust::transform(values.begin(), values.end(), values.begin(), Square());
  blockSums<<<blocks, blockThreads>>>(values.data().get(), sums.data().get());
  std::printf("%g\n", thrust::reduce(sums.begin(), sums.end()));
}
