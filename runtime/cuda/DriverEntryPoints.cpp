// Reaching the Driver API without linking it.
#include "runtime/cuda/Entry.h"
#include "runtime/loader/Platform.h"

using namespace opencuda;
using namespace opencuda::cudart;

cudaError_t cudaGetDriverEntryPointByVersion(const char *name, void **address, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult *result) {
  return withoutBinding([&](const Context &) {
    return driver().cuGetProcAddress(name, address, version, flags,
                                     twin<CUdriverProcAddressQueryResult>(result));
  });
}

/// A driver refuses to be asked for a version that is newer than its own.
cudaError_t cudaGetDriverEntryPoint(const char *name, void **address, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult *result) {
  const int version = std::min<int>(CUDART_VERSION, loader::platform().driverVersion);
  return cudaGetDriverEntryPointByVersion(name, address, version, flags, result);
}
