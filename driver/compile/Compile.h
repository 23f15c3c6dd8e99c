#pragma once

#include "driver/options/Invocation.h"
#include "driver/support/Subcommand.h"
#include "driver/toolkit/Toolkit.h"

namespace opencuda::compile {

/// The compiler: `arguments` follow the program's name. Returns the exit status.
/// `subcommands` are for --help to list.
int run(llvm::ArrayRef<const char *> arguments,
        llvm::ArrayRef<const Subcommand *> subcommands = {});

int run(const Invocation &invocation);

llvm::Expected<Toolkit> chooseToolkit(const Invocation &invocation);

} // namespace opencuda::compile
