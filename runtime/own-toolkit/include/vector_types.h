// char1 to double4, their make_ functions, and dim3.
#pragma once

#include <opencuda/qualifiers.h>

#define __OPENCUDA_VECTOR4(name, T, alignment)                                                     \
  typedef struct __align__(alignment) name {                                                       \
    T x, y, z, w;                                                                                  \
  } name;                                                                                          \
  __OPENCUDA_ANYWHERE name make_##name(T x, T y, T z, T w) {                                       \
    name v = {x, y, z, w};                                                                         \
    return v;                                                                                      \
  }

// Vectors of two and four are aligned to their size, up to 16 bytes.
#define __OPENCUDA_VECTORS(name, T)                                                                \
  typedef struct name##1 { T x; }                                                                  \
  name##1;                                                                                         \
  typedef struct __align__(2 * sizeof(T)) name##2 { T x, y; }                                      \
  name##2;                                                                                         \
  typedef struct name##3 { T x, y, z; }                                                            \
  name##3;                                                                                         \
  __OPENCUDA_ANYWHERE name##1 make_##name##1(T x) {                                                \
    name##1 v = {x};                                                                               \
    return v;                                                                                      \
  }                                                                                                \
  __OPENCUDA_ANYWHERE name##2 make_##name##2(T x, T y) {                                           \
    name##2 v = {x, y};                                                                            \
    return v;                                                                                      \
  }                                                                                                \
  __OPENCUDA_ANYWHERE name##3 make_##name##3(T x, T y, T z) {                                      \
    name##3 v = {x, y, z};                                                                         \
    return v;                                                                                      \
  }                                                                                                \
  __OPENCUDA_VECTOR4(name##4, T, sizeof(T) < 4 ? 4 * sizeof(T) : 16)

#define __OPENCUDA_WIDE_VECTORS(name, T)                                                           \
  __OPENCUDA_VECTORS(name, T)                                                                      \
  __OPENCUDA_VECTOR4(name##4_16a, T, 16)                                                           \
  __OPENCUDA_VECTOR4(name##4_32a, T, 32)

__OPENCUDA_VECTORS(char, signed char)
__OPENCUDA_VECTORS(uchar, unsigned char)
__OPENCUDA_VECTORS(short, short)
__OPENCUDA_VECTORS(ushort, unsigned short)
__OPENCUDA_VECTORS(int, int)
__OPENCUDA_VECTORS(uint, unsigned)
__OPENCUDA_VECTORS(float, float)
__OPENCUDA_WIDE_VECTORS(long, long)
__OPENCUDA_WIDE_VECTORS(ulong, unsigned long)
__OPENCUDA_WIDE_VECTORS(longlong, long long)
__OPENCUDA_WIDE_VECTORS(ulonglong, unsigned long long)
__OPENCUDA_WIDE_VECTORS(double, double)

typedef struct dim3 {
  unsigned x, y, z;
#ifdef __cplusplus
  __host__ __device__ constexpr dim3(unsigned width = 1, unsigned height = 1, unsigned depth = 1)
      : x(width), y(height), z(depth) {}
  __host__ __device__ constexpr dim3(uint3 size) : x(size.x), y(size.y), z(size.z) {}
  __host__ __device__ constexpr operator uint3() const { return {x, y, z}; }
#endif
} dim3;
