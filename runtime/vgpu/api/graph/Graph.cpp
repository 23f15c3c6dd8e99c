#include "runtime/vgpu/api/graph/Graph.h"

#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/GraphMemory.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

[[clang::no_destroy]] Handles<CUgraph, Graph> graphs("graph", CUDA_ERROR_INVALID_VALUE);
[[clang::no_destroy]] Handles<CUgraphNode, Node> allNodes("graph node", CUDA_ERROR_INVALID_VALUE);

Node *insert(Graph &graph, Operation operation) {
  const auto node =
      std::make_shared<Node>(Node{.graph = &graph, .operation = std::move(operation)});
  allNodes.add(node, node->handle);
  return graph.nodes.emplace_back(node.get());
}

void releaseChild(const Node &node) {
  if (node.operation.child)
    removeGraph(*node.operation.child);
}

void removeNode(const Node &node) {
  // The node must outlive its entry, as its child's destructor changes the table too.
  const auto keep = allNodes.find(node.handle);
  releaseChild(node);
  allNodes.remove(node.handle);
}

void connect(Node &from, Node &to) {
  from.dependents.push_back(&to);
  to.dependencies.push_back(&from);
}

void disconnect(Node &from, Node &to) {
  std::erase(from.dependents, &to);
  std::erase(to.dependencies, &from);
}

CUresult requireNoMemoryNodes(const Graph &graph) {
  return graph.hasMemoryNodes
             ? fail(CUDA_ERROR_NOT_SUPPORTED,
                    "a graph with memory nodes cannot be cloned or embedded, or lose a part")
             : CUDA_SUCCESS;
}

/// A node that is part of a graph has a clone of its child graph.
Checked<Operation> withOwnChild(Operation operation) {
  if (!operation.child)
    return operation;
  operation.child = TRY(cloneGraph(*operation.child));
  operation.child->owned = true;
  operation.given.graph.graph = operation.child->handle;
  return operation;
}

/// Fills the caller's list as far as it goes, or counts where there is none.
CUresult giveNodes(std::span<Node *const> nodes, CUgraphNode *list, CUgraphEdgeData *edges,
                   size_t *count) {
  TRY(require(count && (list || !edges), "the count is null, or edge data is wanted alone"));
  if (!list)
    return give(count, nodes.size());
  for (size_t index = 0; index < *count; ++index)
    list[index] = index < nodes.size() ? nodes[index]->handle : nullptr;
  if (edges)
    std::fill_n(edges, *count, CUgraphEdgeData{});
  return give(count, std::min(*count, nodes.size()));
}

CUresult changeEdges(CUgraph handle, const CUgraphNode *from, const CUgraphNode *to,
                     const CUgraphEdgeData *data, size_t count, bool adds) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(handle));
  TRY(require(!count || (from && to), "a list of nodes is null"));
  TRY(requirePlainEdges(data, count));
  if (!adds)
    TRY(requireNoMemoryNodes(*graph));
  std::vector<std::vector<Node *>> edges;
  std::set<std::vector<Node *>> seen;
  for (size_t index = 0; index < count; ++index) {
    const CUgraphNode ends[] = {from[index], to[index]};
    const auto &edge = edges.emplace_back(TRY(findNodes(*graph, ends, 2)));
    const bool exists = std::ranges::count(edge[1]->dependencies, edge[0]);
    TRY(require(exists != adds && seen.insert(edge).second,
                adds ? "the edge exists already" : "there is no such edge"));
  }
  for (const auto &edge : edges)
    (adds ? connect : disconnect)(*edge[0], *edge[1]);
  return CUDA_SUCCESS;
}

} // namespace

Graph::~Graph() {
  for (const Node *node : nodes)
    removeNode(*node);
}

GraphPointer createGraph() {
  auto graph = std::make_shared<Graph>();
  graphs.add(graph, graph->handle);
  return graph;
}

void removeGraph(const Graph &graph) {
  const auto keep = graphs.find(graph.handle);
  graphs.remove(graph.handle);
}

Checked<GraphPointer> findGraph(CUgraph handle) { return graphs.find(handle); }

