// Floating-point arithmetic. The 16-bit types are computed as floats, which have enough bits that
// rounding twice does no harm. An `.approx` instruction is more exact than on a GPU.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/FloatFormats.h"

#include <cmath>
#include <numbers>

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;

/// Applies `operation` to each element, as a float or a double, under `.ftz`, `.sat` and `.relu`.
void mapFloats(Emitter &e, unsigned arity, llvm::function_ref<Value *(const Values &)> operation) {
  const ptx::Type type = e.type().element();
  const bool ftz = e.has("ftz");
  e.mapElements(arity, [&](const Values &elements) {
    Values inputs;
    for (Value *element : elements)
      inputs.push_back(widenFloat(e, ftz ? flushSubnormal(e, element, type) : element, type));
    Value *result = narrowFloat(e, clampResult(e, operation(inputs)), type);
    return ftz ? flushSubnormal(e, result, type) : result;
  });
}

Value *computeOnHost(Emitter &e, Arithmetic operation, Rounding rounding, Values x) {
  x.resize(3, x.front());
  x.push_back(e.constant(32, unsigned(operation)));
  x.push_back(e.constant(32, unsigned(rounding)));
  return e.widthOf(x[0]) == 32 ? e.callPure(computeRounded<float>, x)
                               : e.callPure(computeRounded<double>, x);
}

Value *fused(Emitter &e, Value *a, Value *b, Value *c) {
  return e.ir.CreateIntrinsic(Intrinsic::fma, {a->getType()}, {a, b, c});
}

/// a * b + c for floats, under a directed rounding: the nearest float, or its neighbour.
Value *fusedAndDirected(Emitter &e, Value *a, Value *b, Value *c, Rounding rounding) {
  llvm::IRBuilder<> &ir = e.ir;
  if (rounding == Rounding::Down)
    return ir.CreateFNeg(fusedAndDirected(e, ir.CreateFNeg(a), b, ir.CreateFNeg(c), Rounding::Up));
  const auto wide = [&](Value *value) { return ir.CreateFPExt(value, e.valueType(ptx::f64)); };
  // The product is exact in a double, and the error of the sum is recovered exactly.
  Value *product = ir.CreateFMul(wide(a), wide(b));
  Value *sum = ir.CreateFAdd(product, wide(c));
  Value *addend = ir.CreateFSub(sum, product);
  Value *error = ir.CreateFAdd(ir.CreateFSub(product, ir.CreateFSub(sum, addend)),
                               ir.CreateFSub(wide(c), addend));
  Value *nearest = fused(e, a, b, c);
  Value *excess = ir.CreateFAdd(ir.CreateFSub(sum, wide(nearest)), error);
  Value *bits = e.bitsOf(nearest);
  Value *zero = floatConstant(excess, 0);
  const bool up = rounding == Rounding::Up;
  Value *moves =
      up ? ir.CreateFCmpOGT(excess, zero) : ir.CreateFCmpOLT(ir.CreateFMul(excess, sum), zero);
  Value *step = up ? ir.CreateOr(ir.CreateAShr(bits, 31), 1) : e.constant(bits, -1);
  return e.fromBits(ir.CreateSelect(moves, ir.CreateAdd(bits, step), bits), ptx::f32);
}

/// Within one ulp. Unlike a call of the host's function, it takes a whole warp at once.
Value *powerOfTwo(Emitter &e, Value *x) {
  constexpr int degree = 7;
  // Beyond it, the result is zero or infinite.
  constexpr double limit = 160;
  llvm::IRBuilder<> &ir = e.ir;
  const auto number = [&](double value) { return floatConstant(x, value); };
  x = ir.CreateSelect(ir.CreateFCmpOGT(x, number(limit)), number(limit), x);
  x = ir.CreateSelect(ir.CreateFCmpOLT(x, number(-limit)), number(-limit), x);
  // Adding it rounds to an integer, and leaves that in the low bits.
  Value *rounder = number(0x1.8p23);
  Value *rounded = ir.CreateFAdd(x, rounder);
  Value *fraction = ir.CreateFSub(x, ir.CreateFSub(rounded, rounder));
  Value *power = nullptr;
  for (int n = degree; n >= 0; --n) {
    Value *coefficient = number(float(std::pow(std::numbers::ln2, n) / std::tgamma(n + 1)));
    power = power ? fused(e, power, fraction, coefficient) : coefficient;
  }
  // In two steps, as the exponent may be beyond that of a normal float.
  Value *exponent = ir.CreateSub(e.bitsOf(rounded), e.bitsOf(rounder));
  Value *half = ir.CreateAShr(exponent, 1);
  for (Value *part : {half, ir.CreateSub(exponent, half)})
    power = ir.CreateFMul(
        power, e.fromBits(ir.CreateShl(ir.CreateAdd(part, e.constant(32, 127)), 23), ptx::f32));
  return power;
}

