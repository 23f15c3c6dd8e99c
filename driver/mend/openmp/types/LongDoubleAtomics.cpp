// Clang: makes `atomic compare` on a `long double` an instruction on ten bytes, which is invalid.
// Right: it is a loop around libatomic's compare-and-swap, as the other atomic constructs are.
// Test: tests/programs/openmp/long_double.cpp
#include "driver/mend/Mend.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

constexpr unsigned valueBits = 80;
constexpr unsigned objectBytes = 16;

/// Puts the loop before `atomic`, and returns the value that it replaced.
Value *updateInLoop(Instruction &atomic, AtomicOrdering ordering,
                    function_ref<Value *(IRBuilder<> &, Value *old)> change) {
  Module &module = *atomic.getModule();
  IRBuilder<> builder(&*atomic.getFunction()->getEntryBlock().begin());
  Type *number = Type::getX86_FP80Ty(module.getContext());
  AllocaInst *expected = builder.CreateAlloca(number);
  AllocaInst *desired = builder.CreateAlloca(number);
  Value *object = atomic.getOperand(0);
  Value *bytes = builder.getInt64(objectBytes);
  Value *order = builder.getInt32(static_cast<int>(toCABI(ordering)));
  Value *failureOrder = builder.getInt32(
      static_cast<int>(toCABI(AtomicCmpXchgInst::getStrongestFailureOrdering(ordering))));
  const auto call = [&](StringRef name, Type *result, auto... arguments) {
    return builder.CreateCall(module.getOrInsertFunction(name, result, arguments->getType()...),
                              {arguments...});
  };

  builder.SetInsertPoint(&atomic);
  call("__atomic_load", builder.getVoidTy(), bytes, object, expected, builder.getInt32(0));
  BasicBlock *loop = atomic.getParent()->splitBasicBlock(&atomic);
  BasicBlock *done = loop->splitBasicBlock(&atomic);
  loop->getTerminator()->eraseFromParent();
  builder.SetInsertPoint(loop);
  Value *old = builder.CreateLoad(number, expected);
  builder.CreateStore(change(builder, old), desired);
  builder.CreateCondBr(call("__atomic_compare_exchange", builder.getInt1Ty(), bytes, object,
                            expected, desired, order, failureOrder),
                       done, loop);
  return old;
}

Value *replacementOf(AtomicRMWInst &update) {
  return updateInLoop(update, update.getOrdering(), [&](IRBuilder<> &builder, Value *old) {
    return buildAtomicRMWValue(update.getOperation(), builder, old, update.getValOperand());
  });
}

Value *replacementOf(AtomicCmpXchgInst &swap) {
  Value *matches = nullptr;
  Value *old = updateInLoop(swap, swap.getMergedOrdering(), [&](IRBuilder<> &builder, Value *seen) {
    Type *number = seen->getType();
    matches = builder.CreateFCmpOEQ(seen, builder.CreateBitCast(swap.getCompareOperand(), number));
    return builder.CreateSelect(matches, builder.CreateBitCast(swap.getNewValOperand(), number),
                                seen);
  });
  IRBuilder<> builder(&swap);
  Value *pair =
      builder.CreateInsertValue(PoisonValue::get(swap.getType()),
                                builder.CreateBitCast(old, builder.getIntNTy(valueBits)), 0);
  return builder.CreateInsertValue(pair, matches, 1);
}

void replaceAtomics(Module &module) {
  std::vector<Instruction *> atomics;
  for (Function &function : module)
    for (Instruction &instruction : instructions(function))
      if (isa<AtomicRMWInst, AtomicCmpXchgInst>(instruction) &&
          instruction.getOperand(1)->getType()->getScalarSizeInBits() == valueBits)
        atomics.push_back(&instruction);
  for (Instruction *atomic : atomics) {
    auto *update = dyn_cast<AtomicRMWInst>(atomic);
    atomic->replaceAllUsesWith(update ? replacementOf(*update)
                                      : replacementOf(cast<AtomicCmpXchgInst>(*atomic)));
    atomic->eraseFromParent();
  }
}

} // namespace

extern const Mend longDoubleAtomics = {.finish = replaceAtomics};

} // namespace opencuda::mend
