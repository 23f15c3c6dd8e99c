// What generated cases are built on. Each prints one line: the bits of the values that it has put.
#pragma once

#include <cfloat>
#include <climits>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <new>
#include <type_traits>

#define BOTH __host__ __device__

using i8 = signed char;
using u8 = unsigned char;
using u16 = unsigned short;
using u32 = unsigned;
using i64 = long long;
using u64 = unsigned long long;
using i128 = __int128;
using u128 = unsigned __int128;

struct Log {
  int count;
  u64 values[255];
};

__device__ Log deviceLog;

BOTH __noinline__ void putBits(u64 bits) {
#ifdef __CUDA_ARCH__
  if (deviceLog.count < 255)
    deviceLog.values[deviceLog.count++] = bits;
#else
  printf(" %llx", bits);
#endif
}

/// All NaNs count as one, since no compiler promises their bits.
template <typename T> BOTH void put(T value) {
  if constexpr (std::is_floating_point_v<T>) {
    const double wide = value;
    u64 bits = ~0ULL;
    if (wide == wide)
      memcpy(&bits, &wide, sizeof bits);
    putBits(bits);
  } else {
    if constexpr (sizeof value > sizeof(u64))
      putBits(value >> 64);
    putBits((u64)value);
  }
}

/// The optimiser knows the result, but the parser does not.
template <typename T> BOTH T folded(T value) { return value; }

/// Nothing knows the result until the program runs.
template <typename T> BOTH T hidden(T value) {
  T *place = &value;
#ifdef __CUDA_ARCH__
  asm volatile("" : "+l"(place) : : "memory");
#else
  asm volatile("" : "+r"(place) : : "memory");
#endif
  return *place;
}

/// Shows when it is evaluated.
BOTH int step(int number) {
  put(number);
  return number;
}

/// Shows when it is made, copied and destroyed.
struct Traced {
  int number;
  BOTH Traced(int number) : number(number) { put(0x100 + number); }
  BOTH Traced(const Traced &other) : number(other.number + 16) { put(0x200 + number); }
  BOTH ~Traced() { put(0x300 + number); }
};

template <typename F> __global__ void apply(F f) { f(); }

/// Only the device's pass sees its arguments.
#ifdef __CUDA_ARCH__
#define ON_DEVICE(...) __VA_ARGS__
#else
#define ON_DEVICE(...)
#endif

void runCase(int number, void (*run)()) {
  static Log log;
  printf("case %d:", number);
  log.count = 0;
  cudaMemcpyToSymbol(deviceLog, &log, sizeof log.count);
  run();
  const cudaError_t launch = cudaGetLastError();
  const cudaError_t copy = cudaMemcpyFromSymbol(&log, deviceLog, sizeof log);
  for (int i = 0; i < log.count; ++i)
    put(log.values[i]);
  printf(launch || copy ? " %s\n" : "\n", cudaGetErrorName(launch ? launch : copy));
  fflush(stdout);
  if (copy)
    exit(1);
}
