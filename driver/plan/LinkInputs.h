// Finds the device bitcode in objects, archives and programs.
#pragma once

#include "driver/options/Invocation.h"
#include "offload/embed/DeviceUnit.h"

namespace opencuda {

/// The files on the link line, and the archive of each -l that a -L folder holds.
std::vector<std::string> staticInputs(const Invocation &invocation);

/// The units of these files, and of all their members, that no device link among them has covered.
llvm::Expected<std::vector<embed::DeviceUnit>> readUnlinkedUnits(llvm::ArrayRef<std::string> paths);

/// Whether an object or archive among these calls both a function whose meaning changed in CUDA 13
/// and one that only CUDA 12 has. That is all that another compiler's output shows of its headers.
bool needsCuda12Meanings(llvm::ArrayRef<std::string> paths);

} // namespace opencuda
