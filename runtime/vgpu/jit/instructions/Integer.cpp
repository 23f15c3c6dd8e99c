// Integer arithmetic, extended precision included.
#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;

/// a + b, with the carry flag going in and, for `.cc`, coming out.
void writeSumWithCarry(Emitter &e, Value *a, Value *b, Value *carry) {
  Value *partial = e.ir.CreateAdd(a, b);
  Value *sum = e.ir.CreateAdd(partial, e.resize(carry, e.widthOf(a)));
  if (e.has("cc"))
    e.machine.writeCarry(
        e.ir.CreateOr(e.ir.CreateICmpULT(partial, a), e.ir.CreateICmpULT(sum, partial)));
  e.write(sum);
}

void writeSum(Emitter &e, Value *a, Value *b) {
  if (e.has("cc"))
    writeSumWithCarry(e, a, b, e.constant(1, 0));
  else if (e.type() == ptx::s32 && e.has("sat"))
    e.write(e.ir.CreateBinaryIntrinsic(Intrinsic::sadd_sat, a, b));
  else
    e.write(e.ir.CreateAdd(a, b));
}

void add(Emitter &e) {
  if (e.type().count == 1)
    return writeSum(e, e.read(1), e.read(2));
  e.mapElements(2, [&](const Values &x) { return e.ir.CreateAdd(x[0], x[1]); });
}

// As in the hardware, a subtraction adds the complement, so the flag is set where none is borrowed.
void subtract(Emitter &e) {
  Value *a = e.read(1);
  Value *b = e.read(2);
  if (e.has("cc"))
    writeSumWithCarry(e, a, e.ir.CreateNot(b), e.constant(1, 1));
  else if (e.type() == ptx::s32 && e.has("sat"))
    e.write(e.ir.CreateBinaryIntrinsic(Intrinsic::ssub_sat, a, b));
  else
    e.write(e.ir.CreateSub(a, b));
}

Value *product(Emitter &e) {
  enum { Low, High, Wide };
  const unsigned part = e.choose({"lo", "hi", "wide"});
  if (part == Low)
    return e.ir.CreateMul(e.read(1), e.read(2));
  const ptx::Type type = e.type();
  Value *wide = e.ir.CreateMul(e.resize(e.read(1), 2 * type.bits, type.isSigned()),
                               e.resize(e.read(2), 2 * type.bits, type.isSigned()));
  return part == Wide ? wide : e.split(wide, 2)[1];
}

Value *product24(Emitter &e) {
  const auto factor = [&](unsigned position) {
    return e.resize(e.resize(e.read(position), 24), 64, e.type().isSigned());
  };
  Value *wide = e.ir.CreateMul(factor(1), factor(2));
  return e.resize(e.ir.CreateLShr(wide, 16 * e.choose({"lo", "hi"})), 32);
}

Value *addendFor(Emitter &e, Value *product) {
  return e.read(3, {e.type().kind, e.widthOf(product)});
}

void multiplyAdd(Emitter &e, Value *product) { writeSum(e, product, addendFor(e, product)); }

void multiplyAddWithCarry(Emitter &e) {
  Value *part = product(e);
  writeSumWithCarry(e, part, addendFor(e, part), e.machine.readCarry());
}

/// Nothing traps on a GPU: division by zero gives all ones, and the signed overflow wraps.
template <bool Remainder> void divide(Emitter &e) {
  Value *a = e.read(1);
  Value *b = e.read(2);
  Value *allOnes = e.constant(a, -1);
  Value *byZero = e.ir.CreateICmpEQ(b, e.constant(b, 0));
  Value *result = nullptr;
  if (e.type().isSigned()) {
    Value *byMinusOne = e.ir.CreateICmpEQ(b, allOnes);
    Value *safe = e.ir.CreateSelect(e.ir.CreateOr(byZero, byMinusOne), e.constant(b, 1), b);
    result = Remainder ? e.ir.CreateSRem(a, safe)
                       : e.ir.CreateSelect(byMinusOne, e.ir.CreateNeg(a), e.ir.CreateSDiv(a, safe));
  } else {
    Value *safe = e.ir.CreateSelect(byZero, e.constant(b, 1), b);
    result = Remainder ? e.ir.CreateURem(a, safe) : e.ir.CreateUDiv(a, safe);
  }
  e.write(e.ir.CreateSelect(byZero, allOnes, result));
}

Value *isLess(Emitter &e, Value *a, Value *b) {
  return e.type().isSigned() ? e.ir.CreateICmpSLT(a, b) : e.ir.CreateICmpULT(a, b);
}

template <bool Maximum> void extreme(Emitter &e) {
  const bool relu = e.type().isSigned() && e.has("relu");
  e.mapElements(2, [&](const Values &x) {
    Value *best = e.ir.CreateSelect(isLess(e, x[0], x[1]), x[Maximum], x[!Maximum]);
    return relu ? e.ir.CreateBinaryIntrinsic(Intrinsic::smax, best, e.constant(best, 0)) : best;
  });
}

void absolute(Emitter &e) {
  Value *a = e.read(1);
  e.write(e.ir.CreateSelect(isLess(e, a, e.constant(a, 0)), e.ir.CreateNeg(a), a));
}

void sumOfAbsoluteDifference(Emitter &e) {
  Value *a = e.read(1);
  Value *b = e.read(2);
  Value *distance = e.ir.CreateSelect(isLess(e, a, b), e.ir.CreateSub(b, a), e.ir.CreateSub(a, b));
  e.write(e.ir.CreateAdd(distance, e.read(3)));
}

/// dp4a and dp2a: `Count` parts of a, times as many bytes of b.
template <unsigned Count> void dotProduct(Emitter &e) {
  const unsigned firstByte = Count == 2 ? 2 * e.choose({"lo", "hi"}) : 0;
  const Values a = e.split(e.read(1), Count);
  const Values b = e.split(e.read(2), 4);
  Value *sum = e.read(3);
  for (unsigned i = 0; i < Count; ++i)
    sum = e.ir.CreateAdd(sum, e.ir.CreateMul(e.resize(a[i], 32, e.type(0).isSigned()),
                                             e.resize(b[firstByte + i], 32, e.type(1).isSigned())));
  e.write(sum);
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"add", PackedIntegers, add},
    {"sub", Integers, subtract},
    {"addc", Integers,
     [](Emitter &e) { writeSumWithCarry(e, e.read(1), e.read(2), e.machine.readCarry()); }},
    {"subc", Integers,
     [](Emitter &e) {
       writeSumWithCarry(e, e.read(1), e.ir.CreateNot(e.read(2)), e.machine.readCarry());
     }},
    {"mul", Integers, [](Emitter &e) { e.write(product(e)); }},
    {"mad", Integers, [](Emitter &e) { multiplyAdd(e, product(e)); }},
    {"madc", Integers, multiplyAddWithCarry},
    {"mul24", Words, [](Emitter &e) { e.write(product24(e)); }},
    {"mad24", Words, [](Emitter &e) { multiplyAdd(e, product24(e)); }},
    {"div", Integers, divide<false>},
    {"rem", Integers, divide<true>},
    {"neg", Integers, [](Emitter &e) { e.write(e.ir.CreateNeg(e.read(1))); }},
    {"abs", Integers, absolute},
    {"min", PackedIntegers, extreme<false>},
    {"max", PackedIntegers, extreme<true>},
    {"sad", Integers, sumOfAbsoluteDifference},
    {"dp4a", Words, dotProduct<4>},
    {"dp2a", Words, dotProduct<2>},
};

} // namespace

Definitions integerInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
