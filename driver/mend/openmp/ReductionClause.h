// The mends that change a `reduction` clause as Clang makes it. Scans.cpp calls each in turn.
#pragma once

#include <clang/AST/Expr.h>

namespace opencuda::mend {

/// `copies` name the private variables, and are null in a template.
void startFromInfinity(const clang::ASTContext &context, llvm::ArrayRef<clang::Expr *> copies);

/// The item as it must stand in a template, for Clang to leave it to the instance.
clang::Expr *deferScanItem(const clang::ASTContext &context, clang::Expr *item);

} // namespace opencuda::mend
