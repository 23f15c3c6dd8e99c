// The ways in which host code names kernels and device variables, and what only a device has.
#include <cmath>
#include <cstdio>
#include <cuda_fp16.h>

#define CHECK(condition) (wrong += !(condition) && std::printf("wrong: %s\n", #condition))

__managed__ int hits = 5, pair[2];
__constant__ float scale[2] = {1, 2};
__device__ int onlyOnDevice = 3;
__shared__ int ofTheFile;

#ifdef __CUDACC__
// Doubles its argument.
extern "C" __device__ int twice(int x) { return 2 * x; }

__global__ void fill(int *out, int value = 7) { *out = twice(value) + onlyOnDevice; }
#endif
__global__ void fill(float *out) { *out = scale[1]; }

namespace {
__global__ void sum(int *sum) {
  volatile __shared__ int parts[32];
  extern __shared__ int more[];
  const unsigned lane = threadIdx.x;
  parts[lane] = more[lane] = lane;
  if (lane == 0)
    ofTheFile = 1000;
  const int odd = __syncthreads_count(lane & 1);
  const double far = __shfl_xor_sync(~0u, 0.5 * lane, 31);
  if (lane == 0)
    *sum = parts[3] + more[4] + ofTheFile + odd + int(far);
  atomicAdd(&hits, 1);
  atomicMax(&pair[1], int(lane));
}
} // namespace

template <typename T, int Factor> __global__ void times(T *value) {
  if (Factor > 2)
    *value *= Factor;
  else
    *value += Factor;
}
template <> __global__ void times<int, 0>(int *value) { *value = -1; }

template <typename... Values> __global__ void total(float *out, Values... values) {
  *out = (values + ...);
}

template <typename Function> __global__ void apply(Function function) { function(threadIdx.x); }

#define DEFINE_SETTER(name, value)                                                                 \
  __global__ void set##name(int *out) { *out = value; }
DEFINE_SETTER(One, 1)
DEFINE_SETTER(Two, 2)

__device__ __align__(16) float quad[4] = {1, 2, 3, 4};
__device__ float *target;

__global__ void __launch_bounds__(2) vectors(int width) {
  __align__(16) float mine[4];
  __shared__ float tile[2][2];
  *reinterpret_cast<float4 *>(mine) = *reinterpret_cast<float4 *>(quad);
  for (int i = 0; i < 4; ++i)
    tile[0][i] = mine[i];
  *target = tile[1][1] + __popc((1u << width) - 1);
}

__global__ void library(float *out, float x) {
  float sine, cosine;
  sincosf(x, &sine, &cosine);
  const __half half = __float2half(x) * __float2half(4);
  *out = sine + cosine + erff(x) + powf(x, 3) + float(fmod(7.5, 2.0)) + __half2float(half) +
         __popc(255) + __ffs(8) + isnan(x);
}

int main() {
  int wrong = 0, *number;
  float *real;
  cudaMallocManaged(&number, sizeof *number);
  cudaMallocManaged(&real, sizeof *real);
  const auto done = [] { return cudaDeviceSynchronize() == cudaSuccess; };

  const float five = 5;
  cudaMemcpyToSymbol(scale, &five, sizeof five, sizeof five);
  fill<<<1, 1>>>(number);
  fill<<<1, 1>>>(real);
  CHECK(done() && *number == 17 && *real == 5);

  hits += 1;
  sum<<<1, 32, 32 * sizeof(int)>>>(number);
  CHECK(done() && *number == 3 + 4 + 1000 + 16 + 15 && hits == 38 && pair[1] == 31);

  CHECK(cudaFuncSetAttribute(times<float, 3>, cudaFuncAttributeMaxDynamicSharedMemorySize, 64) ==
        0);
  void *arguments[] = {&real};
  cudaLaunchKernel((void *)times<float, 3>, 1, 1, arguments, 0, nullptr);
  void (*const chosen)(int *) = times<int, 2>;
  wrong ? chosen<<<1, 1>>>(number) : times<int, 0><<<1, 1>>>(number);
  chosen<<<1, 1>>>(number);
  CHECK(done() && *real == 15 && *number == 1);

  total<<<1, 1>>>(real, 1, 2.5f, char(3));
  setTwo<<<1, 1>>>(number);
  CHECK(done() && *real == 6.5f && *number == 2);
  setOne<<<1, 1>>>(number);

  int offset = 40;
  apply<<<1, 1>>>([=] __device__(int i) { *number += offset + twice(i + 1); });
  apply<<<1, 1>>>([=] __device__(int) { *real = offset; });
  CHECK(done() && *number == 43 && *real == 40);

  cudaMemcpyToSymbol(target, &real, sizeof real);
  vectors<<<1, 1>>>(32);
  CHECK(done() && *real == 4 + 32);
  vectors<<<1, 3>>>(32);
  CHECK(cudaGetLastError() != cudaSuccess);

  library<<<1, 1>>>(real, 0.5f);
  const double wanted = std::sin(0.5) + std::cos(0.5) + std::erf(0.5) + 0.125 + 1.5 + 2 + 8 + 4;
  CHECK(done() && std::fabs(*real - wanted) < 1e-4);
  std::printf("%d wrong\n", wrong);
  return wrong != 0;
}
