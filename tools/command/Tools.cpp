#include "tools/command/Tools.h"

#include "driver/support/Errors.h"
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

llvm::Expected<std::string> outputOf(const Command &command) {
  auto scratch = ScratchFolder::create();
  if (!scratch)
    return scratch.takeError();
  const std::string output = joinPath(scratch->path(), "output");
  const std::string errors = joinPath(scratch->path(), "errors");
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  std::string cause;
  if (llvm::sys::ExecuteAndWait(command.front(), arguments, std::nullopt, {"", output, errors}, 0,
                                0, &cause) == 0)
    return readFile(output);
  for (const std::string &file : {errors, output})
    cause += "\n" + expectedToOptional(readFile(file)).value_or("");
  return failure("'" + command.front() + "' failed: " + llvm::StringRef(cause).trim());
}

std::string thisProgram() { return llvm::sys::fs::getMainExecutable("opencuda", nullptr); }

} // namespace opencuda
