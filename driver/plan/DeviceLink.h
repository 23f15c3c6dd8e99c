// Which units make up the device code of a program, for each architecture.
#pragma once

#include "driver/options/DeviceSettings.h"
#include "offload/embed/DeviceUnit.h"

namespace opencuda {

struct DeviceLink {
  struct Image {
    targets::Arch arch;
    PtxUses uses;
    /// One from each object file.
    std::vector<const embed::DeviceUnit *> units;
  };

  DeviceSettings settings;
  std::vector<Image> images;
};

/// `units` are of one model. With `asked` empty, the architectures are those that the objects
/// were built for. An object serves an architecture with code for it or for an older one.
llvm::Expected<DeviceLink> chooseDeviceLink(llvm::ArrayRef<embed::DeviceUnit> units,
                                            const ArchMap &asked);

} // namespace opencuda
