// opencuda lint, which is also installed as cudaguard.
#pragma once

#include "tools/command/Subcommand.h"

namespace opencuda::lint {

extern const Subcommand subcommand;

} // namespace opencuda::lint
