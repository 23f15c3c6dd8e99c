// Collatz statistics, gathered in __device__ variables that live on from launch to launch.
#include <stdio.h>

namespace stats {
__device__ unsigned int launches;
__device__ int longest = -1;
__device__ int byLastDigit[10];
} // namespace stats

__device__ int stepLimit = 1000;
static __device__ const int weights[4] = {1, 10, 100, 1000};
__device__ long long checksum;

__host__ __device__ int collatzSteps(unsigned long long n, int limit) {
  int steps = 0;
  for (; n != 1 && steps < limit; ++steps)
    n = (n & 1) ? 3 * n + 1 : n / 2;
  return steps;
}

__device__ void record(int steps) {
  atomicMax(&stats::longest, steps);
  atomicAdd(stats::byLastDigit + steps % 10, 1);
}

__global__ void explore(int first) {
  int id = blockIdx.x * blockDim.x + threadIdx.x;
  record(collatzSteps(first + id, stepLimit));
  if (id == 0)
    stats::launches++;
}

__global__ void summarise() {
  for (int d = 0; d < 10; d++)
    checksum += (long long)weights[d % 4] * stats::byLastDigit[d];
}

int main() {
  explore<<<2, 100>>>(1);

  // The second batch gives up earlier.
  const int limit = 50;
  cudaMemcpyToSymbol(stepLimit, &limit, sizeof(int));
  explore<<<2, 100>>>(201);
  summarise<<<1, 1>>>();

  unsigned int launches;
  int longest, digits[10];
  long long sum;
  cudaMemcpyFromSymbol(&launches, stats::launches, sizeof launches);
  cudaMemcpyFromSymbol(&longest, stats::longest, sizeof longest, 0, cudaMemcpyDeviceToHost);
  cudaMemcpyFromSymbol(&sum, checksum, sizeof sum);

  // A variable's address serves as any other device pointer.
  void *address;
  cudaGetSymbolAddress(&address, stats::byLastDigit);
  cudaMemcpy(digits, address, sizeof digits, cudaMemcpyDeviceToHost);

  int wantLongest = 0, wantSevens = 0;
  long long wantSum = 0;
  const int powers[4] = {1, 10, 100, 1000};
  for (int n = 1; n <= 400; n++) {
    int steps = collatzSteps(n, n <= 200 ? 1000 : limit);
    wantLongest = steps > wantLongest ? steps : wantLongest;
    wantSevens += steps % 10 == 7;
    wantSum += powers[steps % 10 % 4];
  }

  printf("%u launches, longest %d, %d end in 7, checksum %lld\n", launches, longest, digits[7],
         sum);
  return !(launches == 2 && longest == wantLongest && digits[7] == wantSevens && sum == wantSum);
}
