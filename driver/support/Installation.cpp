#include "driver/support/Installation.h"

#include "driver/support/Files.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

namespace opencuda {

Installation Installation::ofThisProgram() {
  using llvm::sys::path::parent_path;
  const std::string program = llvm::sys::fs::getMainExecutable("opencuda", nullptr);
  return {joinPath(parent_path(parent_path(program)), OPENCUDA_RUNTIME_SUBDIR), OPENCUDA_LLVM_ROOT};
}

const char *productVersion() { return OPENCUDA_VERSION; }

} // namespace opencuda
