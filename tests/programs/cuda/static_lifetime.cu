// Kernels run before main, and after it in exit handlers and static destructors.
#include "mirror.h"

#include <unistd.h>

__device__ int stage;

__global__ void advance() { ++stage; }

static void reach(int expected) {
  int seen = 0;
  advance<<<1, 1>>>();
  CHECK_CUDA(cudaGetLastError());
  CHECK_CUDA(cudaMemcpyFromSymbol(&seen, stage, sizeof seen));
  CHECK_EQ(seen, expected);
}

static struct Global {
  void *memory = nullptr;
  Global() {
    CHECK_CUDA(cudaMalloc(&memory, 64));
    reach(1);
  }
  // NVIDIA's driver starts inside the constructor, so it shuts down after this destructor.
  ~Global() {
    reach(4);
    CHECK_CUDA(cudaFree(memory));
    _exit(0);
  }
} global;

int main() {
  reach(2);
  atexit([] { reach(3); });
  return 1; // Only the destructor reports success.
}
