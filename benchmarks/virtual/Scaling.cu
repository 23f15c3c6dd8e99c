// Runs one kernel on grids that grow tenfold. Its data does not grow, so the memory that the
// process holds is the virtual GPU's own.
#include <sys/resource.h>

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <ctime>

constexpr unsigned blockSize = 256;

__global__ void countOdd(unsigned long long *total) {
  __shared__ unsigned numbers[blockSize];
  numbers[threadIdx.x] = blockIdx.x + threadIdx.x;
  __syncthreads();
  const int odd = __syncthreads_count(numbers[blockSize - 1 - threadIdx.x] % 2);
  if (threadIdx.x == 0)
    atomicAdd(total, odd);
}

int main() {
  constexpr unsigned grids[] = {4'000, 40'000, 400'000};
  unsigned long long *total = nullptr;
  cudaMallocManaged(&total, sizeof *total);
  std::printf("%12s %10s %8s %10s\n", "threads", "CPU ms", "ratio", "peak MiB");
  double before = NAN;
  for (const unsigned blocks : grids) {
    // Each size runs for as long in all, so that each meets as much of the machine's noise.
    const unsigned launches = grids[2] / blocks;
    double least = INFINITY;
    for (int round = 0; round < 3; ++round) {
      *total = 0;
      const std::clock_t start = std::clock();
      for (unsigned i = 0; i < launches; ++i)
        countOdd<<<blocks, blockSize>>>(total);
      if (cudaDeviceSynchronize() != cudaSuccess || *total != grids[2] * blockSize / 2)
        return 1;
      least = std::min(least, 1e3 * (std::clock() - start) / CLOCKS_PER_SEC / launches);
    }
    rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    std::printf("%12u %10.1f %8.2f %10.1f\n", blocks * blockSize, least,
                std::isnan(before) ? 1 : least / before, usage.ru_maxrss / 1024.);
    before = least;
  }
}
