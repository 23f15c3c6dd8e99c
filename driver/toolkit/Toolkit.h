// The parts of a CUDA toolkit that a build uses: headers, a math library and an assembler. They
// are NVIDIA's, or our own, which have no assembler.
#pragma once

#include "targets/Version.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda {

/// The release whose interface our headers have.
inline constexpr targets::CudaVersion ourCudaVersion = 13000;

/// In the order in which they are tried.
inline constexpr const char *toolkitVariables[] = {"CUDA_HOME", "CUDA_PATH"};

struct Toolkit {
  std::string root;
  /// What led to it, such as "CUDA_PATH"; empty for ours.
  std::string foundBy;
  bool isOurs = false;
  targets::CudaVersion version = 0;
  std::vector<std::string> includeFolders;
  std::vector<std::string> libraryFolders;
  std::string libdevice;
  /// Empty if there is none; the build then makes PTX only.
  std::string ptxas;

  targets::PtxVersion newestPtx() const { return targets::newestPtxFor(version); }
};

/// In a folder that mirrors a toolkit: a link to that toolkit.
inline constexpr const char *mirroredToolkitLink = "mirror-of";

/// For a word of a link line that names one of NVIDIA's libraries that ours replace, by its path or
/// with -l: "cuda", "cudart", "cudart_static" or "cudadevrt". Otherwise empty.
llvm::StringRef replacedLibraryIn(llvm::StringRef word);

/// Whether a folder has a toolkit's headers, of any version.
bool holdsToolkit(llvm::StringRef root);

/// NVIDIA's toolkit, or ours if the machine has none. `root` and `ptxas` come from the command
/// line and may be empty.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef root, llvm::StringRef ptxas);

/// Opens no file of NVIDIA's, unless `ptxas` names one.
llvm::Expected<Toolkit> ourToolkit(llvm::StringRef ptxas);

} // namespace opencuda
