#include "driver/diagnostics/Capture.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/ScopeExit.h>
#include <llvm/Support/FileSystem.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace opencuda::diagnostics {

llvm::Expected<std::vector<Diagnostic>> capture(llvm::function_ref<void()> action) {
  const int log = memfd_create("diagnostics", MFD_CLOEXEC);
  const int original = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0);
  const llvm::scope_exit closeBoth([&] {
    close(log);
    close(original);
  });
  // Appending keeps processes that run side by side from writing over each other.
  if (log < 0 || original < 0 || fcntl(log, F_SETFL, O_APPEND) != 0)
    return failure("cannot capture the messages: " + llvm::errnoAsErrorCode().message());
  dup2(log, STDERR_FILENO);
  action();
  dup2(original, STDERR_FILENO);

  llvm::SmallString<0> text;
  lseek(log, 0, SEEK_SET);
  if (llvm::Error error = llvm::sys::fs::readNativeFileToEOF(log, text))
    return error;
  return parse(text);
}

} // namespace opencuda::diagnostics
