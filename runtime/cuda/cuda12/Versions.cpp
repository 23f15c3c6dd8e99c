#include "runtime/cuda/cuda12/Versions.h"

#include "runtime/cuda/ExportAs.h"

namespace {

template <auto function, typename... Arguments> cudaError_t forward(Arguments... arguments) {
  return function(arguments...);
}

} // namespace

#define ALSO_NAMED(name, suffix) EXPORT_AS(name##suffix, name, forward<name>)

ALSO_NAMED(cudaEventElapsedTime, _v2)
ALSO_NAMED(cudaGraphAddDependencies, _v2)
ALSO_NAMED(cudaGraphAddNode, _v2)
ALSO_NAMED(cudaGraphGetEdges, _v2)
ALSO_NAMED(cudaGraphNodeGetDependencies, _v2)
ALSO_NAMED(cudaGraphNodeGetDependentNodes, _v2)
ALSO_NAMED(cudaGraphRemoveDependencies, _v2)
ALSO_NAMED(cudaMemAdvise, _v2)
ALSO_NAMED(cudaMemPrefetchAsync, _v2)
ALSO_NAMED(cudaStreamGetCaptureInfo, _v3)
ALSO_NAMED(cudaStreamUpdateCaptureDependencies, _v2)

cudaError_t cudaStreamGetCaptureInfo_v2(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                        unsigned long long *id, cudaGraph_t *graph,
                                        const cudaGraphNode_t **after, size_t *count) {
  return cudaStreamGetCaptureInfo(stream, status, id, graph, after, nullptr, count);
}

OPENCUDA_CUDART_API cudaError_t cudaThreadSynchronize() { return cudaDeviceSynchronize(); }
OPENCUDA_CUDART_API cudaError_t cudaThreadExit() { return cudaDeviceReset(); }
