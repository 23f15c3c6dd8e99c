// From a fat binary to a module on one device: select, decompress, load.
#pragma once

#include "runtime/loader/FatBinary.h"

namespace opencuda::loader {

Result<std::vector<image::Image>> imagesAt(const void *fatbinHeader);

/// What the driver is handed.
struct Payload {
  std::string label;
  /// The bare cubin or PTX.
  std::string code;
  /// For a cubin on the virtual GPU: what it executes.
  std::optional<std::string> sourcePtx;
};

/// Needs no context, so a device that has no image is not given one.
Result<Payload, LoadFailure> selectPayload(const void *fatbinHeader, const Device &device);

/// Loads into the current context.
Result<CUmodule, LoadFailure> loadPayload(const Payload &payload, const Device &device);

} // namespace opencuda::loader
