// The steps of the mends that act as Clang opens and closes the body of a directive.
#pragma once

#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

// Before the body:
void hideReducedMembers(const Directive &directive);
// Before each captured region ends:
void captureCopiedArrays(const clang::Stmt *code);
// After the body:
void restoreReducedMembers(const Directive &directive);
void mapSharedItems(Directive &directive);
// After each captured region that is inside one of `outer`:
void captureLengthsOf(const clang::CapturedStmt &inner, const Directive &outer);

/// Whether the variable is `declare target`, even if that is hidden at the moment.
bool isDeclaredForTarget(const clang::ValueDecl *variable);

} // namespace opencuda::mend
