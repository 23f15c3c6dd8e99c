// The nodes of graphs. The driver has no general call for them before r535, so each type has its
// own.
#include "runtime/cuda/Copies.h"
#include "runtime/cuda/Entry.h"
#include "runtime/cuda/Registry.h"

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

Status convert(const Context &context, const cudaKernelNodeParams &from,
               CUDA_KERNEL_NODE_PARAMS &to) {
  Kernel kernel;
  TRY(findKernel(context, from.func, kernel));
  to = {.func = kernel.function,
        .gridDimX = from.gridDim.x,
        .gridDimY = from.gridDim.y,
        .gridDimZ = from.gridDim.z,
        .blockDimX = from.blockDim.x,
        .blockDimY = from.blockDim.y,
        .blockDimZ = from.blockDim.z,
        .sharedMemBytes = from.sharedMemBytes,
        .kernelParams = from.kernelParams,
        .extra = from.extra};
  return cudaSuccess;
}

Status convert(const Context &, const cudaMemcpy3DParms &from, CUDA_MEMCPY3D &to) {
  return toDriverCopy(&from, to);
}

Status convert(const Context &, const cudaMemsetParams &from, CUDA_MEMSET_NODE_PARAMS &to) {
  to = *twin<const CUDA_MEMSET_NODE_PARAMS>(&from);
  return cudaSuccess;
}

/// Calls `function` with `arguments`, then the driver's form of `given`, then the context if it
/// takes one.
template <typename Converted, typename Function, typename Given, typename... Arguments>
cudaError_t pass(Function Driver::*function, const Given *given, Arguments... arguments) {
  return inContext([&](const Context &context) -> Status {
    if (!given)
      return cudaErrorInvalidValue;
    Converted converted;
    TRY(convert(context, *given, converted));
    if constexpr (std::is_invocable_v<Function, Arguments..., Converted *>)
      return (driver().*function)(arguments..., &converted);
    else
      return (driver().*function)(arguments..., &converted, context.handle);
  });
}

/// One range of bytes. A side may be a variable, found in the current context.
struct Range {
  const void *dst, *src;
  size_t count;
  cudaMemcpyKind kind;
  enum { Pointers, ToSymbol, FromSymbol } ends = Pointers;
  size_t offset = 0;
};

Status convert(const Context &context, const Range &range, CUDA_MEMCPY3D &to) {
  auto *dst = static_cast<char *>(const_cast<void *>(range.dst));
  auto *src = static_cast<char *>(const_cast<void *>(range.src));
  if (range.ends == Range::ToSymbol)
    TRY(locate(context, range.dst, range.count, range.offset, range.kind, cudaMemcpyHostToDevice,
               dst));
  if (range.ends == Range::FromSymbol)
    TRY(locate(context, range.src, range.count, range.offset, range.kind, cudaMemcpyDeviceToHost,
               src));
  cudaMemcpy3DParms box = {.srcPtr = {src, range.count, range.count, 1},
                           .dstPtr = {dst, range.count, range.count, 1},
                           .extent = {range.count, 1, 1},
                           .kind = range.kind};
  return toDriverCopy(&box, to);
}

template <typename Function, typename... Arguments>
cudaError_t passRange(Function Driver::*function, const Range &range, Arguments... arguments) {
  return pass<CUDA_MEMCPY3D>(function, &range, arguments...);
}

} // namespace

#define PLACE cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count

cudaError_t cudaGraphAddKernelNode(PLACE, const cudaKernelNodeParams *given) {
  return pass<CUDA_KERNEL_NODE_PARAMS>(&Driver::cuGraphAddKernelNode, given, node, graph, after,
                                       count);
}

cudaError_t cudaGraphKernelNodeSetParams(cudaGraphNode_t node, const cudaKernelNodeParams *given) {
  return pass<CUDA_KERNEL_NODE_PARAMS>(&Driver::cuGraphKernelNodeSetParams, given, node);
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *given) {
  return pass<CUDA_KERNEL_NODE_PARAMS>(&Driver::cuGraphExecKernelNodeSetParams, given, exec, node);
}

cudaError_t cudaGraphAddMemcpyNode(PLACE, const cudaMemcpy3DParms *given) {
  return pass<CUDA_MEMCPY3D>(&Driver::cuGraphAddMemcpyNode, given, node, graph, after, count);
}

cudaError_t cudaGraphMemcpyNodeSetParams(cudaGraphNode_t node, const cudaMemcpy3DParms *given) {
  return pass<CUDA_MEMCPY3D>(&Driver::cuGraphMemcpyNodeSetParams, given, node);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemcpy3DParms *given) {
  return pass<CUDA_MEMCPY3D>(&Driver::cuGraphExecMemcpyNodeSetParams, given, exec, node);
}

cudaError_t cudaGraphAddMemsetNode(PLACE, const cudaMemsetParams *given) {
  return pass<CUDA_MEMSET_NODE_PARAMS>(&Driver::cuGraphAddMemsetNode, given, node, graph, after,
                                       count);
}

