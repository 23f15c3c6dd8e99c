// Clang: runs a worksharing loop with `scan` twice, around a buffer for all iterations. That drops
//   the variable's first value, and each thread has a buffer of its own unless `parallel` is on the
//   line.
// Right: the result is that of the iterations in order. Such a loop has no schedule clause, so one
//   thread may run them all. Each input phase becomes a reduction into the original variables,
//   which the scan phase then reads.
// Test: tests/programs/openmp/scans.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Directive.h"
#include "driver/mend/openmp/ReductionClause.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend scans = {};

REPLACE_IN_CLANG(makeReduction, &OMPReductionClause::Create,
                 "_ZN5clang18OMPReductionClause6CreateERKNS_10ASTContextENS_14SourceLocationES4_S4_"
                 "S4_S4_NS_29OpenMPReductionClauseModifierEN4llvm8ArrayRefIPNS_4ExprEEENS_"
                 "22NestedNameSpecifierLocERKNS_19DeclarationNameInfoESA_SA_SA_SA_SA_SA_SA_PNS_"
                 "4StmtES9_NS7_IbEENS_29OpenMPOriginalSharingModifierE");
REPLACE_IN_CLANG(makeFor, &OMPForDirective::Create,
                 "_ZN5clang15OMPForDirective6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
                 "jN4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtERKNS_"
                 "21OMPLoopBasedDirective11HelperExprsEPNS_4ExprEb");
REPLACE_IN_CLANG(
    makeForSimd, &OMPForSimdDirective::Create,
    "_ZN5clang19OMPForSimdDirective6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
    "jN4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtERKNS_21OMPLoopBasedDirective11HelperExprsE");
REPLACE_IN_CLANG(makeParallelFor, &OMPParallelForDirective::Create,
                 "_ZN5clang23OMPParallelForDirective6CreateERKNS_10ASTContextENS_"
                 "14SourceLocationES4_jN4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtERKNS_"
                 "21OMPLoopBasedDirective11HelperExprsEPNS_4ExprEb");
REPLACE_IN_CLANG(
    makeParallelForSimd, &OMPParallelForSimdDirective::Create,
    "_ZN5clang27OMPParallelForSimdDirective6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
    "jN4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtERKNS_21OMPLoopBasedDirective11HelperExprsE");

namespace {

using Clauses = SmallVector<OMPClause *>;
using Exprs = ArrayRef<Expr *>;
using LoopParts = OMPLoopBasedDirective::HelperExprs;

bool isInscan(const OMPClause *clause) {
  const auto *reduction = dyn_cast<OMPReductionClause>(clause);
  return reduction && reduction->getModifier() == OMPC_REDUCTION_inscan;
}

/// The block that has the `scan` directive among its statements, or null.
Stmt **findScanBlock(Stmt *&statement) {
  if (!statement || isa<OMPExecutableDirective, Expr>(statement))
    return nullptr;
  if (auto *block = dyn_cast<CompoundStmt>(statement);
      block && llvm::any_of(block->body(), llvm::IsaPred<OMPScanDirective>))
    return &statement;
  for (Stmt *&child : statement->children())
    if (Stmt **found = findScanBlock(child))
      return found;
  return nullptr;
}

class Rewriter {
public:
  Rewriter(const ASTContext &context, CapturedStmt &region)
      : context_(const_cast<ASTContext &>(context)), region_(region),
        location_(region.getBeginLoc()) {}

  /// Returns the loop's new clauses.
  Clauses rewrite(ArrayRef<OMPClause *> clauses, const LoopParts &loop, bool isSimd) {
    Stmt *nest = region_.getCapturedStmt();
    Stmt **block = findScanBlock(nest);
    Clauses kept, reductions;
    size_t items = 0;
    for (OMPClause *clause : clauses) {
      if (isInscan(clause)) {
        auto &inscan = *cast<OMPReductionClause>(clause);
        items += inscan.varlist_size();
        reductions.push_back(withoutModifier(inscan));
        // What stands in for a data member must still be declared before the loop.
        kept.push_back(OMPFirstprivateClause::Create(context_, location_, location_, location_, {},
                                                     {}, {}, inscan.getPreInitStmt()));
      } else if (!isa<OMPScheduleClause, OMPSafelenClause, OMPSimdlenClause, OMPOrderClause>(
                     clause)) {
        kept.push_back(clause);
      }
    }
    // Clang has yet to report a scan that is missing or incomplete, and needs the clauses for that.
    if (!block || llvm::any_of(kept, llvm::IsaPred<OMPReductionClause>) ||
        !splitPhases(*block, reductions, items))
      return Clauses(clauses);

    kept.push_back(new (context_) OMPScheduleClause(
        location_, location_, location_, location_, location_, OMPC_SCHEDULE_static,
        loop.NumIterations, nullptr, OMPC_SCHEDULE_MODIFIER_unknown, {},
        OMPC_SCHEDULE_MODIFIER_unknown, {}));
    if (isSimd)
      kept.push_back(new (context_) OMPSafelenClause(number(1), location_, location_, location_));
    return kept;
  }

private:
  bool splitPhases(Stmt *&block, const Clauses &reductions, size_t items) {
    const ArrayRef<Stmt *> body(cast<CompoundStmt>(block)->body_begin(),
                                cast<CompoundStmt>(block)->size());
    const ArrayRef<Stmt *> before = body.take_until(llvm::IsaPred<OMPScanDirective>);
    const ArrayRef<Stmt *> after = body.drop_front(before.size() + 1);
    OMPClause *list = cast<OMPScanDirective>(body[before.size()])->clauses().front();
    if (size_t(llvm::range_size(list->children())) < items)
      return false;
    refuseSharedDeclarations(before, sequence(after));
    if (isa<OMPInclusiveClause>(list))
      block = sequence({reduceOnce(sequence(before), reductions), sequence(after)});
    else
      block = sequence({sequence(before), reduceOnce(sequence(after), reductions)});
    return true;
  }

