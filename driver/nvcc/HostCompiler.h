// Clang compiles the host code whatever -ccbin says, but as that compiler would.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::nvcc {

struct HostCompiler {
  /// The flags that choose its C++ library, and those that a wrapper such as mpicxx adds.
  std::vector<std::string> compileFlags, linkFlags;
};

/// `name` is a program, or the folder of one.
llvm::Expected<HostCompiler> askHostCompiler(std::string name);

} // namespace opencuda::nvcc
