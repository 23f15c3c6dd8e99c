// The linker that CMake is told to use for CUDA targets. A project that looked for the toolkit
// before it enabled CUDA names NVIDIA's libraries by their paths, so this puts the mirror's in
// their place.
#include "driver/nvcc/Nvcc.h"
#include "driver/options/ResponseFiles.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"
#include "driver/support/Installation.h"
#include "driver/support/Process.h"
#include "driver/toolkit/Toolkit.h"

#include <llvm/Support/Path.h>

namespace opencuda::nvcc {

int runHostLink(llvm::StringRef program, llvm::ArrayRef<const char *> arguments) {
  using llvm::sys::path::parent_path;
  auto words = expandResponseFiles(arguments);
  if (!words)
    return report(words.takeError());
  Command command{Installation::ofThisProgram().clang() + "++",
                  "-L" + joinPath(parent_path(parent_path(program)), "lib64")};
  for (const std::string &word : *words) {
    const llvm::StringRef library = replacedLibraryIn(word);
    command.push_back(library.empty() ? word : ("-l" + library).str());
  }
  auto status = runCommand(command);
  return status ? *status : report(status.takeError());
}

} // namespace opencuda::nvcc