Value *compute(Emitter &e, Arithmetic operation, const Values &x) {
  const bool narrow = e.type().bits < 32;
  if (narrow)
    e.ignore({"rn"});
  else if (const Rounding rounding = roundingOf(e); rounding != Rounding::NearestEven)
    // Every expf has one.
    return operation == Arithmetic::MultiplyAdd && e.type().bits == 32
               ? fusedAndDirected(e, x[0], x[1], x[2], rounding)
               : computeOnHost(e, operation, rounding, x);
  switch (operation) {
  case Arithmetic::Add:
    return e.ir.CreateFAdd(x[0], x[1]);
  case Arithmetic::Subtract:
    return e.ir.CreateFSub(x[0], x[1]);
  case Arithmetic::Multiply:
    return e.ir.CreateFMul(x[0], x[1]);
  case Arithmetic::Divide:
    return e.ir.CreateFDiv(x[0], x[1]);
  case Arithmetic::SquareRoot:
    return e.ir.CreateUnaryIntrinsic(Intrinsic::sqrt, x[0]);
  default:
    return narrow ? e.callPure(fusedToOdd, x) : fused(e, x[0], x[1], x[2]);
  }
}

template <Arithmetic Operation, unsigned Arity> void arithmetic(Emitter &e) {
  mapFloats(e, Arity, [&](const Values &x) { return compute(e, Operation, x); });
}

/// It multiplies by a reciprocal, which is flushed to zero for the largest divisors.
void divideApproximately(Emitter &e) {
  mapFloats(e, 2, [&](const Values &x) {
    Value *huge = e.ir.CreateFCmpOGT(e.ir.CreateUnaryIntrinsic(Intrinsic::fabs, x[1]),
                                     floatConstant(x[1], 0x1p126));
    Value *infinity = e.ir.CreateCopySign(floatConstant(x[1], INFINITY), x[1]);
    return e.ir.CreateFDiv(x[0], e.ir.CreateSelect(huge, infinity, x[1]));
  });
}

/// With `.approx.ftz.f64`, only the upper words of the operand and of the result count.
template <bool OfRoot> void reciprocal(Emitter &e) {
  const bool coarse = e.has("approx") && e.type() == ptx::f64 && e.has("ftz");
  const auto coarsen = [&](Value *value) {
    if (!coarse)
      return value;
    Value *upper = e.fromBits(e.ir.CreateAnd(e.bitsOf(value), 0xffffffff00000000), ptx::f64);
    return e.ir.CreateSelect(isNaN(e, value), floatConstant(value, NAN), upper);
  };
  mapFloats(e, 1, [&](const Values &x) {
    Value *divisor = coarsen(x[0]);
    if (OfRoot)
      divisor = e.ir.CreateUnaryIntrinsic(Intrinsic::sqrt, divisor);
    return coarsen(compute(e, Arithmetic::Divide, {floatConstant(divisor, 1), divisor}));
  });
}

template <float (*Function)(float)> Value *onHost(Emitter &e, Value *x) {
  return e.callPure(Function, x);
}

template <Value *(*Function)(Emitter &, Value *)> void approximate(Emitter &e) {
  if (e.type() == ptx::f64)
    e.refuse("it has no f64 form");
  else
    mapFloats(e, 1, [&](const Values &x) { return Function(e, x[0]); });
}

