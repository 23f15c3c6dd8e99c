// Static variables of which each team has a copy, in shared memory: those of `groupprivate` and of
// omp_pteam_mem_alloc. Shared memory has no initial value, and no address that the host could ask
// for. So an original in global memory takes the variable's name and value, and each team copies
// it.
#include "offload/codegen/openmp/RegionGraph.h"

#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Support/NVPTXAddrSpace.h>

#include <optional>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Clang's own scratch space and the local variables of these allocators are neither.
bool hasValueOrName(const GlobalVariable &variable) {
  return variable.hasInitializer() &&
         !(isa<UndefValue>(variable.getInitializer()) && variable.hasLocalLinkage());
}

GlobalVariable *splitOffOriginal(GlobalVariable &copy) {
  auto *original = new GlobalVariable(*copy.getParent(), copy.getValueType(), copy.isConstant(),
                                      copy.getLinkage(), copy.getInitializer(), "", &copy,
                                      GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
  original->copyAttributesFrom(&copy);
  original->takeName(&copy);
  copy.setName(original->getName() + "_of_team");
  copy.setLinkage(GlobalValue::InternalLinkage);
  copy.setComdat(nullptr);
  copy.setConstant(false);
  copy.setInitializer(UndefValue::get(copy.getValueType()));

  // The initial value of another variable belongs to no team, so it can only point at the original.
  convertUsersOfConstantsToInstructions(&copy);
  for (User *user : SmallVector<User *>(copy.users()))
    if (auto *generic = dyn_cast<ConstantExpr>(user); generic && generic->isCast())
      generic->replaceAllUsesWith(ConstantExpr::getPointerCast(original, generic->getType()));
  return original;
}

/// The functions that use the variable, and all that may lead to them by calls or parallel regions.
Functions findCodeNeeding(const RegionGraph &program, GlobalVariable &variable) {
  Functions code;
  auto addUsers = [&](Value &used) {
    for (User *user : used.users())
      if (auto *instruction = dyn_cast<Instruction>(user))
        code.insert(instruction->getFunction());
  };
  addUsers(variable);
  for (size_t next = 0; next < code.size(); ++next) {
    addUsers(*code[next]);
    for (CallInst *call : program.callersOf(*code[next]))
      code.insert(call->getFunction());
  }
  return code;
}

} // namespace

void initializeTeamVariables(Module &module) {
  std::optional<RegionGraph> program;
  for (GlobalVariable &copy : module.globals()) {
    if (copy.getAddressSpace() != NVPTXAS::ADDRESS_SPACE_SHARED || !hasValueOrName(copy))
      continue;
    GlobalVariable *original = splitOffOriginal(copy);
    if (isa<UndefValue>(original->getInitializer()))
      continue;
    if (!program)
      program.emplace(module);
    for (Function *function : findCodeNeeding(*program, copy)) {
      if (!function->hasKernelCallingConv())
        continue;
      IRBuilder<> builder(&*function->getEntryBlock().getFirstNonPHIOrDbgOrAlloca());
      uint64_t bytes = module.getDataLayout().getTypeAllocSize(copy.getValueType());
      callRuntime(builder, teamVariableEntry, builder.getVoidTy(),
                  {builder.CreateAddrSpaceCast(&copy, builder.getPtrTy()),
                   builder.CreateAddrSpaceCast(original, builder.getPtrTy()),
                   builder.getInt64(bytes)});
      // What a constructor makes of the copy is the value that teams start from.
      if (function->getName() == constructorKernel) {
        builder.SetInsertPoint(function->back().getTerminator());
        builder.CreateMemCpy(original, {}, &copy, {}, bytes);
        original->setConstant(false);
      }
    }
  }
}

} // namespace opencuda::codegen::openmp
