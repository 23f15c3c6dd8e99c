// Arithmetic on the host's `long double`, x87's 80-bit format, rounded to nearest as x87 does.
// offload/codegen/LongDouble.cpp calls it. It is linked late, and must use no variables.
#include "runtime/device/Gpu.h"

using namespace opencuda::device;

namespace {

using Bits = unsigned __int128;

constexpr Bits topBit = Bits{1} << 127;

struct Format {
  int precision;
  int exponentBits;
  bool storesLeadingBit;

  int bias() const { return (1 << (exponentBits - 1)) - 1; }
  int allOnes() const { return (1 << exponentBits) - 1; }
  int mantissaBits() const { return precision - !storesLeadingBit; }
  Bits leadingBit() const { return Bits{1} << (precision - 1); }
  Bits signBit() const { return Bits{1} << (mantissaBits() + exponentBits); }
};

constexpr Format singleFormat = {24, 8, false};
constexpr Format doubleFormat = {53, 11, false};
constexpr Format extended = {64, 15, true};

/// The lowest bit of the result records whether anything was lost, which is all that rounding
/// needs.
Bits shiftRight(Bits bits, int distance) {
  if (distance >= 128)
    return bits != 0;
  return bits >> distance | (distance > 0 && bits << (128 - distance) != 0);
}

/// A number with a mantissa of 128 bits and no bounds on its exponent.
struct Real {
  /// In the order of their magnitudes.
  enum Kind { Zero, Finite, Infinite, NotANumber };

  Kind kind = Zero;
  bool isNegative = false;
  /// The power of two that the mantissa's top bit stands for. That bit is set.
  int exponent = 0;
  Bits mantissa = 0;

  /// integer * 2^scale
  static Real of(bool isNegative, Bits integer, int scale = 0) {
    if (integer == 0)
      return {Zero, isNegative};
    const int shift = __builtin_clzg(integer);
    return {Finite, isNegative, scale + 127 - shift, integer << shift};
  }

  Real operator-() const { return {kind, !isNegative, exponent, mantissa}; }

