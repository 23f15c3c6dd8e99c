#pragma once

#include "tools/command/Subcommand.h"

namespace opencuda::migrate {

extern const Subcommand subcommand;

} // namespace opencuda::migrate
