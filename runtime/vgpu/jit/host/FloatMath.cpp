#include "runtime/vgpu/jit/host/FloatMath.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <xmmintrin.h>

namespace opencuda::vgpu::jit {
namespace {

template <typename T> T compute(T a, T b, T c, Arithmetic operation) {
  switch (operation) {
  case Arithmetic::Add:
    return a + b;
  case Arithmetic::Subtract:
    return a - b;
  case Arithmetic::Multiply:
    return a * b;
  case Arithmetic::MultiplyAdd:
    return std::fma(a, b, c);
  case Arithmetic::Divide:
    return a / b;
  default:
    return std::sqrt(a);
  }
}

unsigned magnitudeBits(Encoding format) { return format.exponentBits + format.fractionBits; }
std::uint64_t notANumber(Encoding format) {
  return (std::uint64_t{1} << magnitudeBits(format)) - 1;
}

/// The next code is infinity or, in E4M3, which has none, NaN.
std::uint64_t largestFinite(Encoding format) {
  const bool hasInfinity = format.exponentBits != 4;
  return notANumber(format) - (hasInfinity ? std::uint64_t{1} << format.fractionBits : 1);
}

std::uint64_t withSign(bool negative, std::uint64_t magnitude, Encoding format) {
  return std::uint64_t{negative} << magnitudeBits(format) | magnitude;
}

bool roundsAwayFromZero(Rounding rounding, bool negative) {
  return rounding == (negative ? Rounding::Down : Rounding::Up);
}

bool isNearest(Rounding rounding) {
  return rounding == Rounding::NearestEven || rounding == Rounding::NearestAway;
}

/// The magnitude `significand` / 2^`dropped`, as an integer.
std::uint64_t roundOff(std::uint64_t significand, int dropped, bool negative, Rounding rounding) {
  if (dropped <= 0)
    return significand << -dropped;
  using Wide = unsigned __int128;
  const Wide unit = Wide{1} << std::min(dropped, 66);
  const std::uint64_t kept = dropped < 64 ? significand >> dropped : 0;
  const Wide rest = significand & (unit - 1);
  if (!isNearest(rounding))
    return kept + (rest != 0 && roundsAwayFromZero(rounding, negative));
  if (rest == unit / 2)
    return kept + (rounding == Rounding::NearestAway || (kept & 1));
  return kept + (rest > unit / 2);
}

/// Rounds `significand` * 2^`exponent`.
std::uint64_t encode(bool negative, std::uint64_t significand, int exponent, Encoding format) {
  if (significand == 0)
    return withSign(negative, 0, format);
  const int lowestBinade = 2 - (1 << (format.exponentBits - 1));
  const int binade = std::max(int(std::bit_width(significand)) - 1 + exponent, lowestBinade);
  // The leading one of a normal number, and any carry out of it, add to the exponent field.
  std::uint64_t magnitude =
      (std::uint64_t(binade - lowestBinade) << format.fractionBits) +
      roundOff(significand, binade - format.fractionBits - exponent, negative, format.rounding);
  if (magnitude > largestFinite(format)) {
    const bool toInfinity =
        isNearest(format.rounding) || roundsAwayFromZero(format.rounding, negative);
    magnitude = largestFinite(format) + (toInfinity && !format.finite);
  }
  return withSign(negative, magnitude, format);
}

} // namespace

template <typename T>
T computeRounded(T a, T b, T c, std::uint32_t operation, std::uint32_t rounding) {
  constexpr unsigned modes[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN,
                                _MM_ROUND_UP};
  const unsigned saved = _mm_getcsr();
  _mm_setcsr(saved | modes[rounding]);
  // The compiler does not know that arithmetic depends on the mode; these pin it in between.
  asm volatile("" : "+x"(a), "+x"(b), "+x"(c));
  T result = compute(a, b, c, Arithmetic(operation));
  asm volatile("" : "+x"(result));
  _mm_setcsr(saved);
  return result;
}

template float computeRounded(float, float, float, std::uint32_t, std::uint32_t);
template double computeRounded(double, double, double, std::uint32_t, std::uint32_t);

float fusedToOdd(float a, float b, float c) {
  // The product is exact in a double, and the error of the sum is recovered exactly.
  const double product = double(a) * b;
  const double sum = product + c;
  const double addend = sum - product;
  const double error = (product - (sum - addend)) + (c - addend);
  const auto nearest = float(sum);
  const double excess = (sum - nearest) + error;
  if (!std::isfinite(nearest) || excess == 0 || (std::bit_cast<std::uint32_t>(nearest) & 1))
    return nearest;
  return std::nextafter(nearest, excess > 0 ? INFINITY : -INFINITY);
}

double decodeFloat(std::uint64_t bits, Encoding format) {
  const std::uint64_t magnitude = bits & notANumber(format);
  double value = NAN;
  if (magnitude <= largestFinite(format)) {
    // As a double with the same fields, it is too small by the difference of the biases.
    const std::uint64_t scaleExponent = 2047 - (1 << (format.exponentBits - 1));
    value = std::bit_cast<double>(magnitude << (52 - format.fractionBits)) *
            std::bit_cast<double>(scaleExponent << 52);
  } else if (magnitude == largestFinite(format) + 1 && magnitude != notANumber(format)) {
    value = INFINITY;
  }
  return bits >> magnitudeBits(format) & 1 ? -value : value;
}

std::uint64_t encodeDouble(double value, std::uint32_t encoding) {
  const auto format = std::bit_cast<Encoding>(encoding);
  if (std::isnan(value))
    return notANumber(format);
  if (std::isinf(value))
    return withSign(value < 0, largestFinite(format) + !format.finite, format);
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const int field = int(bits >> 52 & 0x7ff);
  const std::uint64_t significand = (bits << 12 >> 12) | std::uint64_t{field != 0} << 52;
  return encode(std::signbit(value), significand, std::max(field, 1) - 1075, format);
}

std::uint64_t encodeSigned(std::int64_t value, std::uint32_t encoding) {
  const auto bits = std::uint64_t(value);
  return encode(value < 0, value < 0 ? -bits : bits, 0, std::bit_cast<Encoding>(encoding));
}

std::uint64_t encodeUnsigned(std::uint64_t value, std::uint32_t encoding) {
  return encode(false, value, 0, std::bit_cast<Encoding>(encoding));
}

} // namespace opencuda::vgpu::jit
