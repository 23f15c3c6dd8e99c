// Changes what one shared library calls, and no other: preloading or interposing a symbol would
// change it for the whole process.
#pragma once

#include <string_view>

namespace opencuda::openmp {

/// The dlopen handle of the loaded library that holds `address`.
void *libraryOf(const void *address);

/// Points a library's calls of the imported function `symbol` at `replacement`. False if it
/// imports no such function.
[[nodiscard]] bool redirectImport(void *handle, std::string_view symbol, void *replacement);

} // namespace opencuda::openmp
