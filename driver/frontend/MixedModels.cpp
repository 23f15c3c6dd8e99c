#include "driver/frontend/MixedModels.h"

#include <clang/AST/Attr.h>
#include <clang/AST/ExprCXX.h>
#include <clang/AST/StmtOpenMP.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Frontend/MultiplexConsumer.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include <deque>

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

class CudaVariableCheck {
public:
  explicit CudaVariableCheck(DiagnosticsEngine &diagnostics) : diagnostics_(diagnostics) {}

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

private:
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
      diagnostics_.Report(reference->getLocation(),
                          diagnostics_.getCustomDiagID(
                              DiagnosticsEngine::Error,
                              "a target region cannot use the %0 variable %1; pass it a pointer "
                              "from cudaGetSymbolAddress or cudaMalloc in is_device_ptr"))
          << space << variable;
  }

  void checkCallee(const FunctionDecl *function) {
    if (function && function->hasBody(function) && checked_.insert(function).second)
      walk(function->getBody(), /*onDevice=*/true);
  }

  DiagnosticsEngine &diagnostics_;
  llvm::DenseSet<const FunctionDecl *> checked_;
};

class RegionGenerator : public MultiplexConsumer {
public:
  RegionGenerator(CompilerInstance &compiler, std::unique_ptr<ASTConsumer> generator)
      : MultiplexConsumer(std::move(generator)), compiler_(compiler) {}

  void Initialize(ASTContext &context) override {
    withoutCuda([&] { MultiplexConsumer::Initialize(context); });
  }

  /// Inside an OpenMP construct Clang loses sight of the host function around it, and would take
  /// <<<...>>> there for a launch from the device.
  void InitializeSema(Sema &sema) override {
    MultiplexConsumer::InitializeSema(sema);
    sema.getPreprocessor().setTokenWatcher([&sema, inLaunch = false](const Token &token) mutable {
      if (!token.is(inLaunch ? tok::semi : tok::lesslessless))
        return;
      inLaunch = !inLaunch;
      sema.CUDA().CurCUDATargetCtx.Target =
          inLaunch ? CUDAFunctionTarget::Host : CUDAFunctionTarget::HostDevice;
    });
  }

  // Analysis needs CUDA on until the end of the file, so every request waits until then.
  bool HandleTopLevelDecl(DeclGroupRef group) override {
    llvm::append_range(declarations_, group);
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleTopLevelDecl(group); });
    return true;
  }
  void HandleInterestingDecl(DeclGroupRef group) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleInterestingDecl(group); });
  }
  void HandleInlineFunctionDefinition(FunctionDecl *function) override {
    waiting_.emplace_back(
        [=, this] { MultiplexConsumer::HandleInlineFunctionDefinition(function); });
  }
  void HandleCXXStaticMemberVarInstantiation(VarDecl *variable) override {
    waiting_.emplace_back(
        [=, this] { MultiplexConsumer::HandleCXXStaticMemberVarInstantiation(variable); });
  }
  void HandleTagDeclDefinition(TagDecl *tag) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleTagDeclDefinition(tag); });
  }
  void HandleVTable(CXXRecordDecl *record) override {
    waiting_.emplace_back([=, this] { MultiplexConsumer::HandleVTable(record); });
  }

  void HandleTranslationUnit(ASTContext &context) override {
    CudaVariableCheck check(compiler_.getDiagnostics());
    for (const Decl *declaration : declarations_)
      check.searchForRegions(declaration);
    withoutCuda([&] {
      for (; !waiting_.empty(); waiting_.pop_front())
        waiting_.front()();
      MultiplexConsumer::HandleTranslationUnit(context);
    });
  }

private:
  void withoutCuda(llvm::function_ref<void()> action) {
    compiler_.getLangOpts().CUDA = false;
    action();
    compiler_.getLangOpts().CUDA = true;
  }

  CompilerInstance &compiler_;
  std::vector<const Decl *> declarations_;
  std::deque<std::function<void()>> waiting_;
};

} // namespace

std::unique_ptr<ASTConsumer> generateRegionsOfCudaFile(CompilerInstance &compiler,
                                                       std::unique_ptr<ASTConsumer> generator) {
  return generator ? std::make_unique<RegionGenerator>(compiler, std::move(generator)) : nullptr;
}

} // namespace opencuda
