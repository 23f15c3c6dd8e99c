#include "driver/support/Process.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

namespace opencuda {

llvm::Expected<int> runCommand(const Command &command, llvm::StringRef errorFile) {
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  std::vector<std::optional<llvm::StringRef>> redirects;
  if (!errorFile.empty()) {
    // LLVM writes over the start of an old file and leaves the rest.
    std::ignore = llvm::sys::fs::remove(errorFile);
    redirects = {std::nullopt, std::nullopt, errorFile};
  }
  std::string cause;
  const int status =
      llvm::sys::ExecuteAndWait(command.front(), arguments, std::nullopt, redirects, 0, 0, &cause);
  if (status < 0)
    return failure("'" + command.front() + "' failed: " + cause);
  return status;
}

std::string quoted(const Command &command) {
  std::string text;
  llvm::raw_string_ostream stream(text);
  llvm::ListSeparator space(" ");
  for (const std::string &argument : command)
    llvm::sys::printArg(stream << space, argument, /*Quote=*/argument.empty());
  return text;
}

} // namespace opencuda
