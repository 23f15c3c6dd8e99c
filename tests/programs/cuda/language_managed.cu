// __managed__ variables, which the host and kernels both name.
// flags:
// flags: -fgpu-rdc
#include "check.h"

struct Pair {
  int first, second;
};

__managed__ int total = 3;
__device__ __managed__ Pair pairs[2] = {{1, 2}, {3, 4}};
static __managed__ double hidden;
template <typename T> __managed__ T unit = T(1);

// Constructors may use them too.
static const int seenAtStart = total;

__global__ void update(const int *step) {
  atomicAdd(&total, *step);
  pairs[threadIdx.x].second *= 10;
  hidden = 0.5 + unit<float>;
}

int main(int argc, char **) {
  CHECK_EQ(seenAtStart, 3);
  total += 1;
  unit<float> = 2;
  update<<<1, 2>>>(argc > 0 ? &pairs[1].first : &pairs[0].first);
  CHECK_CUDA(cudaDeviceSynchronize());
  CHECK_EQ(total, 10);
  CHECK(pairs[0].second == 20 && pairs[1].second == 40);
  CHECK_NEAR(hidden, 2.5, 0);

  int copied = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&copied, total, sizeof copied));
  CHECK_EQ(copied, 10);
}
