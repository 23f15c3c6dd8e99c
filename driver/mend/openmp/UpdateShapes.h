// What the mend `updateShapes` shares with `mapIterators`, which takes the updates that it leaves.
#pragma once

#include <clang/AST/StmtOpenMP.h>

namespace opencuda::mend {

/// The same update for the code generator, without its iterator modifiers.
clang::OMPTargetUpdateDirective *
withShapesSpelledOut(const clang::OMPTargetUpdateDirective &update);

/// The iterator modifier of a `to` or `from` clause, or null.
clang::Expr *iteratorsOf(const clang::OMPClause *clause);

} // namespace opencuda::mend
