// The subcommands that look into built files, ours and other compilers'.
#pragma once

#include "driver/support/Subcommand.h"

namespace opencuda::inspect {

extern const Subcommand inspectCommand;
extern const Subcommand extractCommand;
extern const Subcommand diffCommand;
extern const Subcommand pruneCommand;

inline int run(llvm::ArrayRef<const char *> args) {
  return runSubcommand(inspectCommand, args, {});
}

} // namespace opencuda::inspect
