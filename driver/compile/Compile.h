#pragma once

#include "driver/options/Invocation.h"
#include "driver/toolkit/Toolkit.h"

namespace opencuda::compile {

/// The compiler: `arguments` follow the program's name. Returns the exit status.
/// --help ends with `moreHelp`.
int run(llvm::ArrayRef<const char *> arguments, llvm::StringRef moreHelp = {});

int run(const Invocation &invocation);

llvm::Expected<Toolkit> chooseToolkit(const Invocation &invocation);

} // namespace opencuda::compile
