// Prints a function.
#pragma once

#include "tools/migrate/rust/Expressions.h"
#include "tools/migrate/rust/Prepare.h"
#include "tools/migrate/rust/Writer.h"

namespace opencuda::migrate::rust {

/// `qualifiers` come before `fn`.
void printFunction(const device::Function &function, const Body &body, llvm::StringRef qualifiers,
                   Crate &crate, Writer &out);

/// The generic struct that holds a variable with more alignment than its type has.
std::string alignedType(const device::Variable &variable);

/// The expression that gives a shared variable its storage.
std::string sharedStorage(const device::Variable &variable, const Names &names);

} // namespace opencuda::migrate::rust