  bool isSmallerThan(const Real &other) const {
    if (kind != Finite || other.kind != Finite)
      return kind < other.kind;
    return exponent != other.exponent ? exponent < other.exponent : mantissa < other.mantissa;
  }
};

/// What x87 gives for an invalid operation has its sign set.
constexpr Real invalid = {Real::NotANumber, true};

ALWAYS_INLINE Real unpack(Bits bits, Format format = extended) {
  const bool isNegative = (bits & format.signBit()) != 0;
  const int biased = int(bits >> format.mantissaBits()) & format.allOnes();
  const Bits fraction = bits & (format.leadingBit() - 1);
  if (biased == format.allOnes())
    return {fraction == 0 ? Real::Infinite : Real::NotANumber, isNegative};
  return Real::of(isNegative, biased == 0 ? fraction : fraction | format.leadingBit(),
                  max(biased, 1) - format.bias() - (format.precision - 1));
}

ALWAYS_INLINE Bits pack(Real x, Format format = extended) {
  int biased = x.kind == Real::Zero ? 0 : format.allOnes();
  Bits mantissa = 0;
  if (x.kind == Real::Finite) {
    biased = max(x.exponent + format.bias(), 1);
    const int lostToUnderflow = biased - (x.exponent + format.bias());
    // Two more bits tell whether the rest is below, at or above a half.
    mantissa = shiftRight(x.mantissa, 126 - format.precision + lostToUnderflow);
    mantissa = (mantissa + 1 + (mantissa >> 2 & 1)) >> 2;
    if (mantissa >> format.precision != 0)
      mantissa >>= 1, ++biased;
    if (mantissa < format.leadingBit())
      biased = 0;
  }
  if (biased >= format.allOnes()) {
    biased = format.allOnes();
    mantissa = format.leadingBit() | (x.kind == Real::NotANumber ? format.leadingBit() / 2 : 0);
  }
  if (!format.storesLeadingBit)
    mantissa &= format.leadingBit() - 1;
  return (x.isNegative ? format.signBit() : 0) | Bits(biased) << format.mantissaBits() | mantissa;
}

Real operator+(Real x, Real y) {
  const bool isYLarger = x.isSmallerThan(y);
  const Real large = isYLarger ? y : x;
  const Real small = isYLarger ? x : y;
  const bool subtracts = x.isNegative != y.isNegative;
  if (large.kind == Real::Zero)
    return {Real::Zero, x.isNegative && y.isNegative};
  if (large.kind != Real::Finite || small.kind != Real::Finite)
    return large.kind == Real::Infinite && small.kind == Real::Infinite && subtracts ? invalid
                                                                                     : large;
  const Bits first = shiftRight(large.mantissa, 1);
  const Bits second = shiftRight(small.mantissa, 1 + large.exponent - small.exponent);
  const Bits sum = subtracts ? first - second : first + second;
  return Real::of(large.isNegative && sum != 0, sum, large.exponent - 126);
}

/// Exact for mantissas of 64 bits.
Real operator*(Real x, Real y) {
  const bool isNegative = x.isNegative != y.isNegative;
  if (x.kind == Real::NotANumber || y.kind == Real::NotANumber)
    return x.kind == Real::NotANumber ? x : y;
  const bool hasZero = x.kind == Real::Zero || y.kind == Real::Zero;
  if (x.kind == Real::Infinite || y.kind == Real::Infinite)
    return hasZero ? invalid : Real{Real::Infinite, isNegative};
  const Bits xHigh = x.mantissa >> 64;
  const Bits yHigh = y.mantissa >> 64;
  return Real::of(isNegative,
                  xHigh * yHigh + (xHigh * uint64_t(y.mantissa) >> 64) +
                      (yHigh * uint64_t(x.mantissa) >> 64),
                  x.exponent + y.exponent - 126);
}

Real operator/(Real x, Real y) {
  const bool isNegative = x.isNegative != y.isNegative;
  if (x.kind == Real::NotANumber || y.kind == Real::NotANumber)
    return x.kind == Real::NotANumber ? x : y;
  if (x.kind != Real::Finite || y.kind != Real::Finite)
    return x.kind == y.kind ? invalid
                            : Real{x.kind < y.kind ? Real::Zero : Real::Infinite, isNegative};
  const Bits divisor = y.mantissa >> 1;
  Bits rest = x.mantissa >> 1;
  Bits quotient = 0;
#pragma nounroll
  for (int bit = 0; bit < 128; ++bit) {
    const bool fits = rest >= divisor;
    quotient = quotient << 1 | fits;
    rest = (fits ? rest - divisor : rest) << 1;
  }
  return Real::of(isNegative, quotient | (rest != 0), x.exponent - y.exponent - 127);
}

/// Digit by digit: each two bits of the mantissa give one of the root.
Real squareRoot(Real x) {
  if (x.kind == Real::Zero || x.kind == Real::NotANumber)
    return x;
  if (x.isNegative || x.kind == Real::Infinite)
    return x.isNegative ? invalid : x;
  constexpr int rootBits = 68;
  Bits pending = x.exponent & 1 ? x.mantissa : x.mantissa >> 1;
  Bits root = 0;
  Bits rest = 0;
#pragma nounroll
  for (int bit = 0; bit < rootBits; ++bit, pending <<= 2) {
    rest = rest << 2 | pending >> 126;
    const Bits step = root << 2 | 1;
    const bool fits = rest >= step;
    root = root << 1 | fits;
    rest -= fits ? step : 0;
  }
  return Real::of(false, root | (rest != 0), (x.exponent >> 1) - (rootBits - 1));
}

/// With x = m * 2^e and m near 1, log(m) is twice the series of atanh((m - 1) / (m + 1)).
Real logarithm(Real x) {
  if (x.kind == Real::Zero)
    return {Real::Infinite, true};
  if (x.kind != Real::Finite || x.isNegative)
    return x.isNegative && x.kind != Real::NotANumber ? invalid : x;
  constexpr Real one = {Real::Finite, false, 0, topBit};
  constexpr Real logOfTwo = {Real::Finite, false, -1,
                             Bits{0xb17217f7d1cf79ab} << 64 | 0xc9e3b39803f2f6af};
  const int isAboveOneAndAHalf = int(x.mantissa >> 126) & 1;
  const int twos = x.exponent + isAboveOneAndAHalf;
  x.exponent = -isAboveOneAndAHalf;
  const Real ratio = (x + -one) / (x + one);
  const Real square = ratio * ratio;
  Real sum = Real::of(twos < 0, max(twos, -twos)) * logOfTwo;
  Real power = ratio + ratio;
#pragma nounroll
  for (int divisor = 1; divisor < 48; divisor += 2, power = power * square)
    sum = sum + power * Real::of(false, topBit / divisor, -127);
  return sum;
}

/// To an integer: away from zero if `goesOutward`, or else towards it.
Bits rounded(Bits bits, bool goesOutward) {
  const Real x = unpack(bits);
  if (x.kind != Real::Finite || x.exponent >= extended.precision - 1)
    return bits;
  const Bits doubled = shiftRight(x.mantissa, 126 - x.exponent);
  return pack(Real::of(x.isNegative, (doubled + goesOutward) >> 1));
}

bool hasSign(Bits bits) { return (bits & extended.signBit()) != 0; }

/// The bits of LLVM's floating-point predicates.
enum Outcome { Equal = 1, Greater = 2, Less = 4, Unordered = 8 };

Outcome compare(Real x, Real y) {
  if (x.kind == Real::NotANumber || y.kind == Real::NotANumber)
    return Unordered;
  if (x.isSmallerThan(y))
    return y.isNegative ? Greater : Less;
  if (y.isSmallerThan(x) || (x.kind != Real::Zero && x.isNegative != y.isNegative))
    return x.isNegative ? Less : Greater;
  return Equal;
}

Bits extreme(Bits x, Bits y, Outcome wanted) {
  return unpack(y).kind == Real::NotANumber || compare(unpack(x), unpack(y)) == wanted ? x : y;
}

} // namespace

