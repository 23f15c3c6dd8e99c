// HIP on top of CUDA, for a machine with no AMD GPU. Only then is this folder on the include path.
#ifndef HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_H
#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H
#define HIP_INCLUDE_HIP_DRIVER_TYPES_H

#include <assert.h>
#include <cuda_profiler_api.h>
#include <cuda_runtime.h>

#include "names.h"

#include "driver.h"

#define __HIP_PLATFORM_NVIDIA__ 1
#ifdef __CUDACC__
#define __HIPCC__ 1
#endif
#ifdef __CUDA_ARCH__
#define __HIP_DEVICE_COMPILE__ 1
#endif

#define HIP_SYMBOL(name) name
#define maxSharedMemoryPerMultiProcessor sharedMemPerMultiprocessor

// HIP's shuffles have no mask: all lanes take part. CUDA's headers have taken their names.
#ifdef __CUDACC__
#define __shfl hipShuffle
template <typename T>
__device__ auto __shfl(T value, int lane, int width = 32) -> decltype(+value) {
  return __shfl_sync(0xffffffff, +value, lane, width);
}

#define __shfl_up hipShuffleUp
template <typename T>
__device__ auto __shfl_up(T value, unsigned delta, int width = 32) -> decltype(+value) {
  return __shfl_up_sync(0xffffffff, +value, delta, width);
}

#define __shfl_down hipShuffleDown
template <typename T>
__device__ auto __shfl_down(T value, unsigned delta, int width = 32) -> decltype(+value) {
  return __shfl_down_sync(0xffffffff, +value, delta, width);
}

#define __shfl_xor hipShuffleXor
template <typename T>
__device__ auto __shfl_xor(T value, int laneMask, int width = 32) -> decltype(+value) {
  return __shfl_xor_sync(0xffffffff, +value, laneMask, width);
}
#endif

#ifndef __cplusplus
#undef hipHostMalloc
#define hipHostMalloc cudaHostAlloc
#endif

// CUDA 13 gave these functions other parameters than HIP's.
#if CUDART_VERSION >= 13000
#undef hipMemAdvise
#undef hipMemPrefetchAsync
#undef hipGraphInstantiate
#undef hipGraphAddDependencies
#undef hipGraphRemoveDependencies
#undef hipGraphGetEdges
#undef hipGraphNodeGetDependencies
#undef hipGraphNodeGetDependentNodes
#undef hipStreamUpdateCaptureDependencies

static inline struct cudaMemLocation hipLocationOf(int device) {
  const struct cudaMemLocation location = {
      device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
  return location;
}

#define hipMemAdvise(data, size, advice, device)                                                   \
  cudaMemAdvise(data, size, advice, hipLocationOf(device))

#ifdef __cplusplus
inline cudaError_t hipMemPrefetchAsync(const void *data, size_t size, int device,
                                       cudaStream_t stream = nullptr) {
  return cudaMemPrefetchAsync(data, size, hipLocationOf(device), 0, stream);
}
#endif

#define hipGraphInstantiate(exec, graph, errorNode, log, logSize)                                  \
  cudaGraphInstantiateWithFlags(exec, graph, 0)
#define hipGraphAddDependencies(graph, from, to, count)                                            \
  cudaGraphAddDependencies(graph, from, to, NULL, count)
#define hipGraphRemoveDependencies(graph, from, to, count)                                         \
  cudaGraphRemoveDependencies(graph, from, to, NULL, count)
#define hipGraphGetEdges(graph, from, to, count) cudaGraphGetEdges(graph, from, to, NULL, count)
#define hipGraphNodeGetDependencies(node, nodes, count)                                            \
  cudaGraphNodeGetDependencies(node, nodes, NULL, count)
#define hipGraphNodeGetDependentNodes(node, nodes, count)                                          \
  cudaGraphNodeGetDependentNodes(node, nodes, NULL, count)
#define hipStreamUpdateCaptureDependencies(stream, nodes, ...)                                     \
  cudaStreamUpdateCaptureDependencies(stream, nodes, NULL, __VA_ARGS__)
#endif

#endif
