// Lets a mend add clauses to a directive, as if the user had written them after the others.
#pragma once

#include <clang/AST/OpenMPClause.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

/// A directive whose clauses the parser has read, and whose body it has not. One in a template
/// comes again for each instance, with what was added among its written clauses.
struct Directive {
  clang::SemaOpenMP &sema;
  clang::OpenMPDirectiveKind kind;
  clang::SourceLocation location;
  /// Those that take a list of variables. In an instance, only the kinds that Directive.cpp
  /// follows.
  llvm::SmallVector<clang::OMPClause *> written = {};
  llvm::SmallVector<clang::OMPClause *> added = {};

  template <typename Clause> auto clauses() const {
    return llvm::map_range(llvm::make_filter_range(written, llvm::IsaPred<Clause>),
                           llvm::CastTo<Clause>);
  }

  void addMap(clang::OpenMPMapClauseKind type, llvm::ArrayRef<clang::Expr *> items);
};

/// The variable or data member that an item of a clause is, or is a part of; or null. In a
/// data-sharing clause outside templates, Clang puts a reference of its own in place of a member.
const clang::ValueDecl *variableOf(const clang::Expr *item);

// The mends that add clauses. Directive.cpp calls each in turn.
void mapLastValues(Directive &directive);

} // namespace opencuda::mend
