// Graphs, as programs build and inspect them.
#pragma once

#include "runtime/vgpu/api/graph/Operation.h"

namespace opencuda::vgpu::api {

struct UserObject;
/// How many references to each are held.
using UserObjects = std::map<std::shared_ptr<UserObject>, std::uint64_t>;

struct Node {
  Graph *graph = nullptr;
  Operation operation;
  CUgraphNode handle = newHandle<CUgraphNode>();
  /// The node that this one is a clone of.
  CUgraphNode original = nullptr;
  /// Both in the order that the edges were added.
  std::vector<Node *> dependencies, dependents;
  std::map<CUkernelNodeAttrID, CUkernelNodeAttrValue> hints;
};

/// Its nodes' handles go when it does.
struct Graph {
  Graph() = default;
  Graph(const Graph &) = delete;
  ~Graph();

  const CUgraph handle = newHandle<CUgraph>();
  std::vector<Node *> nodes;
  /// A child graph node or a capture has it, so the program may not destroy it.
  bool owned = false;
  bool hasMemoryNodes = false;
  UserObjects userObjects;
  /// Expires with its latest instantiation.
  std::weak_ptr<void> instance;
};

using GraphPointer = std::shared_ptr<Graph>;

GraphPointer createGraph();
void removeGraph(const Graph &graph);
Checked<GraphPointer> findGraph(CUgraph handle);
Checked<GraphPointer> cloneGraph(const Graph &graph);

Checked<Node *> findNode(CUgraphNode handle);
Checked<Node *> findNode(CUgraphNode handle, CUgraphNodeType type);

/// The nodes, which must be distinct and in `graph`.
Checked<std::vector<Node *>> findNodes(const Graph &graph, const CUgraphNode *handles,
                                       std::size_t count);

/// Gives an allocation's address back in `given`.
Checked<Node *> addNode(Graph &graph, std::span<Node *const> dependencies, CUgraphNodeParams &given,
                        bool cooperative = false);

CUresult requirePlainEdges(const CUgraphEdgeData *edges, std::size_t count);

} // namespace opencuda::vgpu::api