Checked<GraphPointer> cloneGraph(const Graph &graph) {
  TRY(requireNoMemoryNodes(graph));
  GraphPointer clone = createGraph();
  clone->userObjects = graph.userObjects;
  std::unordered_map<const Node *, Node *> twins;
  for (const Node *node : graph.nodes) {
    twins[node] = insert(*clone, TRY(withOwnChild(node->operation)));
    twins[node]->original = node->handle;
    twins[node]->hints = node->hints;
  }
  for (const Node *node : graph.nodes)
    for (const Node *dependency : node->dependencies)
      connect(*twins[dependency], *twins[node]);
  return clone;
}

Checked<Node *> findNode(CUgraphNode handle) { return TRY(allNodes.find(handle)).get(); }

Checked<Node *> findNode(CUgraphNode handle, CUgraphNodeType type) {
  Node *node = TRY(findNode(handle));
  TRY(require(node->operation.given.type == type, "the node is of another type"));
  return node;
}

Checked<std::vector<Node *>> findNodes(const Graph &graph, const CUgraphNode *handles,
                                       std::size_t count) {
  TRY(require(handles || !count, "the list of nodes is null"));
  std::vector<Node *> nodes;
  for (CUgraphNode handle : std::span(handles, count)) {
    nodes.push_back(TRY(findNode(handle)));
    TRY(require(nodes.back()->graph == &graph, "the node is in another graph"));
  }
  TRY(require(std::set(nodes.begin(), nodes.end()).size() == count, "a node is named twice"));
  return nodes;
}

Checked<Operation> describeOperation(const CUgraphNodeParams &given, bool cooperative) {
  Operation operation = {.given = given};
  switch (given.type) {
  case CU_GRAPH_NODE_TYPE_KERNEL:
    return kernelOperation(given, cooperative);
  case CU_GRAPH_NODE_TYPE_MEMCPY:
    operation.work = TRY(copyWork(given.memcpy.copyParams));
    return operation;
  case CU_GRAPH_NODE_TYPE_MEMSET:
    operation.work = TRY(fillWork(given.memset));
    return operation;
  case CU_GRAPH_NODE_TYPE_HOST:
    TRY(require(given.host.fn, "the host function is null"));
    operation.work = [host = given.host] { host.fn(host.userData); };
    return operation;
  case CU_GRAPH_NODE_TYPE_GRAPH:
    if (given.graph.ownership != CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE)
      return unsupported("moving a child graph into its parent");
    operation.child = TRY(findGraph(given.graph.graph));
    TRY(requireNoMemoryNodes(*operation.child));
    return operation;
  case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
  case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    TRY(require(bool(findEvent(given.eventWait.event)), "the event does not exist"));
    return operation;
  case CU_GRAPH_NODE_TYPE_EMPTY:
    return operation;
  case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
  case CU_GRAPH_NODE_TYPE_MEM_FREE:
    return fail(CUDA_ERROR_INVALID_VALUE, "a memory node cannot be changed");
  default:
    return unsupported("conditional, semaphore and batch nodes");
  }
}

Checked<Node *> addNode(Graph &graph, std::span<Node *const> dependencies, CUgraphNodeParams &given,
                        bool cooperative) {
  const bool isMemory =
      given.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC || given.type == CU_GRAPH_NODE_TYPE_MEM_FREE;
  Operation operation =
      TRY(isMemory ? memoryOperation(graph.handle, given) : describeOperation(given, cooperative));
  Node *node = insert(graph, TRY(withOwnChild(std::move(operation))));
  graph.hasMemoryNodes |= isMemory;
  for (Node *dependency : dependencies)
    connect(*dependency, *node);
  return node;
}

CUresult requirePlainEdges(const CUgraphEdgeData *edges, std::size_t count) {
  for (const CUgraphEdgeData &edge : std::span(edges, edges ? count : 0))
    if (edge.from_port || edge.to_port || edge.type)
      return unsupported("programmatic graph edges");
  return CUDA_SUCCESS;
}

