// Builds expressions and simple statements where there is no Sema to do it, from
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
  /// Counts through all the dimensions.
  clang::Expr *elementsOf(clang::QualType array) const;
  clang::Expr *asLong(clang::Expr *integer) const;
  clang::Expr *arithmetic(clang::Expr *left, clang::BinaryOperatorKind operation,
                          clang::Expr *right) const;

  clang::Expr *nameOf(clang::ValueDecl *variable) const;
  /// For use in a construct's body, where it means the private or captured copy.
  clang::Expr *nameOfCaptured(clang::ValueDecl *variable) const;
  clang::Expr *valueOf(clang::Expr *operand) const;
  clang::Expr *addressOf(clang::Expr *place) const;
  /// (type *)&place
  clang::Expr *addressAs(clang::QualType type, clang::Expr *place) const;
  clang::Expr *subscript(clang::Expr *arrayOrPointer, clang::Expr *index) const;
  /// pointer[:length]
  clang::Expr *section(clang::Expr *pointer, clang::Expr *length) const;
  /// How many elements a section that has no length takes from its array.
  clang::Expr *defaultLength(clang::ArraySectionExpr &section) const;

  /// A local variable with no name, which starts with this scalar value.
  clang::VarDecl *variable(clang::DeclContext *owner, clang::Expr *value) const;
  clang::Stmt *declaration(clang::Decl *variable) const;
  /// Both sides have the same scalar type.
  clang::Expr *assignment(clang::Expr *place, clang::Expr *value) const;
  clang::Stmt *onlyIf(clang::Expr *condition, clang::Stmt *statement) const;
  clang::Stmt *block(llvm::ArrayRef<clang::Stmt *> statements) const;

  clang::ASTContext &context;
  clang::SourceLocation location;

private:
  clang::Expr *convert(clang::Expr *operand, clang::QualType type, clang::CastKind kind) const;
};

} // namespace opencuda::mend
