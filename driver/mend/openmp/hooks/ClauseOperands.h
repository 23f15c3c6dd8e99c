// The expressions that a clause evaluates, as opposed to the items that it lists.
#pragma once

#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

/// Conditions, counts and chunk sizes, the step of `linear`, and the bounds of reduced sections.
llvm::SmallVector<clang::Stmt *> operandsOf(clang::OMPClause &clause);

/// Just before the body's regions close, gives them what they need to evaluate the operands.
void passOperands(const Directive &directive, llvm::ArrayRef<clang::OMPClause *> clauses);

} // namespace opencuda::mend
