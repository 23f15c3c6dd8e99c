// The one rule that picks a device's image, for both models and for every tool.
#pragma once

#include "offload/image/Image.h"

namespace opencuda::image {

struct Device {
  int ordinal = 0;
  std::string name;
  unsigned sm = 0;
  targets::CudaVersion driver = 0;
};

/// CUDA_FORCE_PTX_JIT and CUDA_DISABLE_PTX_JIT.
struct JitPolicy {
  bool forced = false;
  bool disabled = false;
};

struct Choice {
  const Image *image = nullptr;
  /// Why, in a few words, for OPENCUDA_LOG=select.
  std::string reason;
};

struct NoImage {
  enum class Cause { Architecture, DriverTooOld, JitDisabled };
  Cause cause = Cause::Architecture;
  /// Several lines, without the "opencuda: error: " before them or a final newline.
  std::string message;
};

/// Whether hardware of capability `sm` can run such an image, given a new enough driver.
bool runsOn(Kind kind, targets::Arch arch, unsigned sm);

Result<Choice, NoImage> selectImage(std::span<const Image> images, const Device &device,
                                    JitPolicy policy = {});

} // namespace opencuda::image
