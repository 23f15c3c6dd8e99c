#pragma once

#include "driver/support/Subcommand.h"

namespace opencuda::run {

extern const Subcommand command;

} // namespace opencuda::run