#define ROUTINE(name) __opencuda_long_double_##name

extern "C" {

Bits ROUTINE(fadd)(Bits x, Bits y) { return pack(unpack(x) + unpack(y)); }
Bits ROUTINE(fsub)(Bits x, Bits y) { return pack(unpack(x) + -unpack(y)); }
Bits ROUTINE(fmul)(Bits x, Bits y) { return pack(unpack(x) * unpack(y)); }
Bits ROUTINE(fdiv)(Bits x, Bits y) { return pack(unpack(x) / unpack(y)); }
Bits ROUTINE(sqrt)(Bits x) { return pack(squareRoot(unpack(x))); }
Bits ROUTINE(log)(Bits x) { return pack(logarithm(unpack(x))); }

Bits ROUTINE(fneg)(Bits x) { return x ^ extended.signBit(); }
Bits ROUTINE(fabs)(Bits x) { return x & ~extended.signBit(); }
Bits ROUTINE(copysign)(Bits x, Bits y) { return x ^ ((x ^ y) & extended.signBit()); }
Bits ROUTINE(trunc)(Bits x) { return rounded(x, false); }
Bits ROUTINE(floor)(Bits x) { return rounded(x, hasSign(x)); }
Bits ROUTINE(ceil)(Bits x) { return rounded(x, !hasSign(x)); }

int ROUTINE(compare)(Bits x, Bits y) { return compare(unpack(x), unpack(y)); }
Bits ROUTINE(fmax)(Bits x, Bits y) { return extreme(x, y, Greater); }
Bits ROUTINE(fmin)(Bits x, Bits y) { return extreme(x, y, Less); }

/// One of the bits that __builtin_isfpclass tests.
int ROUTINE(class)(Bits bits) {
  const Real x = unpack(bits);
  if (x.kind == Real::NotANumber)
    return __FPCLASS_QNAN;
  if (x.kind == Real::Infinite)
    return x.isNegative ? __FPCLASS_NEGINF : __FPCLASS_POSINF;
  if (x.kind == Real::Zero)
    return x.isNegative ? __FPCLASS_NEGZERO : __FPCLASS_POSZERO;
  if (x.exponent + extended.bias() < 1)
    return x.isNegative ? __FPCLASS_NEGSUBNORMAL : __FPCLASS_POSSUBNORMAL;
  return x.isNegative ? __FPCLASS_NEGNORMAL : __FPCLASS_POSNORMAL;
}

Bits ROUTINE(from_double)(double x) {
  return pack(unpack(__builtin_bit_cast(uint64_t, x), doubleFormat));
}

double ROUTINE(to_double)(Bits x) {
  return __builtin_bit_cast(double, uint64_t(pack(unpack(x), doubleFormat)));
}

float ROUTINE(to_float)(Bits x) {
  return __builtin_bit_cast(float, uint32_t(pack(unpack(x), singleFormat)));
}

Bits ROUTINE(from_unsigned)(Bits x) { return pack(Real::of(false, x)); }
Bits ROUTINE(from_signed)(Bits x) { return pack(Real::of(x >= topBit, x >= topBit ? -x : x)); }

Bits ROUTINE(to_integer)(Bits bits) {
  const Real x = unpack(bits);
  const Bits magnitude = x.exponent < 0 ? 0 : x.mantissa >> (127 - min(x.exponent, 127));
  return x.isNegative ? -magnitude : magnitude;
}
}
