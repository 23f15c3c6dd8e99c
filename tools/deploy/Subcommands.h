// The subcommands that ask what a machine has, and prepare a program for another machine.
#pragma once

#include "tools/command/Subcommand.h"

namespace opencuda::deploy {

extern const Subcommand bundleCommand;
extern const Subcommand devicesCommand;
extern const Subcommand doctorCommand;
extern const Subcommand occupancyCommand;

} // namespace opencuda::deploy
