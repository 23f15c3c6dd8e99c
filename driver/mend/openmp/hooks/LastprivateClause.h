// The steps of the mends that change a `lastprivate` clause as Clang makes it.
#pragma once

#include <clang/AST/Expr.h>

namespace opencuda::mend {

/// The expression that copies the last value. `assignment` copies `source` to `destination`, which
/// for an array stand for its first elements.
clang::Expr *assignEveryElement(const clang::Expr &item, clang::Expr *source,
                                clang::Expr *destination, clang::Expr *assignment);

} // namespace opencuda::mend
