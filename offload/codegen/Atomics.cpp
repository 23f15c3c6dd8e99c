#include "offload/codegen/Atomics.h"

#include "offload/codegen/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/NVPTXAddrSpace.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

/// The operations of `atom`, each with the letter of its type. LLVM makes the others loops around
/// a compare-and-swap, which does keep its scope.
constexpr std::pair<AtomicRMWInst::BinOp, StringRef> instructionNames[] = {
    {AtomicRMWInst::Xchg, "exch.b"},    {AtomicRMWInst::Add, "add.u"},
    {AtomicRMWInst::Sub, "add.u"},      {AtomicRMWInst::And, "and.b"},
    {AtomicRMWInst::Or, "or.b"},        {AtomicRMWInst::Xor, "xor.b"},
    {AtomicRMWInst::Max, "max.s"},      {AtomicRMWInst::Min, "min.s"},
    {AtomicRMWInst::UMax, "max.u"},     {AtomicRMWInst::UMin, "min.u"},
    {AtomicRMWInst::FAdd, "add.f"},     {AtomicRMWInst::UIncWrap, "inc.u"},
    {AtomicRMWInst::UDecWrap, "dec.u"},
};

/// An `atom` with no scope is atomic only among the threads of one GPU.
void reachWholeSystem(AtomicRMWInst &update) {
  const AtomicRMWInst::BinOp operation = update.getOperation();
  const auto *row =
      find_if(instructionNames, [&](const auto &each) { return each.first == operation; });
  Type *type = update.getType();
  const unsigned bits = update.getDataLayout().getTypeSizeInBits(type);
  const bool wraps = operation == AtomicRMWInst::UIncWrap || operation == AtomicRMWInst::UDecWrap;
  if (row == std::end(instructionNames) || type->isVectorTy() ||
      (bits != 32 && (bits != 64 || wraps)) || update.getAlign() < bits / 8)
    return;

  IRBuilder<> builder(&update);
  Value *operand = update.getValOperand();
  if (operation == AtomicRMWInst::Sub)
    operand = builder.CreateNeg(operand);
  const char holder = type->isFloatingPointTy() ? (bits == 32 ? 'f' : 'd') : bits == 32 ? 'r' : 'l';
  InlineAsm *text =
      InlineAsm::get(FunctionType::get(type, {builder.getPtrTy(), type}, false),
                     formatv("atom.relaxed.sys.{0}{1} $0, [$1], $2;", row->second, bits).str(),
                     formatv("={0},l,{0},", holder).str() + "~{memory}", /*hasSideEffects=*/true);
  Value *address = builder.CreateAddrSpaceCast(update.getPointerOperand(), builder.getPtrTy());
  update.replaceAllUsesWith(builder.CreateCall(text, {address, operand}));
  update.eraseFromParent();
}

/// PTX's release pattern is a fence and then a write, and its acquire pattern is a read and then a
/// fence. Sequential consistency takes `fence.sc` for the first.
void surroundWithFences(Instruction &atomic, AtomicOrdering ordering, SyncScope::ID scope) {
  IRBuilder<> builder(&atomic);
  if (isReleaseOrStronger(ordering))
    builder.CreateFence(ordering == AtomicOrdering::SequentiallyConsistent
                            ? ordering
                            : AtomicOrdering::AcquireRelease,
                        scope);
  builder.SetInsertPoint(atomic.getParent(), std::next(atomic.getIterator()));
  if (isAcquireOrStronger(ordering))
    builder.CreateFence(AtomicOrdering::AcquireRelease, scope);
}

void order(AtomicRMWInst &update) {
  if (!isStrongerThanMonotonic(update.getOrdering()))
    return;
  surroundWithFences(update, update.getOrdering(), update.getSyncScopeID());
  update.setOrdering(AtomicOrdering::Monotonic);
  if (update.getSyncScopeID() == SyncScope::System &&
      update.getPointerAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED)
    reachWholeSystem(update);
}

/// LLVM orders the narrower ones itself, and stops at one of 128 bits that is `seq_cst`.
void order(AtomicCmpXchgInst &swap) {
  if (!swap.getCompareOperand()->getType()->isIntegerTy(128))
    return;
  surroundWithFences(swap, swap.getMergedOrdering(), swap.getSyncScopeID());
  swap.setSuccessOrdering(AtomicOrdering::Monotonic);
  swap.setFailureOrdering(AtomicOrdering::Monotonic);
}

} // namespace

void orderAtomics(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      // PTX has no scope that is narrower than a block.
      if (getAtomicSyncScopeID(&instruction) == SyncScope::SingleThread) {
        if (isa<FenceInst>(instruction)) {
          instruction.eraseFromParent();
          continue;
        }
        setAtomicSyncScopeID(&instruction, module.getContext().getOrInsertSyncScopeID("block"));
      }
      if (auto *update = dyn_cast<AtomicRMWInst>(&instruction))
        order(*update);
      else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction))
        order(*swap);
    }
}

} // namespace opencuda::codegen
