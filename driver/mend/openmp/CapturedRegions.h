// The steps of the mends that act as Clang opens and closes the body of a directive.
#pragma once

#include "driver/mend/openmp/Directive.h"

namespace opencuda::mend {

// Before the body:
void hideCopiedDeclarations(const Directive &directive);
void hideReducedMembers(const Directive &directive);
// After it:
void restoreDeclarations(const Directive &directive);
void refuseNestedMembers(const Directive &directive, const clang::Stmt *body);
void mapSharedItems(Directive &directive);

/// Whether the variable is `declare target`, even if that is hidden at the moment.
bool isDeclaredForTarget(const clang::ValueDecl *variable);

} // namespace opencuda::mend
