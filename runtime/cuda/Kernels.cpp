// A kernel's handles, attributes and occupancy.
#include "runtime/cuda/Entry.h"
#include "runtime/cuda/Launch.h"
#include "runtime/cuda/Registry.h"
#include "runtime/loader/ContextScope.h"

using namespace opencuda::cudart;

namespace {

/// Runs `body` on the kernel's CUfunction in the current context.
template <typename Body> cudaError_t withFunction(const void *func, Body body) {
  return inContext([&](const Context &context) -> Status {
    Kernel kernel;
    TRY(findKernel(context, func, kernel));
    return body(kernel.function);
  });
}

cudaError_t askAboutClusters(decltype(Driver::cuOccupancyMaxActiveClusters) Driver::*query,
                             int *answer, const void *func, const cudaLaunchConfig_t *config) {
  return withFunction(func, [&](CUfunction function) -> Status {
    CUlaunchConfig converted;
    TRY(toDriverConfig(config, converted));
    return (driver().*query)(answer, function, &converted);
  });
}

Status readAttributes(CUfunction function, cudaFuncAttributes &into) {
  into = {};
  int shared = 0, constant = 0, local = 0;
  const std::pair<CUfunction_attribute, int *> fields[] = {
      {CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES, &shared},
      {CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES, &constant},
      {CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES, &local},
      {CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK, &into.maxThreadsPerBlock},
      {CU_FUNC_ATTRIBUTE_NUM_REGS, &into.numRegs},
      {CU_FUNC_ATTRIBUTE_PTX_VERSION, &into.ptxVersion},
      {CU_FUNC_ATTRIBUTE_BINARY_VERSION, &into.binaryVersion},
      {CU_FUNC_ATTRIBUTE_CACHE_MODE_CA, &into.cacheModeCA},
      {CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, &into.maxDynamicSharedSizeBytes},
      {CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT, &into.preferredShmemCarveout},
      {CU_FUNC_ATTRIBUTE_CLUSTER_SIZE_MUST_BE_SET, &into.clusterDimMustBeSet},
      {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH, &into.requiredClusterWidth},
      {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_HEIGHT, &into.requiredClusterHeight},
      {CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_DEPTH, &into.requiredClusterDepth},
      {CU_FUNC_ATTRIBUTE_NON_PORTABLE_CLUSTER_SIZE_ALLOWED, &into.nonPortableClusterSizeAllowed},
      {CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
       &into.clusterSchedulingPolicyPreference}};
  for (auto [attribute, field] : fields)
    TRY(driver().cuFuncGetAttribute(field, attribute, function));
  into.sharedSizeBytes = shared;
  into.constSizeBytes = constant;
  into.localSizeBytes = local;
  return cudaSuccess;
}

} // namespace

/// A handle is the kernel's host address, so it is good on every device and loads nothing.
cudaError_t cudaGetKernel(cudaKernel_t *kernel, const void *func) {
  if (!kernel)
    return record(cudaErrorInvalidValue);
  if (!kernelName(func))
    return record(cudaErrorInvalidDeviceFunction);
  *kernel = static_cast<cudaKernel_t>(const_cast<void *>(func));
  return cudaSuccess;
}

/// nvcc's stubs ask once and keep the answer, perhaps before their file is registered.
OPENCUDA_CUDART_API cudaError_t __cudaGetKernel(cudaKernel_t *kernel, const void *func) {
  *kernel = static_cast<cudaKernel_t>(const_cast<void *>(func));
  return cudaSuccess;
}

cudaError_t cudaGetFuncBySymbol(cudaFunction_t *found, const void *func) {
  return withFunction(func, [&](CUfunction function) {
    if (!found)
      return cudaErrorInvalidValue;
    *found = function;
    return cudaSuccess;
  });
}

cudaError_t cudaFuncGetName(const char **name, const void *func) {
  if (!name)
    return record(cudaErrorInvalidValue);
  *name = kernelName(func);
  return record(*name ? cudaSuccess : cudaErrorInvalidDeviceFunction);
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attr, const void *func) {
  return withFunction(func, [&](CUfunction function) {
    return attr ? readAttributes(function, *attr) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaFuncSetAttribute(const void *func, cudaFuncAttribute attr, int value) {
  return withFunction(func, [&](CUfunction function) {
    return driver().cuFuncSetAttribute(function, CUfunction_attribute(attr), value);
  });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attr, int value,
                                            int ordinal) {
  return onDevice(ordinal, [&](const opencuda::loader::Device &device) -> Status {
    if (isLibraryKernel(kernel))
      return driver().cuKernelSetAttribute(CUfunction_attribute(attr), value, kernel,
                                           device.handle());
    CUcontext primary = nullptr;
    TRY(primaryContext(ordinal, primary));
    const opencuda::loader::ContextScope scope(primary);
    TRY(scope.status());
    return cudaFuncSetAttribute(kernel, attr, value);
  });
}

cudaError_t cudaFuncGetParamInfo(const void *func, size_t index, size_t *offset, size_t *bytes) {
  return withFunction(func, [&](CUfunction function) {
    return driver().cuFuncGetParamInfo(function, index, offset, bytes);
  });
}

cudaError_t cudaFuncSetSharedMemConfig(const void *func, cudaSharedMemConfig config) {
  return withFunction(func, [&](CUfunction function) {
    return driver().cuFuncSetSharedMemConfig(function, CUsharedconfig(config));
  });
}

cudaError_t cudaFuncSetCacheConfig(const void *func, cudaFuncCache config) {
  return withFunction(func, [&](CUfunction function) {
    return driver().cuFuncSetCacheConfig(function, CUfunc_cache(config));
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *numBlocks, const void *func,
                                                                   int blockSize,
                                                                   size_t dynamicSMemSize,
                                                                   unsigned flags) {
  return withFunction(func, [&](CUfunction function) {
    return driver().cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
        numBlocks, function, blockSize, dynamicSMemSize, flags);
  });
}

cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *numBlocks, const void *func,
                                                          int blockSize, size_t dynamicSMemSize) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(
      numBlocks, func, blockSize, dynamicSMemSize, cudaOccupancyDefault);
}

cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *dynamicSmemSize, const void *func,
                                                      int numBlocks, int blockSize) {
  return withFunction(func, [&](CUfunction function) {
    return driver().cuOccupancyAvailableDynamicSMemPerBlock(dynamicSmemSize, function, numBlocks,
                                                            blockSize);
  });
}

cudaError_t cudaOccupancyMaxPotentialClusterSize(int *clusterSize, const void *func,
                                                 const cudaLaunchConfig_t *config) {
  return askAboutClusters(&Driver::cuOccupancyMaxPotentialClusterSize, clusterSize, func, config);
}

cudaError_t cudaOccupancyMaxActiveClusters(int *numClusters, const void *func,
                                           const cudaLaunchConfig_t *config) {
  return askAboutClusters(&Driver::cuOccupancyMaxActiveClusters, numClusters, func, config);
}
