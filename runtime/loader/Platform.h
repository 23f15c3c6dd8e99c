// The driver that this process uses, and its devices. Nothing in the loader is ever destroyed,
// so all of it may be called from exit handlers, and from any thread.
#pragma once

#include "runtime/loader/Device.h"

#include <span>

namespace opencuda::loader {

/// cudaErrorInsufficientDriver, which has no name in the Driver API.
inline constexpr auto errorInsufficientDriver = static_cast<CUresult>(35);

struct Platform {
  /// Success means at least one device. CUDA_ERROR_NO_DEVICE means that none is visible; any
  /// other value, that the driver or the environment is at fault.
  CUresult status = CUDA_SUCCESS;
  /// Why `status` is not success.
  std::string problem;
  bool isVirtual = false;
  /// 0 where there is no driver.
  targets::CudaVersion driverVersion = 0;
  std::span<Device *const> devices;
  /// The same, starting from the one that a thread uses unless it chooses: see OPENCUDA_BIND.
  std::span<Device *const> byPreference;
};

/// The first call reads OPENCUDA_DEVICES, opens the driver and lists the devices. It creates no
/// context and does not print `problem`.
OPENCUDA_LOADER_API const Platform &platform();

/// The number of the device that OPENCUDA_BIND gives this process, or 0. It may be called before
/// the program's images are registered: it starts no driver whose devices depend on them.
OPENCUDA_LOADER_API int boundDevice();

/// platform().status, after printing its problem once.
OPENCUDA_LOADER_API CUresult initialize();

} // namespace opencuda::loader
