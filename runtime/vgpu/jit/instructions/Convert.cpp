// cvt, and the conversions that other instructions share.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/FloatFormats.h"
#include "runtime/vgpu/jit/instructions/Microscaling.h"

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using ptx::Type;
using ptx::TypeKind;

Encoding encodingOf(Type type, Rounding rounding, bool finite) {
  const auto format = [&](std::uint8_t exponentBits, std::uint8_t fractionBits) {
    return Encoding{exponentBits, fractionBits, rounding, finite};
  };
  switch (type.kind) {
  case TypeKind::BFloat:
    return format(8, 7);
  case TypeKind::TensorFloat:
    return format(8, 10);
  case TypeKind::E4M3:
    return format(4, 3);
  case TypeKind::E5M2:
    return format(5, 2);
  default:
    return type.bits == 16 ? format(5, 10) : type.bits == 32 ? format(8, 23) : format(11, 52);
  }
}

template <typename Source>
Value *encodeOnHost(Emitter &e, std::uint64_t (*encode)(Source, std::uint32_t), Value *value,
                    Type type, Encoding encoding) {
  Value *bits = e.callPure(encode, {value, e.constant(32, std::bit_cast<std::uint32_t>(encoding))});
  if (type.kind == TypeKind::TensorFloat)
    bits = e.ir.CreateShl(bits, 13);
  return e.fromBits(e.resize(bits, type.bits), type);
}

llvm::Type *halfType(Emitter &e) { return e.machine.lanesOf(e.ir.getHalfTy()); }

/// E4M3 has no infinity, and its exponent's bias is 8 less than that of f16.
Value *widenE4M3(Emitter &e, Value *byte) {
  Value *bits = e.resize(byte, 16);
  Value *magnitude = e.ir.CreateAnd(bits, 0x7f);
  Value *half =
      e.ir.CreateOr(e.ir.CreateShl(e.ir.CreateAnd(bits, 0x80), 8), e.ir.CreateShl(magnitude, 7));
  half = e.ir.CreateSelect(e.ir.CreateICmpEQ(magnitude, e.constant(16, 0x7f)),
                           e.constant(16, 0x7fff), half);
  Value *scaled = widenFloat(e, half, ptx::f16);
  return e.ir.CreateFMul(scaled, floatConstant(scaled, 256));
}

Value *clampInteger(Emitter &e, Value *value, Type from, Type to) {
  if (from.isSigned() && (!to.isSigned() || to.bits < from.bits)) {
    const std::int64_t lowest = to.isSigned() ? llvm::minIntN(to.bits) : 0;
    value = e.ir.CreateBinaryIntrinsic(Intrinsic::smax, value, e.constant(value, lowest));
  }
  const unsigned magnitudeBits = to.bits - to.isSigned();
  if (magnitudeBits >= from.bits - from.isSigned())
    return value;
  return e.ir.CreateBinaryIntrinsic(from.isSigned() ? Intrinsic::smin : Intrinsic::umin, value,
                                    e.constant(value, llvm::maxUIntN(magnitudeBits)));
}

Value *integerToInteger(Emitter &e, Type to, Type from) {
  Value *value = e.read(1, from);
  return e.resize(e.has("sat") ? clampInteger(e, value, from, to) : value, to.bits,
                  from.isSigned());
}

Value *integerToFloat(Emitter &e, Type to, Type from) {
  const Rounding rounding = roundingOf(e);
  Value *value = e.read(1, from);
  if (e.has("sat"))
    value = clampInteger(e, value, from, {TypeKind::Unsigned, 1});
  e.ignore({"ftz"});
  if (to.isHostFloat() && rounding == Rounding::NearestEven)
    return from.isSigned() ? e.ir.CreateSIToFP(value, e.valueType(to))
                           : e.ir.CreateUIToFP(value, e.valueType(to));
  const Encoding encoding = encodingOf(to, rounding, false);
  value = e.resize(value, 64, from.isSigned());
  return from.isSigned() ? encodeOnHost(e, encodeSigned, value, to, encoding)
                         : encodeOnHost(e, encodeUnsigned, value, to, encoding);
}

/// Widens a source element, and applies `.ftz` and any rounding to an integer.
Value *floatSource(Emitter &e, Value *element, Type from) {
  if (e.has("ftz") && from == ptx::f32)
    element = flushSubnormal(e, element, from);
  Value *value = widenFloat(e, element, from);
  constexpr Intrinsic::ID roundings[] = {Intrinsic::roundeven, Intrinsic::trunc, Intrinsic::floor,
                                         Intrinsic::ceil};
  const std::optional<unsigned> mode = e.oneOf({"rni", "rzi", "rmi", "rpi"});
  return mode ? e.ir.CreateUnaryIntrinsic(roundings[*mode], value) : value;
}

Value *floatToInteger(Emitter &e, Type to, Type from) {
  Value *value = floatSource(e, e.read(1, from), from);
  e.ignore({"sat"});
  Value *clamped =
      e.ir.CreateIntrinsic(to.isSigned() ? Intrinsic::fptosi_sat : Intrinsic::fptoui_sat,
                           {e.valueType(to), value->getType()}, {value});
  if (from.bits < 64 && to.bits < 64)
    return clamped;
  return e.ir.CreateSelect(isNaN(e, value), e.constant(to.bits, std::uint64_t{1} << (to.bits - 1)),
                           clamped);
}

