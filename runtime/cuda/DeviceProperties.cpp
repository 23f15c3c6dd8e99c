// What a device is. None of this creates a context.
#include "runtime/cuda/Entry.h"
#include "runtime/loader/Platform.h"

#include <cstring>
#include <tuple>

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

struct Property {
  CUdevice_attribute attribute;
  void (*store)(cudaDeviceProp &, int);
};

constexpr Property properties[] = {
#define PROPERTY(field, attribute)                                                                 \
  {CU_DEVICE_ATTRIBUTE_##attribute, [](cudaDeviceProp &into, int value) { into.field = value; }},
#include "runtime/cuda/DeviceProperties.def"
};

Status readProperties(const loader::Device &device, cudaDeviceProp &into) {
  into = {.deviceNumaId = -1, .hostNumaId = -1};
  TRY(driver().cuDeviceGetName(into.name, sizeof into.name, device.handle()));
  TRY(driver().cuDeviceGetUuid(&into.uuid, device.handle()));
  TRY(driver().cuDeviceTotalMem(&into.totalGlobalMem, device.handle()));
  for (const Property &property : properties) {
    int value = 0;
    CUresult status = driver().cuDeviceGetAttribute(&value, property.attribute, device.handle());
    // An attribute that is newer than the driver keeps its default.
    if (status == CUDA_ERROR_INVALID_VALUE)
      continue;
    TRY(status);
    property.store(into, value);
  }
  return cudaSuccess;
}

/// Higher is better. A field that is zero in `wanted` is met by every device.
auto fitness(const cudaDeviceProp &device, const cudaDeviceProp &wanted) {
  auto capability = std::tie(device.major, device.minor);
  auto wantedCapability = std::tie(wanted.major, wanted.minor);
  return std::tuple(std::strncmp(device.name, wanted.name, sizeof device.name) == 0,
                    capability >= wantedCapability, device.totalGlobalMem >= wanted.totalGlobalMem,
                    device.multiProcessorCount >= wanted.multiProcessorCount,
                    capability == wantedCapability);
}

} // namespace

cudaError_t cudaGetDeviceCount(int *count) {
  if (!count)
    return record(cudaErrorInvalidValue);
  Status status = loader::initialize();
  *count = std::ssize(loader::platform().devices);
  return record(status);
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp *prop, int device) {
  return onDevice(device, [&](const loader::Device &found) {
    return prop ? readProperties(found, *prop) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr attr, int device) {
  return onDevice(device, [&](const loader::Device &found) {
    return driver().cuDeviceGetAttribute(value, CUdevice_attribute(attr), found.handle());
  });
}

cudaError_t cudaChooseDevice(int *device, const cudaDeviceProp *prop) {
  return withoutBinding([&](const Context &) -> Status {
    if (!device || !prop)
      return cudaErrorInvalidValue;
    cudaDeviceProp best, candidate;
    for (const loader::Device *each : loader::platform().devices) {
      TRY(readProperties(*each, candidate));
      if (each->ordinal() == 0 || fitness(candidate, *prop) > fitness(best, *prop)) {
        best = candidate;
        *device = each->ordinal();
      }
    }
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetPCIBusId(char *pciBusId, int len, int device) {
  return onDevice(device, [&](const loader::Device &found) {
    return driver().cuDeviceGetPCIBusId(pciBusId, len, found.handle());
  });
}

cudaError_t cudaDeviceGetByPCIBusId(int *device, const char *pciBusId) {
  return withoutBinding([&](const Context &) -> Status {
    if (!device)
      return cudaErrorInvalidValue;
    CUdevice handle = 0;
    TRY(driver().cuDeviceGetByPCIBusId(&handle, pciBusId));
    return ordinalOf(handle, *device);
  });
}

cudaError_t cudaDriverGetVersion(int *driverVersion) {
  if (!driverVersion)
    return record(cudaErrorInvalidValue);
  *driverVersion = loader::platform().driverVersion;
  return cudaSuccess;
}

cudaError_t cudaRuntimeGetVersion(int *runtimeVersion) {
  if (!runtimeVersion)
    return record(cudaErrorInvalidValue);
  *runtimeVersion = CUDART_VERSION;
  return cudaSuccess;
}
