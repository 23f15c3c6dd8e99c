// From a fat binary to a module on one device: select, decompress, load.
#pragma once

#include "runtime/loader/Device.h"

#include <vector>

namespace opencuda::loader {

struct LoadFailure {
  CUresult status;
  std::string message;
};

Result<std::vector<image::Image>> imagesAt(const void *fatbinHeader);

/// A device that has no image is not given a context.
Result<CUmodule, LoadFailure> loadModule(const void *fatbinHeader, Device &device);

} // namespace opencuda::loader
