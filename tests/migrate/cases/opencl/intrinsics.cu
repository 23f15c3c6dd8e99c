// Intrinsics that OpenCL C lacks or spells otherwise, against values worked out from CUDA's
// manuals.
#include <cstdio>
#include <cuda_fp16.h>

constexpr unsigned Full = 0xffffffff;

__device__ int failures;

#define EXPECT(condition)                                                                          \
  if (!(condition)) {                                                                              \
    printf("wrong at line %d\n", __LINE__);                                                        \
    atomicAdd(&failures, 1);                                                                       \
  }

// `one` is 1, which the compilers do not know.
__global__ void scalars(int one, const float *table) {
  EXPECT(__ffs(one * 40) == 4 && __ffs(one - 1) == 0 && __ffs(-one) == 1);
  EXPECT(__ffsll(1LL << 40 * one) == 41 && __clz(one) == 31 && __popcll(-1LL * one) == 64);
  EXPECT(__brev(one * 6) == 0x60000000 && __brevll(one) == 1ULL << 63);
  EXPECT(__byte_perm(0x33221100 * one, 0x77665544, 0x4270) == 0x44227700);
  EXPECT(__funnelshift_l(0xf0000000, one, 36) == 0x1f && __funnelshift_rc(5, one, 40) == 1);
  EXPECT(__funnelshift_r(0x20, one, 4) == 0x10000002 && __funnelshift_lc(5, one, 40) == 5);
  EXPECT(__mul24(0x7ffffffe * one, 3) == -6 && __umul24(0xff000002 * one, 3) == 6);
  EXPECT(__sad(-3 * one, 4, 1) == 8 && __mulhi(-one, 2) == -1 && __hadd(one, 4) == 2);
  EXPECT(__dp4a(0x02ff * one, 0x0303, 10) == 13 && __dp4a(0x02ffU * one, 0x0303U, 10U) == 781);
  EXPECT(abs(-one) - 2 < 0 && min(-one, 1U) == 1 && max(-one, -2) == -1);
  EXPECT(min(one * 1.5f, 2.0) == 1.5 && __saturatef(one * 3.0f) == 1);
  EXPECT(__float2int_rn(2.5f * one) == 2 && __float2int_ru(2.1f * one) == 3);
  EXPECT(__float2uint_rz(-2.0f * one) == 0 && __float2int_rd(1e20f * one) == 0x7fffffff);
  EXPECT(lroundf(2.5f * one) == 3 && llrint(2.5 * one) == 2);
  EXPECT(__float_as_int(1.0f * one) == 0x3f800000 && __double2hiint(1.0 * one) == 0x3ff00000);
  EXPECT(__hiloint2double(0x40000000, one - 1) == 2 && __ldg(table + one) == 20);
  EXPECT(fabsf(norm3df(2 * one, 3, 6) - 7) < 1e-5f && fabs(rcbrt(8.0 * one) - 0.5) < 1e-12);
  EXPECT(fabs(normcdfinv(0.975 * one) - 1.959963984540054) < 1e-13);
  EXPECT(fabsf(erfinvf(-0.1f * one) + 0.08885599f) < 1e-7f);
  EXPECT(fabs(erfc(erfcinv(1e-30 * one)) / 1e-30 - 1) < 1e-12);
  const long long start = clock64();
  EXPECT(clock64() >= start);

  // Fused, the product's last bit would survive.
  const float near = 1 + one / 4096.0f;
  EXPECT(__fadd_rn(__fmul_rn(near, near), -1.0f) == 1 / 2048.0f);

  float sine, cosine;
  sincosf(one - 1, &sine, &cosine);
  EXPECT(sine == 0 && cosine == 1);
  float copy[2];
  memcpy(copy, table, sizeof copy);
  memset(copy, 0, sizeof(float) * one);
  EXPECT(copy[0] == 0 && copy[1] == 20);
}

__global__ void halves(int one) {
  __half value = __float2half(2048.0f * one);
  value += __int2half_rn(one);
  EXPECT(__half2float(value) == 2048 && __half_as_ushort(value) == 0x6800);
  EXPECT(-value < value && __half2int_rn(__hsub(value, __float2half(48))) == 2000);
  EXPECT(float(hsqrt(__hfma(__half(3.0f), __half(5.0f), __half(1.0f * one)))) == 4);
  const __half2 pair = __floats2half2_rn(1.5f * one, -2);
  const __half2 square = __hfma2(pair, pair, __float2half2_rn(1));
  EXPECT(__low2float(square) == 3.25f && __high2float(square + pair) == 3);
}

