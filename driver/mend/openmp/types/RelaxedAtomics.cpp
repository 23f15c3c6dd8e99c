// Clang: marks the built-in functions behind CUDA's atomicAdd and its kin as sequentially
//   consistent, so they cannot be told from atomics that ask for that and need fences.
// Right: they are relaxed on the GPU. Only the compiler keeps other accesses on their side of them.
// Test: tests/cli/codegen/atomics-keep-their-order.sh
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"

#include <llvm/IR/IRBuilder.h>

namespace clang {
class CallExpr;
}

namespace opencuda::mend {

using namespace llvm;

extern const Mend relaxedAtomics = {};

/// The atomic operation that gave `result`, or null.
static Instruction *relax(Value *result) {
  if (auto *update = dyn_cast_or_null<AtomicRMWInst>(result)) {
    update->setOrdering(AtomicOrdering::Monotonic);
    return update;
  }
  auto *old = dyn_cast_or_null<ExtractValueInst>(result);
  auto *swap = old ? dyn_cast<AtomicCmpXchgInst>(old->getAggregateOperand()) : nullptr;
  if (swap) {
    swap->setSuccessOrdering(AtomicOrdering::Monotonic);
    swap->setFailureOrdering(AtomicOrdering::Monotonic);
    swap->setSyncScopeID(swap->getContext().getOrInsertSyncScopeID("device"));
  }
  return swap;
}

using EmitBuiltin = Value *(*)(FunctionGenerator &, unsigned, const clang::CallExpr *);

REPLACE_IN_CLANG(emitGpuBuiltin, EmitBuiltin(),
                 "_ZN5clang7CodeGen15CodeGenFunction20EmitNVPTXBuiltinExprEjPKNS_8CallExprE");

Value *emitGpuBuiltin(FunctionGenerator &generator, unsigned builtin, const clang::CallExpr *call) {
  Value *result = emitGpuBuiltinInClang(generator, builtin, call);
  Instruction *atomic = relaxedAtomics.isOn() ? relax(result) : nullptr;
  if (!atomic)
    return result;
  IRBuilder<> builder(atomic);
  builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  builder.SetInsertPoint(atomic->getParent(), std::next(atomic->getIterator()));
  builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  return result;
}

} // namespace opencuda::mend
