#include "runtime/openmp/Binding.h"

#include "runtime/loader/Platform.h"

#include <omp.h>

#include <cstdlib>
#include <cstring>

namespace opencuda::openmp {
namespace {

bool isOffloadDisabled() {
  const char *policy = std::getenv("OMP_TARGET_OFFLOAD");
  return policy && strcasestr(policy, "disabled");
}

/// Tasks copy the default device from their parents, so it must be right before the first one
/// starts. The variable reaches libomp's later threads and the device runtime alike.
[[gnu::constructor]] void bindDefaultDevice() {
  if (std::getenv("OMP_DEFAULT_DEVICE") || isOffloadDisabled())
    return;
  const int device = loader::boundDevice();
  if (device == 0)
    return;
  setenv("OMP_DEFAULT_DEVICE", std::to_string(device).c_str(), /*overwrite=*/0);
  // libomp has read the environment already if this library came by dlopen.
  omp_set_default_device(device);
}

} // namespace

void lendContext(loader::Device &device) {
  CUcontext current = nullptr;
  if (loader::driver().cuCtxGetCurrent(&current) != CUDA_SUCCESS || current)
    return;
  if (const auto primary = device.context())
    loader::driver().cuCtxSetCurrent(*primary);
}

void lendBoundContext() {
  const char *binding = std::getenv("OPENCUDA_BIND");
  if (!binding || std::strcmp(binding, "local-rank") != 0 || isOffloadDisabled())
    return;
  if (const auto devices = loader::platform().byPreference; !devices.empty())
    lendContext(*devices.front());
}

} // namespace opencuda::openmp
