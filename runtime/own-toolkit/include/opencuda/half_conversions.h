// To and from half precision. Part of cuda_fp16.h.
#pragma once

namespace __opencuda {

typedef _Float16 NativePair __attribute__((vector_size(4)));

__OPENCUDA_ANYWHERE _Float16 native(__half h) { return __builtin_bit_cast(_Float16, h); }
__OPENCUDA_ANYWHERE NativePair native(const __half2 &h) {
  return NativePair{native(h.x), native(h.y)};
}
__OPENCUDA_ANYWHERE __half wrap(_Float16 value) { return __builtin_bit_cast(__half, value); }
__OPENCUDA_ANYWHERE __half2 wrap(NativePair pair) { return __half2(wrap(pair[0]), wrap(pair[1])); }

/// The nearest half, or its neighbour if that lies on the wrong side of the value. Any integer
/// that a double rounds is far beyond the largest half.
__OPENCUDA_ANYWHERE __half roundTowards(double value, bool up) {
  const _Float16 nearest = (_Float16)value;
  const unsigned short bits = __builtin_bit_cast(unsigned short, nearest);
  const bool wrongSide = up ? nearest < value : nearest > value;
  return __half_raw{(unsigned short)(!wrongSide ? bits : up == (value > 0) ? bits + 1 : bits - 1)};
}

/// Saturates, as the hardware's conversion does. NaN gives 0, or the top bit alone in 64 bits.
template <class T> __OPENCUDA_ANYWHERE T toInteger(float whole) {
  const T topBit = (T)(1ULL << (8 * sizeof(T) - 1));
  const T lowest = (T)-1 < 0 ? topBit : 0;
  const T highest = (T)~lowest;
  if (whole != whole)
    return sizeof(T) == 8 ? topBit : 0;
  return whole <= (float)lowest ? lowest : whole >= (float)highest ? highest : (T)whole;
}

} // namespace __opencuda

__OPENCUDA_ANYWHERE float __half2float(__half h) { return __opencuda::native(h); }
__OPENCUDA_ANYWHERE __half __float2half(float value) { return __opencuda::wrap((_Float16)value); }
__OPENCUDA_ANYWHERE __half __double2half(double value) { return __opencuda::wrap((_Float16)value); }

#define __OPENCUDA_TO_HALF(name, T)                                                                \
  __OPENCUDA_ANYWHERE __half __##name##2half_rn(T value) { return __float2half((float)value); }    \
  __OPENCUDA_ANYWHERE __half __##name##2half_ru(T value) {                                         \
    return __opencuda::roundTowards((double)value, true);                                          \
  }                                                                                                \
  __OPENCUDA_ANYWHERE __half __##name##2half_rd(T value) {                                         \
    return __opencuda::roundTowards((double)value, false);                                         \
  }                                                                                                \
  __OPENCUDA_ANYWHERE __half __##name##2half_rz(T value) {                                         \
    return __opencuda::roundTowards((double)value, (double)value < 0);                             \
  }
#define __OPENCUDA_FROM_HALF(name, T, mode, round)                                                 \
  __OPENCUDA_ANYWHERE T __half2##name##_##mode(__half h) {                                         \
    return __opencuda::toInteger<T>(__builtin_##round(__half2float(h)));                           \
  }
#define __OPENCUDA_HALF_AND_INTEGER(name, T)                                                       \
  __OPENCUDA_TO_HALF(name, T)                                                                      \
  __OPENCUDA_FROM_HALF(name, T, rn, rintf)                                                         \
  __OPENCUDA_FROM_HALF(name, T, rz, truncf)                                                        \
  __OPENCUDA_FROM_HALF(name, T, ru, ceilf)                                                         \
  __OPENCUDA_FROM_HALF(name, T, rd, floorf)

__OPENCUDA_TO_HALF(float, float)
__OPENCUDA_HALF_AND_INTEGER(short, short)
__OPENCUDA_HALF_AND_INTEGER(ushort, unsigned short)
__OPENCUDA_HALF_AND_INTEGER(int, int)
__OPENCUDA_HALF_AND_INTEGER(uint, unsigned)
__OPENCUDA_HALF_AND_INTEGER(ll, long long)
__OPENCUDA_HALF_AND_INTEGER(ull, unsigned long long)

__OPENCUDA_FROM_HALF(char, signed char, rz, truncf)
__OPENCUDA_FROM_HALF(uchar, unsigned char, rz, truncf)

#ifndef __CUDA_NO_HALF_CONVERSIONS__
#define __OPENCUDA_DEFINE_CONVERSION(T)                                                            \
  __OPENCUDA_MEMBER __half::operator T() const {                                                   \
    return __opencuda::toInteger<T>(__half2float(*this));                                          \
  }
__OPENCUDA_FOR_EACH_INTEGER(__OPENCUDA_DEFINE_CONVERSION)
#endif

__OPENCUDA_ANYWHERE short __half_as_short(__half h) { return __builtin_bit_cast(short, h); }
__OPENCUDA_ANYWHERE unsigned short __half_as_ushort(__half h) {
  return __builtin_bit_cast(unsigned short, h);
}
__OPENCUDA_ANYWHERE __half __short_as_half(short bits) { return __builtin_bit_cast(__half, bits); }
__OPENCUDA_ANYWHERE __half __ushort_as_half(unsigned short bits) {
  return __builtin_bit_cast(__half, bits);
}

__OPENCUDA_ANYWHERE __half2 make_half2(__half low, __half high) { return {low, high}; }
__OPENCUDA_ANYWHERE __half2 __halves2half2(__half low, __half high) { return {low, high}; }
__OPENCUDA_ANYWHERE __half2 __half2half2(__half both) { return {both, both}; }
__OPENCUDA_ANYWHERE __half2 __floats2half2_rn(float low, float high) {
  return {__float2half(low), __float2half(high)};
}
__OPENCUDA_ANYWHERE __half2 __float2half2_rn(float both) { return __floats2half2_rn(both, both); }
__OPENCUDA_ANYWHERE __half2 __float22half2_rn(float2 v) { return __floats2half2_rn(v.x, v.y); }
__OPENCUDA_ANYWHERE float2 __half22float2(__half2 h) {
  return {__half2float(h.x), __half2float(h.y)};
}
__OPENCUDA_ANYWHERE __half2 __lowhigh2highlow(__half2 h) { return {h.y, h.x}; }

#define __OPENCUDA_PART(name, field)                                                               \
  __OPENCUDA_ANYWHERE __half __##name##2half(__half2 h) { return h.field; }                        \
  __OPENCUDA_ANYWHERE float __##name##2float(__half2 h) { return __half2float(h.field); }          \
  __OPENCUDA_ANYWHERE __half2 __##name##2half2(__half2 h) { return {h.field, h.field}; }           \
  __OPENCUDA_ANYWHERE __half2 __##name##s2half2(__half2 a, __half2 b) { return {a.field, b.field}; }
__OPENCUDA_PART(low, x)
__OPENCUDA_PART(high, y)
