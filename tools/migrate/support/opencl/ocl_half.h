// Half-precision numbers for the host, which computes with them as floats.
#ifndef OCL_HALF_H
#define OCL_HALF_H

#include "ocl_vectors.h"

#include <CL/cl_half.h>

namespace ocl {

struct Half {
  Half() = default;
  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Half(Number value) : bits(cl_half_from_double(value, CL_HALF_RTE)) {}
  operator float() const { return cl_half_to_float(bits); }

  Half &operator+=(Half other) { return *this = float(*this) + float(other); }
  Half &operator-=(Half other) { return *this = float(*this) - float(other); }
  Half &operator*=(Half other) { return *this = float(*this) * float(other); }
  Half &operator/=(Half other) { return *this = float(*this) / float(other); }

  cl_half bits;
};

/// Of two halves alone, so that each result is rounded.
template <class Left, class Right>
using HalfOf = std::enable_if_t<std::is_same_v<Left, Half> && std::is_same_v<Right, Half>, Half>;

template <class Left, class Right> HalfOf<Left, Right> operator+(Left a, Right b) { return a += b; }
template <class Left, class Right> HalfOf<Left, Right> operator-(Left a, Right b) { return a -= b; }
template <class Left, class Right> HalfOf<Left, Right> operator*(Left a, Right b) { return a *= b; }
template <class Left, class Right> HalfOf<Left, Right> operator/(Left a, Right b) { return a /= b; }

struct alignas(4) Half2 {
  Half2() = default;
  Half2(Half x, Half y) : x(x), y(y) {}
  Half x, y;
};

inline Half toHalf(double value) { return value; }
inline float toFloat(Half value) { return value; }
inline Half2 toHalf2(Half x, Half y) { return {x, y}; }
inline Half2 bothHalves(Half value) { return {value, value}; }
inline float2 toFloat2(Half2 value) { return {value.x, value.y}; }
inline float lowFloat(Half2 value) { return value.x; }
inline float highFloat(Half2 value) { return value.y; }

} // namespace ocl

#endif
