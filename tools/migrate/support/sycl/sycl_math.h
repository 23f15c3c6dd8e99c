// The arithmetic that SYCL has no one function for.
#pragma once

#include <sycl/sycl.hpp>

#include <limits>

namespace opencuda {

// SYCL's min and max take no mixed types, and promise nothing for a NaN.
template <typename A, typename B> auto min(A a, B b) {
  using T = decltype(a + b);
  if constexpr (std::is_integral_v<T>)
    return sycl::min(T(a), T(b));
  else
    return sycl::fmin(T(a), T(b));
}

template <typename A, typename B> auto max(A a, B b) {
  using T = decltype(a + b);
  if constexpr (std::is_integral_v<T>)
    return sycl::max(T(a), T(b));
  else
    return sycl::fmax(T(a), T(b));
}

/// What does not fit saturates, and NaN gives 0.
template <typename Integer, typename Real> Integer saturate_cast(Real value) {
  using limits = std::numeric_limits<Integer>;
  return sycl::isnan(value)             ? 0
         : value <= Real(limits::min()) ? limits::min()
         : value >= Real(limits::max()) ? limits::max()
                                        : Integer(value);
}

template <typename To, sycl::rounding_mode Mode, typename From> To rounded(From value) {
  return sycl::vec<From, 1>(value).template convert<To, Mode>()[0];
}

template <typename Real> void sincos(Real angle, Real *sine, Real *cosine) {
  *sine = sycl::sin(angle);
  *cosine = sycl::cos(angle);
}

template <typename Real> void sincospi(Real turns, Real *sine, Real *cosine) {
  *sine = sycl::sinpi(turns);
  *cosine = sycl::cospi(turns);
}

/// From 1; 0 if no bit is set.
template <typename Integer> int lowest_bit(Integer bits) { return bits ? sycl::ctz(bits) + 1 : 0; }

template <typename Unsigned> Unsigned reverse_bits(Unsigned bits) {
  Unsigned reversed = 0;
  for (size_t bit = 0; bit < 8 * sizeof bits; ++bit, bits >>= 1)
    reversed = reversed << 1 | (bits & 1);
  return reversed;
}

// Of the low 24 bits. sycl::mul24 is unspecified if more are set.
inline int mul24(int a, int b) {
  return unsigned(int(unsigned(a) << 8) >> 8) * unsigned(int(unsigned(b) << 8) >> 8);
}
inline unsigned umul24(unsigned a, unsigned b) { return (a & 0xffffff) * (b & 0xffffff); }

/// Each of the selector's four low digits picks one of the eight bytes.
inline unsigned permute_bytes(unsigned low, unsigned high, unsigned selector) {
  unsigned result = 0;
  for (int byte = 0; byte < 4; ++byte)
    result |= (sycl::upsample(high, low) >> 8 * (selector >> 4 * byte & 7) & 0xff) << 8 * byte;
  return result;
}

} // namespace opencuda
