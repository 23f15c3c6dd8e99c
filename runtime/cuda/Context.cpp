#include "runtime/cuda/Context.h"

#include "runtime/loader/Platform.h"

#include <algorithm>
#include <mutex>
#include <set>
#include <vector>

namespace opencuda::cudart {
namespace {

using loader::driver;
using Devices = std::span<loader::Device *const>;

// Thread-local state has no destructor anywhere in this library: exit handlers run after them.
constinit thread_local Context lastPrimary;
constinit thread_local Devices candidates;

Devices candidateDevices() {
  return candidates.empty() ? loader::platform().byPreference : candidates;
}

Context primaryOf(loader::Device &device, CUcontext handle) {
  return {handle, &device, true, device.generation()};
}

/// Works out whose context someone else made current: OpenMP, a library or the program.
Status identify(CUcontext handle, Context &context) {
  CUdevice owner = 0;
  int ordinal = 0;
  TRY(driver().cuCtxGetDevice(&owner));
  TRY(ordinalOf(owner, ordinal));
  loader::Device *device = loader::platform().devices[ordinal];

  // Retaining an idle primary context only to compare handles would cost a whole context.
  unsigned flags = 0;
  int active = 0;
  TRY(driver().cuDevicePrimaryCtxGetState(owner, &flags, &active));
  CUcontext primary = nullptr;
  if (active)
    TRY(primaryContext(ordinal, primary));
  if (handle == primary) {
    context = lastPrimary = primaryOf(*device, handle);
    return cudaSuccess;
  }
  context = {handle, device, false};
  return driver().cuCtxGetId(handle, &context.instance);
}

Status bindFirstAvailableDevice() {
  Status status = cudaErrorNoDevice;
  for (loader::Device *device : candidateDevices()) {
    status = bindDevice(*device);
    if (status.code() != cudaErrorDevicesUnavailable)
      break;
  }
  return status;
}

} // namespace

Status findDevice(int ordinal, loader::Device *&device) {
  TRY(loader::initialize());
  Devices devices = loader::platform().devices;
  if (ordinal < 0 || ordinal >= std::ssize(devices))
    return cudaErrorInvalidDevice;
  device = devices[ordinal];
  return cudaSuccess;
}

Status primaryContext(int ordinal, CUcontext &handle) {
  loader::Device *device = nullptr;
  TRY(findDevice(ordinal, device));
  auto context = device->context();
  if (context) {
    handle = *context;
    return cudaSuccess;
  }
  // The driver has no one code for a device that is prohibited, or taken by another process.
  int mode = CU_COMPUTEMODE_DEFAULT;
  TRY(driver().cuDeviceGetAttribute(&mode, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE, device->handle()));
  if (mode != CU_COMPUTEMODE_DEFAULT && context.error() != CUDA_ERROR_OUT_OF_MEMORY)
    return cudaErrorDevicesUnavailable;
  return context.error();
}

Status peekContext(Context &context) {
  TRY(loader::initialize());
  CUcontext handle = nullptr;
  TRY(driver().cuCtxGetCurrent(&handle));
  if (!handle)
    context = {nullptr, lastPrimary.device ? lastPrimary.device : candidateDevices().front(), true};
  else if (handle == lastPrimary.handle)
    context = lastPrimary;
  else
    return identify(handle, context);
  return cudaSuccess;
}

Status requireContext(Context &context) {
  TRY(peekContext(context));
  bool wasReset = context.isPrimary && context.instance != context.device->generation();
  if (context.handle && !wasReset)
    return cudaSuccess;
  TRY(lastPrimary.device ? bindDevice(*context.device) : bindFirstAvailableDevice());
  context = lastPrimary;
  return cudaSuccess;
}

Status bindDevice(loader::Device &device) {
  CUcontext handle = nullptr;
  TRY(primaryContext(device.ordinal(), handle));
  TRY(driver().cuCtxSetCurrent(handle));
  lastPrimary = primaryOf(device, handle);
  return cudaSuccess;
}

void setCandidateDevices(std::span<const int> ordinals) {
  // Each distinct list is kept for good, so that no thread has to free one.
  static std::mutex mutex;
  static auto &lists = *new std::set<std::vector<loader::Device *>>;
  std::vector<loader::Device *> list;
  for (int ordinal : ordinals)
    list.push_back(loader::platform().devices[ordinal]);
  std::scoped_lock lock(mutex);
  candidates = *lists.insert(std::move(list)).first;
}

Status ordinalOf(CUdevice handle, int &ordinal) {
  Devices devices = loader::platform().devices;
  auto found = std::ranges::find(devices, handle, &loader::Device::handle);
  if (found == devices.end())
    return cudaErrorInvalidDevice;
  ordinal = (*found)->ordinal();
  return cudaSuccess;
}

} // namespace opencuda::cudart
