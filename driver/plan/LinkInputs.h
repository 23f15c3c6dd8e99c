// Finds the device bitcode in objects, archives and programs.
#pragma once

#include "driver/options/Invocation.h"
#include "offload/embed/DeviceUnit.h"

#include <map>
#include <set>

namespace opencuda {

/// The files on the link line, and the archive of each -l that a -L folder holds.
std::vector<std::string> staticInputs(const Invocation &invocation);

struct DeviceCode {
  /// Without the CUDA units that a device link among the files has covered.
  std::map<image::Model, std::vector<embed::DeviceUnit>> units;
  /// For each unit's object, the symbols that its file has in embed::entrySection.
  std::map<std::string, std::set<std::string>> entries;
  /// The groups of the provisional images, and the objects that those cover.
  std::set<std::string> provisionalGroups;
  std::set<std::string> provisionalObjects;
};

/// Of these files, and of all their members.
llvm::Expected<DeviceCode> readDeviceCode(llvm::ArrayRef<std::string> paths);

/// Whether an object or archive among these calls both a function whose meaning changed in CUDA 13
/// and one that only CUDA 12 has. That is all that another compiler's output shows of its headers.
bool needsCuda12Meanings(llvm::ArrayRef<std::string> paths);

} // namespace opencuda
