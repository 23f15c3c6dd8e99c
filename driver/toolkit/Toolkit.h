// The parts of NVIDIA's toolkit that a build uses: headers, libdevice and ptxas.
#pragma once

#include "targets/Version.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda {

struct Toolkit {
  std::string root;
  targets::CudaVersion version = 0;
  std::vector<std::string> includeFolders;
  std::vector<std::string> libraryFolders;
  std::string libdevice;
  std::string ptxas;

  targets::PtxVersion newestPtx() const { return targets::newestPtxFor(version); }
};

/// `root` and `ptxas` come from the command line and may be empty.
llvm::Expected<Toolkit> findToolkit(llvm::StringRef root, llvm::StringRef ptxas);

} // namespace opencuda
