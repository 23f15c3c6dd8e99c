// A registered fat binary, and the module that each device loads from it.
#pragma once

#include "runtime/loader/Device.h"

#include <map>
#include <vector>

namespace opencuda::loader {

struct LoadFailure {
  CUresult status;
  std::string message;
};

class OPENCUDA_LOADER_API FatBinary {
public:
  /// Only notes the address: the bytes are not read and no driver is opened. Safe in constructors.
  explicit FatBinary(const void *header);
  /// Unloads its modules. Safe in exit handlers.
  ~FatBinary();
  FatBinary(const FatBinary &) = delete;
  FatBinary &operator=(const FatBinary &) = delete;

  /// The first call for a device selects its image and loads it into the primary context; the
  /// thread's current context stays as it was. A failure is printed, once per device and message.
  /// With no image the status is CUDA_ERROR_NO_BINARY_FOR_GPU, or for PTX that may not be compiled
  /// CUDA_ERROR_UNSUPPORTED_PTX_VERSION or CUDA_ERROR_JIT_COMPILATION_DISABLED.
  /// It takes a lock, so cache what comes from the module, by Device::generation().
  Result<CUmodule, CUresult> module(Device &device);
  /// The same, leaving it to the caller to print a failure.
  Result<CUmodule, LoadFailure> tryModule(Device &device);
  /// For a context of the user's own on `device`: a new module, which the caller owns.
  Result<CUmodule, CUresult> loadIntoCurrentContext(const Device &device) const;

  /// The images of every fat binary now registered; a damaged one gives none.
  static std::vector<std::vector<image::Image>> registeredImages();

private:
  struct Loaded {
    CUmodule module;
    unsigned generation;
  };

  const void *header_;
  std::mutex mutex_;
  std::map<Device *, Loaded> loaded_;
};

} // namespace opencuda::loader
