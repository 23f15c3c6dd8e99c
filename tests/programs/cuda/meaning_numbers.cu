// Arithmetic that C++ leaves undefined has the results that it has under nvcc, whether the parser
// knows the operands, or the optimiser, or neither.
// flags: -w -O2 -std=c++20
// flags: -w -G -std=c++20
#include "kernel_check.h"

#include <cfloat>
#include <climits>
#include <cmath>

using Wide = __int128;

#define CONVERTS(Type, number, expected)                                                           \
  CHECK_ON_DEVICE((Type)(number) == (Type)(expected));                                             \
  CHECK_ON_DEVICE((Type)folded(number) == (Type)(expected));                                       \
  CHECK_ON_DEVICE((Type)hidden(number) == (Type)(expected));                                       \
  {                                                                                                \
    const Type table[] = {(Type)(number), 1};                                                      \
    CHECK_ON_DEVICE(table[hidden(0)] == (Type)(expected));                                         \
  }

__global__ void conversions() {
  CONVERTS(int, FLT_MAX, INT_MAX)
  CONVERTS(int, -1e30, INT_MIN)
  CONVERTS(int, NAN, 0)
  CONVERTS(int, (double)NAN, INT_MIN)
  CONVERTS(unsigned, -5.5f, 0)
  CHECK_ON_DEVICE((unsigned)5e9 == UINT_MAX && (unsigned)folded(5e9) == UINT_MAX);
  CONVERTS(long long, INFINITY, LLONG_MAX)
  CONVERTS(unsigned long long, NAN, 1ULL << 63)
  CONVERTS(unsigned char, 300.0f, 44)
  CONVERTS(unsigned char, -1.0f, 0)
  CONVERTS(signed char, 1e30f, -1)
  CONVERTS(short, 70000.0, 4464)
  CONVERTS(unsigned short, 70000.0f, 4464)

  float least = FLT_MAX;
  for (int i = 0; i < hidden(0); ++i)
    least = fminf(least, i);
  CHECK_ON_DEVICE((int)least == INT_MAX);
}

__global__ void wideIntegers() {
  const Wide big = hidden((Wide)1 << 100);
  CHECK_ON_DEVICE((double)big == 0x1p100 && (float)-big == -0x1p100f);
  CHECK_ON_DEVICE((big + 5) / hidden((Wide)1 << 70) == 1 << 30 && (-big - 5) % big == -5);
  CHECK_ON_DEVICE((Wide)hidden(-0x1p100) == -big);
  CHECK_ON_DEVICE((Wide)hidden(1e40) == (Wide)(~(unsigned __int128)0 >> 1));
  CHECK_ON_DEVICE((Wide)hidden(-INFINITY) == (Wide)1 << 127);
  CHECK_ON_DEVICE((unsigned __int128)hidden(-5.5f) == 0);
  CHECK_ON_DEVICE((unsigned __int128)hidden(NAN) == (unsigned __int128)1 << 127);
}

template <int bits> __host__ __device__ unsigned mask() { return (1U << bits) - 1; }

template <int bits> __device__ unsigned rotate(unsigned word) {
  return word << bits | word >> (32 - bits);
}

template <int bits> __device__ void shiftInPlace(int &negative, unsigned &word) {
  const unsigned low = (1U << bits) - 1;
#ifndef __clang_analyzer__
  static_assert(low == UINT_MAX);
#endif
  negative >>= bits;
  word <<= bits;
  word += low;
}

__global__ void shifts() {
  CHECK_ON_DEVICE(mask<32>() == UINT_MAX);
  CHECK_ON_DEVICE(rotate<0>(hidden(77U)) == 77);
  CHECK_ON_DEVICE(hidden((1U << hidden(32)) - 1) == UINT_MAX);
  CHECK_ON_DEVICE(hidden(-8) >> hidden(40) == -1 && hidden(8LL) >> hidden(64) == 0);
  int negative = hidden(-8);
  unsigned word = hidden(3U);
  shiftInPlace<32>(negative, word);
  CHECK_ON_DEVICE(negative == -1 && word == UINT_MAX);
#ifdef __OPENCUDA__ // nvcc's optimiser loses this one.
  CHECK_ON_DEVICE((1U << folded(32)) - 1 == UINT_MAX && hidden(-8) >> folded(40) == -1);
#endif
}

__device__ int magnitude(int value) { return value < 0 ? -value : value; }

__global__ void overflow(int flag, long long *widened) {
  if (flag >= -1 && flag <= 0)
    *widened = flag << 31;
  int doublings = 0;
  for (int power = 1; power > 0 && doublings < 99; power *= 2)
    ++doublings;
  CHECK_ON_DEVICE(doublings < 99);
  const int side = hidden(50000);
  CHECK_ON_DEVICE(hidden<long long>(side * side) == -1794967296);
  CHECK_ON_DEVICE(hidden<long long>(hidden(70000) * hidden(70001)) == 605102704);
  CHECK_ON_DEVICE(abs(hidden(INT_MIN)) < 0 && llabs(hidden(LLONG_MIN)) < 0);
  CHECK_ON_DEVICE(hidden<long long>(magnitude(hidden(INT_MIN))) == INT_MIN);
}

struct Totals {
  int count;
  long double sum;
  long double parts[2];
  int last;
};

__global__ void longDoubles(Totals *totals, long double factor) {
  CHECK_ON_DEVICE(sizeof(Totals) == 80 && alignof(long double) == 16 && LDBL_MANT_DIG == 64);
  CHECK_ON_DEVICE(hidden(1.0) + 0x1p-60L == 1);
  CHECK_ON_DEVICE((int)(hidden(1e30) * 2.0L) == INT_MAX);
#ifdef __OPENCUDA__ // nvcc cannot read the host's values.
  totals[1].sum = totals[1].parts[1] * factor + totals[1].last;
#endif
}

int main() {
  conversions<<<1, 1>>>();
  wideIntegers<<<1, 1>>>();
  shifts<<<1, 1>>>();

  Mirror<long long> widened(1);
  overflow<<<1, 1>>>(-1, widened.device());
  widened.download();
  CHECK_EQ(widened[0], INT_MIN);

  Mirror<Totals> totals(2);
  totals[1] = {0, 0, {0, 1.5}, 4};
  longDoubles<<<1, 1>>>(totals.upload(), 3);
  totals.download();
#ifdef __OPENCUDA__
  CHECK(totals[1].sum == 8.5);
#endif

  int best = FLT_MAX;
  CHECK_EQ(best, INT_MAX);
  CHECK_EQ(mask<32>(), UINT_MAX);
  checkDevice();
}
