// Hints on where managed memory should live.
//
// The driver calls that take a location came with r535. The older ones, which take a device, say
// everything but a NUMA node, so they serve wherever they can.
#include "runtime/cuda/Entry.h"
#include "runtime/loader/Log.h"

#include <array>
#include <bit>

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

/// The compiler may assume that an enumeration holds one of its values, so this reads the bytes.
bool hasNoType(cudaMemLocation location) {
  return std::bit_cast<std::array<int, 2>>(location)[0] <= 0;
}

/// Where CUDA 13 has a location's type, CUDA 12 passes a device: most often 0, or -1 for the host.
cudaError_t explained(cudaError_t status, const char *function, cudaMemLocation location) {
  if (status != cudaSuccess && hasNoType(location))
    loader::printErrorOnce(std::string(function) +
                           " was given a location of no type\n  if its caller was compiled with "
                           "CUDA 12's headers, link with that toolkit (--cuda-path)");
  return status;
}

} // namespace

cudaError_t cudaMemAdvise(const void *devPtr, size_t count, cudaMemoryAdvise advice,
                          cudaMemLocation location) {
  if (isNumaNode(location))
    return callDriver(&Driver::cuMemAdvise, deviceAddress(devPtr), count, CUmem_advise(advice),
                      driverLocation(location));
  return explained(callDriver(&Driver::cuMemAdviseDevice, deviceAddress(devPtr), count,
                              CUmem_advise(advice), deviceAt(location)),
                   __func__, location);
}

cudaError_t cudaMemPrefetchAsync(const void *devPtr, size_t count, cudaMemLocation location,
                                 unsigned flags, cudaStream_t stream) {
  // Refused here, since a caller that means CUDA 12's function has passed no stream.
  if (flags != 0 || hasNoType(location))
    return explained(record(cudaErrorInvalidValue), __func__, location);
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
