// The shared libraries that a program loads, found as the dynamic linker would find them. Nothing
// is run, so the file need not be trusted.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::binary {

struct Library {
  /// As the file that needs it spells it: "libzstd.so.1".
  std::string name;
  /// Empty if it was not found.
  std::string path;
};

/// Direct and indirect ones, each once, in the order of loading. Empty for a file that is not a
/// dynamically linked 64-bit ELF file. What a program opens with dlopen cannot be seen.
llvm::Expected<std::vector<Library>> findLibraries(llvm::StringRef path);

} // namespace opencuda::binary