Value *magnitude(Emitter &e, Value *value) {
  return e.ir.CreateUnaryIntrinsic(Intrinsic::fabs, value);
}

template <Intrinsic::ID Plain, Intrinsic::ID Propagating> void extreme(Emitter &e) {
  const Intrinsic::ID pick = e.has("NaN") ? Propagating : Plain;
  const bool xorSign = e.has("xorsign");
  const bool absolute = e.has("abs");
  mapFloats(e, e.operandCount() == 4 ? 3 : 2, [&](const Values &x) {
    Value *best = nullptr;
    for (Value *input : x) {
      Value *candidate = absolute ? magnitude(e, input) : input;
      best = best ? e.ir.CreateBinaryIntrinsic(pick, best, candidate) : candidate;
    }
    if (xorSign) {
      Value *sign = e.ir.CreateXor(e.bitsOf(x[0]), e.bitsOf(x[1]));
      best = e.ir.CreateCopySign(best, e.ir.CreateBitCast(sign, best->getType()));
    }
    if (e.type() != ptx::f32)
      return best;
    return e.ir.CreateSelect(isNaN(e, best), e.fromBits(e.constant(32, 0x7fffffff), ptx::f32),
                             best);
  });
}

struct FloatClass {
  std::string_view name;
  unsigned members;
};

// PTX counts zero as normal.
const FloatClass floatClasses[] = {
    {"finite", llvm::fcFinite},
    {"infinite", llvm::fcInf},
    {"number", llvm::fcFinite | llvm::fcInf},
    {"notanumber", llvm::fcNan},
    {"normal", llvm::fcNormal | llvm::fcZero},
    {"subnormal", llvm::fcSubnormal},
};

void testClass(Emitter &e) {
  const FloatClass *tested = e.find(floatClasses);
  if (tested && e.type().isHostFloat() && e.type().count == 1)
    e.write(e.ir.createIsFPClass(e.read(1), tested->members));
  else
    e.refuse("it needs a class, and f32 or f64");
}

using enum Arithmetic;
using enum Accepts;

constexpr Definition definitions[] = {
    {"add", Floats, arithmetic<Add, 2>},
    {"sub", Floats, arithmetic<Subtract, 2>},
    {"mul", Floats, arithmetic<Multiply, 2>},
    {"fma", Floats, arithmetic<MultiplyAdd, 3>},
    {"mad", Floats, arithmetic<MultiplyAdd, 3>},
    {"div", Floats, arithmetic<Divide, 2>},
    {"div.full", Floats, arithmetic<Divide, 2>},
    {"div.approx", Floats, divideApproximately},
    {"sqrt", Floats, arithmetic<SquareRoot, 1>},
    {"sqrt.approx", Floats, arithmetic<SquareRoot, 1>},
    {"rcp", Floats, reciprocal<false>},
    {"rsqrt", Floats, reciprocal<true>},
    {"sin.approx", Floats, approximate<onHost<sinf>>},
    {"cos.approx", Floats, approximate<onHost<cosf>>},
    {"lg2.approx", Floats, approximate<onHost<log2f>>},
    {"ex2.approx", Floats, approximate<powerOfTwo>},
    {"tanh.approx", Floats, approximate<onHost<tanhf>>},
    {"min", Floats, extreme<Intrinsic::minimumnum, Intrinsic::minimum>},
    {"max", Floats, extreme<Intrinsic::maximumnum, Intrinsic::maximum>},
    {"neg", Floats,
     [](Emitter &e) { mapFloats(e, 1, [&](const Values &x) { return e.ir.CreateFNeg(x[0]); }); }},
    {"abs", Floats,
     [](Emitter &e) { mapFloats(e, 1, [&](const Values &x) { return magnitude(e, x[0]); }); }},
    {"copysign", Floats,
     [](Emitter &e) {
       mapFloats(e, 2, [&](const Values &x) { return e.ir.CreateCopySign(x[1], x[0]); });
     }},
    {"testp", Floats, testClass},
};

} // namespace

Definitions floatInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
