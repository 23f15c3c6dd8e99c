// What goes into a bundle: a program and the libraries that it loads, each made to find the others
// there, and the manifest that lists them.
#pragma once

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::deploy {

inline constexpr const char *manifestName = "manifest.json";

struct BundleRequest {
  std::string program;
  /// Libraries that the program opens with dlopen.
  std::vector<std::string> plugins;
  /// Patterns for the names of libraries that the target machine has.
  std::vector<std::string> excluded;
  bool withVirtual = false;
};

struct BundleSummary {
  std::string manifest;
  /// Within the bundle: "bin/app".
  std::string launcher;
  size_t libraries = 0;
  std::uint64_t bytes = 0;
  /// What the target machine must have, each in a few words.
  std::vector<std::string> needs;
};

/// Fills `folder`, which exists and is empty.
llvm::Expected<BundleSummary> writeBundle(const BundleRequest &request, llvm::StringRef folder);

/// The paths within a bundle that its manifest lists, the manifest's own among them.
llvm::Expected<std::vector<std::string>> listedFiles(llvm::StringRef folder);

} // namespace opencuda::deploy
