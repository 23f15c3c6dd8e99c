// Lets a mend take arrays of variable length out of Clang's hands, in the clauses that cannot hold
// them. Sema sees them with a fixed length, and the code generator does not see them at all.
#pragma once

#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/OpenMPClause.h>

namespace opencuda::mend {

inline bool hasVariableLength(const clang::Expr *item) {
  return item->getType()->isVariableArrayType();
}

/// Calls `makeClause`, for which such items have one element if a mend takes care of them.
clang::OMPClause *withFixedLengths(clang::OpenMPClauseKind kind,
                                   llvm::ArrayRef<clang::Expr *> items,
                                   llvm::function_ref<clang::OMPClause *()> makeClause);

/// Takes items out of their clauses until it is destroyed.
class HiddenItems {
public:
  using Test = llvm::function_ref<bool(const clang::Expr *item)>;

  HiddenItems() = default;
  HiddenItems(const HiddenItems &) = delete;
  ~HiddenItems();

  void hide(const clang::OMPPrivateClause &clause, Test test) { hide(clause, 2, test); }
  void hide(const clang::OMPFirstprivateClause &clause, Test test) { hide(clause, 3, test); }
  void hide(const clang::OMPCopyprivateClause &clause, Test test) { hide(clause, 4, test); }
  void hide(const clang::OMPLastprivateClause &clause, Test test) { hide(clause, 5, test); }

private:
  /// A clause ends with its items, followed by further lists with one expression for each item.
  struct Lists {
    clang::Expr **start;
    unsigned *itemCount;
    unsigned fullCount;
    llvm::SmallVector<clang::Expr *> full;
  };

  template <typename Clause> void hide(const Clause &clause, unsigned listCount, Test test) {
    auto &changeable = const_cast<Clause &>(clause);
    hide(changeable.varlist_begin(), changeable.NumVars, listCount, test);
  }
  void hide(clang::Expr **start, unsigned &itemCount, unsigned listCount, Test test);

  llvm::SmallVector<Lists, 0> changed_;
};

/// What a clause has for copying an item: `assignment` copies `source` to `destination`, which
/// name variables that stand for one element each.
struct ElementCopy {
  const clang::Expr *destination;
  const clang::Expr *source;
  const clang::Expr *assignment;
};

/// A pointer to the first element of an array of any rank.
clang::Expr *firstElementOf(const Expressions &make, clang::Expr *array);

/// A loop that copies an array of this type. `to` and `from` point at first elements.
clang::Stmt *copyElements(const Expressions &make, clang::QualType array, clang::Expr *to,
                          clang::Expr *from, const ElementCopy &copy);

// Whether the mends that take care of such items are on.
bool areTaskItemsMended();
bool areBroadcastsMended();

} // namespace opencuda::mend
