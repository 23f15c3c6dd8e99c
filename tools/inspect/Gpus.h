// The GPUs that a user asks about: architectures, product names and fleet files.
#pragma once

#include "targets/Arch.h"
#include "targets/Version.h"

#include <llvm/ADT/ArrayRef.h>
#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::inspect {

struct Gpu {
  unsigned sm = 0;
  /// Empty if only the architecture was given.
  std::string product;
  /// The installed driver's branch, such as 535, if a fleet file gave it.
  std::optional<unsigned> driverBranch;
  /// How many rows of fleet files are like it.
  size_t count = 0;
  /// `90-real` asks for no PTX, and `compute_90` for no cubin.
  bool wantsCubin = true;
  bool wantsPtx = true;

  std::string archName() const { return targets::Arch{sm}.name(); }
  /// "sm_80" or "A100 (sm_80)"
  std::string label() const;
};

/// Each value is a list, or the path of a fleet file. The result is sorted, with no repeats.
llvm::Expected<std::vector<Gpu>> parseGpus(llvm::ArrayRef<std::string> values);

/// What `nvidia-smi --query-gpu=name,compute_cap,driver_version --format=csv` writes, or a
/// spreadsheet makes of that. `path` is for messages.
llvm::Expected<std::vector<Gpu>> parseFleet(llvm::StringRef bytes, llvm::StringRef path);

} // namespace opencuda::inspect
