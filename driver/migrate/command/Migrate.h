#pragma once

#include "driver/support/Subcommand.h"

namespace opencuda::migrate {

extern const Subcommand subcommand;

} // namespace opencuda::migrate
