// Clang: has the host's teams share one `groupprivate` variable.
// Right: each has its own. A function that uses one asks our runtime for its team's.
// Test: tests/programs/openmp/team_storage.cpp
#include "driver/mend/openmp/sharing/HostTeamCopies.h"

#include "driver/mend/Mend.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Mangle.h>
#include <llvm/ADT/StringSet.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/ReplaceConstant.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

/// The alignment of each, by its symbol.
thread_local StringMap<uint64_t> variables;

void useTeamCopies(GlobalVariable &variable, uint64_t alignment) {
  Module &module = *variable.getParent();
  convertUsersOfConstantsToInstructions(&variable);
  MapVector<Function *, SmallVector<Use *>> usesByFunction;
  for (Use &use : variable.uses())
    if (auto *instruction = dyn_cast<Instruction>(use.getUser()))
      usesByFunction[instruction->getFunction()].push_back(&use);
  for (const auto &[function, uses] : usesByFunction) {
    IRBuilder<> builder(&*function->front().getFirstNonPHIOrDbgOrAlloca());
    const FunctionCallee find =
        module.getOrInsertFunction("__opencuda_omp_team_copy", builder.getPtrTy(),
                                   builder.getPtrTy(), builder.getInt64Ty(), builder.getInt64Ty());
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(variable.getValueType());
    Value *copy =
        builder.CreateCall(find, {&variable, builder.getInt64(bytes), builder.getInt64(alignment)});
    for (Use *use : uses)
      use->set(copy);
  }
}

void useAllTeamCopies(Module &module) {
  for (const auto &[name, alignment] : std::exchange(variables, {}))
    if (GlobalVariable *variable = module.getNamedGlobal(name))
      useTeamCopies(*variable, alignment);
}

} // namespace

extern const Mend hostTeamCopies = {.finish = useAllTeamCopies};

void giveToHostTeams(const clang::VarDecl &variable) {
  clang::ASTContext &context = variable.getASTContext();
  const clang::LangOptions &language = context.getLangOpts();
  if (!language.OpenMPIsTargetDevice && !language.CUDAIsDevice && !variable.isTemplated())
    variables[clang::ASTNameGenerator(context).getName(&variable)] =
        context.getDeclAlign(&variable).getQuantity();
}

} // namespace opencuda::mend
