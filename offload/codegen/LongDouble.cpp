#include "offload/codegen/LongDouble.h"

#include "offload/codegen/Passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <cmath>

namespace opencuda::codegen {
namespace {

using namespace llvm;

constexpr unsigned valueBits = 80;

struct Routine {
  Intrinsic::ID intrinsic;
  StringLiteral name;
  long double (*onHost)(long double) = nullptr;
};

constexpr Routine routines[] = {
    {Intrinsic::ceil, "ceil"},   {Intrinsic::copysign, "copysign"}, {Intrinsic::fabs, "fabs"},
    {Intrinsic::floor, "floor"}, {Intrinsic::log, "log", logl},     {Intrinsic::maxnum, "fmax"},
    {Intrinsic::minnum, "fmin"}, {Intrinsic::sqrt, "sqrt", sqrtl},  {Intrinsic::trunc, "trunc"},
};

bool isLongDouble(const Value *value) { return value->getType()->isX86_FP80Ty(); }

const Routine *routineFor(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  if (!call || !isLongDouble(call))
    return nullptr;
  const Routine *routine = find_if(
      routines, [&](const Routine &row) { return row.intrinsic == call->getIntrinsicID(); });
  return routine == std::end(routines) ? nullptr : routine;
}

Constant *fold(const Instruction &instruction) {
  const Routine *routine = routineFor(instruction);
  const auto *operand = routine ? dyn_cast<ConstantFP>(instruction.getOperand(0)) : nullptr;
  if (!operand || !routine->onHost || std::numeric_limits<long double>::digits != 64)
    return nullptr;
  APInt bits = operand->getValue().bitcastToAPInt();
  long double number = 0;
  auto *bytes = reinterpret_cast<uint8_t *>(&number);
  StoreIntToMemory(bits, bytes, valueBits / 8);
  number = routine->onHost(number);
  LoadIntFromMemory(bits, bytes, valueBits / 8);
  return ConstantFP::get(instruction.getContext(), APFloat(APFloat::x87DoubleExtended(), bits));
}

/// Builds what stands for one instruction. The routines take and return the bits as an i128.
class Replacement {
public:
  explicit Replacement(Instruction &instruction)
      : old_(instruction), builder_(&instruction), bits_(builder_.getInt128Ty()) {}

  /// Null if there is no routine for it.
  Value *build() {
    Value *first = old_.getOperand(0);
    switch (old_.getOpcode()) {
    case Instruction::FNeg:
      return call("fneg", first);
    case Instruction::FAdd:
    case Instruction::FSub:
    case Instruction::FMul:
    case Instruction::FDiv:
      return call(old_.getOpcodeName(), {first, old_.getOperand(1)});
    case Instruction::FCmp:
      // A predicate is the set of the outcomes for which it holds.
      return isAnyOf(call("compare", {first, old_.getOperand(1)}, builder_.getInt32Ty()),
                     cast<FCmpInst>(old_).getPredicate());
    case Instruction::FPExt:
      return isLongDouble(&old_)
                 ? call("from_double", builder_.CreateFPExt(first, builder_.getDoubleTy()))
                 : nullptr;
    case Instruction::FPTrunc:
      if (old_.getType()->isFloatTy())
        return call("to_float", first, old_.getType());
      return old_.getType()->isDoubleTy() ? call("to_double", first, old_.getType()) : nullptr;
    case Instruction::SIToFP:
      return fits(first) ? call("from_signed", builder_.CreateSExt(first, bits_)) : nullptr;
    case Instruction::UIToFP:
      return fits(first) ? call("from_unsigned", builder_.CreateZExt(first, bits_)) : nullptr;
    case Instruction::FPToSI:
    case Instruction::FPToUI:
      return fits(&old_) ? builder_.CreateTrunc(call("to_integer", first, bits_), old_.getType())
                         : nullptr;
    default:
      return isa<IntrinsicInst>(old_) ? buildIntrinsic(cast<IntrinsicInst>(old_)) : nullptr;
    }
  }

private:
  static bool fits(const Value *integer) { return integer->getType()->getIntegerBitWidth() <= 128; }

  Value *buildIntrinsic(IntrinsicInst &intrinsic) {
    const SmallVector<Value *> arguments(intrinsic.args());
    if (intrinsic.getIntrinsicID() == Intrinsic::fmuladd)
      return call("fadd", {call("fmul", {arguments[0], arguments[1]}), arguments[2]});
    if (intrinsic.getIntrinsicID() == Intrinsic::is_fpclass)
      return isAnyOf(call("class", arguments[0], builder_.getInt32Ty()),
                     cast<ConstantInt>(arguments[1])->getZExtValue());
    const Routine *routine = routineFor(intrinsic);
    return routine ? call(routine->name, arguments) : nullptr;
  }

  Value *isAnyOf(Value *bit, unsigned mask) {
    return builder_.CreateIsNotNull(builder_.CreateAnd(bit, mask));
  }

  Value *call(StringRef name, ArrayRef<Value *> operands, Type *result) {
    const auto arguments = map_to_vector(operands, [&](Value *operand) {
      return isLongDouble(operand)
                 ? builder_.CreateZExt(
                       builder_.CreateBitCast(operand, builder_.getIntNTy(valueBits)), bits_)
                 : operand;
    });
    const auto types = map_to_vector(arguments, [](Value *each) { return each->getType(); });
    return builder_.CreateCall(
        old_.getModule()->getOrInsertFunction(("__opencuda_long_double_" + name).str(),
                                              FunctionType::get(result, types, false)),
        arguments);
  }

  /// For a routine that returns a long double.
  Value *call(StringRef name, ArrayRef<Value *> operands) {
    return builder_.CreateBitCast(
        builder_.CreateTrunc(call(name, operands, bits_), builder_.getIntNTy(valueBits)),
        Type::getX86_FP80Ty(builder_.getContext()));
  }

  Instruction &old_;
  IRBuilder<> builder_;
  IntegerType *bits_;
};

bool replaceInstructions(Module &module, function_ref<Value *(Instruction &)> replacementOf) {
  bool changed = false;
  for (Function &function : tracked(module))
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (instruction.getNumOperands() == 0 ||
          !(isLongDouble(&instruction) || isLongDouble(instruction.getOperand(0))))
        continue;
      if (Value *replacement = replacementOf(instruction)) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
        changed = true;
      }
    }
  return changed;
}

} // namespace

bool foldLongDoubleCalls(Module &module) { return replaceInstructions(module, fold); }

void callLongDoubleRoutines(Module &module) {
  replaceInstructions(module, [](Instruction &each) { return Replacement(each).build(); });
}

} // namespace opencuda::codegen
