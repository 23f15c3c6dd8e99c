// The names that take other parameters in CUDA 12 than in CUDA 13. This is a static library with
// hidden symbols, so each program or shared library binds to the meanings of its own headers.
#include "runtime/cuda/cuda12/Versions.h"

#include <cstdio>
#include <cstdlib>

extern "C" {
/// An object built with CUDA 12 asks for this, which brings this file in.
char __opencuda_cuda12;
/// One built with CUDA 13 defines this.
[[gnu::weak, gnu::visibility("hidden")]] extern char __opencuda_cuda13;
}

namespace {

[[gnu::constructor(101)]] void refuseMixture() {
  if (!&__opencuda_cuda13)
    return;
  std::fputs("opencuda: error: objects built with CUDA 12 and with CUDA 13 are linked together\n"
             "  compile and link each program or shared library with one toolkit\n",
             stderr);
  std::_Exit(EXIT_FAILURE);
}

cudaMemLocation locationOf(int device) {
  return {device == cudaCpuDeviceId ? cudaMemLocationTypeHost : cudaMemLocationTypeDevice, device};
}

cudaStream_t perThread(cudaStream_t stream) { return stream ? stream : cudaStreamPerThread; }

} // namespace

// The header declares these names with CUDA 13's parameters, so they are defined by their symbols.
#define OLD(symbol, ...)                                                                           \
  cudaError_t old_##symbol(__VA_ARGS__) asm(#symbol);                                              \
  cudaError_t old_##symbol(__VA_ARGS__)

using Node = cudaGraphNode_t;

OLD(cudaChooseDevice, int *device, const opencuda::cudart::Cuda12Properties *properties) {
  return __cudaChooseDevice12(device, properties);
}

/// The caller's minor version is not known, so it gets the function's first form in CUDA 12.
OLD(cudaGetDriverEntryPoint, const char *name, void **address, unsigned long long flags,
    cudaDriverEntryPointQueryResult *result) {
  int newest = 0;
  cudaDriverGetVersion(&newest);
  for (int version = 12000;; version += 10) {
    cudaError_t status = cudaGetDriverEntryPointByVersion(name, address, version, flags, result);
    if (status != cudaSuccess || *address || version >= newest || version == 12090)
      return status;
  }
}

OLD(cudaGetDriverEntryPoint_ptsz, const char *name, void **address, unsigned long long flags,
    cudaDriverEntryPointQueryResult *result) {
  return old_cudaGetDriverEntryPoint(name, address,
                                     flags ? flags : cudaEnablePerThreadDefaultStream, result);
}

OLD(cudaMemAdvise, const void *start, size_t count, cudaMemoryAdvise advice, int device) {
  return cudaMemAdvise_v2(start, count, advice, locationOf(device));
}

OLD(cudaMemPrefetchAsync, const void *start, size_t count, int device, cudaStream_t stream) {
  return cudaMemPrefetchAsync_v2(start, count, locationOf(device), 0, stream);
}

OLD(cudaMemPrefetchAsync_ptsz, const void *start, size_t count, int device, cudaStream_t stream) {
  return old_cudaMemPrefetchAsync(start, count, device, perThread(stream));
}

OLD(cudaGraphAddNode, Node *node, cudaGraph_t graph, const Node *after, size_t count,
    cudaGraphNodeParams *given) {
  return cudaGraphAddNode_v2(node, graph, after, nullptr, count, given);
}

OLD(cudaGraphAddDependencies, cudaGraph_t graph, const Node *from, const Node *to, size_t count) {
  return cudaGraphAddDependencies_v2(graph, from, to, nullptr, count);
}

OLD(cudaGraphRemoveDependencies, cudaGraph_t graph, const Node *from, const Node *to,
    size_t count) {
  return cudaGraphRemoveDependencies_v2(graph, from, to, nullptr, count);
}

OLD(cudaGraphGetEdges, cudaGraph_t graph, Node *from, Node *to, size_t *count) {
  return cudaGraphGetEdges_v2(graph, from, to, nullptr, count);
}

OLD(cudaGraphNodeGetDependencies, Node node, Node *nodes, size_t *count) {
  return cudaGraphNodeGetDependencies_v2(node, nodes, nullptr, count);
}

OLD(cudaGraphNodeGetDependentNodes, Node node, Node *nodes, size_t *count) {
  return cudaGraphNodeGetDependentNodes_v2(node, nodes, nullptr, count);
}

OLD(cudaStreamUpdateCaptureDependencies, cudaStream_t stream, Node *after, size_t count,
    unsigned flags) {
  return cudaStreamUpdateCaptureDependencies_v2(stream, after, nullptr, count, flags);
}

OLD(cudaStreamUpdateCaptureDependencies_ptsz, cudaStream_t stream, Node *after, size_t count,
    unsigned flags) {
  return old_cudaStreamUpdateCaptureDependencies(perThread(stream), after, count, flags);
}
