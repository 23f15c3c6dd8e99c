// Makes the device that OPENCUDA_BIND gives this process OpenMP's default device.
#include "runtime/loader/Platform.h"

#include <omp.h>

#include <cstdlib>
#include <cstring>

namespace opencuda::openmp {
namespace {

/// Tasks copy the default device from their parents, so it must be right before the first one
/// starts. The variable reaches libomp's later threads and the device runtime alike.
[[gnu::constructor]] void bindDefaultDevice() {
  const char *policy = std::getenv("OMP_TARGET_OFFLOAD");
  if (std::getenv("OMP_DEFAULT_DEVICE") || (policy && strcasestr(policy, "disabled")))
    return;
  const int device = loader::boundDevice();
  if (device == 0)
    return;
  setenv("OMP_DEFAULT_DEVICE", std::to_string(device).c_str(), /*overwrite=*/0);
  // libomp has read the environment already if this library came by dlopen.
  omp_set_default_device(device);
}

} // namespace
} // namespace opencuda::openmp