cudaError_t cudaGraphMemsetNodeSetParams(cudaGraphNode_t node, const cudaMemsetParams *given) {
  return pass<CUDA_MEMSET_NODE_PARAMS>(&Driver::cuGraphMemsetNodeSetParams, given, node);
}

cudaError_t cudaGraphExecMemsetNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                             const cudaMemsetParams *given) {
  return pass<CUDA_MEMSET_NODE_PARAMS>(&Driver::cuGraphExecMemsetNodeSetParams, given, exec, node);
}

cudaError_t cudaGraphAddMemcpyNode1D(PLACE, void *dst, const void *src, size_t bytes,
                                     cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphAddMemcpyNode, {dst, src, bytes, kind}, node, graph, after,
                   count);
}

cudaError_t cudaGraphMemcpyNodeSetParams1D(cudaGraphNode_t node, void *dst, const void *src,
                                           size_t bytes, cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphMemcpyNodeSetParams, {dst, src, bytes, kind}, node);
}

cudaError_t cudaGraphExecMemcpyNodeSetParams1D(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               void *dst, const void *src, size_t bytes,
                                               cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphExecMemcpyNodeSetParams, {dst, src, bytes, kind}, exec, node);
}

cudaError_t cudaGraphAddMemcpyNodeToSymbol(PLACE, const void *symbol, const void *src, size_t bytes,
                                           size_t offset, cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphAddMemcpyNode,
                   {symbol, src, bytes, kind, Range::ToSymbol, offset}, node, graph, after, count);
}

cudaError_t cudaGraphMemcpyNodeSetParamsToSymbol(cudaGraphNode_t node, const void *symbol,
                                                 const void *src, size_t bytes, size_t offset,
                                                 cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphMemcpyNodeSetParams,
                   {symbol, src, bytes, kind, Range::ToSymbol, offset}, node);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsToSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                     const void *symbol, const void *src,
                                                     size_t bytes, size_t offset,
                                                     cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphExecMemcpyNodeSetParams,
                   {symbol, src, bytes, kind, Range::ToSymbol, offset}, exec, node);
}

cudaError_t cudaGraphAddMemcpyNodeFromSymbol(PLACE, void *dst, const void *symbol, size_t bytes,
                                             size_t offset, cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphAddMemcpyNode,
                   {dst, symbol, bytes, kind, Range::FromSymbol, offset}, node, graph, after,
                   count);
}

cudaError_t cudaGraphMemcpyNodeSetParamsFromSymbol(cudaGraphNode_t node, void *dst,
                                                   const void *symbol, size_t bytes, size_t offset,
                                                   cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphMemcpyNodeSetParams,
                   {dst, symbol, bytes, kind, Range::FromSymbol, offset}, node);
}

cudaError_t cudaGraphExecMemcpyNodeSetParamsFromSymbol(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                       void *dst, const void *symbol, size_t bytes,
                                                       size_t offset, cudaMemcpyKind kind) {
  return passRange(&Driver::cuGraphExecMemcpyNodeSetParams,
                   {dst, symbol, bytes, kind, Range::FromSymbol, offset}, exec, node);
}

cudaError_t cudaGraphAddHostNode(PLACE, const cudaHostNodeParams *given) {
  return callDriver(&Driver::cuGraphAddHostNode, node, graph, after, count,
                    twin<const CUDA_HOST_NODE_PARAMS>(given));
}

cudaError_t cudaGraphHostNodeSetParams(cudaGraphNode_t node, const cudaHostNodeParams *given) {
  return callDriver(&Driver::cuGraphHostNodeSetParams, node,
                    twin<const CUDA_HOST_NODE_PARAMS>(given));
}

cudaError_t cudaGraphExecHostNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                           const cudaHostNodeParams *given) {
  return callDriver(&Driver::cuGraphExecHostNodeSetParams, exec, node,
                    twin<const CUDA_HOST_NODE_PARAMS>(given));
}

cudaError_t cudaGraphAddEventRecordNode(PLACE, cudaEvent_t event) {
  return callDriver(&Driver::cuGraphAddEventRecordNode, node, graph, after, count, event);
}

cudaError_t cudaGraphEventRecordNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return callDriver(&Driver::cuGraphEventRecordNodeSetEvent, node, event);
}

cudaError_t cudaGraphExecEventRecordNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaEvent_t event) {
  return callDriver(&Driver::cuGraphExecEventRecordNodeSetEvent, exec, node, event);
}

cudaError_t cudaGraphEventRecordNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return callDriver(&Driver::cuGraphEventRecordNodeGetEvent, node, event);
}

cudaError_t cudaGraphAddEventWaitNode(PLACE, cudaEvent_t event) {
  return callDriver(&Driver::cuGraphAddEventWaitNode, node, graph, after, count, event);
}

cudaError_t cudaGraphEventWaitNodeSetEvent(cudaGraphNode_t node, cudaEvent_t event) {
  return callDriver(&Driver::cuGraphEventWaitNodeSetEvent, node, event);
}

