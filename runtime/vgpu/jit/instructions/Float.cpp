// Floating-point arithmetic. The 16-bit types are computed as floats, which have enough bits that
// rounding twice does no harm. An `.approx` instruction gives the host's, more exact, result.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/instructions/FloatFormats.h"

#include <cmath>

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

Value *compute(Emitter &e, Arithmetic operation, const Values &x) {
  const bool narrow = e.type().bits < 32;
  if (narrow)
    e.ignore({"rn"});
  else if (const Rounding rounding = roundingOf(e); rounding != Rounding::NearestEven)
    return computeOnHost(e, operation, rounding, x);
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
    return narrow ? e.callPure(fusedToOdd, x)
                  : e.ir.CreateIntrinsic(Intrinsic::fma, {x[0]->getType()}, x);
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

template <float (*Function)(float)> void approximate(Emitter &e) {
  if (e.type() == ptx::f64)
    e.refuse("it has no f64 form");
  else
    mapFloats(e, 1, [&](const Values &x) { return e.callPure(Function, x); });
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
    {"sin.approx", Floats, approximate<sinf>},
    {"cos.approx", Floats, approximate<cosf>},
    {"lg2.approx", Floats, approximate<log2f>},
    {"ex2.approx", Floats, approximate<exp2f>},
    {"tanh.approx", Floats, approximate<tanhf>},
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
