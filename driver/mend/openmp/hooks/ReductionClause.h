// The steps of the mends that change a `reduction` clause while Clang reads and makes it.
#pragma once

#include <clang/AST/Expr.h>

namespace clang {
class Sema;
} // namespace clang

namespace opencuda::mend {

struct Directive;

/// Returns the item with a section for each dimension that it has left.
clang::Expr *completeRows(const Directive &directive, clang::Expr *item);

/// Has a section name the data member itself, and not an outer construct's copy of it.
void putMemberBack(clang::Expr *item);

/// Gives a length to each section that runs to the end of a variable-length array.
void closeSections(clang::Sema &sema, clang::Expr *item);

/// The item as it must stand in a template, for Clang to leave it to the instance.
clang::Expr *deferScanItem(const clang::ASTContext &context, clang::Expr *item);

/// `copies` name the private variables, and are null in a template.
void startFromInfinity(const clang::ASTContext &context, llvm::ArrayRef<clang::Expr *> copies);

/// Undoes what let references pass the checks of the clause that is now complete.
void restoreReferences();

} // namespace opencuda::mend
