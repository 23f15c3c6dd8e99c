// The part of HIP that is CUDA's Driver API, whose error codes have the runtime's numbers.
#pragma once

#include <cuda.h>

typedef CUdevice hipDevice_t;
typedef CUcontext hipCtx_t;
typedef CUmodule hipModule_t;
typedef CUfunction_attribute hipFunction_attribute;
typedef void *hipDeviceptr_t;

#define HIP_LAUNCH_PARAM_BUFFER_POINTER CU_LAUNCH_PARAM_BUFFER_POINTER
#define HIP_LAUNCH_PARAM_BUFFER_SIZE CU_LAUNCH_PARAM_BUFFER_SIZE
#define HIP_LAUNCH_PARAM_END CU_LAUNCH_PARAM_END
#define HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
#define HIP_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES
#define HIP_FUNC_ATTRIBUTE_CONST_SIZE_BYTES CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES
#define HIP_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES
#define HIP_FUNC_ATTRIBUTE_NUM_REGS CU_FUNC_ATTRIBUTE_NUM_REGS

#define HIP_DRIVER(call) ((cudaError_t)(call))

#define hipInit(...) HIP_DRIVER(cuInit(__VA_ARGS__))
#define hipDeviceGet(...) HIP_DRIVER(cuDeviceGet(__VA_ARGS__))
#define hipDeviceGetName(...) HIP_DRIVER(cuDeviceGetName(__VA_ARGS__))
#define hipDeviceTotalMem(...) HIP_DRIVER(cuDeviceTotalMem(__VA_ARGS__))
#define hipDeviceComputeCapability(...) HIP_DRIVER(cuDeviceComputeCapability(__VA_ARGS__))
#define hipDevicePrimaryCtxRetain(...) HIP_DRIVER(cuDevicePrimaryCtxRetain(__VA_ARGS__))
#define hipDevicePrimaryCtxRelease(...) HIP_DRIVER(cuDevicePrimaryCtxRelease(__VA_ARGS__))
#define hipDevicePrimaryCtxReset(...) HIP_DRIVER(cuDevicePrimaryCtxReset(__VA_ARGS__))
#define hipCtxDestroy(...) HIP_DRIVER(cuCtxDestroy(__VA_ARGS__))
#define hipCtxGetCurrent(...) HIP_DRIVER(cuCtxGetCurrent(__VA_ARGS__))
#define hipCtxSetCurrent(...) HIP_DRIVER(cuCtxSetCurrent(__VA_ARGS__))
#define hipCtxPushCurrent(...) HIP_DRIVER(cuCtxPushCurrent(__VA_ARGS__))
#define hipCtxPopCurrent(...) HIP_DRIVER(cuCtxPopCurrent(__VA_ARGS__))
#define hipCtxGetDevice(...) HIP_DRIVER(cuCtxGetDevice(__VA_ARGS__))
#define hipModuleLoad(...) HIP_DRIVER(cuModuleLoad(__VA_ARGS__))
#define hipModuleLoadData(...) HIP_DRIVER(cuModuleLoadData(__VA_ARGS__))
#define hipModuleUnload(...) HIP_DRIVER(cuModuleUnload(__VA_ARGS__))
#define hipModuleGetFunction(...) HIP_DRIVER(cuModuleGetFunction(__VA_ARGS__))
#define hipFuncGetAttribute(...) HIP_DRIVER(cuFuncGetAttribute(__VA_ARGS__))
#define hipModuleLaunchKernel(...) HIP_DRIVER(cuLaunchKernel(__VA_ARGS__))
#define hipModuleGetGlobal(address, ...)                                                           \
  HIP_DRIVER(cuModuleGetGlobal((CUdeviceptr *)(address), __VA_ARGS__))
#define hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(...)                                    \
  HIP_DRIVER(cuOccupancyMaxActiveBlocksPerMultiprocessor(__VA_ARGS__))
#define hipModuleOccupancyMaxPotentialBlockSize(grid, block, function, ...)                        \
  HIP_DRIVER(cuOccupancyMaxPotentialBlockSize(grid, block, function, NULL, __VA_ARGS__))

#if CUDA_VERSION >= 13000
#define hipCtxCreate(context, ...) HIP_DRIVER(cuCtxCreate(context, NULL, __VA_ARGS__))
#else
#define hipCtxCreate(...) HIP_DRIVER(cuCtxCreate(__VA_ARGS__))
#endif

#define hipMemcpyHtoD(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyHostToDevice)
#define hipMemcpyDtoH(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyDeviceToHost)
#define hipMemcpyDtoD(...) cudaMemcpy(__VA_ARGS__, cudaMemcpyDeviceToDevice)
#define hipMemcpyHtoDAsync(to, from, size, stream)                                                 \
  cudaMemcpyAsync(to, from, size, cudaMemcpyHostToDevice, stream)
#define hipMemcpyDtoHAsync(to, from, size, stream)                                                 \
  cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToHost, stream)
#define hipMemcpyDtoDAsync(to, from, size, stream)                                                 \
  cudaMemcpyAsync(to, from, size, cudaMemcpyDeviceToDevice, stream)
#define hipMemsetD8(to, ...) HIP_DRIVER(cuMemsetD8((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD16(to, ...) HIP_DRIVER(cuMemsetD16((CUdeviceptr)(to), __VA_ARGS__))
#define hipMemsetD32(to, ...) HIP_DRIVER(cuMemsetD32((CUdeviceptr)(to), __VA_ARGS__))
