// Memory bandwidth in OpenMP, beside the same kernels in CUDA. nvcc builds this file.
#include "Checked.h"
#include "Stream.h"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numeric>
#include <string_view>
#include <vector>

namespace {

constexpr unsigned block = 1024;
unsigned dotBlocks;
/// Pinned, with an element for each of those blocks.
double *partialSums;

template <typename Step> __global__ void forEach(Arrays arrays, Step step) {
  const size_t i = size_t(blockIdx.x) * block + threadIdx.x;
  if (i < arrays.count)
    step(arrays.a[i], arrays.b[i], arrays.c[i]);
}

struct Copy {
  __device__ void operator()(double &a, double &, double &c) const { c = a; }
};
struct Multiply {
  __device__ void operator()(double &, double &b, double &c) const { b = scalar * c; }
};
struct Add {
  __device__ void operator()(double &a, double &b, double &c) const { c = a + b; }
};
struct Triad {
  __device__ void operator()(double &a, double &b, double &c) const { a = b + scalar * c; }
};

__global__ void sumProducts(Arrays arrays, double *sums) {
  __shared__ double ofThread[block];
  double sum = 0;
  for (size_t i = blockIdx.x * block + threadIdx.x; i < arrays.count; i += gridDim.x * block)
    sum += arrays.a[i] * arrays.b[i];
  ofThread[threadIdx.x] = sum;
  for (unsigned distance = block / 2; distance > 0; distance /= 2) {
    __syncthreads();
    if (threadIdx.x < distance)
      ofThread[threadIdx.x] += ofThread[threadIdx.x + distance];
  }
  if (threadIdx.x == 0)
    sums[blockIdx.x] = ofThread[0];
}

void finish() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

template <typename Step> void launch(Arrays arrays) {
  forEach<<<(arrays.count + block - 1) / block, block>>>(arrays, Step());
  finish();
}

double dot(Arrays arrays) {
  sumProducts<<<dotBlocks, block>>>(arrays, partialSums);
  finish();
  return std::accumulate(partialSums, partialSums + dotBlocks, 0.0);
}

const StreamKernels inCuda = {launch<Copy>, launch<Multiply>, launch<Add>, launch<Triad>, dot};

void requireNear(double actual, double expected) {
  if (std::abs(actual - expected) <= 1e-8 * std::abs(expected))
    return;
  std::fprintf(stderr, "benchmark failed: a stream result is %g, not %g\n", actual, expected);
  std::exit(1);
}

double *deviceArray(size_t count, double value) {
  const std::vector<double> host(count, value);
  double *device = nullptr;
  check(cudaMalloc(&device, count * sizeof(double)));
  check(cudaMemcpy(device, host.data(), count * sizeof(double), cudaMemcpyHostToDevice));
  return device;
}

void requireAllNear(const double *device, size_t count, double expected) {
  std::vector<double> host(count);
  check(cudaMemcpy(host.data(), device, count * sizeof(double), cudaMemcpyDeviceToHost));
  for (double actual : host)
    requireNear(actual, expected);
}

/// What every element of each array should hold.
struct Elements {
  double a = 0.1, b = 0.2, c = 0;
};

using Seconds = std::array<double, 5>;

/// Runs the five in order, and keeps the least time of each.
void runRound(const StreamKernels &kernels, Arrays arrays, Elements &expected, Seconds &least) {
  double *next = least.data(), product = 0;
  auto time = [&](auto run) {
    const auto start = std::chrono::steady_clock::now();
    run(arrays);
    const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
    *next = std::min(*next, taken.count());
    ++next;
  };
  for (auto kernel : {kernels.copy, kernels.multiply, kernels.add, kernels.triad})
    time(kernel);
  time([&](Arrays) { product = kernels.dot(arrays); });

  expected.b = scalar * expected.a;
  expected.c = expected.a + expected.b;
  expected.a = expected.b + scalar * expected.c;
  requireNear(product, expected.a * expected.b * arrays.count);
}

void report(const char *device, size_t count, const Seconds &cuda, const Seconds &openmp) {
  const std::pair<const char *, int> arraysMoved[] = {
      {"copy", 2}, {"multiply", 2}, {"add", 3}, {"triad", 3}, {"dot", 2}};
  std::printf("Stream kernels on %s, GB/s\n", device);
  std::printf("%-14s %9s %9s %12s\n", "kernel", "CUDA", "OpenMP", "OpenMP/CUDA");
  for (size_t i = 0; i < cuda.size(); ++i) {
    const double gigabytes = 1e-9 * arraysMoved[i].second * count * sizeof(double);
    std::printf("%-14s %9.1f %9.1f %12.3f\n", arraysMoved[i].first, gigabytes / cuda[i],
                gigabytes / openmp[i], cuda[i] / openmp[i]);
  }
}

} // namespace

int main() {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, 0));
  const bool isVirtual = std::string_view(device.name).rfind("Virtual", 0) == 0;
  const size_t count = isVirtual ? 1 << 20 : 1 << 25;
  dotBlocks = 4 * device.multiProcessorCount;
  check(cudaMallocHost(&partialSums, dotBlocks * sizeof(double)));

  Elements expected;
  const Arrays arrays = {deviceArray(count, expected.a), deviceArray(count, expected.b),
                         deviceArray(count, expected.c), count};
  Seconds cuda, openmp;
  cuda.fill(INFINITY);
  openmp.fill(INFINITY);
  for (int round = 0; round < (isVirtual ? 3 : 100); ++round) {
    runRound(inCuda, arrays, expected, cuda);
    runRound(inOpenMP, arrays, expected, openmp);
  }
  requireAllNear(arrays.a, count, expected.a);
  requireAllNear(arrays.b, count, expected.b);
  requireAllNear(arrays.c, count, expected.c);
  report(device.name, count, cuda, openmp);
}
