#pragma once

#include "driver/diagnostics/Diagnostic.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/Support/Error.h>

namespace opencuda::diagnostics {

/// What `action`, and the processes that it starts, would have printed on standard error.
llvm::Expected<std::vector<Diagnostic>> capture(llvm::function_ref<void()> action);

} // namespace opencuda::diagnostics
