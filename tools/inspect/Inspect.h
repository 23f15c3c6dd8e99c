// The subcommands that look into built files, ours and other compilers'.
#pragma once

#include "tools/command/Subcommand.h"

namespace opencuda::inspect {

extern const Subcommand inspectCommand;
extern const Subcommand extractCommand;
extern const Subcommand diffCommand;
extern const Subcommand pruneCommand;

} // namespace opencuda::inspect
