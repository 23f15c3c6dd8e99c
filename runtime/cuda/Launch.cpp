// Launching kernels. A launch that succeeds makes no check that the driver makes anyway.
#include "runtime/cuda/Launch.h"

#include "runtime/cuda/Entry.h"
#include "runtime/cuda/Registry.h"
#include "runtime/loader/Log.h"

#include <climits>
#include <memory>
#include <utility>

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

/// A kernel's arguments are evaluated after its <<<>>> and may launch kernels themselves, so the
/// configurations form a stack. Only such nesting allocates.
struct PendingLaunch {
  cudaLaunchConfig_t config;
  bool isSet = false;
  PendingLaunch *outer = nullptr;
};

constinit thread_local PendingLaunch pending = {};

bool exceedsDevice(const CUlaunchConfig &config, const loader::Device &device) {
  struct Bound {
    unsigned long long value, least;
    CUdevice_attribute most;
  };
  const Bound bounds[] = {
      {config.gridDimX, 1, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
      {config.gridDimY, 1, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
      {config.gridDimZ, 1, CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
      {config.blockDimX, 1, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X},
      {config.blockDimY, 1, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y},
      {config.blockDimZ, 1, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z},
      {1ull * config.blockDimX * config.blockDimY * config.blockDimZ, 1,
       CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK},
      {config.sharedMemBytes, 0, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN}};
  for (const Bound &bound : bounds) {
    int most = INT_MAX;
    driver().cuDeviceGetAttribute(&most, bound.most, device.handle());
    if (bound.value < bound.least || bound.value > unsigned(most))
      return true;
  }
  return false;
}

CUresult start(const CUlaunchConfig &c, CUfunction function, void **args) {
  if (c.numAttrs > 0)
    return driver().cuLaunchKernelEx(&c, function, args, nullptr);
  return driver().cuLaunchKernel(function, c.gridDimX, c.gridDimY, c.gridDimZ, c.blockDimX,
                                 c.blockDimY, c.blockDimZ, c.sharedMemBytes, c.hStream, args,
                                 nullptr);
}

CUresult startCooperative(const CUlaunchConfig &c, CUfunction function, void **args) {
  return driver().cuLaunchCooperativeKernel(function, c.gridDimX, c.gridDimY, c.gridDimZ,
                                            c.blockDimX, c.blockDimY, c.blockDimZ, c.sharedMemBytes,
                                            c.hStream, args);
}

cudaError_t launch(const cudaLaunchConfig_t *requested, const void *func, void **args,
                   decltype(start) how) {
  return inContext([&](const Context &context) -> Status {
    CUlaunchConfig config;
    Kernel kernel;
    TRY(toDriverConfig(requested, config));
    TRY(findKernel(context, func, kernel));
    loader::logLaunch(*context.device, {kernel.name,
                                        {config.gridDimX, config.gridDimY, config.gridDimZ},
                                        {config.blockDimX, config.blockDimY, config.blockDimZ},
                                        config.sharedMemBytes});
    CUresult status = how(config, kernel.function, args);
    // The driver has no code of its own for a shape that no kernel could have.
    if (status == CUDA_ERROR_INVALID_VALUE && exceedsDevice(config, *context.device))
      return cudaErrorInvalidConfiguration;
    return status;
  });
}

} // namespace

Status cudart::toDriverConfig(const cudaLaunchConfig_t *config, CUlaunchConfig &converted) {
  if (!config || (config->numAttrs > 0 && !config->attrs))
    return cudaErrorInvalidValue;
  if (config->dynamicSmemBytes > UINT_MAX)
    return cudaErrorInvalidConfiguration;
  converted = {.gridDimX = config->gridDim.x,
               .gridDimY = config->gridDim.y,
               .gridDimZ = config->gridDim.z,
               .blockDimX = config->blockDim.x,
               .blockDimY = config->blockDim.y,
               .blockDimZ = config->blockDim.z,
               .sharedMemBytes = unsigned(config->dynamicSmemBytes),
               .hStream = config->stream,
               .attrs = twin<CUlaunchAttribute>(config->attrs),
               .numAttrs = config->numAttrs};
  return cudaSuccess;
}

/// Returns non-zero to skip the launch, which is never needed.
OPENCUDA_CUDART_API unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t sharedMem,
                                                         cudaStream_t stream) {
  PendingLaunch *outer = pending.isSet ? new PendingLaunch(pending) : nullptr;
  pending = {{grid, block, sharedMem, stream, nullptr, 0}, true, outer};
  return 0;
}

OPENCUDA_CUDART_API cudaError_t __cudaPopCallConfiguration(dim3 *grid, dim3 *block,
                                                           size_t *sharedMem,
                                                           cudaStream_t *stream) {
  // Clang's stubs launch whatever this returns, so a missing configuration is an empty one.
  if (!pending.isSet)
    pending.config = {.gridDim = {0, 0, 0}};
  *grid = pending.config.gridDim;
  *block = pending.config.blockDim;
  *sharedMem = pending.config.dynamicSmemBytes;
  *stream = pending.config.stream;
  if (!std::exchange(pending.isSet, false))
    return record(cudaErrorMissingConfiguration);
  if (std::unique_ptr<PendingLaunch> outer{pending.outer})
    pending = *outer;
  return cudaSuccess;
}

cudaError_t cudaLaunchKernel(const void *func, dim3 grid, dim3 block, void **args, size_t sharedMem,
                             cudaStream_t stream) {
  cudaLaunchConfig_t config = {grid, block, sharedMem, stream, nullptr, 0};
  return launch(&config, func, args, start);
}

cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block, void **args,
                               size_t sharedMem, cudaStream_t stream) {
  return cudaLaunchKernel(kernel, grid, block, args, sharedMem, stream);
}

cudaError_t cudaLaunchKernelExC(const cudaLaunchConfig_t *config, const void *func, void **args) {
  return launch(config, func, args, start);
}

cudaError_t cudaLaunchCooperativeKernel(const void *func, dim3 grid, dim3 block, void **args,
                                        size_t sharedMem, cudaStream_t stream) {
  cudaLaunchConfig_t config = {grid, block, sharedMem, stream, nullptr, 0};
  return launch(&config, func, args, startCooperative);
}
