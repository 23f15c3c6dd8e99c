// Clang: without optimisation, emits the virtual table of a class whose first virtual function is
// defined inline after it, though nothing uses the class. The link then needs all its functions.
// Right: nvcc drops what a file does not use. Programs rely on that to include Open MPI's <mpi.h>
// and not link its C++ bindings.
// Test: tests/cli/nvcc/options.sh
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/IPO/GlobalDCE.h>

namespace opencuda::mend {
namespace {

bool isCudaHostPass = false;

void notePass(const Pass &pass) {
  const clang::LangOptions &language = pass.compiler.getLangOpts();
  isCudaHostPass = language.CUDA && !language.CUDAIsDevice && !language.OpenMPIsTargetDevice;
}

void dropUnusedInlines(llvm::Module &module) {
  const auto isInlineTable = [](const llvm::GlobalVariable &variable) {
    return variable.hasLinkOnceLinkage() && variable.getName().starts_with("_ZTV");
  };
  if (!isCudaHostPass || llvm::none_of(module.globals(), isInlineTable))
    return;
  // What is static stays, for a debugger's sake.
  std::vector<std::pair<llvm::GlobalValue *, llvm::GlobalValue::LinkageTypes>> locals;
  for (llvm::GlobalValue &value : module.global_values())
    if (value.hasLocalLinkage()) {
      locals.emplace_back(&value, value.getLinkage());
      value.setLinkage(llvm::GlobalValue::ExternalLinkage);
    }
  llvm::ModuleAnalysisManager analyses;
  llvm::GlobalDCEPass().run(module, analyses);
  for (const auto &[value, linkage] : locals)
    value->setLinkage(linkage);
}

} // namespace

extern const Mend unusedVirtualTables = {.prepare = notePass, .finish = dropUnusedInlines};

} // namespace opencuda::mend
