// Clang: runs a worksharing loop with `scan` twice, around a buffer for all iterations. That drops
//   the variable's first value, and each thread has a buffer of its own unless `parallel` is on the
//   line.
// Right: the result is that of the iterations in order. Such a loop has no schedule clause, so one
//   thread may run them all. Each input phase becomes a reduction into the original variables,
//   which the scan phase then reads. On the host, ScanBlocks.cpp shares out the common loops.
// Test: tests/programs/openmp/scans.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/ReductionClause.h"
#include "driver/mend/openmp/reductions/ScanStatements.h"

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

class Rewriter : ScanStatements {
public:
  using ScanStatements::ScanStatements;

  /// Returns the loop's new clauses.
  Clauses rewrite(ArrayRef<OMPClause *> clauses, LoopParts &loop, bool isSimd) {
    Stmt *nest = region.getCapturedStmt();
    Stmt **block = findScanBlock(nest);
    Clauses kept, reductions;
    size_t items = 0;
    for (OMPClause *clause : clauses) {
      if (isInscan(clause)) {
        auto &inscan = *cast<OMPReductionClause>(clause);
        items += inscan.varlist_size();
        reductions.push_back(withoutModifier(inscan));
        // What stands in for a data member must still be declared before the loop.
        kept.push_back(OMPFirstprivateClause::Create(context, location, location, location, {}, {},
                                                     {}, inscan.getPreInitStmt()));
      } else if (!isa<OMPScheduleClause, OMPSafelenClause, OMPSimdlenClause, OMPOrderClause>(
                     clause)) {
        kept.push_back(clause);
      }
    }
    // Clang has yet to report a scan that is missing or incomplete, and needs the clauses for that.
    const std::optional<ScanPhases> phases = block ? splitPhases(*block, items) : std::nullopt;
    if (!phases || llvm::any_of(kept, llvm::IsaPred<OMPReductionClause>))
      return Clauses(clauses);

    Expr *chunk = loop.NumIterations;
    if (const auto *plain = dyn_cast<ForStmt>(nest); plain && plain->getBody() == *block &&
                                                     !context.getLangOpts().OpenMPIsTargetDevice &&
                                                     llvm::all_of(clauses, allowsBlocks)) {
      *block = scanInBlocks(*this, *phases, reductions, loop);
      kept.push_back(OMPOrderedClause::Create(context, nullptr, 0, location, location, location));
      chunk = number(1);
    } else if (phases->isInclusive) {
      *block = sequence({once(phases->input, reductions), phases->scan});
    } else {
      *block = sequence({phases->scan, once(phases->input, reductions)});
    }
    kept.push_back(new (context) OMPScheduleClause(
        location, location, location, location, location, OMPC_SCHEDULE_static, chunk, nullptr,
        OMPC_SCHEDULE_MODIFIER_unknown, {}, OMPC_SCHEDULE_MODIFIER_unknown, {}));
    if (isSimd)
      kept.push_back(new (context) OMPSafelenClause(number(1), location, location, location));
    return kept;
  }

private:
  std::optional<ScanPhases> splitPhases(Stmt *block, size_t items) const {
    const ArrayRef<Stmt *> body(cast<CompoundStmt>(block)->body_begin(),
                                cast<CompoundStmt>(block)->size());
    const ArrayRef<Stmt *> before = body.take_until(llvm::IsaPred<OMPScanDirective>);
    const ArrayRef<Stmt *> after = body.drop_front(before.size() + 1);
    OMPClause *list = cast<OMPScanDirective>(body[before.size()])->clauses().front();
    if (size_t(llvm::range_size(list->children())) < items)
      return std::nullopt;
    refuseSharedDeclarations(before, sequence(after));
    if (isa<OMPInclusiveClause>(list))
      return ScanPhases{.input = sequence(before), .scan = sequence(after), .isInclusive = true};
    return ScanPhases{.input = sequence(after), .scan = sequence(before), .isInclusive = false};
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
      DiagnosticsEngine &diagnostics = context.getDiagnostics();
      reportError(diagnostics, use->getLocation(),
                  "%0 is declared before the 'scan' directive, and cannot be used after it")
          << variable;
      return true;
    });
  }

  OMPClause *withoutModifier(OMPReductionClause &clause) const {
    return makeReductionInClang(
        context, clause.getBeginLoc(), clause.getLParenLoc(), {}, clause.getColonLoc(),
        clause.getEndLoc(), OMPC_REDUCTION_unknown, llvm::to_vector(clause.varlist()),
        clause.getQualifierLoc(), clause.getNameInfo(), llvm::to_vector(clause.privates()),
        llvm::to_vector(clause.lhs_exprs()), llvm::to_vector(clause.rhs_exprs()),
        llvm::to_vector(clause.reduction_ops()), {}, {}, {}, nullptr, clause.getPostUpdateExpr(),
        llvm::to_vector(clause.private_var_reduction_flags()), clause.getOriginalSharingModifier());
  }
};

bool isMended(const ASTContext &context) {
  return !context.getLangOpts().OpenMPSimd && scans.isOn();
}

/// A loop in a template has no parts yet, and comes again for each instance.
Clauses rewritten(const ASTContext &context, ArrayRef<OMPClause *> clauses, Stmt *region,
                  LoopParts &loop, bool isSimd) {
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
  LoopParts parts = loop;
  const Clauses kept = rewritten(context, clauses, region, parts, false);
  return makeForInClang(context, start, end, depth, kept, region, parts, taskReduction, hasCancel);
}

OMPForSimdDirective *makeForSimd(const ASTContext &context, SourceLocation start,
                                 SourceLocation end, unsigned depth, ArrayRef<OMPClause *> clauses,
                                 Stmt *region, const LoopParts &loop) {
  LoopParts parts = loop;
  const Clauses kept = rewritten(context, clauses, region, parts, true);
  return makeForSimdInClang(context, start, end, depth, kept, region, parts);
}

OMPParallelForDirective *makeParallelFor(const ASTContext &context, SourceLocation start,
                                         SourceLocation end, unsigned depth,
                                         ArrayRef<OMPClause *> clauses, Stmt *region,
                                         const LoopParts &loop, Expr *taskReduction,
                                         bool hasCancel) {
  LoopParts parts = loop;
  const Clauses kept = rewritten(context, clauses, region, parts, false);
  return makeParallelForInClang(context, start, end, depth, kept, region, parts, taskReduction,
                                hasCancel);
}

OMPParallelForSimdDirective *makeParallelForSimd(const ASTContext &context, SourceLocation start,
                                                 SourceLocation end, unsigned depth,
                                                 ArrayRef<OMPClause *> clauses, Stmt *region,
                                                 const LoopParts &loop) {
  LoopParts parts = loop;
  const Clauses kept = rewritten(context, clauses, region, parts, true);
  return makeParallelForSimdInClang(context, start, end, depth, kept, region, parts);
}

} // namespace opencuda::mend
