// Clang: the host pass instantiates the bodies of kernels, and of all that device code calls.
// Right: nvcc's does not, so they may use what is declared only where __CUDA_ARCH__ is defined. An
//   instance that fails in the host pass is an error only if host code needs its body.
// Test: tests/cli/nvcc/device-templates.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/cuda/ExecutionSpaces.h"
#include "driver/mend/cuda/Hooks.h"
#include "driver/mend/cuda/Trial.h"

#include <clang/Basic/Builtins.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

namespace {

/// Null in a parse that generates no code: the tools that read its AST need every body.
const DiagnosticsEngine *diagnosticsOfPass = nullptr;
llvm::DenseMap<const FunctionDecl *, std::vector<StoredDiagnostic>> heldErrors;

void prepareInstances(const Pass &pass) {
  diagnosticsOfPass = &pass.compiler.getDiagnostics();
  heldErrors.clear();
}

/// The body of a constexpr function, or of one with a deduced result, can decide types.
bool mayDoWithoutBody(const FunctionDecl &function) {
  return writtenSpaceOf(function) != CUDAFunctionTarget::Host && !function.isConstexpr() &&
         !function.getReturnType()->getContainedAutoType();
}

/// What else fails to be instantiated stays invalid, and host code that used it would not be told.
bool isInAnotherInstance(const Sema &sema, size_t depthOfBody) {
  return llvm::any_of(llvm::drop_begin(sema.CodeSynthesisContexts, depthOfBody),
                      [](const Sema::CodeSynthesisContext &context) {
                        return context.Kind != context.LambdaExpressionSubstitution;
                      });
}

} // namespace

extern const Mend deviceInstances = {.prepare = prepareInstances};

REPLACE_IN_CLANG(instantiateBody, &Sema::SubstStmt,
                 "_ZN5clang4Sema9SubstStmtEPNS_4StmtERKNS_30MultiLevelTemplateArgumentListE");

StmtResult instantiateBody(Sema &sema, Stmt *pattern,
                           const MultiLevelTemplateArgumentList &arguments) {
  const LangOptions &language = sema.getLangOpts();
  const auto *function = dyn_cast<FunctionDecl>(sema.CurContext);
  if (!language.CUDA || language.CUDAIsDevice || &sema.getDiagnostics() != diagnosticsOfPass ||
      !pattern || !function || !mayDoWithoutBody(*function))
    return instantiateBodyInClang(sema, pattern, arguments);

  const size_t depth = sema.CodeSynthesisContexts.size();
  Trial trial(sema.getDiagnostics(),
              [&](const Diagnostic &, bool) { return isInAnotherInstance(sema, depth); });
  const StmtResult body = instantiateBodyInClang(sema, pattern, arguments);
  if (!trial.failedQuietly())
    return body;
  heldErrors[function->getCanonicalDecl()] = trial.held();
  // Unlike an empty body, this gets no warning for its lack of a return.
  Stmt *trap = sema.BuildBuiltinCallExpr(pattern->getBeginLoc(), Builtin::BI__builtin_trap, {});
  return CompoundStmt::Create(sema.Context, trap, {}, pattern->getBeginLoc(), pattern->getEndLoc());
}

void requireInstance(const FunctionDecl &source) {
  const auto found = heldErrors.find(source.getCanonicalDecl());
  // On the host a kernel is only the stub that launches it.
  if (found == heldErrors.end() || source.hasAttr<CUDAGlobalAttr>())
    return;
  DiagnosticsEngine &diagnostics = source.getASTContext().getDiagnostics();
  for (const StoredDiagnostic &diagnostic : found->second)
    diagnostics.Report(diagnostic);
  reportError(diagnostics, source.getLocation(),
              "host code uses %0, which does not compile for the host")
      << &source;
  heldErrors.erase(found);
}

} // namespace opencuda::mend
