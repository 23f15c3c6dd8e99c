#include "driver/frontend/MixedModels.h"
#include "driver/mend/ReportError.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Basic/SourceManager.h>

namespace opencuda {
namespace {

using namespace clang;

/// Clang marks constants as __constant__ by itself, and those are the same everywhere.
template <typename Attribute> bool isWritten(const VarDecl &variable) {
  const auto *attribute = variable.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

const char *cudaSpaceOf(const VarDecl &variable) {
  // threadIdx and its kin read registers.
  if (const auto *record = variable.getType()->getAsCXXRecordDecl(); record && record->isEmpty())
    return nullptr;
  if (isWritten<CUDASharedAttr>(variable))
    return "__shared__";
  if (isWritten<CUDAConstantAttr>(variable))
    return "__constant__";
  return isWritten<CUDADeviceAttr>(variable) ? "__device__" : nullptr;
}

class CudaVariableCheck : public ASTConsumer {
public:
  explicit CudaVariableCheck(DiagnosticsEngine &diagnostics) : diagnostics_(diagnostics) {}

  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::append_range(declarations_, group);
    return true;
  }

  /// Only now does every callee have its body.
  void HandleTranslationUnit(ASTContext &) override {
    for (const Decl *declaration : declarations_)
      searchForRegions(declaration);
  }

private:
  void searchForRegions(const Decl *declaration) {
    if (const auto *function = dyn_cast<FunctionDecl>(declaration)) {
      if (function->isDependentContext() || !function->doesThisDeclarationHaveABody())
        return;
      if (OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(function))
        checkCallee(function);
      // System headers hold no regions, and loading all their bodies would be slow.
      else if (!diagnostics_.getSourceManager().isInSystemHeader(function->getLocation()))
        walk(function->getBody(), /*onDevice=*/false);
    } else if (const auto *context = dyn_cast<DeclContext>(declaration)) {
      for (const Decl *member : context->noload_decls())
        searchForRegions(member);
    }
  }

  void walk(const Stmt *statement, bool onDevice) {
    if (!statement)
      return;
    if (const auto *directive = dyn_cast<OMPExecutableDirective>(statement))
      onDevice |= isOpenMPTargetExecutionDirective(directive->getDirectiveKind());
    if (const auto *captured = dyn_cast<CapturedStmt>(statement))
      return walk(captured->getCapturedStmt(), onDevice);
    if (onDevice)
      checkUse(*statement);
    for (const Stmt *child : statement->children())
      walk(child, onDevice);
  }

  void checkUse(const Stmt &statement) {
    if (const auto *construction = dyn_cast<CXXConstructExpr>(&statement))
      return checkCallee(construction->getConstructor());
    if (const auto *member = dyn_cast<MemberExpr>(&statement))
      return checkCallee(dyn_cast<FunctionDecl>(member->getMemberDecl()));
    const auto *reference = dyn_cast<DeclRefExpr>(&statement);
    if (!reference)
      return;
    checkCallee(dyn_cast<FunctionDecl>(reference->getDecl()));
    const auto *variable = dyn_cast<VarDecl>(reference->getDecl());
    if (!variable || reference->isNonOdrUse())
      return;
    if (const char *space = cudaSpaceOf(*variable))
      mend::reportError(diagnostics_, reference->getLocation(),
                        "a target region cannot use the %0 variable %1; pass it a pointer "
                        "from cudaGetSymbolAddress or cudaMalloc in is_device_ptr")
          << space << variable;
  }

  void checkCallee(const FunctionDecl *function) {
    if (function && function->hasBody(function) && checked_.insert(function).second)
      walk(function->getBody(), /*onDevice=*/true);
  }

  DiagnosticsEngine &diagnostics_;
  std::vector<const Decl *> declarations_;
  llvm::DenseSet<const FunctionDecl *> checked_;
};

} // namespace

std::unique_ptr<ASTConsumer> refuseCudaVariablesInRegions(DiagnosticsEngine &diagnostics) {
  return std::make_unique<CudaVariableCheck>(diagnostics);
}

} // namespace opencuda
