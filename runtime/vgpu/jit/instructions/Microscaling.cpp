#include "runtime/vgpu/jit/instructions/Microscaling.h"

#include "runtime/vgpu/jit/instructions/FloatFormats.h"

#include <cmath>

namespace opencuda::vgpu::jit {
namespace {

using llvm::APFloat;

struct Format {
  /// They come only in pairs.
  std::string_view name;
  APFloat::Semantics semantics;
  /// What each of the pair takes of its register.
  unsigned bits;
};

constexpr Format formats[] = {{"e2m1x2", APFloat::S_Float4E2M1FN, 4},
                              {"e2m3x2", APFloat::S_Float6E2M3FN, 8},
                              {"e3m2x2", APFloat::S_Float6E3M2FN, 8},
                              {"ue8m0x2", APFloat::S_Float8E8M0FNU, 8}};

float decode(std::uint32_t bits, std::uint32_t semantics) {
  const llvm::fltSemantics &format = APFloat::EnumToSemantics(APFloat::Semantics(semantics));
  return APFloat(format, llvm::APInt(32, bits).trunc(APFloat::getSizeInBits(format)))
      .convertToFloat();
}

/// These formats have no infinity and no NaN, which both become the largest value.
std::uint32_t encode(float value, std::uint32_t semantics) {
  const llvm::fltSemantics &format = APFloat::EnumToSemantics(APFloat::Semantics(semantics));
  const float largest = APFloat::getLargest(format).convertToFloat();
  APFloat number(std::fmax(std::fmin(value, largest), -largest));
  bool inexact = false;
  number.convert(format, APFloat::rmNearestTiesToEven, &inexact);
  return number.bitcastToAPInt().getZExtValue();
}

/// Code N stands for 2^(N - 127), and 255 for NaN.
std::uint32_t encodeScale(float value, std::uint32_t roundsUp, std::uint32_t finite) {
  if (std::isnan(value))
    return 255;
  const float size = std::fmax(std::abs(value), 0x1p-127F);
  const int exponent = std::min(std::ilogb(size), 128);
  const bool isInexact = size != std::ldexp(1.0F, exponent);
  return std::min(exponent + 127 + (roundsUp && isInexact), finite ? 254 : 255);
}

Value *widenPair(Emitter &e, const Format &format) {
  Values elements = e.split(e.read(1, {ptx::TypeKind::Bits, 2 * format.bits}), 2);
  for (Value *&element : elements) {
    Value *value = e.callPure(decode, {e.resize(element, 32), e.constant(32, format.semantics)});
    element = narrowFloat(e, clampResult(e, value), e.type().element());
  }
  return e.join(elements);
}

Value *narrowPair(Emitter &e, const Format &format) {
  // Of two source operands, the first goes to the upper half.
  Values elements = e.type().count == 2 ? e.split(e.read(1), 2) : Values{e.read(2), e.read(1)};
  Value *finite = e.constant(32, e.has("satfinite"));
  for (Value *&element : elements) {
    Value *value = clampResult(e, widenFloat(e, element, e.type().element()));
    Value *code =
        format.semantics == APFloat::S_Float8E8M0FNU
            ? e.callPure(encodeScale, {value, e.constant(32, e.choose({"rz", "rp"})), finite})
            : e.callPure(encode, {value, e.constant(32, format.semantics)});
    element = e.resize(code, format.bits);
  }
  return e.join(elements);
}

} // namespace

bool convertMicroscaled(Emitter &e) {
  const Format *format = e.find(formats);
  if (!format)
    return false;
  // A narrowing either saturates or, to a scale, rounds in one direction.
  const bool widens = e.has("rn") && !e.has("satfinite");
  if (!e.type().isFloat() || e.type().bits > 32 || (widens && e.type().count != 2))
    e.refuse("its types do not match");
  else
    e.write(widens ? widenPair(e, *format) : narrowPair(e, *format));
  return true;
}

} // namespace opencuda::vgpu::jit
