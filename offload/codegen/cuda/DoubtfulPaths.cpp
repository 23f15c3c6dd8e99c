// The passes that delete such paths also come after those that bring them to light, such as
// inlining and unrolling. So the code is looked at anew before each of them runs.
#include "offload/codegen/cuda/Dialect.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/PassInstrumentation.h>

namespace opencuda::codegen::cuda {
namespace {

using namespace llvm;

constexpr StringRef deletingPasses[] = {"InstCombinePass", "SCCPPass", "SimplifyCFGPass"};

/// Whether some path gives it the constant zero, or no value at all.
bool isZeroOnSomePath(const Value *value) {
  SmallSetVector<const Value *, 8> sources;
  sources.insert(value);
  for (size_t next = 0; next < sources.size(); ++next) {
    const Value *source = sources[next];
    if (const auto *constant = dyn_cast<Constant>(source))
      if (constant->isNullValue() || isa<UndefValue>(constant))
        return true;
    if (isa<PHINode, CastInst>(source))
      sources.insert_range(cast<User>(source)->operand_values());
    else if (const auto *choice = dyn_cast<SelectInst>(source))
      sources.insert_range(drop_begin(choice->operand_values()));
  }
  return false;
}

/// The quotient and the remainder of a division by zero get all bits set.
void defineDivision(Instruction &division) {
  IRBuilder<> builder(&division);
  Value *divisor = division.getOperand(1);
  Type *type = division.getType();
  Value *isZero = builder.CreateIsNull(divisor);
  Value *nonzero =
      builder.CreateBinaryIntrinsic(Intrinsic::umax, divisor, ConstantInt::get(type, 1));
  Instruction *safe = builder.Insert(division.clone());
  safe->setOperand(1, nonzero);
  division.replaceAllUsesWith(builder.CreateSelect(isZero, Constant::getAllOnesValue(type), safe));
  division.eraseFromParent();
}

void keepPaths(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (!isa<BinaryOperator, CastInst, ICmpInst, BranchInst, SwitchInst>(instruction))
      continue;
    for (Use &operand : instruction.operands())
      if (isa<UndefValue>(operand) && operand->getType()->isIntOrPtrTy())
        operand.set(Constant::getNullValue(operand->getType()));
    if (instruction.isIntDivRem() && isZeroOnSomePath(instruction.getOperand(1)))
      defineDivision(instruction);
  }
}

} // namespace

void keepDoubtfulPaths(PassInstrumentationCallbacks &callbacks) {
  // No block or edge changes, so the analyses that the pass is given still hold.
  callbacks.registerBeforeNonSkippedPassCallback([](StringRef pass, Any unit) {
    if (const auto *function = any_cast<const Function *>(&unit);
        function && is_contained(deletingPasses, pass))
      keepPaths(const_cast<Function &>(**function));
  });
}

} // namespace opencuda::codegen::cuda
