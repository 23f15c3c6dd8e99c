#include "tools/command/Tools.h"

#include "driver/support/Files.h"
#include "driver/toolkit/Toolkit.h"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

namespace opencuda {

std::optional<std::string> findTool(llvm::StringRef name) {
  if (const auto onPath = llvm::sys::findProgramByName(name))
    return *onPath;
  if (const auto toolkit = expectedToOptional(findToolkit("", "")))
    if (std::string path = joinPath(toolkit->root, "bin/" + name); llvm::sys::fs::can_execute(path))
      return path;
  return std::nullopt;
}

std::string thisProgram() { return llvm::sys::fs::getMainExecutable("opencuda", nullptr); }

} // namespace opencuda
