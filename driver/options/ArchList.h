// The architectures that a build asks for, in every spelling that users know.
#pragma once

#include "targets/Arch.h"
#include "targets/Version.h"

#include <llvm/Support/Error.h>

#include <algorithm>
#include <map>
#include <set>
#include <vector>

namespace opencuda {

/// What becomes of the PTX for one architecture.
struct PtxUses {
  std::set<targets::Arch> cubins;
  /// Whether a driver may compile it for a GPU that has no cubin.
  bool jit = false;

  bool operator==(const PtxUses &) const = default;
};

/// One device pass for each key.
using ArchMap = std::map<targets::Arch, PtxUses>;

/// One architecture, as "sm_90a", "SM_90", "sm90", "90" or "9.0". An unknown one is an error that
/// gives the nearest valid names.
llvm::Expected<targets::Arch> parseArch(llvm::StringRef text);

/// The items of a list, separated by commas, semicolons or spaces.
std::vector<llvm::StringRef> splitArchList(llvm::StringRef list);

/// The name of each architecture in a range.
template <typename Range> std::vector<std::string> archNames(const Range &archs) {
  std::vector<std::string> names;
  std::transform(archs.begin(), archs.end(), std::back_inserter(names),
                 [](targets::Arch arch) { return arch.name(); });
  return names;
}

class ArchList {
public:
  /// The value of --offload-arch.
  llvm::Error add(llvm::StringRef list);
  /// The value of -gencode: "arch=compute_80,code=[sm_86,compute_80]".
  llvm::Error addGencode(llvm::StringRef value);

  bool empty() const { return named_.empty() && !native_ && !all_ && !allMajor_; }

  /// Expands the keywords and checks that the toolkit knows each architecture. An empty list
  /// means this machine's GPUs, or the oldest architecture.
  llvm::Expected<ArchMap> resolve(targets::CudaVersion toolkit,
                                  llvm::function_ref<std::vector<unsigned>()> localGpus) const;

private:
  llvm::Error addItem(llvm::StringRef item);

  ArchMap named_;
  bool native_ = false;
  bool all_ = false;
  bool allMajor_ = false;
};

} // namespace opencuda
