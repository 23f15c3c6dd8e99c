// A graph in Graphviz's DOT language.
#include "runtime/vgpu/api/Function.h"
#include "runtime/vgpu/api/graph/Graph.h"

#include <fstream>

namespace opencuda::vgpu::api {
namespace {

/// By CUgraphNodeType. No graph here has a node of a later type.
constexpr const char *typeNames[] = {
    "KERNEL",     "MEMCPY",       "MEMSET",           "HOST",           "GRAPH",     "EMPTY",
    "EVENT_WAIT", "EVENT_RECORD", "SEMAPHORE_SIGNAL", "SEMAPHORE_WAIT", "MEM_ALLOC", "MEM_FREE"};

void describe(std::ostream &out, const CUgraphNodeParams &given) {
  out << typeNames[given.type];
  if (given.type != CU_GRAPH_NODE_TYPE_KERNEL)
    return;
  const auto &launch = given.kernel;
  if (const auto function = findFunction(launch.func))
    out << "\\n" << (*function)->kernel->name;
  out << "\\ngrid " << launch.gridDimX << 'x' << launch.gridDimY << 'x' << launch.gridDimZ
      << ", block " << launch.blockDimX << 'x' << launch.blockDimY << 'x' << launch.blockDimZ;
}

void draw(std::ostream &out, const Graph &graph) {
  for (const Node *node : graph.nodes) {
    out << "  node_" << node->handle << " [label=\"";
    describe(out, node->operation.given);
    out << "\"];\n";
    for (const Node *dependency : node->dependencies)
      out << "  node_" << dependency->handle << " -> node_" << node->handle << ";\n";
    if (!node->operation.child)
      continue;
    out << "subgraph cluster_" << node->handle << " {\n";
    draw(out, *node->operation.child);
    out << "}\n";
  }
}

} // namespace

/// The flags choose how much is told of each node, and the format is not promised. They change
/// nothing here.
extern "C" CUresult cuGraphDebugDotPrint(CUgraph handle, const char *path, unsigned) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(handle));
  TRY(require(path, "the path is null"));
  std::ofstream out(path);
  out << "digraph {\n";
  draw(out, *graph);
  out << "}\n" << std::flush;
  return out ? CUDA_SUCCESS
             : fail(CUDA_ERROR_OPERATING_SYSTEM, std::string("cannot write ") + path);
}

} // namespace opencuda::vgpu::api
