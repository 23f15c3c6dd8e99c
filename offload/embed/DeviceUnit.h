// Device bitcode that waits in an object file for the link step: all OpenMP code, and CUDA code
// built with -fgpu-rdc. docs/formats.md has the layout.
#pragma once

#include "offload/image/Image.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::embed {

inline constexpr llvm::StringLiteral deviceUnitSection = ".opencuda.device";

/// One source file, compiled for one architecture.
struct DeviceUnit {
  image::Model model = image::Model::Cuda;
  targets::Arch arch;
  /// The source's file name, for messages.
  std::string source;
  /// The same in all the units of one object file, and in no other's.
  std::string object;
  /// The compile line's device options, in the driver's own encoding.
  std::string settings;
  std::string bitcode;
};

std::string writeDeviceUnit(const DeviceUnit &unit);

/// Reads the contents of a deviceUnitSection, which may come from many objects.
llvm::Expected<std::vector<DeviceUnit>> readDeviceUnits(llvm::StringRef section);

/// Names that the linker must resolve between units.
struct DeviceSymbols {
  std::vector<std::string> defined;
  std::vector<std::string> undefined;
  std::vector<std::string> kernels;
};

llvm::Expected<DeviceSymbols> readDeviceSymbols(const DeviceUnit &unit);

} // namespace opencuda::embed
