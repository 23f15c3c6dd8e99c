// The names that device code has without declaring them, for an IDE to complete and explain.
#pragma once

#include <llvm/Support/JSON.h>

namespace opencuda::editor {

llvm::json::Array describeBuiltins();

} // namespace opencuda::editor
