// One run of the command: each program is analysed once, then translated, written and checked for
// each target.
#pragma once

#include "tools/migrate/command/Verify.h"

namespace opencuda::migrate {

struct Migration {
  std::vector<const Target *> targets;
  std::string output;
  bool dryRun = false;
  bool force = false;
  std::optional<VerifyOptions> verify;
};

/// A report for each target. A program that does not parse is told there and on standard error, and
/// does not stop the others.
llvm::Expected<std::vector<Report>> migrate(const Migration &migration,
                                            llvm::ArrayRef<Input> inputs);

} // namespace opencuda::migrate
