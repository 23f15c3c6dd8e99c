// Memory bandwidth of the stream triad, in both models on one device.
#include "Checked.h"
#include "Triad.h"

#include <benchmark/benchmark.h>

#include <algorithm>
#include <string_view>
#include <vector>

namespace {

__global__ void kernel(double *a, const double *b, const double *c, double scalar, size_t count) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  if (i < count)
    a[i] = b[i] + scalar * c[i];
}

double *deviceArray(size_t count, double value) {
  const std::vector<double> host(count, value);
  double *device = nullptr;
  check(cudaMalloc(&device, count * sizeof(double)));
  check(cudaMemcpy(device, host.data(), count * sizeof(double), cudaMemcpyHostToDevice));
  return device;
}

bool holdsOnly(const double *device, size_t count, double value) {
  std::vector<double> host(count);
  check(cudaMemcpy(host.data(), device, count * sizeof(double), cudaMemcpyDeviceToHost));
  return std::all_of(host.begin(), host.end(), [&](double each) { return each == value; });
}

void triad(benchmark::State &state, decltype(triadInCuda) run) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  // Far beyond a GPU's L2 cache, but quick on a virtual one.
  const size_t count = std::string_view(device.name).rfind("Virtual", 0) == 0 ? 1 << 20 : 1 << 26;
  double *a = deviceArray(count, 0), *b = deviceArray(count, 1), *c = deviceArray(count, 2);
  check(cudaDeviceSynchronize());

  run(a, b, c, 3, count);
  if (!holdsOnly(a, count, 7)) {
    std::fprintf(stderr, "benchmark failed: the triad's result is wrong\n");
    std::exit(1);
  }
  for (auto _ : state)
    run(a, b, c, 3, count);

  state.SetBytesProcessed(state.iterations() * 3 * count * sizeof(double));
  state.SetLabel(device.name);
  for (double *array : {a, b, c})
    check(cudaFree(array));
}

BENCHMARK_CAPTURE(triad, cuda, triadInCuda)->UseRealTime()->Unit(benchmark::kMillisecond);
BENCHMARK_CAPTURE(triad, openmp, triadInOpenMP)->UseRealTime()->Unit(benchmark::kMillisecond);

} // namespace

void triadInCuda(double *a, const double *b, const double *c, double scalar, size_t count) {
  constexpr unsigned block = 256;
  kernel<<<(count + block - 1) / block, block>>>(a, b, c, scalar, count);
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

BENCHMARK_MAIN();
