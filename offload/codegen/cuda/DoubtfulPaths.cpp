// LLVM takes a division as proof that its divisor is not zero, and a branch as proof that its
// condition has a value. It deletes the tests and the paths that would say otherwise.
#include "offload/codegen/cuda/Dialect.h"

#include "offload/codegen/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PassInstrumentation.h>

namespace opencuda::codegen::cuda {
namespace {

using namespace llvm;

/// Inlining and unrolling turn variables into constants, and these passes then act on them.
constexpr StringRef deletingPasses[] = {"InstCombinePass", "SCCPPass", "SimplifyCFGPass"};

Intrinsic::ID moveFor(const Type &type) {
  if (type.isIntegerTy(32))
    return Intrinsic::nvvm_move_i32;
  if (type.isIntegerTy(64))
    return Intrinsic::nvvm_move_i64;
  return Intrinsic::not_intrinsic;
}

/// The optimiser cannot see through this copy, and ptxas removes it. An extension stays in sight,
/// since narrow operands divide faster.
Value *hide(IRBuilder<> &builder, Value *divisor) {
  if (auto *extension = dyn_cast<CastInst>(divisor);
      isa<ZExtInst, SExtInst>(divisor) && moveFor(*extension->getSrcTy()))
    return builder.CreateCast(extension->getOpcode(), hide(builder, extension->getOperand(0)),
                              divisor->getType());
  CallInst *copy = builder.CreateIntrinsic(moveFor(*divisor->getType()), {divisor});
  copy->getCalledFunction()->setSpeculatable();
  return copy;
}

void revealIfNonzero(IntrinsicInst &copy) {
  if (copy.getIntrinsicID() != moveFor(*copy.getType()) ||
      !isKnownNonZero(copy.getArgOperand(0), copy.getDataLayout()))
    return;
  copy.replaceAllUsesWith(copy.getArgOperand(0));
  copy.eraseFromParent();
}

void keepPaths(Function &function) {
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
      revealIfNonzero(*call);
    else if (isa<BinaryOperator, CastInst, ICmpInst, BranchInst, SwitchInst>(instruction))
      for (Use &operand : instruction.operands())
        if (isa<UndefValue>(operand) && operand->getType()->isIntOrPtrTy())
          operand.set(Constant::getNullValue(operand->getType()));
  }
}

} // namespace

void hideDivisors(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &division : instructions(function))
      if (division.isIntDivRem() && moveFor(*division.getType()) &&
          !isKnownNonZero(division.getOperand(1), module.getDataLayout())) {
        IRBuilder<> builder(&division);
        division.setOperand(1, hide(builder, division.getOperand(1)));
      }
}

void keepDoubtfulPaths(PassInstrumentationCallbacks &callbacks) {
  // No block or edge changes, so the analyses that the pass is given still hold.
  callbacks.registerBeforeNonSkippedPassCallback([](StringRef pass, Any unit) {
    if (const auto *function = any_cast<const Function *>(&unit);
        function && is_contained(deletingPasses, pass))
      keepPaths(const_cast<Function &>(**function));
  });
}

} // namespace opencuda::codegen::cuda