  /// OpenMP makes each phase a block of its own, though the language has them in one.
  void refuseSharedDeclarations(ArrayRef<Stmt *> before, const Stmt *after) const {
    llvm::SmallPtrSet<const Decl *, 8> declared;
    for (Stmt *statement : before)
      if (auto *declarations = dyn_cast<DeclStmt>(statement))
        declared.insert_range(declarations->decls());
    contains(after, [&](const Stmt &part) {
      const auto *use = dyn_cast<DeclRefExpr>(&part);
      const auto *variable = use ? dyn_cast<VarDecl>(use->getDecl()) : nullptr;
      if (!variable || !variable->hasLocalStorage() || use->isNonOdrUse() ||
          !declared.contains(variable))
        return false;
      DiagnosticsEngine &diagnostics = context_.getDiagnostics();
      diagnostics.Report(
          use->getLocation(),
          diagnostics.getCustomDiagID(
              DiagnosticsEngine::Error,
              "%0 is declared before the 'scan' directive, and cannot be used after it"))
          << variable;
      return true;
    });
  }

  OMPClause *withoutModifier(OMPReductionClause &clause) const {
    return makeReductionInClang(
        context_, clause.getBeginLoc(), clause.getLParenLoc(), {}, clause.getColonLoc(),
        clause.getEndLoc(), OMPC_REDUCTION_unknown, llvm::to_vector(clause.varlist()),
        clause.getQualifierLoc(), clause.getNameInfo(), llvm::to_vector(clause.privates()),
        llvm::to_vector(clause.lhs_exprs()), llvm::to_vector(clause.rhs_exprs()),
        llvm::to_vector(clause.reduction_ops()), {}, {}, {}, nullptr, clause.getPostUpdateExpr(),
        llvm::to_vector(clause.private_var_reduction_flags()), clause.getOriginalSharingModifier());
  }

  /// `#pragma omp simd reduction(...)` on a loop that runs `phase` once.
  Stmt *reduceOnce(Stmt *phase, const Clauses &reductions) {
    Expr *name = newVariable();
    const auto assign = [&](int value) {
      const bool isLValue = context_.getLangOpts().CPlusPlus;
      return BinaryOperator::Create(context_, name, number(value), BO_Assign, context_.IntTy,
                                    isLValue ? VK_LValue : VK_PRValue, OK_Ordinary, location_, {});
    };
    LoopParts loop;
    loop.clear(1);
    loop.Counters = {newVariable()};
    loop.PrivateCounters = {newVariable()};
    loop.Inits = loop.Updates = loop.Finals = {number(0)};
    loop.IterationVarRef = name;
    loop.LastIteration = number(0);
    loop.PreCond = number(1);
    loop.Init = assign(1);
    loop.Cond = ImplicitCastExpr::Create(context_, context_.IntTy, CK_LValueToRValue, name, nullptr,
                                         VK_PRValue, {});
    loop.Inc = assign(0);
    Stmt *once = new (context_) ForStmt(context_, loop.Init, loop.Cond, nullptr, loop.Inc, phase,
                                        location_, location_, location_);

    CapturedDecl *owner = CapturedDecl::Create(context_, region_.getCapturedDecl(), 1);
    owner->setContextParam(0, region_.getCapturedDecl()->getContextParam());
    owner->setBody(once);
    Stmt *inlined = CapturedStmt::Create(context_, once, CR_OpenMP, {}, {}, owner,
                                         const_cast<RecordDecl *>(region_.getCapturedRecordDecl()));
    return OMPSimdDirective::Create(context_, location_, location_, 1, reductions, inlined, loop);
  }

