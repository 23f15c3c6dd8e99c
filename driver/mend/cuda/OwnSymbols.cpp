// Clang: the linkers merge the host's stubs of kernels that have one name, so a launch can run the
//   kernel of another file or library. The same goes for device variables of libraries.
// Right: as with nvcc 13, each file launches its own instance of a kernel template, and each
//   library its own kernels. nvcc hides them; here others can still name them.
// Test: tests/cli/cuda/same-names-stay-apart.sh
#include "driver/mend/Mend.h"

#include <clang/AST/Attr.h>
#include <clang/AST/Decl.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {

using namespace clang;

namespace {

/// driver/plan/CudaDialect.cpp asks for these.
thread_local bool ownsStubs, ownsSymbols;

void readRequests(const Pass &pass) {
  const std::vector<std::string> &requests = pass.compiler.getFrontendOpts().PluginArgs["opencuda"];
  ownsStubs = llvm::is_contained(requests, "own-template-stubs");
  ownsSymbols = llvm::is_contained(requests, "own-device-symbols");
}

bool isStubOfTemplate(const llvm::Function &function) {
  const std::string name = function.getName().str();
  llvm::ItaniumPartialDemangler demangler;
  if (!function.getName().contains("__device_stub__") || demangler.partialDemangle(name.c_str()))
    return false;
  // Only a template's name includes its result.
  using Text = std::unique_ptr<char, decltype(&std::free)>;
  const Text base(demangler.getFunctionBaseName(nullptr, nullptr), std::free);
  const Text result(demangler.getFunctionReturnType(nullptr, nullptr), std::free);
  return StringRef(base.get()).starts_with("__device_stub__") && !StringRef(result.get()).empty();
}

/// The stub's name goes to an alias, for files that only declare the instance.
void keepStubsApart(llvm::Module &host) {
  if (!ownsStubs)
    return;
  for (llvm::Function &stub : host) {
    if (stub.isDeclaration() || !stub.isWeakForLinker() || !isStubOfTemplate(stub))
      continue;
    const std::string name = stub.getName().str();
    stub.setName(name + ".own");
    auto *alias = llvm::GlobalAlias::create(llvm::GlobalValue::WeakAnyLinkage, name, &stub);
    alias->setVisibility(stub.getVisibility());
    stub.setComdat(nullptr);
    stub.setLinkage(llvm::GlobalValue::InternalLinkage);
  }
}

bool isKernelOrDeviceVariable(const NamedDecl &declaration) {
  if (isa<VarDecl>(declaration))
    return declaration.hasAttr<CUDADeviceAttr>() ||
           (declaration.hasAttr<CUDAConstantAttr>() &&
            !declaration.getAttr<CUDAConstantAttr>()->isImplicit());
  return declaration.hasAttr<CUDAGlobalAttr>();
}

} // namespace

extern const Mend ownSymbols = {.prepare = readRequests, .finish = keepStubsApart};

REPLACE_IN_CLANG(visibilityOf, &NamedDecl::getLinkageAndVisibility,
                 "_ZNK5clang9NamedDecl23getLinkageAndVisibilityEv");

LinkageInfo visibilityOf(const NamedDecl &declaration) {
  LinkageInfo info = visibilityOfInClang(declaration);
  if (ownsSymbols && !info.isVisibilityExplicit() && isKernelOrDeviceVariable(declaration))
    info.mergeVisibility(ProtectedVisibility, /*newExplicit=*/false);
  return info;
}

} // namespace opencuda::mend
