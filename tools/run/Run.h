#pragma once

#include "tools/command/Subcommand.h"

namespace opencuda::run {

extern const Subcommand command;

} // namespace opencuda::run
