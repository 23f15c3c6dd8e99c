// The C++ forms of the Runtime API, which take typed pointers, variables and kernels.
#pragma once

#include <cuda_runtime_api.h>

template <class T> cudaError_t cudaMalloc(T **out, size_t size) {
  return cudaMalloc((void **)out, size);
}

template <class T>
cudaError_t cudaMallocPitch(T **out, size_t *pitch, size_t width, size_t height) {
  return cudaMallocPitch((void **)out, pitch, width, height);
}

template <class T>
cudaError_t cudaMallocManaged(T **out, size_t size, unsigned flags = cudaMemAttachGlobal) {
  return cudaMallocManaged((void **)out, size, flags);
}

template <class T> cudaError_t cudaHostAlloc(T **out, size_t size, unsigned flags) {
  return cudaHostAlloc((void **)out, size, flags);
}

template <class T> cudaError_t cudaMallocHost(T **out, size_t size, unsigned flags = 0) {
  return cudaHostAlloc(out, size, flags);
}

template <class T> cudaError_t cudaHostGetDevicePointer(T **out, void *host, unsigned flags) {
  return cudaHostGetDevicePointer((void **)out, host, flags);
}

template <class T> cudaError_t cudaMallocAsync(T **out, size_t size, cudaStream_t stream) {
  return cudaMallocAsync((void **)out, size, stream);
}

template <class T>
cudaError_t cudaMallocFromPoolAsync(T **out, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync((void **)out, size, pool, stream);
}

template <class T>
cudaError_t cudaMallocAsync(T **out, size_t size, cudaMemPool_t pool, cudaStream_t stream) {
  return cudaMallocFromPoolAsync(out, size, pool, stream);
}

inline cudaError_t cudaEventCreate(cudaEvent_t *event, unsigned flags) {
  return cudaEventCreateWithFlags(event, flags);
}

/// The form from before CUDA 12, which much code still has.
inline cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph,
                                        cudaGraphNode_t *, char *, size_t) {
  return cudaGraphInstantiate(executable, graph, 0);
}

// The formats of array elements.

template <class T> cudaChannelFormatDesc cudaCreateChannelDesc() {
  return {0, 0, 0, 0, cudaChannelFormatKindNone};
}

