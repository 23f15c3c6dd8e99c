// Graphs and stream capture. The handles are the driver's own.
//
// The driver calls that take edge data came with r545, so the older ones serve where there is none.
#include "runtime/cuda/Entry.h"

using namespace opencuda::cudart;

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned flags) {
  return callDriver(&Driver::cuGraphCreate, graph, flags);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return callDriver(&Driver::cuGraphDestroy, graph);
}

cudaError_t cudaGraphClone(cudaGraph_t *clone, cudaGraph_t graph) {
  return callDriver(&Driver::cuGraphClone, clone, graph);
}

cudaError_t cudaGraphNodeFindInClone(cudaGraphNode_t *twin, cudaGraphNode_t node,
                                     cudaGraph_t clone) {
  return callDriver(&Driver::cuGraphNodeFindInClone, twin, node, clone);
}

cudaError_t cudaGraphDestroyNode(cudaGraphNode_t node) {
  return callDriver(&Driver::cuGraphDestroyNode, node);
}

cudaError_t cudaGraphNodeGetType(cudaGraphNode_t node, cudaGraphNodeType *type) {
  return callDriver(&Driver::cuGraphNodeGetType, node, twin<CUgraphNodeType>(type));
}

cudaError_t cudaGraphGetNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return callDriver(&Driver::cuGraphGetNodes, graph, nodes, count);
}

cudaError_t cudaGraphGetRootNodes(cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count) {
  return callDriver(&Driver::cuGraphGetRootNodes, graph, nodes, count);
}

cudaError_t cudaGraphGetEdges(cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to,
                              cudaGraphEdgeData *edges, size_t *count) {
  return edges ? callDriver(&Driver::cuGraphGetEdges, graph, from, to, twin<CUgraphEdgeData>(edges),
                            count)
               : callDriver(&Driver::cuGraphGetEdgesPlain, graph, from, to, count);
}

cudaError_t cudaGraphNodeGetDependencies(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                         cudaGraphEdgeData *edges, size_t *count) {
  return edges ? callDriver(&Driver::cuGraphNodeGetDependencies, node, nodes,
                            twin<CUgraphEdgeData>(edges), count)
               : callDriver(&Driver::cuGraphNodeGetDependenciesPlain, node, nodes, count);
}

cudaError_t cudaGraphNodeGetDependentNodes(cudaGraphNode_t node, cudaGraphNode_t *nodes,
                                           cudaGraphEdgeData *edges, size_t *count) {
  return edges ? callDriver(&Driver::cuGraphNodeGetDependentNodes, node, nodes,
                            twin<CUgraphEdgeData>(edges), count)
               : callDriver(&Driver::cuGraphNodeGetDependentNodesPlain, node, nodes, count);
}

cudaError_t cudaGraphAddDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                     const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                     size_t count) {
  return edges ? callDriver(&Driver::cuGraphAddDependencies, graph, from, to,
                            twin<const CUgraphEdgeData>(edges), count)
               : callDriver(&Driver::cuGraphAddDependenciesPlain, graph, from, to, count);
}

cudaError_t cudaGraphRemoveDependencies(cudaGraph_t graph, const cudaGraphNode_t *from,
                                        const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
                                        size_t count) {
  return edges ? callDriver(&Driver::cuGraphRemoveDependencies, graph, from, to,
                            twin<const CUgraphEdgeData>(edges), count)
               : callDriver(&Driver::cuGraphRemoveDependenciesPlain, graph, from, to, count);
}

