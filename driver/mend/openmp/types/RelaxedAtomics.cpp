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

using EmitBuiltin = Value *(*)(FunctionGenerator &, unsigned, const clang::CallExpr *);

REPLACE_IN_CLANG(emitGpuBuiltin, EmitBuiltin(),
                 "_ZN5clang7CodeGen15CodeGenFunction20EmitNVPTXBuiltinExprEjPKNS_8CallExprE");

Value *emitGpuBuiltin(FunctionGenerator &generator, unsigned builtin, const clang::CallExpr *call) {
  Value *result = emitGpuBuiltinInClang(generator, builtin, call);
  auto *update = dyn_cast_or_null<AtomicRMWInst>(result);
  if (!update || !relaxedAtomics.isOn())
    return result;
  update->setOrdering(AtomicOrdering::Monotonic);
  IRBuilder<> builder(update);
  builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  builder.SetInsertPoint(update->getParent(), std::next(update->getIterator()));
  builder.CreateFence(AtomicOrdering::SequentiallyConsistent, SyncScope::SingleThread);
  return result;
}

} // namespace opencuda::mend
