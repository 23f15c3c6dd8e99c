// Where our own files and LLVM's are.
#pragma once

#include <string>

namespace opencuda {

struct Installation {
  /// The libraries, bitcode and headers that programs are built with.
  std::string runtimeFolder;
  std::string llvmFolder;

  /// Found from the running executable, so that a moved copy works.
  static Installation ofThisProgram();

  /// The path of `opencuda`, to which our other commands are links.
  static std::string program();

  std::string clang() const { return llvmFolder + "/bin/clang"; }
};

/// "0.1.0"
const char *productVersion();

} // namespace opencuda
