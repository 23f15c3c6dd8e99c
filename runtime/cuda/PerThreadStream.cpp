// The names that code compiled for a per-thread default stream calls. Each is its ordinary
// namesake with cudaStreamPerThread for the null stream.
#include "runtime/cuda/ExportAs.h"
#include "runtime/cuda/Launch.h"
#include "runtime/cuda/cuda12/Versions.h"

#include <utility>

namespace {

template <typename T> T perThread(T argument) { return argument; }

cudaStream_t perThread(cudaStream_t stream) { return stream ? stream : cudaStreamPerThread; }

template <auto function, typename... Arguments> cudaError_t withStream(Arguments... arguments) {
  return function(perThread(arguments)...);
}

template <auto asynchronous, typename... Arguments> cudaError_t blocking(Arguments... arguments) {
  cudaError_t status = asynchronous(arguments..., cudaStreamPerThread);
  return status == cudaSuccess ? cudaStreamSynchronize(cudaStreamPerThread) : status;
}

unsigned long long perThreadSearch(unsigned long long flags) {
  return flags == cudaEnableDefault ? cudaEnablePerThreadDefaultStream : flags;
}

} // namespace

#define TAKES_STREAM(name) EXPORT_AS(name##_ptsz, name, withStream<name>)
#define BLOCKS(name) EXPORT_AS(name##_ptds, name, blocking<name##Async>) TAKES_STREAM(name##Async)

BLOCKS(cudaMemcpy)
BLOCKS(cudaMemcpy2D)
BLOCKS(cudaMemcpy2DFromArray)
BLOCKS(cudaMemcpy2DToArray)
BLOCKS(cudaMemcpy3D)
BLOCKS(cudaMemcpy3DPeer)
BLOCKS(cudaMemcpyFromArray)
BLOCKS(cudaMemcpyFromSymbol)
BLOCKS(cudaMemcpyToArray)
BLOCKS(cudaMemcpyToSymbol)
BLOCKS(cudaMemset)
BLOCKS(cudaMemset2D)
BLOCKS(cudaMemset3D)

TAKES_STREAM(__cudaLaunchKernel)
TAKES_STREAM(cudaEventRecord)
TAKES_STREAM(cudaEventRecordWithFlags)
TAKES_STREAM(cudaFreeAsync)
TAKES_STREAM(cudaGraphLaunch)
TAKES_STREAM(cudaGraphUpload)
TAKES_STREAM(cudaLaunchCooperativeKernel)
TAKES_STREAM(cudaLaunchHostFunc)
TAKES_STREAM(cudaLaunchKernel)
TAKES_STREAM(cudaMallocAsync)
TAKES_STREAM(cudaMallocFromPoolAsync)
TAKES_STREAM(cudaMemPrefetchAsync)
TAKES_STREAM(cudaStreamAddCallback)
TAKES_STREAM(cudaStreamAttachMemAsync)
TAKES_STREAM(cudaStreamBeginCapture)
TAKES_STREAM(cudaStreamBeginCaptureToGraph)
TAKES_STREAM(cudaStreamEndCapture)
TAKES_STREAM(cudaStreamGetCaptureInfo)
TAKES_STREAM(cudaStreamIsCapturing)
TAKES_STREAM(cudaStreamUpdateCaptureDependencies)
TAKES_STREAM(cudaStreamCopyAttributes)
TAKES_STREAM(cudaStreamGetAttribute)
TAKES_STREAM(cudaStreamGetDevice)
TAKES_STREAM(cudaStreamGetFlags)
TAKES_STREAM(cudaStreamGetId)
TAKES_STREAM(cudaStreamGetPriority)
TAKES_STREAM(cudaStreamQuery)
TAKES_STREAM(cudaStreamSetAttribute)
TAKES_STREAM(cudaStreamSynchronize)
TAKES_STREAM(cudaStreamWaitEvent)

TAKES_STREAM(cudaMemPrefetchAsync_v2)
TAKES_STREAM(cudaStreamGetCaptureInfo_v2)
TAKES_STREAM(cudaStreamGetCaptureInfo_v3)
TAKES_STREAM(cudaStreamUpdateCaptureDependencies_v2)

OPENCUDA_CUDART_API cudaError_t cudaLaunchKernelExC_ptsz(const cudaLaunchConfig_t *config,
                                                         const void *func, void **args) {
  if (!config)
    return cudaLaunchKernelExC(config, func, args);
  cudaLaunchConfig_t redirected = *config;
  redirected.stream = perThread(config->stream);
  return cudaLaunchKernelExC(&redirected, func, args);
}

OPENCUDA_CUDART_API cudaError_t cudaGraphInstantiateWithParams_ptsz(
    cudaGraphExec_t *exec, cudaGraph_t graph, cudaGraphInstantiateParams *params) {
  if (!params)
    return cudaGraphInstantiateWithParams(exec, graph, params);
  cudaStream_t given = std::exchange(params->uploadStream, perThread(params->uploadStream));
  cudaError_t status = cudaGraphInstantiateWithParams(exec, graph, params);
  params->uploadStream = given;
  return status;
}

OPENCUDA_CUDART_API cudaError_t
cudaGetDriverEntryPoint_ptsz(const char *name, void **address, unsigned long long flags,
                             cudaDriverEntryPointQueryResult *result) {
  return cudaGetDriverEntryPoint(name, address, perThreadSearch(flags), result);
}

OPENCUDA_CUDART_API cudaError_t cudaGetDriverEntryPointByVersion_ptsz(
    const char *name, void **address, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult *result) {
  return cudaGetDriverEntryPointByVersion(name, address, version, perThreadSearch(flags), result);
}
