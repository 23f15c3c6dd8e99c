// C's literals in Rust's spelling.
#pragma once

#include "tools/migrate/rust/Code.h"
#include "tools/migrate/rust/Names.h"

namespace opencuda::migrate::rust {

Code literalCode(const device::Expression &literal, const Names &names, bool needsType);

/// Up to the first zero byte, in quotes.
std::string quoted(llvm::StringRef bytes);

} // namespace opencuda::migrate::rust
