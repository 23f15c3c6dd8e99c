// CUDA kernels and OpenMP target regions in one file, on the same memory.
//
//   opencuda --offload-arch=sm_80,sm_90,sm_120 -fopenmp mixed.cu && ./a.out
//
// flags: -fopenmp
#include <cstdio>
#include <omp.h>
#include <vector>

constexpr int count = 1000;

// Both models call this.
__host__ __device__ long square(long x) { return x * x; }

__global__ void fillWithSquares(long *values) { values[blockIdx.x] = square(blockIdx.x); }

// A region reads memory from cudaMalloc, once the default stream has finished with it.
static long sumOfFourthPowers() {
  long *squares = nullptr;
  if (cudaMalloc(&squares, count * sizeof(long)) != cudaSuccess)
    return -1;
  fillWithSquares<<<count, 1>>>(squares);
  if (cudaGetLastError() != cudaSuccess)
    return -1;
  long sum = 0;
#pragma omp target teams distribute parallel for is_device_ptr(squares) reduction(+ : sum)
  for (int i = 0; i < count; ++i)
    sum += omp_is_initial_device() ? 0 : square(squares[i]);
  cudaFree(squares);
  return sum;
}

// A kernel writes memory that OpenMP has mapped.
static std::vector<long> mappedSquares() {
  std::vector<long> squares(count);
  long *data = squares.data();
#pragma omp target data map(from : data[0 : count]) use_device_ptr(data)
  fillWithSquares<<<count, 1>>>(data);
  if (cudaGetLastError() != cudaSuccess)
    squares.assign(count, -1);
  return squares;
}

int main() {
  int failures = omp_get_num_devices() == 0;
  for (int device = 0; device < omp_get_num_devices(); ++device) {
    // OpenMP device N is CUDA device N, but each model has its own current device.
    omp_set_default_device(device);
    cudaSetDevice(device);

    const std::vector<long> squares = mappedSquares();
    long expected = 0;
    bool right = true;
    for (int i = 0; i < count; ++i) {
      right &= squares[i] == square(i);
      expected += square(square(i));
    }
    right &= sumOfFourthPowers() == expected;
    std::printf("device %d: %s\n", device, right ? "right" : "WRONG");
    failures += !right;
  }
  return failures;
}
