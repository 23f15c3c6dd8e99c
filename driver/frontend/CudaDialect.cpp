#include "driver/frontend/CudaDialect.h"

#include "offload/abi/ChangedNames.h"

#include <clang/Basic/DiagnosticAST.h>
#include <clang/Basic/DiagnosticSema.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Scope.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>
#include <clang/Sema/SemaConsumer.h>
#include <clang/Sema/Template.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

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

void reportError(DiagnosticsEngine &diagnostics, SourceLocation location, StringRef message) {
  diagnostics.Report(location, diagnostics.getCustomDiagID(DiagnosticsEngine::Error, "%0"))
      << message;
}

/// Doubles each lone % that starts a name. `%0`, `%r0` and `%r[name]` stay operands.
std::string escapeRegisterNames(StringRef text) {
  const auto at = [&](size_t index) { return index < text.size() ? text[index] : '\0'; };
  const auto namesOperand = [](char c) { return isDigit(c) || c == '['; };
  std::string escaped;
  for (size_t index = 0; index < text.size(); ++index) {
    escaped += text[index];
    if (text[index] != '%')
      continue;
    if (at(index + 1) == '%')
      escaped += text[++index];
    else if (isLetter(at(index + 1)) && !namesOperand(at(index + 2)))
      escaped += '%';
  }
  return escaped;
}

/// nvcc reads `%laneid` in inline PTX as a register, where Clang wants `%%laneid`. Clang keeps the
/// statement that it objects to, so its text can be mended before code is generated.
void mendAssembly(ASTContext &context, Stmt *statement) {
  if (!statement)
    return;
  for (Stmt *child : statement->children())
    mendAssembly(context, child);
  auto *assembly = dyn_cast<GCCAsmStmt>(statement);
  if (!assembly || assembly->isSimple() || !isa<StringLiteral>(assembly->getAsmStringExpr()))
    return;
  const std::string text = escapeRegisterNames(assembly->getAsmString());
  assembly->setAsmStringExpr(
      StringLiteral::Create(context, text, StringLiteralKind::Ordinary, /*Pascal=*/false,
                            context.getStringLiteralArrayType(context.CharTy, text.size()),
                            assembly->getAsmStringExpr()->getBeginLoc()));
  SmallVector<GCCAsmStmt::AsmStringPiece> pieces;
  if (unsigned offset = 0; assembly->AnalyzeAsmString(pieces, context, offset))
    reportError(context.getDiagnostics(), assembly->getAsmLoc(),
                "a % in this inline assembly names neither an operand nor a register");
}

/// Stands between Clang and the printer of its diagnostics.
class Filter : public ForwardingDiagnosticConsumer {
public:
  Filter(Sema &sema, DiagnosticConsumer &printer)
      : ForwardingDiagnosticConsumer(printer), sema_(sema), printer_(printer) {}

  void EndSourceFile() override { printer_.EndSourceFile(); }

  void mendFinishedFunctions() {
    // In a __host__ __device__ function, Clang holds its objection back until the end of the file.
    for (auto &[function, deferred] : sema_.DeviceDeferredDiags)
      if (std::erase_if(deferred, [](const PartialDiagnosticAt &diagnostic) {
            return diagnostic.second.getDiagID() == diag::err_asm_invalid_escape;
          }))
        unmended_.insert(function);
    unmended_.remove_if([](const FunctionDecl *function) {
      mendAssembly(function->getASTContext(), function->getBody());
      return function->getBody() != nullptr;
    });
  }

  void HandleDiagnostic(DiagnosticsEngine::Level level, const Diagnostic &diagnostic) override {
    const unsigned id = diagnostic.getID();
    if (id == diag::err_shared_var_init)
      return reconsiderShared(diagnostic.getLocation());
    if (id == diag::err_asm_invalid_escape)
      return reconsiderAssembly(diagnostic.getLocation());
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

  void reconsiderAssembly(SourceLocation location) {
    dropped_ = true;
    const FunctionDecl *function = sema_.getCurFunctionDecl(/*AllowLambda=*/true);
    if (function && sema_.CUDA().IdentifyTarget(function) != CUDAFunctionTarget::Host)
      unmended_.insert(function);
    else
      refuse(location, "invalid % escape in inline assembly string");
  }

  void refuse(SourceLocation location, StringRef message) {
    reportError(sema_.getDiagnostics(), location, message);
  }

  Sema &sema_;
  DiagnosticConsumer &printer_;
  bool dropped_ = false;
  llvm::SetVector<const FunctionDecl *> unmended_;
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
    if (filter_)
      filter_->mendFinishedFunctions();
    return true;
  }

  void InitializeSema(Sema &sema) override {
    DiagnosticsEngine &diagnostics = sema.getDiagnostics();
    // As remarks they do not count as errors, whatever -Werror and -w say.
    for (const diag::kind id :
         {diag::kind(diag::err_shared_var_init), diag::kind(diag::err_asm_invalid_escape)})
      diagnostics.setSeverity(id, diag::Severity::Remark, {});
    filter_ = new Filter(sema, *diagnostics.getClient());
    diagnostics.setClient(filter_, /*ShouldOwnClient=*/false);
  }

  Filter *filter_ = nullptr;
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

void markCudaVersion(llvm::Module &host, Preprocessor &preprocessor) {
  const auto changed = [](const llvm::Function &function) {
    return function.isDeclaration() && cudart::changedInCuda13(function.getName());
  };
  if (none_of(host, changed) || host.getNamedValue(cudart::cuda13Mark))
    return;
  const MacroInfo *macro =
      preprocessor.getMacroInfo(preprocessor.getIdentifierInfo("CUDART_VERSION"));
  unsigned version = 0;
  if (!macro || macro->tokens_empty() ||
      !llvm::to_integer(preprocessor.getSpelling(macro->tokens().front()), version))
    return;
  if (version < 13000)
    return host.appendModuleInlineAsm(".globl " + std::string(cudart::cuda12Mark));
  llvm::Type *byte = llvm::Type::getInt8Ty(host.getContext());
  auto *mark =
      new llvm::GlobalVariable(host, byte, /*isConstant=*/false, llvm::GlobalValue::WeakAnyLinkage,
                               llvm::Constant::getNullValue(byte), cudart::cuda13Mark);
  mark->setVisibility(llvm::GlobalValue::HiddenVisibility);
  llvm::appendToCompilerUsed(host, mark);
}

} // namespace opencuda
