// Prints the device that each model uses when the program names none.
#include <cstdio>
#include <omp.h>
#include <thread>

static int deviceOfRegion() {
  int device = -1;
#pragma omp target map(from : device)
  device = omp_get_device_num();
  return device;
}

static void report(const char *who) {
  void *memory = nullptr;
  cudaPointerAttributes attributes{};
  cudaMalloc(&memory, 1);
  cudaPointerGetAttributes(&attributes, memory);
  cudaFree(memory);
  std::printf("%s: CUDA %d, OpenMP %d\n", who, attributes.device, deviceOfRegion());
}

int main() {
  int current = -1;
  cudaGetDevice(&current);
  std::printf("asked: CUDA %d, OpenMP %d\n", current, omp_get_default_device());
  report("main");
  std::thread(report, "thread").join();
  cudaSetDevice(0);
  omp_set_default_device(0);
  report("chosen");
}
