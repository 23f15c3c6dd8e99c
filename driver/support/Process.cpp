#include "driver/support/Process.h"

#include "driver/support/Errors.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

namespace opencuda {
namespace {

/// Negative, with a cause, if the program could not be run or was killed.
int execute(const Command &command, llvm::ArrayRef<std::optional<llvm::StringRef>> redirects,
            std::string &cause) {
  const std::vector<llvm::StringRef> arguments(command.begin(), command.end());
  return llvm::sys::ExecuteAndWait(command.front(), arguments, std::nullopt, redirects, 0, 0,
                                   &cause);
}

} // namespace

llvm::Expected<Capture> Capture::create() {
  Capture capture(memfd_create("opencuda-output", MFD_CLOEXEC));
  // Appending keeps processes that run side by side from writing over each other.
  if (fcntl(capture.descriptor_, F_SETFL, O_APPEND) != 0)
    return failure("cannot capture a program's output: " + llvm::errnoAsErrorCode().message());
  return capture;
}

Capture::~Capture() {
  if (descriptor_ >= 0)
    close(descriptor_);
}

void Capture::replace(int stream) const { dup2(descriptor_, stream); }

void Capture::replaceDuring(int stream, llvm::function_ref<void()> action) const {
  const int original = fcntl(stream, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  replace(stream);
  action();
  dup2(original, stream);
  close(original);
}

std::string Capture::text() const {
  llvm::SmallString<0> text;
  lseek(descriptor_, 0, SEEK_SET);
  llvm::consumeError(llvm::sys::fs::readNativeFileToEOF(descriptor_, text));
  return std::string(text);
}

llvm::Expected<int> runCommand(const Command &command) {
  std::string cause;
  const int status = execute(command, {}, cause);
  if (status < 0)
    return failure("'" + command.front() + "' failed: " + cause);
  return status;
}

llvm::Expected<Captured> runCaptured(const Command &command) {
  auto output = Capture::create();
  auto errors = output ? Capture::create() : output.takeError();
  if (!errors)
    return errors.takeError();
  int status = 0;
  std::string cause;
  const auto run = [&] { status = execute(command, {"", std::nullopt, std::nullopt}, cause); };
  output->replaceDuring(STDOUT_FILENO, [&] { errors->replaceDuring(STDERR_FILENO, run); });
  return Captured{status, output->text(), errors->text() + cause};
}

llvm::Expected<std::string> outputOf(const Command &command) {
  auto result = runCaptured(command);
  if (!result)
    return result.takeError();
  if (result->status == 0)
    return std::move(result->output);
  return failure("'" + command.front() +
                 "' failed: " + llvm::StringRef(result->errors + "\n" + result->output).trim());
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
