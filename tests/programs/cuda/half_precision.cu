// fp16 conversions and arithmetic, scalar and paired, on values that the format holds exactly.
#include "mirror.h"

#include <cuda_fp16.h>

constexpr int n = 32, results = 6;

__global__ void compute(const float *in, float *out, __half *total) {
  __half x = __float2half(in[threadIdx.x]);
  __half2 pair = __hfma2(__halves2half2(x, __hneg(x)), __float2half2_rn(2), __float2half2_rn(1));
  out += threadIdx.x * results;
  out[0] = __half2float(x * x);
  out[1] = __low2float(pair);
  out[2] = __high2float(pair);
  out[3] = x > __float2half(1);
  out[4] = __half2float(__shfl_xor_sync(~0u, x, 1));
  // Above 2048 the format holds even numbers only, and a tie goes to the multiple of four.
  out[5] = __half2float(__int2half_rn(2049 + 2 * threadIdx.x));
  atomicAdd(total, x);
}

int main() {
  Mirror<float> in(n), out(n * results);
  Mirror<__half> total(1);
  float sum = 0;
  for (int i = 0; i < n; ++i)
    sum += in[i] = 0.25f * i - 2;
  compute<<<1, n>>>(in.upload(), out.device(), total.device());
  out.download();
  total.download();
  for (int i = 0; i < n; ++i) {
    float x = in[i];
    const int rounded = 2048 + (i + 1) / 2 * 4;
    const float expected[results] = {x * x,        2 * x + 1, 1 - 2 * x,
                                     float(x > 1), in[i ^ 1], float(rounded)};
    for (int result = 0; result < results; ++result)
      CHECK_NEAR(out[i * results + result], expected[result], 0);
  }
  CHECK_NEAR(__half2float(total[0]), sum, 0);
}
