// Choosing the current device, and the settings of its context.
#include "runtime/cuda/Entry.h"
#include "runtime/cuda/Registry.h"
#include "runtime/loader/Platform.h"

#include <bit>

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

Status setFlags(const loader::Device &device, unsigned flags) {
  if ((flags & ~cudaDeviceMask) || std::popcount(flags & cudaDeviceScheduleMask) > 1)
    return cudaErrorInvalidValue;
  // A primary context always maps host memory, and the driver refuses to be told so.
  return driver().cuDevicePrimaryCtxSetFlags(device.handle(), flags & ~cudaDeviceMapHost);
}

} // namespace

cudaError_t cudaSetDevice(int device) { return onDevice(device, bindDevice); }

cudaError_t cudaGetDevice(int *device) {
  return withoutBinding([&](const Context &context) {
    if (!device)
      return cudaErrorInvalidValue;
    *device = context.device->ordinal();
    return cudaSuccess;
  });
}

cudaError_t cudaInitDevice(int device, unsigned deviceFlags, unsigned flags) {
  return onDevice(device, [&](const loader::Device &found) -> Status {
    if (flags & ~cudaInitDeviceFlagsAreValid)
      return cudaErrorInvalidValue;
    if (flags)
      TRY(setFlags(found, deviceFlags));
    CUcontext handle = nullptr;
    return primaryContext(device, handle);
  });
}

cudaError_t cudaSetValidDevices(int *devices, int len) {
  return withoutBinding([&](const Context &) -> Status {
    if (len < 0 || len > std::ssize(loader::platform().devices) || (len > 0 && !devices))
      return cudaErrorInvalidValue;
    std::span<const int> ordinals(devices, len);
    loader::Device *found = nullptr;
    for (int ordinal : ordinals)
      TRY(findDevice(ordinal, found));
    setCandidateDevices(ordinals);
    return cudaSuccess;
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return withoutBinding([&](Context context) -> Status {
    TRY(setFlags(*context.device, flags));
    return requireContext(context);
  });
}

cudaError_t cudaGetDeviceFlags(unsigned *flags) {
  return withoutBinding([&](const Context &context) -> Status {
    if (!flags)
      return cudaErrorInvalidValue;
    if (!context.isPrimary)
      return driver().cuCtxGetFlags(flags);
    int active = 0;
    TRY(driver().cuDevicePrimaryCtxGetState(context.device->handle(), flags, &active));
    *flags |= cudaDeviceMapHost;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceReset() {
  return withoutBinding([](const Context &context) {
    return context.isPrimary ? context.device->reset() : unloadModules(context);
  });
}

cudaError_t cudaDeviceSynchronize() { return callDriver(&Driver::cuCtxSynchronize); }

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return callDriver(&Driver::cuCtxSetLimit, CUlimit(limit), value);
}

cudaError_t cudaDeviceGetLimit(size_t *value, cudaLimit limit) {
  return callDriver(&Driver::cuCtxGetLimit, value, CUlimit(limit));
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return callDriver(&Driver::cuCtxSetCacheConfig, CUfunc_cache(config));
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache *config) {
  return callDriver(&Driver::cuCtxGetCacheConfig, twin<CUfunc_cache>(config));
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return callDriver(&Driver::cuCtxSetSharedMemConfig, CUsharedconfig(config));
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig *config) {
  return callDriver(&Driver::cuCtxGetSharedMemConfig, twin<CUsharedconfig>(config));
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return callDriver(&Driver::cuCtxResetPersistingL2Cache);
}

OPENCUDA_CUDART_API cudaError_t cudaProfilerStart() { return callDriver(&Driver::cuProfilerStart); }

OPENCUDA_CUDART_API cudaError_t cudaProfilerStop() { return callDriver(&Driver::cuProfilerStop); }
