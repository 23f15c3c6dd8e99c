// The launch attributes of kernel nodes. All but the cooperative one are only remembered.
#include "runtime/vgpu/api/graph/Graph.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

CUresult requireHint(CUkernelNodeAttrID attribute) {
  constexpr CUkernelNodeAttrID hints[] = {CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW,
                                          CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE,
                                          CU_LAUNCH_ATTRIBUTE_PRIORITY,
                                          CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
                                          CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN,
                                          CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT};
  return std::ranges::count(hints, attribute)
             ? CUDA_SUCCESS
             : unsupported("kernel node attribute " + std::to_string(attribute));
}

CUresult setCooperative(Node &node, bool cooperative) {
  node.operation = TRY(kernelOperation(node.operation.given, cooperative));
  return CUDA_SUCCESS;
}

} // namespace

extern "C" {

CUresult cuGraphKernelNodeGetAttribute(CUgraphNode handle, CUkernelNodeAttrID attribute,
                                       CUkernelNodeAttrValue *value) {
  ENTER();
  Node *node = TRY(findNode(handle, CU_GRAPH_NODE_TYPE_KERNEL));
  if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
    return give(value, CUkernelNodeAttrValue{.cooperative = node->operation.cooperative});
  TRY(requireHint(attribute));
  return give(value, node->hints[attribute]);
}

CUresult cuGraphKernelNodeSetAttribute(CUgraphNode handle, CUkernelNodeAttrID attribute,
                                       const CUkernelNodeAttrValue *value) {
  ENTER();
  Node *node = TRY(findNode(handle, CU_GRAPH_NODE_TYPE_KERNEL));
  TRY(require(value, "the attribute's value is null"));
  if (attribute == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
    return setCooperative(*node, value->cooperative);
  TRY(requireHint(attribute));
  node->hints[attribute] = *value;
  return CUDA_SUCCESS;
}

CUresult cuGraphKernelNodeCopyAttributes(CUgraphNode destination, CUgraphNode source) {
  ENTER();
  Node *to = TRY(findNode(destination, CU_GRAPH_NODE_TYPE_KERNEL));
  const Node *from = TRY(findNode(source, CU_GRAPH_NODE_TYPE_KERNEL));
  TRY(require(to->operation.context == from->operation.context,
              "the nodes are of different contexts"));
  to->hints = from->hints;
  return setCooperative(*to, from->operation.cooperative);
}
}

} // namespace opencuda::vgpu::api
