// Vector types for the host. They are laid out as the kernels expect: unlike cl_float3, three
// elements have no padding, and nothing is aligned to more than 16 bytes.
#ifndef OCL_VECTORS_H
#define OCL_VECTORS_H

#include "ocl.h"

#define OCL_VECTOR4(Name, Element, alignment)                                                      \
  struct alignas(alignment) Name {                                                                 \
    Element x, y, z, w;                                                                            \
  };                                                                                               \
  constexpr Name make_##Name(Element x, Element y, Element z, Element w) { return {x, y, z, w}; }

#define OCL_VECTORS(Name, Element)                                                                 \
  struct Name##1 { Element x; };                                                                   \
  struct alignas(2 * sizeof(Element)) Name##2 { Element x, y; };                                   \
  struct Name##3 { Element x, y, z; };                                                             \
  constexpr Name##1 make_##Name##1(Element x) { return {x}; }                                      \
  constexpr Name##2 make_##Name##2(Element x, Element y) { return {x, y}; }                        \
  constexpr Name##3 make_##Name##3(Element x, Element y, Element z) { return {x, y, z}; }          \
  OCL_VECTOR4(Name##4, Element, sizeof(Element) < 4 ? 4 * sizeof(Element) : 16)

OCL_VECTORS(char, signed char)
OCL_VECTORS(uchar, unsigned char)
OCL_VECTORS(short, short)
OCL_VECTORS(ushort, unsigned short)
OCL_VECTORS(int, int)
OCL_VECTORS(uint, unsigned)
OCL_VECTORS(long, long)
OCL_VECTORS(ulong, unsigned long)
OCL_VECTORS(longlong, long long)
OCL_VECTORS(ulonglong, unsigned long long)
OCL_VECTORS(float, float)
OCL_VECTORS(double, double)
OCL_VECTOR4(double4_16a, double, 16)

#undef OCL_VECTORS
#undef OCL_VECTOR4

inline ocl::Range::Range(const uint3 &vector) : x(vector.x), y(vector.y), z(vector.z) {}
inline ocl::Range::operator uint3() const { return {x, y, z}; }

#endif
