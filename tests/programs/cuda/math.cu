// The math library against the host's, and the integer and rounding intrinsics.
#include "mirror.h"

#include <math.h>

constexpr int functions = 16, points = 64;

template <typename T> __host__ __device__ void evaluate(T x, T *out) {
  const T values[functions] = {sin(x),   cos(x),          tan(x / 8),     exp(x),
                               log(x),   sqrt(x),         pow(x, T(1.5)), atan2(x, T(2)),
                               tanh(x),  erf(x),          cbrt(x),        fmod(x, T(0.75)),
                               floor(x), hypot(x, x / 2), log1p(x),       1 / x};
  for (int i = 0; i < functions; ++i)
    out[i] = values[i];
}

template <typename T> __global__ void tabulate(const T *x, T *out) {
  evaluate(x[threadIdx.x], out + threadIdx.x * functions);
}

template <typename T> static void libraryAgreesWithTheHost(double relativeError) {
  Mirror<T> x(points), out(points * functions);
  for (int i = 0; i < points; ++i)
    x[i] = T(0.05) + T(0.147) * i;
  tabulate<<<1, points>>>(x.upload(), out.device());
  out.download();
  for (int i = 0; i < points; ++i) {
    double expected[functions];
    evaluate<double>(x[i], expected);
    for (int f = 0; f < functions; ++f)
      CHECK_NEAR(out[i * functions + f], expected[f], fabs(expected[f]) * relativeError);
  }
}

__global__ void intrinsics(unsigned bits, float half, long long *out) {
  *out++ = __popc(bits);
  *out++ = __clz(bits);
  *out++ = __ffs(bits);
  *out++ = __brev(bits);
  *out++ = __umulhi(bits, bits);
  *out++ = __byte_perm(bits, 0, 0x0123);
  *out++ = __funnelshift_l(bits, bits, 16);
  *out++ = __float2int_rn(half);
  *out++ = __float2int_ru(half);
  *out++ = __float2int_rd(-half);
  *out++ = __float_as_int(__saturatef(half));
  *out++ = __float_as_int(__fadd_ru(half, 1e-20f)) - __float_as_int(half);
  // The product wraps at 32 bits before it is widened.
  *out++ = __mul24(bits / 2, bits / 2);
}

static void intrinsicsAreExact() {
  constexpr unsigned long long bits = 0x00f01230;
  const long long expected[] = {
      8, 8,  5,          0x0c480f00, bits * bits >> 32,         0x3012f000, 0x123000f0, 2,
      3, -3, 0x3f800000, 1,          int(bits / 2 * (bits / 2))};
  Mirror<long long> out(13);
  intrinsics<<<1, 1>>>(bits, 2.5f, out.device());
  out.download();
  for (int i = 0; i < 13; ++i)
    CHECK_EQ(out[i], expected[i]);
}

int main() {
  libraryAgreesWithTheHost<float>(1e-6);
  libraryAgreesWithTheHost<double>(2e-15);
  intrinsicsAreExact();
}
