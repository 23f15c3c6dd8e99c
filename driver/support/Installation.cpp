#include "driver/support/Installation.h"

#include "driver/support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda {

std::string Installation::program() {
  return llvm::sys::fs::getMainExecutable("opencuda", nullptr);
}

Installation Installation::ofThisProgram() {
  using llvm::sys::path::parent_path;
  return {joinPath(parent_path(parent_path(program())), OPENCUDA_RUNTIME_SUBDIR),
          OPENCUDA_LLVM_ROOT};
}

const char *productVersion() { return OPENCUDA_VERSION; }

} // namespace opencuda
