// Prints, for each intrinsic, a hash of its results on seeded and edge inputs.
#include "mirror.h"

#include <cuda_fp16.h>

#include <random>

using Word = unsigned long long;

struct Operands {
  Word l, m;
  double d, e;
  float x, y, z;
  int i, j, k;
};

constexpr int count = 1024, most = 256;

struct Results {
  Word *next;

  __device__ void add(Word bits) { *next++ = bits; }
  template <typename T> __device__ void operator()(T integer) { add(integer); }
  // NaNs may differ in payload.
  __device__ void operator()(double d) { add(d != d ? 1 : __double_as_longlong(d)); }
  __device__ void operator()(float x) { (*this)(double(x)); }
  __device__ void operator()(__half h) { (*this)(__half2float(h)); }
  __device__ void operator()(const __half2 &h) { (*this)(__low2float(h) + 3.0 * __high2float(h)); }
};

#define MODES(name, ...)                                                                           \
  X(name##_rn(__VA_ARGS__))                                                                        \
  X(name##_rz(__VA_ARGS__)) X(name##_ru(__VA_ARGS__)) X(name##_rd(__VA_ARGS__))
// clang-format off
#define CALLS \
  X(__brev(i)) X(__brevll(l)) X(__clz(i)) X(__clzll(l)) X(__ffs(i)) X(__ffsll(l)) X(__popc(i)) \
  X(__popcll(l)) X(__byte_perm(i, j, k)) X(__hadd(i, j)) X(__rhadd(i, j)) X(__uhadd(i, j)) \
  X(__urhadd(i, j)) X(0U + __mul24(i, j)) X(__umul24(i, j)) X(__mulhi(i, j)) X(__umulhi(i, j)) \
  X(__mul64hi(l, m)) X(__umul64hi(l, m)) X(__sad(i, j, k)) X(__usad(i, j, k)) X(__dp4a(i, j, k)) \
  X(__dp2a_lo(i, j, k)) X(__dp2a_hi(unsigned(i), unsigned(j), unsigned(k))) \
  X(min(i, unsigned(j))) X(max(l, m)) X(max(x, d)) X(min(x, y)) X(llmin(l, m)) X(abs(i | 1)) \
  X(__saturatef(x)) X(__double2hiint(d)) X(__double2loint(d)) X(__hiloint2double(i, j)) \
  X(ilogbf(x)) X(ilogb(d)) X(llrintf(z)) X(llround(double(z))) X(signbit(x)) X(isinf(d)) \
  X(powif(z, 3)) X(__expf(z)) X(__sinf(z)) X(__log2f(x)) X(__fdividef(x, y)) \
  MODES(__fadd, x, y) MODES(__fsub, x, y) MODES(__fmul, x, y) MODES(__fdiv, x, y) \
  MODES(__fmaf, x, y, z) MODES(__frcp, x) MODES(__fsqrt, x) MODES(__dsub, d, e) \
  MODES(__ddiv, d, e) MODES(__dsqrt, d) MODES(__float2int, x) MODES(__float2ull, x) \
  MODES(__double2uint, d) MODES(__double2ll, d) MODES(__double2float, d) MODES(__uint2float, i) \
  MODES(__ll2float, l) MODES(__ull2double, l) \
  MODES(__float2half, x) MODES(__int2half, i >> (k & 31)) MODES(__ull2half, l >> (k & 63)) \
  MODES(__half2int, a) MODES(__half2ushort, a) MODES(__half2ll, a) X(__double2half(d)) \
  X(a + b) X(a - b) X(a * b) X(-a) X(__habs(a)) X(__hfma(a, b, a)) X(__hadd_sat(a, b)) \
  X(__hmul_rn(a, b)) X(__hmax(a, b)) X(a < b) X(a != b) X(__hne(a, b)) X(__hgeu(a, b)) \
  X(__hisinf(a)) X(__hisnan(a)) X(hrint(a)) X(hfloor(a)) X(p + q) X(p * q) X(p == q) X(p != q) \
  X(__hfma2_sat(p, q, p)) X(__hmin2(p, q)) X(__hlt2(p, q)) X(__hle2_mask(p, q)) X(__hbgtu2(p, q)) \
  X(__lowhigh2highlow(p)) X(__highs2half2(p, q)) X(__shfl_down_sync(~0U, p, 1)) \
  X(__match_any_sync(~0U, float(i & 3)))
// clang-format on

__global__ void evaluate(const Operands *operands, Word *out) {
  const unsigned index = blockIdx.x * blockDim.x + threadIdx.x;
  const auto [l, m, d, e, x, y, z, i, j, k] = operands[index];
  const __half a = __short_as_half(i), b = __short_as_half(j);
  const __half2 p = __halves2half2(a, b), q = __floats2half2_rn(z, y);
  Results results{out + index * most};
#define X(...) results(__VA_ARGS__);
  CALLS
#undef X
}

int main() {
  std::mt19937_64 random(1);
  const auto integer = [&] {
    const Word edges[] = {0, 1, ~0ULL, 1ULL << 31, 1ULL << 63, 0x7c00, 0xfc00};
    return random() % 4 ? random() : edges[random() % 7];
  };
  const auto real = [&](int exponents) {
    const double edges[] = {0, 0.5, -2.5, 65520, 1e-40, 1e30, INFINITY, -INFINITY, NAN};
    const double uniform = static_cast<long long>(random()) * 0x1p-63;
    return random() % 4 ? ldexp(uniform, int(random() % exponents) - exponents / 2)
                        : edges[random() % 9];
  };
  Mirror<Operands> operands(count);
  for (int n = 0; n < count; ++n)
    operands[n] = {integer(),
                   integer(),
                   real(140),
                   real(140),
                   float(real(70)),
                   float(real(20)),
                   float(int(random() % 160) - 80) / 8,
                   int(integer()),
                   int(integer()),
                   int(integer())};
  Mirror<Word> out(count * most);
  evaluate<<<count / 32, 32>>>(operands.upload(), out.device());
  out.download();

#define X(...) #__VA_ARGS__,
  const char *names[] = {CALLS};
  static_assert(sizeof names / sizeof *names <= most);
  int column = 0;
  for (const char *name : names) {
    Word hash = 0;
    for (int n = 0; n < count; ++n)
      hash = (hash ^ hash >> 29) * 1000003 + out[n * most + column];
    printf("%s %llx\n", name, hash);
    ++column;
  }
}
