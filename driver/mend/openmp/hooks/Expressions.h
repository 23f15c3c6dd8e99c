// Builds expressions about addresses and array sections where there is no Sema to do it, from
// operands that Sema has checked. Integers are computed as `long`.
#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/Expr.h>

namespace opencuda::mend {

struct Expressions {
  Expressions(clang::ASTContext &context, clang::SourceLocation location)
      : context(context), location(location) {}

  clang::Expr *number(int value) const;
  clang::Expr *sizeOf(clang::QualType type) const;
  clang::Expr *asLong(clang::Expr *integer) const;
  clang::Expr *arithmetic(clang::Expr *left, clang::BinaryOperatorKind operation,
                          clang::Expr *right) const;

  clang::Expr *nameOf(clang::ValueDecl *variable) const;
  clang::Expr *valueOf(clang::Expr *operand) const;
  clang::Expr *addressOf(clang::Expr *place) const;
  clang::Expr *subscript(clang::Expr *arrayOrPointer, clang::Expr *index) const;
  /// pointer[:length]
  clang::Expr *section(clang::Expr *pointer, clang::Expr *length) const;
  /// How many elements a section that has no length takes from its array.
  clang::Expr *defaultLength(clang::ArraySectionExpr &section) const;

  clang::ASTContext &context;
  clang::SourceLocation location;

private:
  clang::Expr *convert(clang::Expr *operand, clang::QualType type, clang::CastKind kind) const;
};

} // namespace opencuda::mend
