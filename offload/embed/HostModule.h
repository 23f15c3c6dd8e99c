// Puts device code into host code, with what registers it at start-up.
#pragma once

#include "offload/embed/DeviceUnit.h"

#include <set>

namespace llvm {
class Module;
}

namespace opencuda::embed {

/// Fills the empty fat binary that Clang's CUDA host pass registers. A source with no kernel and
/// no device variable has none, and is left as it is.
void embedFatbin(llvm::Module &host, llvm::StringRef fatbin);

/// Stores units for the link step.
llvm::Error embedDeviceUnits(llvm::Module &host, llvm::ArrayRef<DeviceUnit> units);

/// Names the objects whose CUDA units have been through a device link, one to a line.
inline constexpr llvm::StringLiteral linkedObjectsSection = ".opencuda.linked";

/// What registration needs to know of the units that a fat binary was made from.
struct LinkedUnits {
  image::Model model;
  std::vector<std::string> objects;
  /// The host symbols that the objects leave for the link step to define.
  std::set<std::string> unresolved;
};

/// `units` are of one model, and not empty.
llvm::Expected<LinkedUnits> describeLinkedUnits(llvm::ArrayRef<DeviceUnit> units);

/// Registers the fat binary that the link step made.
void registerLinkedFatbin(llvm::Module &host, const LinkedUnits &units, llvm::StringRef fatbin);

} // namespace opencuda::embed