cudaError_t cudaGraphDebugDotPrint(cudaGraph_t graph, const char *path, unsigned flags) {
  return callDriver(&Driver::cuGraphDebugDotPrint, graph, path, flags);
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *exec, cudaGraph_t graph,
                                 unsigned long long flags) {
  return callDriver(&Driver::cuGraphInstantiateWithFlags, exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *exec, cudaGraph_t graph,
                                          unsigned long long flags) {
  return cudaGraphInstantiate(exec, graph, flags);
}

cudaError_t cudaGraphInstantiateWithParams(cudaGraphExec_t *exec, cudaGraph_t graph,
                                           cudaGraphInstantiateParams *params) {
  return callDriver(&Driver::cuGraphInstantiateWithParams, exec, graph,
                    twin<CUDA_GRAPH_INSTANTIATE_PARAMS>(params));
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t exec) {
  return callDriver(&Driver::cuGraphExecDestroy, exec);
}

cudaError_t cudaGraphExecGetFlags(cudaGraphExec_t exec, unsigned long long *flags) {
  return callDriver(&Driver::cuGraphExecGetFlags, exec, twin<cuuint64_t>(flags));
}

cudaError_t cudaGraphExecUpdate(cudaGraphExec_t exec, cudaGraph_t graph,
                                cudaGraphExecUpdateResultInfo *result) {
  return callDriver(&Driver::cuGraphExecUpdate, exec, graph,
                    twin<CUgraphExecUpdateResultInfo>(result));
}

cudaError_t cudaGraphNodeSetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled) {
  return callDriver(&Driver::cuGraphNodeSetEnabled, exec, node, enabled);
}

cudaError_t cudaGraphNodeGetEnabled(cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled) {
  return callDriver(&Driver::cuGraphNodeGetEnabled, exec, node, enabled);
}

cudaError_t cudaGraphUpload(cudaGraphExec_t exec, cudaStream_t stream) {
  return callDriver(&Driver::cuGraphUpload, exec, stream);
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t exec, cudaStream_t stream) {
  return callDriver(&Driver::cuGraphLaunch, exec, stream);
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, cudaStreamCaptureMode mode) {
  return callDriver(&Driver::cuStreamBeginCapture, stream, CUstreamCaptureMode(mode));
}

cudaError_t cudaStreamBeginCaptureToGraph(cudaStream_t stream, cudaGraph_t graph,
                                          const cudaGraphNode_t *after,
                                          const cudaGraphEdgeData *edges, size_t count,
                                          cudaStreamCaptureMode mode) {
  return callDriver(&Driver::cuStreamBeginCaptureToGraph, stream, graph, after,
                    twin<const CUgraphEdgeData>(edges), count, CUstreamCaptureMode(mode));
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph) {
  return callDriver(&Driver::cuStreamEndCapture, stream, graph);
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, cudaStreamCaptureStatus *status) {
  return callDriver(&Driver::cuStreamIsCapturing, stream, twin<CUstreamCaptureStatus>(status));
}

cudaError_t cudaStreamGetCaptureInfo(cudaStream_t stream, cudaStreamCaptureStatus *status,
                                     unsigned long long *id, cudaGraph_t *graph,
                                     const cudaGraphNode_t **after, const cudaGraphEdgeData **edges,
                                     size_t *count) {
  return edges ? callDriver(&Driver::cuStreamGetCaptureInfo, stream,
                            twin<CUstreamCaptureStatus>(status), twin<cuuint64_t>(id), graph, after,
                            twin<const CUgraphEdgeData *>(edges), count)
               : callDriver(&Driver::cuStreamGetCaptureInfoPlain, stream,
                            twin<CUstreamCaptureStatus>(status), twin<cuuint64_t>(id), graph, after,
                            count);
}

cudaError_t cudaStreamUpdateCaptureDependencies(cudaStream_t stream, cudaGraphNode_t *after,
                                                const cudaGraphEdgeData *edges, size_t count,
                                                unsigned flags) {
  return edges ? callDriver(&Driver::cuStreamUpdateCaptureDependencies, stream, after,
                            twin<const CUgraphEdgeData>(edges), count, flags)
               : callDriver(&Driver::cuStreamUpdateCaptureDependenciesPlain, stream, after, count,
                            flags);
}

cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *mode) {
  return callDriver(&Driver::cuThreadExchangeStreamCaptureMode, twin<CUstreamCaptureMode>(mode));
}
