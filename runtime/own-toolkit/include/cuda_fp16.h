// Half precision. A half is stored as its bits and computed as the compiler's _Float16, so the
// same definitions serve host and device.
#pragma once

#include <vector_types.h>

typedef struct __align__(2) {
  unsigned short x;
} __half_raw;
typedef struct __align__(4) {
  unsigned short x, y;
} __half2_raw;

#ifdef __cplusplus

#define __OPENCUDA_MEMBER __forceinline__ __host__ __device__

// clang-format off
#define __OPENCUDA_FOR_EACH_INTEGER(ROW)                                                           \
  ROW(char) ROW(signed char) ROW(unsigned char) ROW(short) ROW(unsigned short) ROW(int)            \
  ROW(unsigned) ROW(long) ROW(unsigned long) ROW(long long) ROW(unsigned long long)
// clang-format on

struct __half {
  __half() = default;
  __OPENCUDA_MEMBER constexpr __half(const __half_raw &raw) : __x(raw.x) {}
  __OPENCUDA_MEMBER operator __half_raw() const { return {__x}; }

#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __OPENCUDA_FROM(T)                                                                         \
  __OPENCUDA_MEMBER __half(T value) : __x(__builtin_bit_cast(unsigned short, (_Float16)value)) {}
  __OPENCUDA_FROM(float)
  __OPENCUDA_FROM(double)
  __OPENCUDA_FROM(int)
  __OPENCUDA_FROM(unsigned)
  __OPENCUDA_FROM(long)
  __OPENCUDA_FROM(unsigned long)
  __OPENCUDA_FROM(long long)
  __OPENCUDA_FROM(unsigned long long)
  __OPENCUDA_MEMBER operator float() const { return __builtin_bit_cast(_Float16, __x); }
  __OPENCUDA_MEMBER constexpr operator bool() const { return __x & 0x7fff; }
#define __OPENCUDA_DECLARE_CONVERSION(T) __OPENCUDA_MEMBER operator T() const;
  __OPENCUDA_FOR_EACH_INTEGER(__OPENCUDA_DECLARE_CONVERSION)
#endif

protected:
  unsigned short __x;
};

struct __align__(4) __half2 {
  __half x, y;

  __half2() = default;
  __OPENCUDA_MEMBER constexpr __half2(const __half &low, const __half &high) : x(low), y(high) {}
  __OPENCUDA_MEMBER __half2(const __half2_raw &raw) : x(__half_raw{raw.x}), y(__half_raw{raw.y}) {}
  // Not trivial, which decides how it is passed to a function: CUDA's is not either.
  __OPENCUDA_MEMBER __half2(const __half2 &other) : x(other.x), y(other.y) {}
  __half2 &operator=(const __half2 &) = default;
  __OPENCUDA_MEMBER operator __half2_raw() const { return {__half_raw(x).x, __half_raw(y).x}; }
};

typedef __half half;
typedef __half2 half2;

#include <opencuda/half_conversions.h>

#include <opencuda/half_arithmetic.h>

#ifdef __CUDACC__
#include <opencuda/half_device.h>
#endif

#endif
