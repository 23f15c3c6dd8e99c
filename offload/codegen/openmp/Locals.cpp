// Brings every local variable back onto the stack, wherever Clang put it, so that one analysis of
// the whole program can place them all.
#include "offload/codegen/openmp/RegionGraph.h"

#include "offload/codegen/Passes.h"

#include <llvm/IR/ReplaceConstant.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Without the mend localAlignment, Clang asks the runtime for each variable whose address is
/// taken.
void recoverGlobalized(Module &module) {
  for (CallInst *release : callsOf(module, "__kmpc_free_shared"))
    release->eraseFromParent();
  for (CallInst *allocation : callsOf(module, "__kmpc_alloc_shared")) {
    Value *size = allocation->getArgOperand(0);
    Align alignment = allocation->getRetAlign().valueOrOne();
    if (auto *bytes = dyn_cast<ConstantInt>(size)) {
      allocation->replaceAllUsesWith(
          reserveInFrame(*allocation->getFunction(), bytes->getZExtValue(), alignment));
    } else {
      allocation->replaceAllUsesWith(new AllocaInst(Type::getInt8Ty(module.getContext()), 0, size,
                                                    alignment, "", allocation->getIterator()));
    }
    allocation->eraseFromParent();
  }
}

/// Without the mend allocatedLocals, for several predefined allocators Clang turns a local variable
/// into one uninitialised global, which all threads would share, and which for omp_const_mem_alloc
/// cannot even be written.
void recoverAllocated(Module &module) {
  for (GlobalVariable &variable : make_early_inc_range(module.globals())) {
    if (!variable.hasInternalLinkage() || !isa<PoisonValue>(variable.getInitializer()))
      continue;
    convertUsersOfConstantsToInstructions(&variable);
    auto *first = variable.use_empty() ? nullptr : dyn_cast<Instruction>(variable.user_back());
    if (!first)
      continue;
    const DataLayout &layout = module.getDataLayout();
    Value *local =
        reserveInFrame(*first->getFunction(), layout.getTypeAllocSize(variable.getValueType()),
                       layout.getPreferredAlign(&variable));
    for (User *user : make_early_inc_range(variable.users()))
      if (auto *generic = dyn_cast<AddrSpaceCastInst>(user)) {
        generic->replaceAllUsesWith(local);
        generic->eraseFromParent();
      }
    if (variable.getType() == local->getType())
      variable.replaceAllUsesWith(local);
    variable.eraseFromParent();
  }
}

/// A structure that is passed by value is a local variable too, but has no place that could move.
void copyParameters(Function &function) {
  for (Argument &parameter : function.args()) {
    if (!parameter.hasByValAttr() || parameter.use_empty())
      continue;
    uint64_t bytes = parameter.getPassPointeeByValueCopySize(function.getDataLayout());
    Align alignment = parameter.getParamAlign().valueOrOne();
    auto *copy = new AllocaInst(parameter.getParamByValType(), 0, nullptr, alignment, "",
                                function.getEntryBlock().begin());
    parameter.replaceAllUsesWith(copy);
    IRBuilder<>(&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca())
        .CreateMemCpy(copy, alignment, &parameter, alignment, bytes);
  }
}

} // namespace

void recoverLocals(Module &module) {
  recoverGlobalized(module);
  recoverAllocated(module);
  for (Function &function : tracked(module))
    copyParameters(function);
}

} // namespace opencuda::codegen::openmp
