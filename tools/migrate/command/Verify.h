// Builds and runs the original and a translation, and compares them.
#pragma once

#include "driver/support/Files.h"
#include "tools/migrate/command/Compare.h"
#include "tools/migrate/command/Inputs.h"
#include "tools/migrate/command/Report.h"

namespace opencuda::migrate {

struct VerifyOptions {
  Leeway leeway;
  /// For the program, as a shell would split them.
  std::string arguments;
  unsigned seconds = 300;
};

/// Builds the original once, for all targets. Nothing is built or run in the user's folders.
class Verifier {
public:
  Verifier(const Input &input, const CudaProgram &program, const VerifyOptions &options,
           ScratchFolder scratch)
      : input_(input), program_(program), options_(options), scratch_(std::move(scratch)) {}

  llvm::Expected<Verification> verify(const Target &target, const std::string &folder);

private:
  struct Run {
    int status = 0;
    std::string output, errors;
  };

  llvm::Error buildOriginal();
  llvm::Expected<Run> runOriginal();
  /// `start` is given a script that takes the program and its arguments.
  llvm::Expected<Run> run(llvm::function_ref<Command(const std::string &)> start);
  llvm::Expected<Verification> compare(const Run &translated);

  const Input &input_;
  const CudaProgram &program_;
  const VerifyOptions &options_;
  ScratchFolder scratch_;
  std::optional<Run> original_, repeated_;
  /// Why there is nothing to compare with.
  std::string originalProblem_;
};

} // namespace opencuda::migrate