#define __OPENCUDA_CHANNELS(T, count, kind)                                                        \
  template <> inline cudaChannelFormatDesc cudaCreateChannelDesc<T>() {                            \
    const int bits = 8 * sizeof(T) / (count);                                                      \
    return {bits, (count) > 1 ? bits : 0, (count) > 2 ? bits : 0, (count) > 2 ? bits : 0,          \
            cudaChannelFormatKind##kind};                                                          \
  }
#define __OPENCUDA_FORMATS(T, name, kind)                                                          \
  __OPENCUDA_CHANNELS(T, 1, kind)                                                                  \
  __OPENCUDA_CHANNELS(name##1, 1, kind)                                                            \
  __OPENCUDA_CHANNELS(name##2, 2, kind)                                                            \
  __OPENCUDA_CHANNELS(name##4, 4, kind)

__OPENCUDA_CHANNELS(char, 1, Signed)
__OPENCUDA_FORMATS(signed char, char, Signed)
__OPENCUDA_FORMATS(unsigned char, uchar, Unsigned)
__OPENCUDA_FORMATS(short, short, Signed)
__OPENCUDA_FORMATS(unsigned short, ushort, Unsigned)
__OPENCUDA_FORMATS(int, int, Signed)
__OPENCUDA_FORMATS(unsigned, uint, Unsigned)
__OPENCUDA_FORMATS(float, float, Float)

// Device variables, named by their host twins.

template <class T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *source, size_t size, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&symbol, source, size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *source, size_t size,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = 0) {
  return cudaMemcpyToSymbolAsync((const void *)&symbol, source, size, offset, kind, stream);
}

template <class T>
cudaError_t cudaMemcpyFromSymbol(void *target, const T &symbol, size_t size, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(target, (const void *)&symbol, size, offset, kind);
}

template <class T>
cudaError_t cudaMemcpyFromSymbolAsync(void *target, const T &symbol, size_t size, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = 0) {
  return cudaMemcpyFromSymbolAsync(target, (const void *)&symbol, size, offset, kind, stream);
}

template <class T> cudaError_t cudaGetSymbolAddress(void **address, const T &symbol) {
  return cudaGetSymbolAddress(address, (const void *)&symbol);
}

template <class T> cudaError_t cudaGetSymbolSize(size_t *size, const T &symbol) {
  return cudaGetSymbolSize(size, (const void *)&symbol);
}

// Kernels, named by their functions.

template <class T>
cudaError_t cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared = 0,
                             cudaStream_t stream = 0) {
  return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared, stream);
}

template <class T>
cudaError_t cudaLaunchCooperativeKernel(T *kernel, dim3 grid, dim3 block, void **arguments,
                                        size_t shared = 0, cudaStream_t stream = 0) {
  return cudaLaunchCooperativeKernel((const void *)kernel, grid, block, arguments, shared, stream);
}

namespace __opencuda {

template <class T> struct Exactly {
  using Type = T;
};

} // namespace __opencuda

/// The kernel alone decides the parameter types, so the arguments convert as in a call.
template <class... Parameters>
cudaError_t cudaLaunchKernelEx(const cudaLaunchConfig_t *config, void (*kernel)(Parameters...),
                               typename __opencuda::Exactly<Parameters>::Type... arguments) {
  void *addresses[] = {(void *)&arguments..., nullptr};
  return cudaLaunchKernelExC(config, (const void *)kernel, addresses);
}

template <class T> cudaError_t cudaGetKernel(cudaKernel_t *handle, T *kernel) {
  return cudaGetKernel(handle, (const void *)kernel);
}

template <class T> cudaError_t cudaFuncGetName(const char **name, T *kernel) {
  return cudaFuncGetName(name, (const void *)kernel);
}

template <class T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T>
cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache config) {
  return cudaFuncSetCacheConfig((const void *)kernel, config);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, T kernel,
                                                                   int threads, size_t shared,
                                                                   unsigned flags) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, (const void *)kernel,
                                                                threads, shared, flags);
}

template <class T>
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int threads,
                                                          size_t shared) {
  return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, threads,
                                                       shared);
}

template <class T>
cudaError_t cudaOccupancyAvailableDynamicSMemPerBlock(size_t *shared, T *kernel, int blocks,
                                                      int threads) {
  return cudaOccupancyAvailableDynamicSMemPerBlock(shared, (const void *)kernel, blocks, threads);
}

/// The largest block that keeps the most threads resident, and the grid that fills the device.
template <class T, class SharedForBlock>
cudaError_t cudaOccupancyMaxPotentialBlockSizeVariableSMem(int *grid, int *block, T kernel,
                                                           SharedForBlock sharedFor,
                                                           int limit = 0) {
  if (!grid || !block)
    return cudaErrorInvalidValue;
  int device = 0;
  int processors = 0;
  cudaFuncAttributes attributes;
  if (cudaError_t status = cudaGetDevice(&device))
    return status;
  if (cudaError_t status =
          cudaDeviceGetAttribute(&processors, cudaDevAttrMultiProcessorCount, device))
    return status;
  if (cudaError_t status = cudaFuncGetAttributes(&attributes, kernel))
    return status;
  if (limit <= 0 || limit > attributes.maxThreadsPerBlock)
    limit = attributes.maxThreadsPerBlock;

  *grid = *block = 0;
  // The limit itself, then each smaller number of whole warps.
  for (int threads = limit; threads > 0; threads = (threads - 1) / 32 * 32) {
    int blocks = 0;
    if (cudaError_t status = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, threads,
                                                                           sharedFor(threads)))
      return status;
    if (blocks * processors * threads > *grid * *block) {
      *grid = blocks * processors;
      *block = threads;
    }
  }
  return cudaSuccess;
}

template <class T>
cudaError_t cudaOccupancyMaxPotentialBlockSize(int *grid, int *block, T kernel, size_t shared = 0,
                                               int limit = 0) {
  return cudaOccupancyMaxPotentialBlockSizeVariableSMem(
      grid, block, kernel, [shared](int) { return shared; }, limit);
}