__global__ void warps() {
  const int t = threadIdx.x, lane = t % 32, first = t - lane;
  EXPECT(__shfl_sync(Full, t + 0.5, 11, 8) == t - t % 8 + 3.5);
  EXPECT(__shfl_up_sync(Full, t * (1LL << 35), 3, 16) == (t % 16 < 3 ? t : t - 3) * (1LL << 35));
  EXPECT(__shfl_down_sync(Full, t * 0.5f, 1, 4) == (t % 4 == 3 ? t : t + 1) * 0.5f);
  EXPECT(__shfl_xor_sync(Full, threadIdx.x, 16, 16) == first + lane % 16);
  EXPECT(__half2float(__shfl_sync(Full, __int2half_rn(t), -1)) == first + 31);
  EXPECT(__uni_sync(Full, t < 40) == (t < 32));
  EXPECT(__match_any_sync(Full, (t >> 3) * 1.5f) == 0xffU << lane / 8 * 8);
  EXPECT(__reduce_add_sync(Full, -lane) == -496);
  EXPECT(__reduce_min_sync(Full, lane - 3) == -3);
  EXPECT(__reduce_and_sync(Full, threadIdx.x) == first);
  int same = 5;
  if (lane < 4) {
    EXPECT(__activemask() == 0xf);
    EXPECT(__reduce_max_sync(0xf, threadIdx.x) == first + 3);
    EXPECT(__match_all_sync(0xf, first, &same) == 0xf);
  }
  EXPECT(same == (lane < 4 ? 1 : 5));
}

struct Totals {
  double real;
  unsigned long long wide;
  long long least;
  float single;
  unsigned up, down, bits;
  __half2 pair;
  unsigned short narrow[2];
};

__device__ void contribute(Totals *totals, int t) {
  atomicAdd(&totals->real, 0.5);
  atomicAdd(&totals->wide, 1ULL << 33);
  atomicMin(&totals->least, -t * (1LL << 33));
  atomicAdd_block(&totals->single, 0.25f);
  atomicInc(&totals->up, 9);
  atomicDec(&totals->down, 9);
  atomicOr(&totals->bits, 1U << t % 8);
  atomicAdd(&totals->pair, __floats2half2_rn(1, 2));
  atomicCAS(&totals->narrow[1], (unsigned short)0, (unsigned short)7);
}

__device__ void checkTotals(const Totals *totals) {
  EXPECT(totals->real == 32 && totals->single == 16 && totals->wide == 64ULL << 33);
  EXPECT(totals->least == -63 * (1LL << 33) && totals->bits == 0xff);
  EXPECT(totals->up == 4 && totals->down == 6);
  EXPECT(__low2float(totals->pair) == 64 && __high2float(totals->pair) == 128);
  EXPECT(totals->narrow[0] == 0 && totals->narrow[1] == 7);
}

__global__ void atomics(Totals *inGlobal) {
  __shared__ Totals inShared;
  if (threadIdx.x == 0)
    memset((void *)&inShared, 0, sizeof inShared);
  __syncthreads();
  contribute(inGlobal, threadIdx.x);
  contribute(&inShared, threadIdx.x);
  __syncthreads();
  checkTotals(inGlobal);
  checkTotals(&inShared);
}

int main() {
  const float numbers[] = {10, 20};
  float *table;
  Totals *totals;
  cudaMalloc(&table, sizeof numbers);
  cudaMemcpy(table, numbers, sizeof numbers, cudaMemcpyHostToDevice);
  cudaMalloc(&totals, sizeof(Totals));
  cudaMemset(totals, 0, sizeof(Totals));

  scalars<<<1, 1>>>(1, table);
  halves<<<1, 1>>>(1);
  warps<<<1, 64>>>();
  atomics<<<1, 64>>>(totals);
  int wrong = -1;
  cudaMemcpyFromSymbol(&wrong, failures, sizeof wrong);
  printf("%d wrong\n", wrong);
  return wrong != 0;
}
