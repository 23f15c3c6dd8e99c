// CUDA's vector types. They are not sycl::vec, which pads three elements to four, has x() for x,
// and brings operators that would clash with the program's own.
#pragma once

#include <algorithm>

#define OPENCUDA_VECTORS(name, T)                                                                  \
  struct name##1 { T x; };                                                                         \
  struct alignas(2 * sizeof(T)) name##2 { T x, y; };                                               \
  struct name##3 { T x, y, z; };                                                                   \
  struct alignas(std::min<size_t>(4 * sizeof(T), 16)) name##4 { T x, y, z, w; };                   \
  constexpr name##1 make_##name##1(T x) { return {x}; }                                            \
  constexpr name##2 make_##name##2(T x, T y) { return {x, y}; }                                    \
  constexpr name##3 make_##name##3(T x, T y, T z) { return {x, y, z}; }                            \
  constexpr name##4 make_##name##4(T x, T y, T z, T w) { return {x, y, z, w}; }

OPENCUDA_VECTORS(char, signed char)
OPENCUDA_VECTORS(uchar, unsigned char)
OPENCUDA_VECTORS(short, short)
OPENCUDA_VECTORS(ushort, unsigned short)
OPENCUDA_VECTORS(int, int)
OPENCUDA_VECTORS(uint, unsigned)
OPENCUDA_VECTORS(long, long)
OPENCUDA_VECTORS(ulong, unsigned long)
OPENCUDA_VECTORS(longlong, long long)
OPENCUDA_VECTORS(ulonglong, unsigned long long)
OPENCUDA_VECTORS(float, float)
OPENCUDA_VECTORS(double, double)
#undef OPENCUDA_VECTORS

namespace opencuda {

/// A size with x first. The last dimension of a sycl::range is the one that varies fastest.
struct dim3 {
  unsigned x, y, z;

  constexpr dim3(unsigned x = 1, unsigned y = 1, unsigned z = 1) : x(x), y(y), z(z) {}
  constexpr dim3(uint3 size) : dim3(size.x, size.y, size.z) {}
  constexpr operator uint3() const { return {x, y, z}; }
};

} // namespace opencuda
