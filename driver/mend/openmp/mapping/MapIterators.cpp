// Clang: evaluates the items of a to, from or map clause with an iterator modifier once, with
//   iterators that have no value.
// Right: they stand for one item for each value. An update becomes a loop of updates, and a map
//   clause is refused.
// Test: tests/programs/openmp/host_strided_update.c
#include "driver/mend/Generators.h"
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/ExprOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend mapIterators = {};

namespace {

using GenerateDataCall = void (*)(OpenMPGenerator &, FunctionGenerator &,
                                  const OMPExecutableDirective &, const Expr *, const Expr *);

/// Sema has worked out how many values each iterator takes, and the value for each count.
Stmt *inLoops(const Expressions &make, OMPIteratorExpr &iterators, Stmt *body) {
  ASTContext &context = make.context;
  const SourceLocation location = make.location;
  for (const unsigned index : llvm::reverse(llvm::seq(iterators.numOfIterators()))) {
    const OMPIteratorHelperData &helper = iterators.getHelper(index);
    helper.CounterVD->setInit(new (context) ImplicitValueInitExpr(helper.CounterVD->getType()));
    Expr *hasMore = make.arithmetic(make.nameOf(helper.CounterVD), BO_LT, helper.Upper);
    Stmt *step =
        make.block({make.declaration(iterators.getIteratorDecl(index)), helper.Update, body});
    body = new (context) ForStmt(context, make.declaration(helper.CounterVD), hasMore, nullptr,
                                 helper.CounterUpdate, step, location, location, location);
  }
  return body;
}

/// The clauses that each part of the update needs. The values of `if` and `device` have been
/// computed, and must not be again.
llvm::SmallVector<OMPClause *> commonClauses(ASTContext &context,
                                             const OMPExecutableDirective &update) {
  llvm::SmallVector<OMPClause *> common;
  for (OMPClause *clause : update.clauses()) {
    const SourceLocation at = clause->getBeginLoc();
    if (auto *condition = dyn_cast<OMPIfClause>(clause))
      common.push_back(new (context)
                           OMPIfClause(condition->getNameModifier(), condition->getCondition(),
                                       nullptr, llvm::omp::OMPD_unknown, at, at, at, at, at));
    else if (auto *device = dyn_cast<OMPDeviceClause>(clause))
      common.push_back(new (context)
                           OMPDeviceClause(device->getModifier(), device->getDevice(), nullptr,
                                           llvm::omp::OMPD_unknown, at, at, at, at));
    else if (!isa<OMPToClause, OMPFromClause>(clause))
      common.push_back(clause);
  }
  return common;
}

} // namespace

REPLACE_IN_CLANG(generateDataCall, GenerateDataCall(),
                 "_ZN5clang7CodeGen15CGOpenMPRuntime28emitTargetDataStandAloneCallERNS0_"
                 "15CodeGenFunctionERKNS_22OMPExecutableDirectiveEPKNS_4ExprES9_");

void generateDataCall(OpenMPGenerator &generator, FunctionGenerator &function,
                      const OMPExecutableDirective &directive, const Expr *condition,
                      const Expr *device) {
  if (llvm::none_of(directive.clauses(), iteratorsOf) || !mapIterators.isOn())
    return generateDataCallInClang(generator, function, directive, condition, device);
  const Expressions make(directive.getInnermostCapturedStmt()->getCapturedDecl()->getASTContext(),
                         directive.getBeginLoc());
  for (OMPClause *motion :
       llvm::make_filter_range(directive.clauses(), llvm::IsaPred<OMPToClause, OMPFromClause>)) {
    llvm::SmallVector<OMPClause *> clauses = commonClauses(make.context, directive);
    clauses.push_back(motion);
    Stmt *part = withShapesSpelledOut(*OMPTargetUpdateDirective::Create(
        make.context, make.location, directive.getEndLoc(), clauses,
        const_cast<Stmt *>(directive.getAssociatedStmt())));
    if (Expr *iterators = iteratorsOf(motion))
      part = inLoops(make, *cast<OMPIteratorExpr>(iterators->IgnoreParenImpCasts()), part);
    generateStatement(function, part);
  }
}

void refuseIterators(const ASTContext &context, const Expr *iterators) {
  if (iterators && mapIterators.isOn()) {
    DiagnosticsEngine &diagnostics = context.getDiagnostics();
    reportError(diagnostics, iterators->getExprLoc(),
                "an iterator in a map clause is not supported; "
                "use 'target enter data' and 'target exit data' in a loop");
  }
}

} // namespace opencuda::mend
