// The exact decimal digits of a binary floating-point number.
#pragma once

#include "runtime/device/Gpu.h"

namespace opencuda::device {

class Decimal {
public:
  /// Enough for a mantissa of 64 bits: a factor of two adds under a third of a digit, and a factor
  /// of five under three quarters.
  static constexpr int limbsFor(int exponent) {
    return 4 + (exponent < 0 ? -exponent * 3 / 4 : exponent / 3) / limbDigits;
  }

  /// mantissa * 2^exponent, kept in `storage`.
  Decimal(uint64_t mantissa, int exponent, uint32_t *storage) : limbs_(storage) {
    append(mantissa);
    // Halving is multiplying by five and moving the point.
    const uint32_t base = exponent < 0 ? 5 : 2;
    fractionDigits_ = max(-exponent, 0);
    for (int left = max(exponent, -exponent); left > 0; left -= mostFactors)
      multiply(power(base, min(left, mostFactors)));
  }

  /// The digit that stands for 10^place.
  int digit(int64_t place) const {
    const int64_t index = place + fractionDigits_;
    if (index < 0 || index >= int64_t{count_} * limbDigits)
      return 0;
    return limbs_[int(index) / limbDigits] / power(10, int(index) % limbDigits) % 10;
  }

  /// The place of the first digit, and 0 for zero.
  int leadingPlace() const {
    if (count_ == 0)
      return 0;
    int digits = (count_ - 1) * limbDigits;
    for (uint32_t top = limbs_[count_ - 1]; top > 0; top /= 10)
      ++digits;
    return digits - 1 - fractionDigits_;
  }

  /// To nearest, with ties to even. The digits after `place` mean nothing afterwards.
  void roundAt(int64_t place) {
    const int next = digit(place - 1);
    if (next < 5)
      return;
    bool goesUp = next > 5 || digit(place) % 2 == 1;
    for (int64_t later = place - 2; !goesUp && later >= -fractionDigits_; --later)
      goesUp = digit(later) != 0;
    if (!goesUp)
      return;
    const int index = int(place) + fractionDigits_;
    uint64_t carry = power(10, index % limbDigits);
    for (int limb = index / limbDigits; limb < count_; ++limb)
      carry = keep(limb, limbs_[limb] + carry);
    append(carry);
  }

private:
  static constexpr int limbDigits = 9;
  static constexpr uint32_t limbBase = 1'000'000'000;
  /// 5^13 still fits in 32 bits.
  static constexpr int mostFactors = 13;

  static uint32_t power(uint32_t base, int exponent) {
    uint32_t result = 1;
#pragma nounroll
    while (exponent-- > 0)
      result *= base;
    return result;
  }

  /// Returns the carry.
  uint64_t keep(int limb, uint64_t value) {
    limbs_[limb] = value % limbBase;
    return value / limbBase;
  }

  void append(uint64_t value) {
    while (value > 0)
      value = keep(count_++, value);
  }

  void multiply(uint32_t factor) {
    uint64_t carry = 0;
#pragma nounroll
    for (int limb = 0; limb < count_; ++limb)
      carry = keep(limb, uint64_t{limbs_[limb]} * factor + carry);
    append(carry);
  }

  /// The least significant first.
  uint32_t *limbs_;
  int count_ = 0;
  int fractionDigits_ = 0;
};

} // namespace opencuda::device