Value *floatToFloat(Emitter &e, Type to, Type from) {
  Values sources;
  if (from.count > 1)
    sources = e.split(e.read(1, from), from.count);
  else
    // Of two source operands, the first goes to the upper half.
    for (unsigned position = to.count; position > 0; --position)
      sources.push_back(e.read(position, from));
  if (sources.size() != to.count)
    return e.refuse("its types do not match");

  const Rounding rounding = e.has("rna") ? Rounding::NearestAway : roundingOf(e);
  Values results;
  for (Value *source : sources) {
    Value *value =
        clampResult(e, floatSource(e, e.fromBits(source, from.element()), from.element()));
    value = narrowFloat(e, value, to.element(), rounding, e.has("satfinite"));
    results.push_back(to == ptx::f32 && e.has("ftz") ? flushSubnormal(e, value, to) : value);
  }
  return e.join(results);
}

void convert(Emitter &e) {
  if (convertMicroscaled(e))
    return;
  const Type to = e.type(0);
  const Type from = e.type(1);
  const auto isScalarInteger = [](Type type) {
    return type.isInteger() && type.count == 1 && type.bits <= 64;
  };
  if (to.isFloat() && from.isFloat())
    e.write(floatToFloat(e, to, from));
  else if (isScalarInteger(to) && isScalarInteger(from))
    e.write(integerToInteger(e, to, from), to);
  else if (isScalarInteger(to) && from.isFloat() && from.count == 1)
    e.write(floatToInteger(e, to, from), to);
  else if (to.isFloat() && to.count == 1 && isScalarInteger(from))
    e.write(integerToFloat(e, to, from));
  else
    e.refuse("its types do not match");
}

void convertAndPack(Emitter &e) {
  const Type to = e.type(0);
  const Type from = e.type(1);
  if (!to.isInteger() || to.totalBits() > 16 || from != ptx::s32) {
    e.refuse("its types are not implemented");
    return;
  }
  const auto narrow = [&](unsigned position) {
    return e.resize(clampInteger(e, e.read(position, from), from, to), to.bits);
  };
  Value *pair = e.join({narrow(2), narrow(1)});
  if (to.bits == 8)
    pair = e.join({pair, e.split(e.read(3, e.type(2)), 2).front()});
  e.write(pair);
}

constexpr Definition definitions[] = {
    {"cvt", Accepts::Anything, convert},
    {"cvt.pack.sat", Accepts::Anything, convertAndPack},
};

} // namespace

Definitions conversionInstructions() { return definitions; }

Rounding roundingOf(Emitter &e) { return Rounding(e.oneOf({"rn", "rz", "rm", "rp"}).value_or(0)); }

Value *widenFloat(Emitter &e, Value *element, Type type) {
  if (type.isHostFloat())
    return element;
  switch (type.kind) {
  case TypeKind::Float:
    return e.ir.CreateFPExt(e.ir.CreateBitCast(element, halfType(e)), e.valueType(ptx::f32));
  case TypeKind::E5M2:
    return widenFloat(e, e.ir.CreateShl(e.resize(element, 16), 8), ptx::f16);
  case TypeKind::E4M3:
    return widenE4M3(e, element);
  default:
    return e.fromBits(e.ir.CreateShl(e.resize(element, 32), 32 - type.bits), ptx::f32);
  }
}

Value *narrowFloat(Emitter &e, Value *value, Type type, Rounding rounding, bool finite) {
  const bool plain = rounding == Rounding::NearestEven && !finite;
  if (type.isHostFloat() && (plain || type.bits >= e.widthOf(value)))
    return e.ir.CreateFPCast(value, e.valueType(type));
  if (type == ptx::f16 && plain && e.widthOf(value) == 32)
    return e.ir.CreateSelect(isNaN(e, value), e.constant(16, 0x7fff),
                             e.bitsOf(e.ir.CreateFPTrunc(value, halfType(e))));
  return encodeOnHost(e, encodeDouble, e.ir.CreateFPCast(value, e.valueType(ptx::f64)), type,
                      encodingOf(type, rounding, finite));
}

Value *flushSubnormal(Emitter &e, Value *element, Type type) {
  const Encoding format = encodingOf(type, Rounding::NearestEven, false);
  Value *bits = e.bitsOf(element);
  Value *exponent =
      e.ir.CreateAnd(bits, llvm::maxUIntN(format.exponentBits) << format.fractionBits);
  Value *zero = e.ir.CreateAnd(bits, std::uint64_t{1} << (type.bits - 1));
  return e.fromBits(e.ir.CreateSelect(e.isNonZero(exponent), bits, zero), type);
}

Value *clampResult(Emitter &e, Value *value) {
  Value *zero = floatConstant(value, 0);
  if (e.has("relu"))
    return e.ir.CreateSelect(e.ir.CreateFCmpOLE(value, zero), zero, value);
  if (!e.has("sat"))
    return value;
  Value *one = floatConstant(value, 1);
  value = e.ir.CreateSelect(e.ir.CreateFCmpOGT(value, zero), value, zero);
  return e.ir.CreateSelect(e.ir.CreateFCmpOLT(value, one), value, one);
}

} // namespace opencuda::vgpu::jit
