// Clang: the host's symbol of a kernel `k` is `__device_stub__k`, so a C or C++ file that declares
//   the kernel does not link.
// Right: as with nvcc, the kernel's own name gives the address that is registered.
// Test: tests/cli/cuda/names-across-files.sh
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Hooks.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/Mangle.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {

using namespace clang;

namespace {

struct Names {
  std::string stub;
  std::string kernel;
};

thread_local std::vector<Names> definedKernels;

std::string plainSymbolOf(const FunctionDecl &kernel) {
  ASTContext &context = kernel.getASTContext();
  const std::unique_ptr<MangleContext> mangler(
      ItaniumMangleContext::create(context, context.getDiagnostics()));
  if (!mangler->shouldMangleDeclName(&kernel))
    return kernel.getName().str();
  std::string symbol;
  llvm::raw_string_ostream stream(symbol);
  mangler->mangleName(GlobalDecl(&kernel, KernelReferenceKind::Kernel), stream);
  return symbol;
}

/// The aliases are weak, so that a host function of the same name keeps it.
void addAliases(llvm::Module &host) {
  for (const Names &names : std::exchange(definedKernels, {})) {
    llvm::GlobalValue *stub = host.getNamedValue(names.stub);
    if (!stub || stub->isDeclarationForLinker() || host.getNamedValue(names.kernel))
      continue;
    auto *alias = llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, names.kernel,
                                            stub->getAliaseeObject());
    // A protected one would be exported, and catch the calls of another library's host function.
    if (!stub->hasDefaultVisibility())
      alias->setVisibility(llvm::GlobalValue::HiddenVisibility);
  }
}

} // namespace

extern const Mend kernelNames = {.finish = addAliases};

void noteKernelName(const FunctionDecl &source, const llvm::Function &generated) {
  if (source.hasAttr<CUDAGlobalAttr>() && !generated.hasLocalLinkage() &&
      !generated.getParent()->getTargetTriple().isNVPTX())
    definedKernels.push_back({generated.getName().str(), plainSymbolOf(source)});
}

} // namespace opencuda::mend
