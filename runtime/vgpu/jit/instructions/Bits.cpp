// Logic, shifts and bit fields.
#include "runtime/vgpu/jit/host/BitMath.h"
#include "runtime/vgpu/jit/instructions/Definition.h"

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;

Value *atMost(Emitter &e, Value *value, unsigned limit) {
  Value *bound = e.constant(value, limit);
  return e.ir.CreateSelect(e.ir.CreateICmpULT(value, bound), value, bound);
}

/// A 32-bit `amount` of the value's width or more shifts everything out.
Value *shift(Emitter &e, llvm::Instruction::BinaryOps op, Value *value, Value *amount) {
  const unsigned bits = e.widthOf(value);
  Value *shifted = e.ir.CreateBinOp(op, value, e.resize(atMost(e, amount, bits - 1), bits));
  if (op == llvm::Instruction::AShr)
    return shifted;
  Value *inRange = e.ir.CreateICmpULT(amount, e.constant(amount, bits));
  if (inRange == e.constant(1, 1))
    return shifted;
  return e.ir.CreateSelect(inRange, shifted, e.constant(value, 0));
}

Value *shiftLeft(Emitter &e, Value *value, Value *amount) {
  return shift(e, llvm::Instruction::Shl, value, amount);
}

Value *shiftRight(Emitter &e, Value *value, Value *amount) {
  return shift(e, e.type().isSigned() ? llvm::Instruction::AShr : llvm::Instruction::LShr, value,
               amount);
}

/// `count` ones, in the lowest bits of the instruction's type.
Value *lowOnes(Emitter &e, Value *count) {
  return e.ir.CreateNot(shiftLeft(e, e.constant(e.type().bits, -1), count));
}

/// An operand that `.clamp` limits to 32, and `.wrap` takes modulo 32.
Value *boundedAmount(Emitter &e, unsigned position) {
  Value *amount = e.read(position, ptx::b32);
  return e.choose({"clamp", "wrap"}) == 0 ? atMost(e, amount, 32) : e.ir.CreateAnd(amount, 31);
}

Value *lowByte(Emitter &e, unsigned position) {
  return e.ir.CreateAnd(e.read(position, ptx::b32), 0xff);
}

void funnelShift(Emitter &e) {
  Value *both = e.join({e.read(1), e.read(2)});
  Value *amount = e.resize(boundedAmount(e, 3), 64);
  if (e.choose({"l", "r"}) == 0)
    e.write(e.split(e.ir.CreateShl(both, amount), 2)[1]);
  else
    e.write(e.resize(e.ir.CreateLShr(both, amount), 32));
}

/// The low `length` bits of `value`, extended as the instruction's type says.
Value *extendFrom(Emitter &e, Value *value, Value *length) {
  Value *mask = lowOnes(e, length);
  Value *field = e.ir.CreateAnd(value, mask);
  if (!e.type().isSigned())
    return field;
  Value *sign = e.ir.CreateXor(mask, e.ir.CreateLShr(mask, 1));
  return e.ir.CreateSub(e.ir.CreateXor(field, sign), sign);
}

void extractField(Emitter &e) {
  e.write(extendFrom(e, shiftRight(e, e.read(1), lowByte(e, 2)), lowByte(e, 3)));
}

void insertField(Emitter &e) {
  Value *position = lowByte(e, 3);
  Value *mask = shiftLeft(e, lowOnes(e, lowByte(e, 4)), position);
  e.write(e.ir.CreateOr(e.ir.CreateAnd(shiftLeft(e, e.read(1), position), mask),
                        e.ir.CreateAnd(e.read(2), e.ir.CreateNot(mask))));
}

Value *leadingZeros(Emitter &e, Value *value) {
  return e.resize(e.ir.CreateBinaryIntrinsic(Intrinsic::ctlz, value, e.ir.getFalse()), 32);
}

void findHighestBit(Emitter &e) {
  const unsigned top = e.type().bits - 1;
  Value *a = e.read(1);
  if (e.type().isSigned())
    a = e.ir.CreateXor(a, e.ir.CreateAShr(a, top));
  Value *zeros = leadingZeros(e, a);
  Value *found = e.has("shiftamt") ? zeros : e.ir.CreateSub(e.constant(32, top), zeros);
  e.write(e.ir.CreateSelect(e.isNonZero(a), found, e.constant(32, -1)));
}

