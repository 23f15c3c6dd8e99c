// Finds the device bitcode in objects, archives and programs.
#pragma once

#include "driver/options/Invocation.h"
#include "offload/embed/DeviceUnit.h"

namespace opencuda {

/// The files on the link line, and the archive of each -l that a -L folder holds.
std::vector<std::string> staticInputs(const Invocation &invocation);

/// The units of these files, and of all their members, that no device link among them has covered.
llvm::Expected<std::vector<embed::DeviceUnit>> readUnlinkedUnits(llvm::ArrayRef<std::string> paths);

} // namespace opencuda
