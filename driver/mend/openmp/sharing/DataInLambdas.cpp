// Clang: forgets a lambda's captures in the body of `target data`, and makes up a static variable
//   in the place of each.
// Right: the body uses the captured variables. It is generated inside a `scope` construct, which
//   looks their addresses up first.
// Test: tests/programs/openmp/data_in_lambdas.cpp
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/StmtOpenMP.h>
#include <llvm/ADT/SetVector.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend dataInLambdas = {};

void generateScope(FunctionGenerator &, const OMPScopeDirective &) asm(
    "_ZN5clang7CodeGen15CodeGenFunction21EmitOMPScopeDirectiveERKNS_17OMPScopeDirectiveE");

namespace {

bool isInLambda(const DeclContext *context) {
  while (isa<CapturedDecl>(context))
    context = context->getParent();
  return isLambdaCallOperator(context);
}

/// Of the body and the clauses together.
llvm::SmallVector<CapturedStmt::Capture> capturesOf(const OMPTargetDataDirective &directive) {
  llvm::SmallSetVector<VarDecl *, 8> variables;
  for (const CapturedStmt::Capture &capture : directive.getInnermostCapturedStmt()->captures())
    if (capture.capturesVariable() || capture.capturesVariableByCopy())
      variables.insert(capture.getCapturedVar());
  const auto note = [&](const Stmt &code) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&code);
        name && name->refersToEnclosingVariableOrCapture())
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl()))
        variables.insert(const_cast<VarDecl *>(variable->getCanonicalDecl()));
    return false;
  };
  for (const OMPClause *clause : directive.clauses())
    for (const Stmt *item : clause->children())
      contains(item, note);
  return llvm::map_to_vector(variables, [&](VarDecl *variable) {
    return CapturedStmt::Capture(directive.getBeginLoc(), CapturedStmt::VCK_ByRef, variable);
  });
}

using GenerateData = void (*)(FunctionGenerator &, const OMPTargetDataDirective &);

/// The directive whose `scope` is being generated.
thread_local const OMPTargetDataDirective *enclosed;

} // namespace

REPLACE_IN_CLANG(generateData, GenerateData(),
                 "_ZN5clang7CodeGen15CodeGenFunction26EmitOMPTargetDataDirectiveERKNS_"
                 "22OMPTargetDataDirectiveE");

void generateData(FunctionGenerator &function, const OMPTargetDataDirective &directive) {
  auto &changeable = const_cast<OMPTargetDataDirective &>(directive);
  CapturedStmt *body = changeable.getInnermostCapturedStmt();
  CapturedDecl *region = body->getCapturedDecl();
  if (&directive == enclosed || !isInLambda(region) || !dataInLambdas.isOn())
    return generateDataInClang(function, directive);

  ASTContext &context = region->getASTContext();
  const SourceLocation start = directive.getBeginLoc(), end = directive.getEndLoc();
  const auto captures = capturesOf(directive);
  // A construct that is generated in line uses neither the captures' values nor their record.
  auto *outer = CapturedStmt::Create(context, &changeable, CR_OpenMP, captures,
                                     llvm::SmallVector<Expr *>(captures.size()), region,
                                     const_cast<RecordDecl *>(body->getCapturedRecordDecl()));
  OMPClause *noBarrier = new (context) OMPNowaitClause();
  const llvm::SaveAndRestore guard(enclosed, &directive);
  generateScope(function, *OMPScopeDirective::Create(context, start, end, noBarrier, outer));
}

} // namespace opencuda::mend
