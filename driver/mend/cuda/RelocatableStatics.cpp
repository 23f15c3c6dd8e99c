// Clang: with -fgpu-rdc it renames a static device variable at the host's first use of it, which
//   strands the kernels that it has already generated.
// Right: kernels and host code name one variable. So each counts as used from the start.
// Test: tests/programs/cuda/relocatable_statics.cu
#include "driver/mend/Mend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/ASTContext.h>
#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {
namespace {

using namespace clang;

void settleNames(const Decl *declaration) {
  ASTContext &context = declaration->getASTContext();
  if (const auto *variable = dyn_cast<VarDecl>(declaration);
      variable && context.mayExternalize(variable))
    context.CUDADeviceVarODRUsedByHost.insert(variable);
  else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
    for (const Decl *member : cast<DeclContext>(declaration)->decls())
      settleNames(member);
}

class NameSettler : public ASTConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::for_each(group, settleNames);
    return true;
  }
};

Consumer settleNamesFirst(const Pass &pass, Consumer generator) {
  if (!pass.compiler.getLangOpts().GPURelocatableDeviceCode)
    return generator;
  return inSequence(std::make_unique<NameSettler>(), std::move(generator));
}

} // namespace

extern const Mend relocatableStatics = {.wrapGenerator = settleNamesFirst};

} // namespace opencuda::mend
