// Clang: has a target region capture what a lambda of its own function captures by reference, and
//   makes the scalars firstprivate. Every thread then points the closure at its own copies, though
//   they may all share that closure.
// Right: such variables are mapped, as for a lambda that is passed in, and libomptarget points the
//   closure at them before the region starts.
// Test: tests/programs/openmp/local_lambdas.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Captures.h"

#include <clang/AST/DeclCXX.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend localClosures = {};

namespace {

const CXXRecordDecl *closureOf(QualType type) {
  const CXXRecordDecl *record = type.getNonReferenceType()->getAsCXXRecordDecl();
  return record && record->isLambda() ? record : nullptr;
}

/// Those that the region names too, and that its lambdas, or theirs, capture by reference.
llvm::SmallSetVector<VarDecl *, 4> namedCaptures(const OMPExecutableDirective &target) {
  const CapturedStmt &region = *target.getCapturedStmt(llvm::omp::OMPD_target);
  llvm::SmallVector<QualType> pending;
  for (const Expr *init : region.capture_inits())
    if (init)
      pending.push_back(init->getType());
  llvm::SmallSetVector<VarDecl *, 4> named;
  while (!pending.empty())
    if (const CXXRecordDecl *closure = closureOf(pending.pop_back_val()))
      for (const LambdaCapture &capture : closure->captures()) {
        auto *variable = capture.getCaptureKind() == LCK_ByRef
                             ? dyn_cast<VarDecl>(capture.getCapturedVar())
                             : nullptr;
        if (!variable)
          continue;
        pending.push_back(variable->getType());
        if (region.capturesVariable(variable))
          named.insert(variable);
      }
  return named;
}

bool hasOneThread(const OMPExecutableDirective &target) {
  return !contains(&target, [](const Stmt &code) {
    const auto *directive = dyn_cast<OMPExecutableDirective>(&code);
    return directive && (isOpenMPTeamsDirective(directive->getDirectiveKind()) ||
                         (isOpenMPTargetExecutionDirective(directive->getDirectiveKind()) &&
                          isOpenMPParallelDirective(directive->getDirectiveKind())));
  });
}

} // namespace

void mapNamedCaptures(const Directive &directive, OMPExecutableDirective &made) {
  if (!isOpenMPTargetExecutionDirective(directive.kind) ||
      directive.context->isDependentContext() || !localClosures.isOn())
    return;
  for (VarDecl *variable : namedCaptures(made))
    if (const QualType type = variable->getType().getNonReferenceType();
        type->isScalarType() && !type->isPointerType() && !type.isConstQualified() &&
        isImplicitlyFirstprivate(variable, made))
      shareFirstprivate(directive.sema.getASTContext(), made, variable);
}

REPLACE_IN_CLANG(captureForClosure, &SemaOpenMP::tryCaptureOpenMPLambdas,
                 "_ZN5clang10SemaOpenMP23tryCaptureOpenMPLambdasEPNS_9ValueDeclE");

/// Only `this` is still captured, so that the region's clauses decide how its object is mapped.
void captureForClosure(SemaOpenMP &sema, ValueDecl *variable) {
  const CXXRecordDecl *closure = closureOf(variable->getType());
  if (!closure || !localClosures.isOn())
    return captureForClosureInClang(sema, variable);
  const Directive *directive = currentDirective();
  if (!directive || !isOpenMPTargetExecutionDirective(directive->kind) ||
      sema.SemaRef.CurContext->isDependentContext())
    return;
  const QualType object = sema.SemaRef.getCurrentThisType();
  for (const auto [capture, field] : llvm::zip(closure->captures(), closure->fields()))
    if (capture.getCaptureKind() == LCK_This && !object.isNull() &&
        sema.getASTContext().hasSameType(object, field->getType()))
      sema.SemaRef.CheckCXXThisCapture(capture.getLocation());
}

using BindClosures = void (*)(const OpenMPGenerator &, FunctionGenerator &,
                              const OMPExecutableDirective &);

REPLACE_IN_CLANG(bindClosures, BindClosures(),
                 "_ZNK5clang7CodeGen18CGOpenMPRuntimeGPU34adjustTargetSpecificDataForLambdasERNS0_"
                 "15CodeGenFunctionERKNS_22OMPExecutableDirectiveE");

/// Where one thread starts the region, its lambdas can also share the variables that are private
/// to it.
void bindClosures(const OpenMPGenerator &runtime, FunctionGenerator &function,
                  const OMPExecutableDirective &target) {
  const auto isPrivate = [&](const VarDecl *variable) {
    return variable->getType().getNonReferenceType()->isPointerType() ||
           isListed<OMPFirstprivateClause>(variable, target);
  };
  if (!localClosures.isOn() ||
      (llvm::any_of(namedCaptures(target), isPrivate) && hasOneThread(target)))
    bindClosuresInClang(runtime, function, target);
}

} // namespace opencuda::mend
