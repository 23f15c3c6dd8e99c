// Builds the statements that take the place of a loop's `scan` directive.
#pragma once

#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

using LoopParts = clang::OMPLoopBasedDirective::HelperExprs;

struct ScanStatements : Expressions {
  ScanStatements(const clang::ASTContext &context, clang::CapturedStmt &region)
      : Expressions(const_cast<clang::ASTContext &>(context), region.getBeginLoc()),
        region(region) {}

  /// The variable has yet to be declared.
  clang::Expr *newVariable(clang::QualType type) const;
  clang::Expr *assign(clang::Expr *place, clang::Expr *value) const;
  clang::Stmt *sequence(llvm::ArrayRef<clang::Stmt *> statements) const;
  /// The body of a directive that stays in the function of `region`.
  clang::Stmt *inlined(clang::Stmt *body) const;
  /// `#pragma omp simd` with these clauses, on a loop that runs `body` once.
  clang::Stmt *once(clang::Stmt *body, llvm::ArrayRef<clang::OMPClause *> clauses) const;

  clang::CapturedStmt &region;
};

struct ScanPhases {
  clang::Stmt *input;
  clang::Stmt *scan;
  bool isInclusive;
};

/// Whether scanInBlocks can deal with this clause of the loop.
bool allowsBlocks(const clang::OMPClause *clause);

/// Returns the body of an `ordered` loop whose iterations are blocks of the original ones, and
/// shortens `loop` to match.
clang::Stmt *scanInBlocks(const ScanStatements &build, const ScanPhases &phases,
                          llvm::ArrayRef<clang::OMPClause *> reductions, LoopParts &loop);

} // namespace opencuda::mend