extern "C" {

CUresult cuGraphCreate(CUgraph *handle, unsigned flags) {
  ENTER();
  TRY(requireOutput(handle));
  TRY(requireFlags(flags, 0));
  return give(handle, createGraph()->handle);
}

CUresult cuGraphDestroy(CUgraph handle) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(handle));
  TRY(require(!graph->owned, "the graph belongs to a node or to a capture"));
  removeGraph(*graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphClone(CUgraph *clone, CUgraph original) {
  ENTER();
  TRY(requireOutput(clone));
  const GraphPointer graph = TRY(findGraph(original));
  return give(clone, TRY(cloneGraph(*graph))->handle);
}

CUresult cuGraphNodeFindInClone(CUgraphNode *twin, CUgraphNode original, CUgraph clone) {
  ENTER();
  TRY(findNode(original));
  const GraphPointer graph = TRY(findGraph(clone));
  const auto found = std::ranges::find(graph->nodes, original, &Node::original);
  TRY(require(found != graph->nodes.end(), "the graph has no clone of that node"));
  return give(twin, (*found)->handle);
}

CUresult cuGraphAddNode(CUgraphNode *handle, CUgraph graphHandle, const CUgraphNode *dependencies,
                        const CUgraphEdgeData *edges, size_t count, CUgraphNodeParams *given) {
  ENTER();
  TRY(require(handle && given, "the result or the parameters are null"));
  TRY(requirePlainEdges(edges, count));
  const GraphPointer graph = TRY(findGraph(graphHandle));
  const std::vector<Node *> earlier = TRY(findNodes(*graph, dependencies, count));
  return give(handle, TRY(addNode(*graph, earlier, *given))->handle);
}

CUresult cuGraphNodeSetParams(CUgraphNode handle, CUgraphNodeParams *given) {
  ENTER();
  TRY(require(given, "the parameters are null"));
  Node *node = TRY(findNode(handle, given->type));
  Operation described = TRY(describeOperation(*given, node->operation.cooperative));
  Operation operation = TRY(withOwnChild(std::move(described)));
  releaseChild(*node);
  node->operation = std::move(operation);
  return CUDA_SUCCESS;
}

CUresult cuGraphDestroyNode(CUgraphNode handle) {
  ENTER();
  Node *node = TRY(findNode(handle));
  TRY(requireNoMemoryNodes(*node->graph));
  while (!node->dependencies.empty())
    disconnect(*node->dependencies.back(), *node);
  while (!node->dependents.empty())
    disconnect(*node, *node->dependents.back());
  std::erase(node->graph->nodes, node);
  removeNode(*node);
  return CUDA_SUCCESS;
}

CUresult cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                const CUgraphEdgeData *data, size_t count) {
  return changeEdges(graph, from, to, data, count, true);
}

CUresult cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                   const CUgraphEdgeData *data, size_t count) {
  return changeEdges(graph, from, to, data, count, false);
}

CUresult cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type) {
  ENTER();
  return give(type, TRY(findNode(node))->operation.given.type);
}

CUresult cuGraphGetNodes(CUgraph handle, CUgraphNode *list, size_t *count) {
  ENTER();
  return giveNodes(TRY(findGraph(handle))->nodes, list, nullptr, count);
}

CUresult cuGraphGetRootNodes(CUgraph handle, CUgraphNode *list, size_t *count) {
  ENTER();
  std::vector<Node *> roots = TRY(findGraph(handle))->nodes;
  std::erase_if(roots, [](const Node *node) { return !node->dependencies.empty(); });
  return giveNodes(roots, list, nullptr, count);
}

CUresult cuGraphGetEdges(CUgraph handle, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *data,
                         size_t *count) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(handle));
  TRY(require(count && !from == !to, "the count is null, or only one of the lists is"));
  std::vector<Node *> starts, ends;
  for (Node *node : graph->nodes) {
    starts.insert(starts.end(), node->dependencies.begin(), node->dependencies.end());
    ends.resize(starts.size(), node);
  }
  size_t room = *count;
  TRY(giveNodes(starts, from, data, &room));
  return giveNodes(ends, to, nullptr, count);
}

CUresult cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *list, CUgraphEdgeData *data,
                                    size_t *count) {
  ENTER();
  return giveNodes(TRY(findNode(node))->dependencies, list, data, count);
}

CUresult cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *list, CUgraphEdgeData *data,
                                      size_t *count) {
  ENTER();
  return giveNodes(TRY(findNode(node))->dependents, list, data, count);
}
}

} // namespace opencuda::vgpu::api