  Expr *newVariable() const {
    auto *variable =
        VarDecl::Create(context_, region_.getCapturedDecl(), location_, location_,
                        &context_.Idents.get(".omp.once"), context_.IntTy, nullptr, SC_None);
    variable->setImplicit();
    return DeclRefExpr::Create(context_, {}, {}, variable, false, location_, context_.IntTy,
                               VK_LValue);
  }

  Stmt *sequence(ArrayRef<Stmt *> statements) const {
    return CompoundStmt::Create(context_, statements, {}, location_, location_);
  }

  Expr *number(int value) const {
    return IntegerLiteral::Create(context_, context_.MakeIntValue(value, context_.IntTy),
                                  context_.IntTy, location_);
  }

  ASTContext &context_;
  CapturedStmt &region_;
  SourceLocation location_;
};

bool isMended(const ASTContext &context) {
  return !context.getLangOpts().OpenMPSimd && scans.isOn();
}

/// A loop in a template has no parts yet, and comes again for each instance.
Clauses rewritten(const ASTContext &context, ArrayRef<OMPClause *> clauses, Stmt *region,
                  const LoopParts &loop, bool isSimd) {
  if (llvm::none_of(clauses, isInscan) || !isMended(context) ||
      cast<CapturedStmt>(region)->getCapturedDecl()->isDependentContext())
    return Clauses(clauses);
  return Rewriter(context, *cast<CapturedStmt>(region)).rewrite(clauses, loop, isSimd);
}

} // namespace

/// Only a worksharing loop has `elements`. Without the buffers, its region does not capture them.
OMPReductionClause *makeReduction(const ASTContext &context, SourceLocation a, SourceLocation b,
                                  SourceLocation c, SourceLocation d, SourceLocation e,
                                  OpenMPReductionClauseModifier modifier, Exprs items,
                                  NestedNameSpecifierLoc scope, const DeclarationNameInfo &name,
                                  Exprs copies, Exprs intos, Exprs froms, Exprs operations,
                                  Exprs assignments, Exprs buffers, Exprs elements, Stmt *before,
                                  Expr *after, ArrayRef<bool> isPrivate,
                                  OpenMPOriginalSharingModifier sharing) {
  const SmallVector<Expr *> none(buffers.size());
  if (llvm::any_of(elements, std::identity()) && isMended(context))
    buffers = elements = none;
  restoreReferences();
  startFromInfinity(context, copies);
  SmallVector<Expr *> listed(items);
  for (auto [item, copy] : llvm::zip(listed, copies))
    if (modifier == OMPC_REDUCTION_inscan && !copy)
      item = deferScanItem(context, item);
  return makeReductionInClang(context, a, b, c, d, e, modifier, listed, scope, name, copies, intos,
                              froms, operations, assignments, buffers, elements, before, after,
                              isPrivate, sharing);
}

OMPForDirective *makeFor(const ASTContext &context, SourceLocation start, SourceLocation end,
                         unsigned depth, ArrayRef<OMPClause *> clauses, Stmt *region,
                         const LoopParts &loop, Expr *taskReduction, bool hasCancel) {
  return makeForInClang(context, start, end, depth,
                        rewritten(context, clauses, region, loop, false), region, loop,
                        taskReduction, hasCancel);
}

OMPForSimdDirective *makeForSimd(const ASTContext &context, SourceLocation start,
                                 SourceLocation end, unsigned depth, ArrayRef<OMPClause *> clauses,
                                 Stmt *region, const LoopParts &loop) {
  return makeForSimdInClang(context, start, end, depth,
                            rewritten(context, clauses, region, loop, true), region, loop);
}

OMPParallelForDirective *makeParallelFor(const ASTContext &context, SourceLocation start,
                                         SourceLocation end, unsigned depth,
                                         ArrayRef<OMPClause *> clauses, Stmt *region,
                                         const LoopParts &loop, Expr *taskReduction,
                                         bool hasCancel) {
  return makeParallelForInClang(context, start, end, depth,
                                rewritten(context, clauses, region, loop, false), region, loop,
                                taskReduction, hasCancel);
}

OMPParallelForSimdDirective *makeParallelForSimd(const ASTContext &context, SourceLocation start,
                                                 SourceLocation end, unsigned depth,
                                                 ArrayRef<OMPClause *> clauses, Stmt *region,
                                                 const LoopParts &loop) {
  return makeParallelForSimdInClang(context, start, end, depth,
                                    rewritten(context, clauses, region, loop, true), region, loop);
}

} // namespace opencuda::mend
