#include "driver/frontend/CudaDialect.h"

#include <clang/Basic/DiagnosticSema.h>

#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Sema/Template.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace opencuda {
namespace {

using namespace clang;

/// The local variable that a diagnostic is about, if nothing but its default constructor would
/// initialise it.
VarDecl *defaultConstructedAt(Sema &sema, SourceLocation location) {
  if (!sema.CurContext->isFunctionOrMethod())
    return nullptr;
  VarDecl *latest = nullptr;
  for (Decl *declaration : sema.CurContext->decls())
    if (auto *variable = dyn_cast<VarDecl>(declaration);
        variable && variable->getLocation() == location)
      latest = variable;
  const auto *construction =
      latest ? dyn_cast_or_null<CXXConstructExpr>(latest->getInit()) : nullptr;
  return construction && construction->getConstructor()->isDefaultConstructor() &&
                 construction->getParenOrBraceRange().isInvalid()
             ? latest
             : nullptr;
}

/// Has the rest of the function find `twin` where it would have found `variable`.
void rebind(Sema &sema, VarDecl *variable, VarDecl *twin) {
  const FunctionDecl *pattern =
      cast<FunctionDecl>(sema.CurContext)->getTemplateInstantiationPattern();
  if (!pattern || !sema.CurrentInstantiationScope) {
    sema.getCurScope()->RemoveDecl(variable);
    sema.IdResolver.RemoveDecl(variable);
    sema.PushOnScopeChains(twin, sema.getCurScope());
    return;
  }
  for (const Decl *declaration : pattern->decls())
    if (isa<VarDecl>(declaration) && declaration->getLocation() == variable->getLocation())
      *sema.CurrentInstantiationScope->findInstantiationOf(declaration) = twin;
}

/// nvcc leaves such an object unconstructed. Clang marks it invalid right after its diagnostic,
/// which no flag prevents, so a twin with no initialiser takes its place.
void leaveUnconstructed(Sema &sema, VarDecl *variable) {
  ASTContext &context = sema.getASTContext();
  VarDecl *twin = VarDecl::Create(context, variable->getDeclContext(), variable->getBeginLoc(),
                                  variable->getLocation(), variable->getIdentifier(),
                                  variable->getType(), variable->getTypeSourceInfo(), SC_Static);
  twin->setAttrs(variable->getAttrs());
  // Its destructor is skipped too.
  twin->addAttr(NoDestroyAttr::CreateImplicit(context));
  context.setManglingNumber(twin, context.getManglingNumber(variable));
  rebind(sema, variable, twin);
  variable->setInit(nullptr);
  variable->setStorageClass(SC_Extern);
}

/// Stands between Clang and the printer of its diagnostics.
class Filter : public ForwardingDiagnosticConsumer {
public:
  Filter(Sema &sema, DiagnosticConsumer &printer)
      : ForwardingDiagnosticConsumer(printer), sema_(sema), printer_(printer) {}

  void EndSourceFile() override { printer_.EndSourceFile(); }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    const unsigned id = diagnostic.getID();
    if (id == diag::err_shared_var_init)
      return reconsiderShared(diagnostic.getLocation());
    if (id == diag::err_cuda_device_kernel_launch_require_rdc ||
        id == diag::err_cuda_device_kernel_launch_not_supported)
      return refuse(diagnostic.getLocation(),
                    "launching a kernel from device code (dynamic parallelism) is not supported");
    // Clang adds notes on the templates that it was instantiating.
    if (level == DiagnosticsEngine::Note && dropped_)
      return;
    dropped_ = false;
    NumErrors += level >= DiagnosticsEngine::Error;
    printer_.HandleDiagnostic(level, diagnostic);
  }

private:
  void reconsiderShared(SourceLocation location) {
    dropped_ = true;
    if (VarDecl *variable = defaultConstructedAt(sema_, location))
      leaveUnconstructed(sema_, variable);
    else
      refuse(
          location,
          "a __shared__ variable cannot have an initialiser, nor outside a function a constructor");
  }

  void refuse(SourceLocation location, StringRef message) {
    DiagnosticsEngine &diagnostics = sema_.getDiagnostics();
    diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
        << message;
  }

  Sema &sema_;
  DiagnosticConsumer &printer_;
  bool dropped_ = false;
};

/// With -fgpu-rdc, Clang renames a static device variable at the host's first use of it, which
/// strands the kernels that it has already generated. So each counts as used from the start.
void settleNames(const Decl *declaration) {
  ASTContext &context = declaration->getASTContext();
  if (const auto *variable = dyn_cast<VarDecl>(declaration);
      variable && context.mayExternalize(variable))
    context.CUDADeviceVarODRUsedByHost.insert(variable);
  else if (isa<NamespaceDecl, LinkageSpecDecl>(declaration))
    for (const Decl *member : cast<DeclContext>(declaration)->decls())
      settleNames(member);
}

class Adapter : public SemaConsumer {
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    for (const Decl *declaration : group)
      if (declaration->getLangOpts().GPURelocatableDeviceCode)
        settleNames(declaration);
    return true;
  }

  void InitializeSema(Sema &sema) override {
    DiagnosticsEngine &diagnostics = sema.getDiagnostics();
    // As a remark it does not count as an error, whatever -Werror and -w say.
    diagnostics.setSeverity(diag::err_shared_var_init, diag::Severity::Remark, {});
    diagnostics.setClient(new Filter(sema, *diagnostics.getClient()), /*ShouldOwnClient=*/false);
  }
};

} // namespace

std::unique_ptr<ASTConsumer> adaptCudaDialect() { return std::make_unique<Adapter>(); }

void keepAssemblyAtomics(llvm::Module &device) {
  for (llvm::Function &function : device)
    for (llvm::Instruction &instruction : instructions(function)) {
      auto *call = dyn_cast<llvm::CallInst>(&instruction);
      const auto *text = call ? dyn_cast<llvm::InlineAsm>(call->getCalledOperand()) : nullptr;
      if (!text || !text->getAsmString().starts_with("atom."))
        continue;
      call->setCalledOperand(llvm::InlineAsm::get(text->getFunctionType(), text->getAsmString(),
                                                  text->getConstraintString(),
                                                  /*hasSideEffects=*/true));
      call->removeFnAttr(llvm::Attribute::Memory);
    }
}

} // namespace opencuda