cudaError_t cudaGraphExecEventWaitNodeSetEvent(cudaGraphExec_t exec, cudaGraphNode_t node,
                                               cudaEvent_t event) {
  return callDriver(&Driver::cuGraphExecEventWaitNodeSetEvent, exec, node, event);
}

cudaError_t cudaGraphEventWaitNodeGetEvent(cudaGraphNode_t node, cudaEvent_t *event) {
  return callDriver(&Driver::cuGraphEventWaitNodeGetEvent, node, event);
}

cudaError_t cudaGraphAddChildGraphNode(PLACE, cudaGraph_t child) {
  return callDriver(&Driver::cuGraphAddChildGraphNode, node, graph, after, count, child);
}

cudaError_t cudaGraphExecChildGraphNodeSetParams(cudaGraphExec_t exec, cudaGraphNode_t node,
                                                 cudaGraph_t child) {
  return callDriver(&Driver::cuGraphExecChildGraphNodeSetParams, exec, node, child);
}

cudaError_t cudaGraphChildGraphNodeGetGraph(cudaGraphNode_t node, cudaGraph_t *child) {
  return callDriver(&Driver::cuGraphChildGraphNodeGetGraph, node, child);
}

cudaError_t cudaGraphAddEmptyNode(PLACE) {
  return callDriver(&Driver::cuGraphAddEmptyNode, node, graph, after, count);
}

cudaError_t cudaGraphAddMemAllocNode(PLACE, cudaMemAllocNodeParams *given) {
  return callDriver(&Driver::cuGraphAddMemAllocNode, node, graph, after, count,
                    twin<CUDA_MEM_ALLOC_NODE_PARAMS>(given));
}

cudaError_t cudaGraphAddMemFreeNode(PLACE, void *pointer) {
  return callDriver(&Driver::cuGraphAddMemFreeNode, node, graph, after, count,
                    deviceAddress(pointer));
}

cudaError_t cudaGraphMemFreeNodeGetParams(cudaGraphNode_t node, void *pointer) {
  return callDriver(&Driver::cuGraphMemFreeNodeGetParams, node,
                    static_cast<CUdeviceptr *>(pointer));
}

cudaError_t cudaGraphMemAllocNodeGetParams(cudaGraphNode_t node, cudaMemAllocNodeParams *answer) {
  return callDriver(&Driver::cuGraphMemAllocNodeGetParams, node,
                    twin<CUDA_MEM_ALLOC_NODE_PARAMS>(answer));
}

cudaError_t cudaGraphHostNodeGetParams(cudaGraphNode_t node, cudaHostNodeParams *answer) {
  return callDriver(&Driver::cuGraphHostNodeGetParams, node, twin<CUDA_HOST_NODE_PARAMS>(answer));
}

cudaError_t cudaGraphMemsetNodeGetParams(cudaGraphNode_t node, cudaMemsetParams *answer) {
  return callDriver(&Driver::cuGraphMemsetNodeGetParams, node,
                    twin<CUDA_MEMSET_NODE_PARAMS>(answer));
}

cudaError_t cudaGraphMemcpyNodeGetParams(cudaGraphNode_t node, cudaMemcpy3DParms *answer) {
  return inContext([&]() -> Status {
    CUDA_MEMCPY3D copy;
    TRY(driver().cuGraphMemcpyNodeGetParams(node, &copy));
    return answer ? fromDriverCopy(copy, *answer) : cudaErrorInvalidValue;
  });
}

cudaError_t cudaGraphKernelNodeGetParams(cudaGraphNode_t node, cudaKernelNodeParams *answer) {
  return inContext([&]() -> Status {
    if (!answer)
      return cudaErrorInvalidValue;
    CUDA_KERNEL_NODE_PARAMS launch = {};
    TRY(driver().cuGraphKernelNodeGetParams(node, &launch));
    *answer = {const_cast<void *>(hostAddressOf(launch.func)),
               {launch.gridDimX, launch.gridDimY, launch.gridDimZ},
               {launch.blockDimX, launch.blockDimY, launch.blockDimZ},
               launch.sharedMemBytes,
               launch.kernelParams,
               launch.extra};
    return answer->func ? cudaSuccess : cudaErrorInvalidDeviceFunction;
  });
}

cudaError_t cudaGraphKernelNodeGetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            cudaKernelNodeAttrValue *value) {
  return callDriver(&Driver::cuGraphKernelNodeGetAttribute, node, CUkernelNodeAttrID(attribute),
                    twin<CUkernelNodeAttrValue>(value));
}

cudaError_t cudaGraphKernelNodeSetAttribute(cudaGraphNode_t node, cudaKernelNodeAttrID attribute,
                                            const cudaKernelNodeAttrValue *value) {
  return callDriver(&Driver::cuGraphKernelNodeSetAttribute, node, CUkernelNodeAttrID(attribute),
                    twin<const CUkernelNodeAttrValue>(value));
}

cudaError_t cudaGraphKernelNodeCopyAttributes(cudaGraphNode_t destination, cudaGraphNode_t source) {
  return callDriver(&Driver::cuGraphKernelNodeCopyAttributes, destination, source);
}
