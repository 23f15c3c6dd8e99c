#include "offload/codegen/cuda/Dialect.h"

#include "offload/codegen/Passes.h"
#include "offload/codegen/Printf.h"

#include <llvm/ADT/SetVector.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace opencuda::codegen::cuda {
namespace {

using namespace llvm;

using Values = SetVector<Value *>;

bool dividesByConstant(const Value *value) {
  const auto *operation = dyn_cast<BinaryOperator>(value);
  return operation && isa<Constant>(operation->getOperand(1)) &&
         is_contained({Instruction::SDiv, Instruction::AShr}, operation->getOpcode());
}

/// Adds the sums and products that these values are made of, in any function.
void addTerms(Values &values) {
  for (size_t next = 0; next < values.size(); ++next) {
    Value *value = values[next];
    if (!value->getType()->isIntegerTy() || value->getType()->isIntegerTy(1))
      continue;
    if (isa<OverflowingBinaryOperator, CastInst, PHINode, SelectInst>(value) ||
        dividesByConstant(value)) {
      values.insert_range(cast<User>(value)->operand_values());
    } else if (auto *call = dyn_cast<CallBase>(value); call && call->getCalledFunction()) {
      for (BasicBlock &block : *call->getCalledFunction())
        if (const auto *exit = dyn_cast<ReturnInst>(block.getTerminator()))
          values.insert(exit->getReturnValue());
    } else if (auto *parameter = dyn_cast<Argument>(value)) {
      for (User *user : parameter->getParent()->users())
        if (const auto *caller = dyn_cast<CallBase>(user);
            caller && caller->getCalledFunction() == parameter->getParent())
          values.insert(caller->getArgOperand(parameter->getArgNo()));
    }
  }
}

/// Whether a loop adds to it and tests it.
bool isCounter(const PHINode &variable) {
  const auto isTested = [](const Value &value) {
    return any_of(value.users(), [](const User *user) {
      return isa<ICmpInst>(user) ||
             (isa<CastInst>(user) && any_of(user->users(), IsaPred<ICmpInst>));
    });
  };
  return any_of(variable.incoming_values(), [&](const Value *value) {
    return isa<AddOperator, SubOperator>(value) &&
           is_contained(cast<User>(value)->operand_values(), &variable) &&
           (isTested(variable) || isTested(*value));
  });
}

/// What is put in a local object may come back as an index once functions are inlined.
bool mayMakeAddress(const Instruction &instruction) {
  if (const auto *store = dyn_cast<StoreInst>(&instruction)) {
    const auto *local = dyn_cast<AllocaInst>(getUnderlyingObject(store->getPointerOperand()));
    return local && !holdsPrintfArguments(*local) && !isa<SExtInst>(store->getValueOperand());
  }
  if (const auto *variable = dyn_cast<PHINode>(&instruction))
    return isCounter(*variable);
  return isa<GetElementPtrInst, InsertValueInst>(instruction);
}

bool isAbsoluteValue(const Instruction &instruction) {
  const auto *call = dyn_cast<IntrinsicInst>(&instruction);
  return call && call->getIntrinsicID() == Intrinsic::abs;
}

/// Whether LLVM could give it another result by assuming that its operands have not overflowed.
bool revealsOverflow(const Instruction &instruction) {
  return isa<ICmpInst, SExtInst, SIToFPInst, UIToFPInst, MinMaxIntrinsic, SwitchInst>(
             instruction) ||
         isAbsoluteValue(instruction) ||
         (isa<BinaryOperator>(instruction) && !isa<OverflowingBinaryOperator>(instruction));
}

} // namespace

std::vector<WeakVH> wrapSignedArithmetic(Module &module) {
  std::vector<WeakVH> operations;
  for (Function &function : tracked(module))
    for (Instruction &instruction : instructions(function)) {
      if (isa<OverflowingBinaryOperator>(instruction) && instruction.hasNoSignedWrap()) {
        instruction.setHasNoSignedWrap(false);
        operations.emplace_back(&instruction);
      }
      // The least integer is its own absolute value.
      if (isAbsoluteValue(instruction))
        instruction.setOperand(1, ConstantInt::getFalse(module.getContext()));
    }
  return operations;
}

void assumeNoOverflow(Module &module, ArrayRef<WeakVH> operations) {
  Values addresses, revealed;
  for (Function &function : tracked(module))
    for (Instruction &instruction : instructions(function)) {
      if (mayMakeAddress(instruction))
        addresses.insert_range(instruction.operand_values());
      if (revealsOverflow(instruction))
        revealed.insert_range(instruction.operand_values());
    }
  addTerms(addresses);
  addTerms(revealed);
  for (Value *operation : operations)
    if (operation && (addresses.contains(operation) || !revealed.contains(operation)))
      cast<Instruction>(operation)->setHasNoSignedWrap(true);
}

} // namespace opencuda::codegen::cuda
