// Numbers for the mangled names of types that have no name, on which all passes agree.
#pragma once

#include <clang/AST/Decl.h>

namespace opencuda::mend {

/// The function, class or namespace in whose mangled name the declaration's is nested.
const clang::DeclContext *scopeOf(const clang::Decl &declaration);

/// Comes from the type's line, so code that only one pass sees does not change it. No two calls for
/// one `owner` give the same number. What is `setApart` is counted by itself within its line.
unsigned takeSourceNumber(const clang::TagDecl &type, const clang::Decl *owner,
                          bool setApart = false);

} // namespace opencuda::mend
