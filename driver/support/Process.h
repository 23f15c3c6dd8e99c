// Running other programs, and capturing what they print.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda {

/// A program's path, then its arguments.
using Command = std::vector<std::string>;

/// A file in memory that takes the place of an output stream, in this process or in a child.
class Capture {
public:
  static llvm::Expected<Capture> create();
  Capture(Capture &&other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
  ~Capture();

  /// From now on, this process and those that it starts write here.
  void replace(int stream) const;
  /// The same, until `action` returns.
  void replaceDuring(int stream, llvm::function_ref<void()> action) const;

  /// All that has been written so far.
  std::string text() const;

private:
  explicit Capture(int descriptor) : descriptor_(descriptor) {}

  int descriptor_;
};

/// Returns the exit status.
llvm::Expected<int> runCommand(const Command &command);

struct Captured {
  /// Negative if the program could not be run or was killed; `errors` then ends with the cause.
  int status = 0;
  std::string output;
  std::string errors;
};

/// Runs it with nothing on its standard input.
llvm::Expected<Captured> runCaptured(const Command &command);

/// What a command prints on standard output. If it fails, the error holds all that it printed.
llvm::Expected<std::string> outputOf(const Command &command);

/// As a shell would read it back.
std::string quoted(const Command &command);

} // namespace opencuda
