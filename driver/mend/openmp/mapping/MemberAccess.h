// Describes an expression such as `p->inner.rows[i].size` by the members that it goes through.
#pragma once

#include "driver/mend/openmp/hooks/Expressions.h"

#include <optional>

namespace opencuda::mend {

struct ByteRange {
  int64_t begin = 0, end = 0;

  bool holds(ByteRange other) const { return begin <= other.begin && other.end <= end; }
  ByteRange joinedWith(ByteRange other) const {
    return {std::min(begin, other.begin), std::max(end, other.end)};
  }
};

struct MemberAccess {
  struct Step {
    /// Null for a subscript, a section or a dereference.
    const clang::FieldDecl *field = nullptr;
    /// The outermost structure that holds the field through members alone, and where it does.
    clang::Expr *object = nullptr;
    ByteRange bytes = {};
    /// False where the place depends on a virtual base, or the field is a bit-field. `bytes` are
    /// then all of the object.
    bool isExact = true;
  };

  clang::Expr *expression;
  /// Null for `this`.
  const clang::VarDecl *variable;
  llvm::SmallVector<Step, 4> steps = {};

  /// Nothing if the expression does not start from a variable or `this`.
  static std::optional<MemberAccess> of(clang::Expr *expression, const Expressions &make);

  /// Whether both start alike for this many steps, or until one ends. Subscripts are not compared.
  bool follows(const MemberAccess &other, size_t count) const;
  bool entersObjectAt(size_t step) const;
  /// The last step that stays in the object of `step`.
  size_t lastInObject(size_t step) const;
};

/// The expression that the last step of an access starts from, or null if it has no steps.
clang::Expr *baseOfAccess(clang::Expr *expression);

} // namespace opencuda::mend
