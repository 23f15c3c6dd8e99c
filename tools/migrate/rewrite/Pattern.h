// The patterns of the mapping tables.
#pragma once

#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>

#include <string>

namespace opencuda::migrate {

/// $0 to $9 and ${10} on become those of `parts`; $(0) is in parentheses unless it is a name, a
/// number or a call; $$ is a dollar sign.
std::string fillPattern(llvm::StringRef pattern, llvm::ArrayRef<std::string> parts);

/// How many parts it needs.
size_t partsOfPattern(llvm::StringRef pattern);

} // namespace opencuda::migrate