void lookUpLogic(Emitter &e) {
  const Values inputs = {e.read(3), e.read(2), e.read(1)};
  const std::uint64_t table = e.immediate(4);
  Value *result = e.constant(32, 0);
  for (unsigned row = 0; row < 8; ++row) {
    if ((table >> row & 1) == 0)
      continue;
    Value *term = e.constant(32, -1);
    for (unsigned i = 0; i < 3; ++i)
      term = e.ir.CreateAnd(row >> i & 1 ? inputs[i] : e.ir.CreateNot(inputs[i]), term);
    result = e.ir.CreateOr(term, result);
  }
  e.write(result);
}

struct PermuteMode {
  std::string_view name;
  /// The plain selector that each value of the operand's two low bits stands for, lowest first.
  std::uint64_t selectors;
};

constexpr PermuteMode permuteModes[] = {
    {"f4e", 0x6543'5432'4321'3210}, {"b4e", 0x0123'7012'6701'5670}, {"rc8", 0x3333'2222'1111'0000},
    {"ecl", 0x3333'3222'3211'3210}, {"ecr", 0x3210'2210'1110'0000}, {"rc16", 0x3232'1010'3232'1010},
};

void permute(Emitter &e) {
  Value *bytes = e.join({e.read(1), e.read(2)});
  Value *selectors = e.resize(e.read(3), 64);
  if (const PermuteMode *mode = e.find(permuteModes))
    selectors = e.ir.CreateLShr(e.constant(64, mode->selectors),
                                e.ir.CreateShl(e.ir.CreateAnd(selectors, 3), 4));
  Values result;
  for (unsigned i = 0; i < 4; ++i) {
    Value *selector = e.ir.CreateLShr(selectors, 4 * i);
    Value *byte =
        e.resize(e.ir.CreateLShr(bytes, e.ir.CreateShl(e.ir.CreateAnd(selector, 7), 3)), 8);
    // Bit 3 of a selector asks for the byte's sign in every bit.
    Value *signShift =
        e.ir.CreateMul(e.ir.CreateAnd(e.ir.CreateLShr(selector, 3), 1), e.constant(64, 7));
    result.push_back(e.ir.CreateAShr(byte, e.resize(signShift, 8)));
  }
  e.write(e.join(result));
}

template <llvm::Instruction::BinaryOps Op> void logic(Emitter &e) {
  e.write(e.ir.CreateBinOp(Op, e.read(1), e.read(2)));
}

template <Intrinsic::ID Id> void unary(Emitter &e) {
  e.write(e.ir.CreateUnaryIntrinsic(Id, e.read(1)));
}

using enum Accepts;

constexpr Definition definitions[] = {
    {"and", Logical, logic<llvm::Instruction::And>},
    {"or", Logical, logic<llvm::Instruction::Or>},
    {"xor", Logical, logic<llvm::Instruction::Xor>},
    {"not", Logical, [](Emitter &e) { e.write(e.ir.CreateNot(e.read(1))); }},
    {"cnot", Integers, [](Emitter &e) { e.write(e.ir.CreateNot(e.isNonZero(e.read(1)))); }},
    {"lop3", Words, lookUpLogic},
    {"shl", Integers, [](Emitter &e) { e.write(shiftLeft(e, e.read(1), e.read(2, ptx::b32))); }},
    {"shr", Integers, [](Emitter &e) { e.write(shiftRight(e, e.read(1), e.read(2, ptx::b32))); }},
    {"shf", Words, funnelShift},
    {"popc", Integers, unary<Intrinsic::ctpop>},
    {"brev", Integers, unary<Intrinsic::bitreverse>},
    {"clz", Integers, [](Emitter &e) { e.write(leadingZeros(e, e.read(1))); }},
    {"bfind", Integers, findHighestBit},
    {"fns", Words,
     [](Emitter &e) { e.write(e.callPure(findNthSetBit, {e.read(1), e.read(2), e.read(3)})); }},
    {"bfe", Integers, extractField},
    {"bfi", Integers, insertField},
    {"szext", Words, [](Emitter &e) { e.write(extendFrom(e, e.read(1), boundedAmount(e, 2))); }},
    {"bmsk", Words,
     [](Emitter &e) {
       e.write(shiftLeft(e, lowOnes(e, boundedAmount(e, 2)), boundedAmount(e, 1)));
     }},
    {"prmt", Words, permute},
};

} // namespace

Definitions bitInstructions() { return definitions; }

} // namespace opencuda::vgpu::jit
