// Sources that come with no build system, and the flags that their text calls for.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda {

struct Project {
  std::vector<std::string> sources;
  /// The .cuh files.
  std::vector<std::string> cudaHeaders;
  std::vector<std::string> compileFlags;
  std::vector<std::string> linkFlags;
};

/// By its name: C, C++ or CUDA.
bool isSource(llvm::StringRef path);

/// The file that marks a folder as written by `opencuda migrate`.
inline constexpr const char *migrationRecord = ".opencuda-migrate.json";

/// What is hidden, and the folders that CMake builds in or that `opencuda migrate` wrote.
bool isSkippedInSearch(llvm::StringRef path);

/// Each path is a source or a folder, which is searched to any depth.
llvm::Expected<Project> readProject(llvm::ArrayRef<std::string> paths);

} // namespace opencuda
