#include "offload/codegen/openmp/Lowering.h"

#include "offload/codegen/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/LowerAtomic.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

Value *addressOf(Instruction &atomic) {
  return atomic.getOperand(isa<StoreInst>(atomic) ? StoreInst::getPointerOperandIndex() : 0);
}

bool mayBeLocal(const Value *object) {
  const auto *parameter = dyn_cast<Argument>(object);
  return object->getType()->getPointerAddressSpace() == 0 && !isa<Constant>(object) &&
         !(parameter && parameter->getParent()->hasKernelCallingConv());
}

void makePlain(Instruction &atomic) {
  if (auto *load = dyn_cast<LoadInst>(&atomic))
    load->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *store = dyn_cast<StoreInst>(&atomic))
    store->setAtomic(AtomicOrdering::NotAtomic);
  else if (auto *update = dyn_cast<AtomicRMWInst>(&atomic))
    lowerAtomicRMWInst(update);
  else
    lowerAtomicCmpXchgInst(cast<AtomicCmpXchgInst>(&atomic));
}

void makePlainIfLocal(Instruction &atomic) {
  IRBuilder<> builder(&atomic);
  Value *isLocal = builder.CreateIntrinsic(Intrinsic::nvvm_isspacep_local, addressOf(atomic));
  Instruction *localEnd = nullptr;
  Instruction *otherEnd = nullptr;
  SplitBlockAndInsertIfThenElse(isLocal, atomic.getIterator(), &localEnd, &otherEnd);

  Instruction *plain = atomic.clone();
  plain->insertBefore(localEnd->getIterator());
  if (!atomic.use_empty()) {
    PHINode *result = PHINode::Create(atomic.getType(), 2, "", atomic.getIterator());
    atomic.replaceAllUsesWith(result);
    result->addIncoming(plain, localEnd->getParent());
    result->addIncoming(&atomic, otherEnd->getParent());
  }
  atomic.moveBefore(otherEnd->getIterator());
  makePlain(*plain);
}

} // namespace

void guardLocalAtomics(Module &module) {
  std::vector<Instruction *> atomics;
  for (Function &function : tracked(module))
    for (Instruction &instruction : instructions(function))
      if (instruction.isAtomic() && !isa<FenceInst>(instruction))
        atomics.push_back(&instruction);

  for (Instruction *atomic : atomics) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(addressOf(*atomic), objects, nullptr, 0);
    if (all_of(objects, IsaPred<AllocaInst>))
      makePlain(*atomic);
    else if (any_of(objects, mayBeLocal))
      makePlainIfLocal(*atomic);
  }
}

} // namespace opencuda::codegen::openmp
