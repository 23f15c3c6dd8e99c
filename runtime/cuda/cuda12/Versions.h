// The names that only CUDA 12's headers use. Most are what CUDA 13 calls by the plain name.
#pragma once

#include "runtime/cuda/Status.h"

namespace opencuda::cudart {
struct Cuda12Properties;
}

OPENCUDA_CUDART_API decltype(cudaEventElapsedTime) cudaEventElapsedTime_v2;
OPENCUDA_CUDART_API decltype(cudaGraphAddDependencies) cudaGraphAddDependencies_v2;
OPENCUDA_CUDART_API decltype(cudaGraphAddNode) cudaGraphAddNode_v2;
OPENCUDA_CUDART_API decltype(cudaGraphGetEdges) cudaGraphGetEdges_v2;
OPENCUDA_CUDART_API decltype(cudaGraphNodeGetDependencies) cudaGraphNodeGetDependencies_v2;
OPENCUDA_CUDART_API decltype(cudaGraphNodeGetDependentNodes) cudaGraphNodeGetDependentNodes_v2;
OPENCUDA_CUDART_API decltype(cudaGraphRemoveDependencies) cudaGraphRemoveDependencies_v2;
OPENCUDA_CUDART_API decltype(cudaMemAdvise) cudaMemAdvise_v2;
OPENCUDA_CUDART_API decltype(cudaMemPrefetchAsync) cudaMemPrefetchAsync_v2;
OPENCUDA_CUDART_API decltype(cudaStreamGetCaptureInfo) cudaStreamGetCaptureInfo_v3;
OPENCUDA_CUDART_API decltype(cudaStreamUpdateCaptureDependencies)
    cudaStreamUpdateCaptureDependencies_v2;

OPENCUDA_CUDART_API cudaError_t cudaStreamGetCaptureInfo_v2(
    cudaStream_t stream, cudaStreamCaptureStatus *status, unsigned long long *id,
    cudaGraph_t *graph, const cudaGraphNode_t **after, size_t *count);
OPENCUDA_CUDART_API cudaError_t
cudaGetDeviceProperties_v2(opencuda::cudart::Cuda12Properties *properties, int device);

/// CUDA 12's cudaChooseDevice, which has no second name there.
OPENCUDA_CUDART_API cudaError_t
__cudaChooseDevice12(int *device, const opencuda::cudart::Cuda12Properties *properties);
