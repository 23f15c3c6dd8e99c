// The calls for each type of node, and the versions from before edges had data, in terms of the
// general ones.
#include "runtime/vgpu/api/graph/Graph.h"

#include <cstring>

namespace opencuda::vgpu::api {
namespace {

using General = CUgraphNodeParams;

/// Each typed record is the start of its member of the union. A null one gives a node of zeros,
/// which every type refuses.
template <typename Typed> General general(CUgraphNodeType type, const Typed *typed) {
  General made = {.type = type, .reserved1 = {}};
  if (typed)
    std::memcpy(type == CU_GRAPH_NODE_TYPE_MEMCPY ? static_cast<void *>(&made.memcpy.copyParams)
                                                  : made.reserved1,
                static_cast<const void *>(typed), sizeof(Typed));
  return made;
}

template <typename Typed> CUresult read(CUgraphNode node, CUgraphNodeType type, Typed *typed) {
  ENTER();
  TRY(requireOutput(typed));
  const General &given = TRY(findNode(node, type))->operation.given;
  std::memcpy(static_cast<void *>(typed),
              type == CU_GRAPH_NODE_TYPE_MEMCPY
                  ? static_cast<const void *>(&given.memcpy.copyParams)
                  : given.reserved1,
              sizeof(Typed));
  return CUDA_SUCCESS;
}

CUresult add(CUgraphNode *node, CUgraph graph, const CUgraphNode *earlier, size_t count,
             General given) {
  return cuGraphAddNode(node, graph, earlier, nullptr, count, &given);
}

CUresult set(CUgraphNode node, General given) { return cuGraphNodeSetParams(node, &given); }

CUresult set(CUgraphExec executable, CUgraphNode node, General given) {
  return cuGraphExecNodeSetParams(executable, node, &given);
}

} // namespace

#define PLACE CUgraphNode *node, CUgraph graph, const CUgraphNode *earlier, size_t count
#define TYPE(name) CU_GRAPH_NODE_TYPE_##name
#define ADD(function, type, pointer, ...)                                                          \
  CUresult function(PLACE, __VA_ARGS__) {                                                          \
    return add(node, graph, earlier, count, general(TYPE(type), pointer));                         \
  }
#define GET(function, type, Typed)                                                                 \
  CUresult function(CUgraphNode node, std::add_pointer_t<Typed> typed) {                           \
    return read(node, TYPE(type), typed);                                                          \
  }
#define SET(function, type, pointer, ...)                                                          \
  CUresult function(CUgraphNode node, __VA_ARGS__) {                                               \
    return set(node, general(TYPE(type), pointer));                                                \
  }
#define UPDATE(function, type, pointer, ...)                                                       \
  CUresult function(CUgraphExec executable, CUgraphNode node, __VA_ARGS__) {                       \
    return set(executable, node, general(TYPE(type), pointer));                                    \
  }

extern "C" {

ADD(cuGraphAddKernelNode, KERNEL, given, const CUDA_KERNEL_NODE_PARAMS *given)
GET(cuGraphKernelNodeGetParams, KERNEL, CUDA_KERNEL_NODE_PARAMS)
SET(cuGraphKernelNodeSetParams, KERNEL, given, const CUDA_KERNEL_NODE_PARAMS *given)
UPDATE(cuGraphExecKernelNodeSetParams, KERNEL, given, const CUDA_KERNEL_NODE_PARAMS *given)

ADD(cuGraphAddMemcpyNode, MEMCPY, given, const CUDA_MEMCPY3D *given, CUcontext)
GET(cuGraphMemcpyNodeGetParams, MEMCPY, CUDA_MEMCPY3D)
SET(cuGraphMemcpyNodeSetParams, MEMCPY, given, const CUDA_MEMCPY3D *given)
UPDATE(cuGraphExecMemcpyNodeSetParams, MEMCPY, given, const CUDA_MEMCPY3D *given, CUcontext)

ADD(cuGraphAddMemsetNode, MEMSET, given, const CUDA_MEMSET_NODE_PARAMS *given, CUcontext)
GET(cuGraphMemsetNodeGetParams, MEMSET, CUDA_MEMSET_NODE_PARAMS)
SET(cuGraphMemsetNodeSetParams, MEMSET, given, const CUDA_MEMSET_NODE_PARAMS *given)
UPDATE(cuGraphExecMemsetNodeSetParams, MEMSET, given, const CUDA_MEMSET_NODE_PARAMS *given,
       CUcontext)

ADD(cuGraphAddHostNode, HOST, given, const CUDA_HOST_NODE_PARAMS *given)
GET(cuGraphHostNodeGetParams, HOST, CUDA_HOST_NODE_PARAMS)
SET(cuGraphHostNodeSetParams, HOST, given, const CUDA_HOST_NODE_PARAMS *given)
UPDATE(cuGraphExecHostNodeSetParams, HOST, given, const CUDA_HOST_NODE_PARAMS *given)

ADD(cuGraphAddChildGraphNode, GRAPH, &child, CUgraph child)
GET(cuGraphChildGraphNodeGetGraph, GRAPH, CUgraph)
UPDATE(cuGraphExecChildGraphNodeSetParams, GRAPH, &child, CUgraph child)

ADD(cuGraphAddEventRecordNode, EVENT_RECORD, &event, CUevent event)
GET(cuGraphEventRecordNodeGetEvent, EVENT_RECORD, CUevent)
SET(cuGraphEventRecordNodeSetEvent, EVENT_RECORD, &event, CUevent event)
UPDATE(cuGraphExecEventRecordNodeSetEvent, EVENT_RECORD, &event, CUevent event)

ADD(cuGraphAddEventWaitNode, WAIT_EVENT, &event, CUevent event)
GET(cuGraphEventWaitNodeGetEvent, WAIT_EVENT, CUevent)
SET(cuGraphEventWaitNodeSetEvent, WAIT_EVENT, &event, CUevent event)
UPDATE(cuGraphExecEventWaitNodeSetEvent, WAIT_EVENT, &event, CUevent event)

ADD(cuGraphAddMemFreeNode, MEM_FREE, &address, CUdeviceptr address)
GET(cuGraphMemFreeNodeGetParams, MEM_FREE, CUdeviceptr)
GET(cuGraphMemAllocNodeGetParams, MEM_ALLOC, CUDA_MEM_ALLOC_NODE_PARAMS)

CUresult cuGraphAddMemAllocNode(PLACE, CUDA_MEM_ALLOC_NODE_PARAMS *typed) {
  General given = general(TYPE(MEM_ALLOC), typed);
  TRY(cuGraphAddNode(node, graph, earlier, nullptr, count, &given));
  return give(&typed->dptr, given.alloc.dptr);
}

CUresult cuGraphAddEmptyNode(PLACE) {
  return add(node, graph, earlier, count, {.type = TYPE(EMPTY)});
}
}

// cuda.h has given these names to later versions, so they are defined by their symbols.
#define OLDER(symbol, parameters, arguments)                                                       \
  [[gnu::visibility("default")]] CUresult older_##symbol parameters asm(#symbol);                  \
  CUresult older_##symbol parameters { return symbol arguments; }

OLDER(cuGraphAddNode, (PLACE, General *given), (node, graph, earlier, nullptr, count, given))
OLDER(cuGraphGetEdges, (CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count),
      (graph, from, to, nullptr, count))
OLDER(cuGraphNodeGetDependencies, (CUgraphNode node, CUgraphNode *list, size_t *count),
      (node, list, nullptr, count))
OLDER(cuGraphNodeGetDependentNodes, (CUgraphNode node, CUgraphNode *list, size_t *count),
      (node, list, nullptr, count))
OLDER(cuGraphAddDependencies,
      (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count),
      (graph, from, to, nullptr, count))
OLDER(cuGraphRemoveDependencies,
      (CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count),
      (graph, from, to, nullptr, count))
OLDER(cuStreamUpdateCaptureDependencies,
      (CUstream stream, CUgraphNode *list, size_t count, unsigned flags),
      (stream, list, nullptr, count, flags))

extern "C" [[gnu::visibility("default")]] CUresult
cuStreamGetCaptureInfo_v2(CUstream stream, CUstreamCaptureStatus *status, cuuint64_t *id,
                          CUgraph *graph, const CUgraphNode **dependencies, size_t *count) {
  return cuStreamGetCaptureInfo(stream, status, id, graph, dependencies, nullptr, count);
}

} // namespace opencuda::vgpu::api
