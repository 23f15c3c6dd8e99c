// Changes what one shared library calls, and no other: preloading or interposing a symbol would
// change it for the whole process.
#pragma once

#include <link.h>

#include <string_view>

namespace opencuda::openmp {

/// Points `library`'s calls of the imported function `symbol` at `replacement`. False if it
/// imports no such function.
[[nodiscard]] bool redirectImport(const link_map &library, std::string_view symbol,
                                  void *replacement);

} // namespace opencuda::openmp
