// The calls that take a node of any type, in terms of those for each type, which older drivers
// have.
#include "runtime/cuda/Entry.h"
#include "runtime/loader/Log.h"

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

/// Picks the function for the node's type, and calls it with `first` and then the node's
/// parameters.
template <auto kernel, auto copy, auto fill, auto host, auto wait, auto recordEvent,
          typename... First>
cudaError_t byType(cudaGraphNodeParams *given, First... first) {
  if (!given)
    return record(cudaErrorInvalidValue);
  switch (given->type) {
  case cudaGraphNodeTypeKernel:
    return kernel(first..., twin<cudaKernelNodeParams>(&given->kernel));
  case cudaGraphNodeTypeMemcpy:
    return copy(first..., &given->memcpy.copyParams);
  case cudaGraphNodeTypeMemset:
    return fill(first..., twin<cudaMemsetParams>(&given->memset));
  case cudaGraphNodeTypeHost:
    return host(first..., twin<cudaHostNodeParams>(&given->host));
  case cudaGraphNodeTypeWaitEvent:
    return wait(first..., given->eventWait.event);
  case cudaGraphNodeTypeEventRecord:
    return recordEvent(first..., given->eventRecord.event);
  case cudaGraphNodeTypeEmpty:
  case cudaGraphNodeTypeMemAlloc:
  case cudaGraphNodeTypeMemFree:
    return record(cudaErrorInvalidValue);
  default:
    loader::printErrorOnce("conditional nodes, semaphore nodes, and moving or replacing a child "
                           "graph are not supported");
    return record(cudaErrorNotSupported);
  }
}

bool clonesChild(const cudaGraphNodeParams *given) {
  return given && given->type == cudaGraphNodeTypeGraph &&
         given->graph.ownership == cudaGraphChildGraphOwnershipClone;
}

} // namespace

cudaError_t cudaGraphAddNode(cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after,
                             const cudaGraphEdgeData *edges, size_t count,
                             cudaGraphNodeParams *given) {
  if (!given || (count > 0 && !after))
    return record(cudaErrorInvalidValue);
  if (edges) {
    cudaError_t status = cudaGraphAddNode(node, graph, nullptr, nullptr, 0, given);
    for (size_t index = 0; index < count && status == cudaSuccess; ++index)
      status = cudaGraphAddDependencies(graph, &after[index], node, &edges[index], 1);
    return status;
  }
  if (clonesChild(given))
    return cudaGraphAddChildGraphNode(node, graph, after, count, given->graph.graph);
  switch (given->type) {
  case cudaGraphNodeTypeEmpty:
    return cudaGraphAddEmptyNode(node, graph, after, count);
  case cudaGraphNodeTypeMemAlloc:
    return cudaGraphAddMemAllocNode(node, graph, after, count,
                                    twin<cudaMemAllocNodeParams>(&given->alloc));
  case cudaGraphNodeTypeMemFree:
    return cudaGraphAddMemFreeNode(node, graph, after, count, given->free.dptr);
  default:
    return byType<cudaGraphAddKernelNode, cudaGraphAddMemcpyNode, cudaGraphAddMemsetNode,
                  cudaGraphAddHostNode, cudaGraphAddEventWaitNode, cudaGraphAddEventRecordNode>(
        given, node, graph, after, count);
  }
}

cudaError_t cudaGraphNodeSetParams(cudaGraphNode_t node, cudaGraphNodeParams *given) {
  return byType<cudaGraphKernelNodeSetParams, cudaGraphMemcpyNodeSetParams,
                cudaGraphMemsetNodeSetParams, cudaGraphHostNodeSetParams,
                cudaGraphEventWaitNodeSetEvent, cudaGraphEventRecordNodeSetEvent>(given, node);
}

cudaError_t cudaGraphExecNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                       cudaGraphNodeParams *given) {
  if (clonesChild(given))
    return cudaGraphExecChildGraphNodeSetParams(exec, node, given->graph.graph);
  return byType<cudaGraphExecKernelNodeSetParams, cudaGraphExecMemcpyNodeSetParams,
                cudaGraphExecMemsetNodeSetParams, cudaGraphExecHostNodeSetParams,
                cudaGraphExecEventWaitNodeSetEvent, cudaGraphExecEventRecordNodeSetEvent>(
      given, exec, node);
}
