// Which source files a report of a fault should look past, to the user's line that called them.
#pragma once

#include <algorithm>
#include <string_view>

namespace opencuda::image {

/// Whether the file is the system's, the compiler's or a CUDA toolkit's.
inline bool isLibraryHeader(std::string_view path) {
  constexpr std::string_view folders[] = {"/usr/include/",  "/include/c++/",   "/lib/clang/",
                                          "/lib/opencuda/", "-linux/include/", "/include/cccl/",
                                          "/cuda/include/"};
  return std::ranges::any_of(folders,
                             [&](auto folder) { return path.find(folder) != path.npos; }) ||
         (path.starts_with("/usr/local/cuda") && path.find("/include/") != path.npos);
}

} // namespace opencuda::image
