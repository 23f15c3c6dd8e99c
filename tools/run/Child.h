// Runs the user's program in the foreground, and outlives it so that scratch files can be removed.
#pragma once

#include "driver/support/Process.h"

namespace opencuda::run {

struct Ending {
  /// As a shell reports it: 128 more than the number of a fatal signal.
  int status = 0;
  int signal = 0;

  /// The user, or whatever started us, wants everything to stop.
  bool wasInterrupted() const;
  /// "exit status 3" or "Segmentation fault"
  std::string text() const;
};

enum class Output { Standard, ToStandardError };

llvm::Expected<Ending> runChild(const Command &command, Output output = Output::Standard);

} // namespace opencuda::run
