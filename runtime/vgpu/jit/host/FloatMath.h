// Floating-point operations that compiled kernels leave to the host: directed rounding, and the
// formats that the host lacks. Every parameter has 32 or 64 bits, as in the calls to them.
#pragma once

#include <cstdint>

namespace opencuda::vgpu::jit {

enum class Rounding : std::uint8_t { NearestEven, TowardZero, Down, Up, NearestAway };
enum class Arithmetic : std::uint8_t { Add, Subtract, Multiply, MultiplyAdd, Divide, SquareRoot };

/// An Arithmetic under one of the first four Roundings, for float or double.
template <typename T>
T computeRounded(T a, T b, T c, std::uint32_t operation, std::uint32_t rounding);

/// a * b + c with an inexact result rounded to odd, so that it can safely be rounded again.
float fusedToOdd(float a, float b, float c);

/// A format, and how to round to it.
struct Encoding {
  std::uint8_t exponentBits;
  std::uint8_t fractionBits;
  Rounding rounding = Rounding::NearestEven;
  /// What would be an infinity becomes the largest finite value.
  bool finite = false;
};

double decodeFloat(std::uint64_t bits, Encoding format);

/// Each takes the bits of an Encoding. A NaN becomes the one with every bit set but the sign.
std::uint64_t encodeDouble(double value, std::uint32_t encoding);
std::uint64_t encodeSigned(std::int64_t value, std::uint32_t encoding);
std::uint64_t encodeUnsigned(std::uint64_t value, std::uint32_t encoding);

} // namespace opencuda::vgpu::jit
