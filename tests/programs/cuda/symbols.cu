// Variables in constant and in global memory, reached from kernels and from the host.
// flags:
// flags: -G
#include "mirror.h"

__constant__ int weights[4] = {1, 2, 3, 4};
__device__ int calls = 100;
__device__ int *alias = &calls;
static __device__ double history[8];
template <typename T> __device__ T scale = T(3);

__global__ void weigh(int *out) {
  out[threadIdx.x] = weights[threadIdx.x] * scale<int>;
  history[threadIdx.x] += 0.5;
  atomicAdd(alias, 1);
}

static void expectWeights(int a, int b, int c, int d) {
  Mirror<int> out(4);
  weigh<<<1, 4>>>(out.device());
  out.download();
  CHECK(out[0] == a && out[1] == b && out[2] == c && out[3] == d);
}

int main() {
  expectWeights(3, 6, 9, 12);

  const int middle[] = {20, 30}, one = 1;
  CHECK_CUDA(cudaMemcpyToSymbol(weights, middle, sizeof middle, sizeof(int)));
  CHECK_CUDA(cudaMemcpyToSymbolAsync(scale<int>, &one, sizeof one));
  expectWeights(1, 20, 30, 4);

  int count = 0;
  CHECK_CUDA(cudaMemcpyFromSymbol(&count, calls, sizeof count));
  CHECK_EQ(count, 108);

  size_t size = 0;
  void *address = nullptr;
  double values[8];
  CHECK_CUDA(cudaGetSymbolSize(&size, history));
  CHECK_EQ(size, sizeof values);
  CHECK_CUDA(cudaGetSymbolAddress(&address, history));
  CHECK_CUDA(cudaMemcpy(values, address, size, cudaMemcpyDeviceToHost));
  for (int i = 0; i < 8; ++i)
    CHECK_NEAR(values[i], i < 4 ? 1 : 0, 0);

  // A reset gives every variable its initial value again.
  CHECK_CUDA(cudaDeviceReset());
  expectWeights(3, 6, 9, 12);
}
