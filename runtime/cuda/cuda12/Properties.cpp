// CUDA 12's cudaDeviceProp is CUDA 13's with eight more fields among the others.
#include "runtime/cuda/Entry.h"
#include "runtime/cuda/cuda12/Versions.h"

#include <cstring>

struct opencuda::cudart::Cuda12Properties {
  alignas(size_t) char bytes[1032];
};

using namespace opencuda::cudart;

namespace {

/// Fields that lie alike in both layouts, from `first` up to `end` in CUDA 13's.
struct Run {
  size_t first, end, oldOffset;
};

#define RUN(first, last, oldOffset)                                                                \
  {offsetof(cudaDeviceProp, first), offsetof(cudaDeviceProp, last) + sizeof(cudaDeviceProp::last), \
   oldOffset}
constexpr Run runs[] = {
    RUN(name, maxGridSize, 0),
    RUN(totalConstMem, texturePitchAlignment, 352),
    RUN(multiProcessorCount, multiProcessorCount, 388),
    RUN(integrated, canMapHostMemory, 396),
    RUN(maxTexture1D, maxTexture1DMipmap, 408),
    RUN(maxTexture2D, unifiedAddressing, 420),
    RUN(memoryBusWidth, localL1CacheSupported, 612),
    RUN(sharedMemPerMultiprocessor, hostNativeAtomicSupported, 640),
    RUN(pageableMemoryAccess, cooperativeLaunch, 672),
    RUN(sharedMemPerBlockOptin, unifiedFunctionPointers, 696),
};

struct Removed {
  size_t oldOffset;
  CUdevice_attribute attribute;
};

/// cooperativeMultiDeviceLaunch stays 0, as this runtime has no such launch.
constexpr Removed removed[] = {
    {348, CU_DEVICE_ATTRIBUTE_CLOCK_RATE},
    {384, CU_DEVICE_ATTRIBUTE_GPU_OVERLAP},
    {392, CU_DEVICE_ATTRIBUTE_KERNEL_EXEC_TIMEOUT},
    {404, CU_DEVICE_ATTRIBUTE_COMPUTE_MODE},
    {416, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH},
    {608, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
    {668, CU_DEVICE_ATTRIBUTE_SINGLE_TO_DOUBLE_PRECISION_PERF_RATIO},
};

} // namespace

cudaError_t cudaGetDeviceProperties_v2(Cuda12Properties *properties, int device) {
  cudaDeviceProp current;
  if (cudaError_t status = cudaGetDeviceProperties(properties ? &current : nullptr, device))
    return status;
  *properties = {};
  for (const Run &run : runs)
    std::memcpy(properties->bytes + run.oldOffset, reinterpret_cast<char *>(&current) + run.first,
                run.end - run.first);
  for (const Removed &field : removed)
    if (cudaError_t status =
            cudaDeviceGetAttribute(reinterpret_cast<int *>(properties->bytes + field.oldOffset),
                                   cudaDeviceAttr(field.attribute), device))
      return status;
  return cudaSuccess;
}

cudaError_t __cudaChooseDevice12(int *device, const Cuda12Properties *properties) {
  if (!properties)
    return record(cudaErrorInvalidValue);
  cudaDeviceProp wanted = {};
  for (const Run &run : runs)
    std::memcpy(reinterpret_cast<char *>(&wanted) + run.first, properties->bytes + run.oldOffset,
                run.end - run.first);
  return cudaChooseDevice(device, &wanted);
}
