// Puts device code into host code, with what registers it at start-up.
#pragma once

#include "offload/embed/DeviceUnit.h"

#include <set>

namespace llvm {
class Module;
}

namespace opencuda::embed {

/// Where Clang lists both models' kernels and variables.
inline constexpr llvm::StringLiteral entrySection = "llvm_offload_entries";

/// Fills the empty fat binary that Clang's CUDA host pass registers. A source with no kernel and
/// no device variable has none, and is left as it is.
void embedFatbin(llvm::Module &host, llvm::StringRef fatbin);

/// Stores units for the link step.
llvm::Error embedDeviceUnits(llvm::Module &host, llvm::ArrayRef<DeviceUnit> units);

/// Names the objects whose CUDA units have been through a device link, one to a line.
inline constexpr llvm::StringLiteral linkedObjectsSection = ".opencuda.linked";

/// -r and -dlink add a provisional image of OpenMP code, for the sake of other linkers. It lies in
/// a section group, which our own link replaces with an empty one. This section has a line for each
/// image: the name of its group, then the objects that it covers.
inline constexpr llvm::StringLiteral provisionalSection = ".opencuda.provisional";

/// What registration needs to know of the units that a fat binary was made from.
struct LinkedUnits {
  image::Model model;
  std::vector<std::string> objects;
  /// The host symbols that the objects leave for the link step to define.
  std::set<std::string> unresolved;
  /// The groups of the provisional images that this one replaces.
  std::set<std::string> replaced = {};
  /// Set for a provisional image: the symbols that the objects have in entrySection.
  std::optional<std::set<std::string>> entries = {};
};

/// `units` are of one model, and not empty.
llvm::Expected<LinkedUnits> describeLinkedUnits(llvm::ArrayRef<DeviceUnit> units);

/// Registers the fat binary that the link step made.
void registerLinkedFatbin(llvm::Module &host, const LinkedUnits &units, llvm::StringRef fatbin);

} // namespace opencuda::embed
