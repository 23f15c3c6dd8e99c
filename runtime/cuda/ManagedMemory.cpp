// Hints on where managed memory should live.
//
// The driver calls that take a location came with r535. The older ones, which take a device, say
// everything but a NUMA node, so they serve wherever they can.
#include "runtime/cuda/Entry.h"

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

bool isNumaNode(cudaMemLocation location) {
  return location.type == cudaMemLocationTypeHostNuma ||
         location.type == cudaMemLocationTypeHostNumaCurrent;
}

/// Some advice ignores its location, so it is for the driver to refuse an invalid one.
CUdevice deviceAt(cudaMemLocation location) {
  if (location.type == cudaMemLocationTypeHost)
    return CU_DEVICE_CPU;
  loader::Device *device = nullptr;
  if (location.type != cudaMemLocationTypeDevice || findDevice(location.id, device).failed())
    return CU_DEVICE_INVALID;
  return device->handle();
}

CUmemLocation driverLocation(cudaMemLocation location) {
  return {CUmemLocationType(location.type), location.id};
}

} // namespace

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  if (isNumaNode(location))
    return callDriver(&Driver::cuMemAdvise, deviceAddress(devPtr), count, CUmem_advise(advice),
                      driverLocation(location));
  return callDriver(&Driver::cuMemAdviseDevice, deviceAddress(devPtr), count, CUmem_advise(advice),
                    deviceAt(location));
}

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  if (flags != 0)
    return record(cudaErrorInvalidValue);
  if (isNumaNode(location))
    return callDriver(&Driver::cuMemPrefetchAsync, deviceAddress(devPtr), count,
                      driverLocation(location), flags, stream);
  return callDriver(&Driver::cuMemPrefetchToDeviceAsync, deviceAddress(devPtr), count,
                    deviceAt(location), stream);
}

cudaError_t cudaMemRangeGetAttribute(void *data, size_t dataSize, cudaMemRangeAttribute attribute,
                                     const void *devPtr, size_t count) {
  return callDriver(&Driver::cuMemRangeGetAttribute, data, dataSize,
                    CUmem_range_attribute(attribute), deviceAddress(devPtr), count);
}

cudaError_t cudaMemRangeGetAttributes(void **data, size_t *dataSizes,
                                      cudaMemRangeAttribute *attributes, size_t numAttributes,
                                      const void *devPtr, size_t count) {
  return callDriver(&Driver::cuMemRangeGetAttributes, data, dataSizes,
                    twin<CUmem_range_attribute>(attributes), numAttributes, deviceAddress(devPtr),
                    count);
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *devPtr, size_t length,
                                     unsigned flags) {
  return callDriver(&Driver::cuStreamAttachMemAsync, stream, deviceAddress(devPtr), length, flags);
}
