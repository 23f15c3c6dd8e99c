// Changes how a finished target construct takes a variable.
#pragma once

#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

/// Whether a clause of one of these kinds, written or implied, names the variable or a part of it.
template <typename... Clauses>
bool isListed(const clang::ValueDecl *variable, const clang::OMPExecutableDirective &directive) {
  return llvm::any_of(directive.clauses(), [&](clang::OMPClause *clause) {
    return isa<Clauses...>(clause) && llvm::any_of(clause->children(), [&](clang::Stmt *item) {
             return item && variableOf(cast<clang::Expr>(item)) == variable;
           });
  });
}

/// Whether it is firstprivate though no written clause names it.
bool isImplicitlyFirstprivate(const clang::VarDecl *variable,
                              const clang::OMPExecutableDirective &target);

/// Takes the variable out of the firstprivate clauses, and has every part of the construct take it
/// by reference. It is then mapped as any object is, but the target part still takes a pointer by
/// value, so that it is translated.
void shareFirstprivate(clang::ASTContext &context, clang::OMPExecutableDirective &target,
                       clang::VarDecl *variable);

} // namespace opencuda::mend
