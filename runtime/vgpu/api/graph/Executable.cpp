// Instantiated graphs. A launch hands the scheduler one task for each node.
#include "runtime/vgpu/api/Checking.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Graph.h"
#include "runtime/vgpu/api/graph/GraphMemory.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

struct Step;
/// Each step comes after those that it depends on.
using Steps = std::vector<Step>;

struct Step {
  CUgraphNode node;
  Operation operation;
  std::vector<std::size_t> dependencies;
  Steps children;
  bool enabled = true;
};

struct Executable {
  Steps steps;
  std::uint64_t flags = 0;
  /// Launches of one executable graph never overlap.
  TaskPointer lastLaunch;
  UserObjects userObjects;
};

[[clang::no_destroy]] Handles<CUgraphExec, Executable> executables("executable graph",
                                                                   CUDA_ERROR_INVALID_VALUE);

/// Depth first from the exits, edges in their order, which is how an update pairs nodes.
Checked<std::vector<const Node *>> inOrder(const Graph &graph) {
  std::vector<const Node *> order;
  std::unordered_map<const Node *, bool> finished;
  std::vector<std::pair<const Node *, std::size_t>> path;
  for (const Node *exit : graph.nodes) {
    if (exit->dependents.empty())
      path.emplace_back(exit, 0);
    while (!path.empty()) {
      auto &[node, followed] = path.back();
      if (followed == node->dependencies.size()) {
        finished[node] = true;
        order.push_back(node);
        path.pop_back();
        continue;
      }
      const auto [next, isNew] = finished.emplace(node->dependencies[followed++], false);
      TRY(require(isNew || next->second, "the graph has a cycle"));
      if (isNew)
        path.emplace_back(next->first, 0);
    }
  }
  TRY(require(order.size() == graph.nodes.size(), "the graph has a cycle"));
  return order;
}

Checked<Steps> plan(const Graph &graph);

Checked<Step> stepFor(CUgraphNode node, Operation operation) {
  Steps children;
  if (const GraphPointer child = std::exchange(operation.child, nullptr))
    children = TRY(plan(*child));
  return Step{.node = node, .operation = std::move(operation), .children = std::move(children)};
}

Checked<Steps> plan(const Graph &graph) {
  Steps steps;
  std::unordered_map<const Node *, std::size_t> positions;
  for (const Node *node : TRY(inOrder(graph))) {
    positions[node] = steps.size();
    steps.push_back(TRY(stepFor(node->handle, node->operation)));
    for (const Node *dependency : node->dependencies)
      steps.back().dependencies.push_back(positions[dependency]);
  }
  return steps;
}

Step *stepIn(Steps &steps, CUgraphNode node) {
  for (Step &step : steps)
    if (Step *found = step.node == node ? &step : stepIn(step.children, node))
      return found;
  return nullptr;
}

Checked<Step *> findStep(CUgraphExec handle, CUgraphNode node) {
  Step *step = stepIn(TRY(executables.find(handle))->steps, node);
  TRY(require(step, "the node is not in the graph that was instantiated"));
  return step;
}

Checked<Step *> findSwitchable(CUgraphExec handle, CUgraphNode node) {
  Step *step = TRY(findStep(handle, node));
  TRY(require(step->operation.given.type <= CU_GRAPH_NODE_TYPE_MEMSET,
              "only kernels, copies and fills can be disabled"));
  return step;
}

bool mayChangeTo(const Operation &before, const Operation &after) {
  if (before.given.type == CU_GRAPH_NODE_TYPE_MEMCPY) {
    const auto types = [](const CUDA_MEMCPY3D &box) {
      return std::pair(box.srcMemoryType, box.dstMemoryType);
    };
    return types(before.given.memcpy.copyParams) == types(after.given.memcpy.copyParams);
  }
  if (before.given.type == CU_GRAPH_NODE_TYPE_MEMSET) {
    const auto &old = before.given.memset, &now = after.given.memset;
    return old.height == now.height &&
           (old.height == 1 || std::tie(old.width, old.pitch, old.elementSize) ==
                                   std::tie(now.width, now.pitch, now.elementSize));
  }
  return before.context == after.context && before.cooperative == after.cooperative;
}

CUgraphExecUpdateResultInfo compare(const Steps &before, const Steps &after);

CUgraphExecUpdateResultInfo compare(const Step &before, const Step &after) {
  if (before.operation.given.type != after.operation.given.type)
    return {CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, after.node, nullptr};
  if (!mayChangeTo(before.operation, after.operation))
    return {CU_GRAPH_EXEC_UPDATE_ERROR_PARAMETERS_CHANGED, after.node, nullptr};
  return compare(before.children, after.children);
}

CUgraphExecUpdateResultInfo compare(const Steps &before, const Steps &after) {
  constexpr auto changed = CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED;
  if (before.size() != after.size())
    return {changed, nullptr, nullptr};
  for (std::size_t index = 0; index < after.size(); ++index) {
    const auto &old = before[index].dependencies, &now = after[index].dependencies;
    if (old.size() != now.size())
      return {changed, after[index].node, nullptr};
    if (const auto other = std::ranges::mismatch(old, now).in2; other != now.end())
      return {changed, after[index].node, after[*other].node};
  }
  for (std::size_t index = 0; index < after.size(); ++index)
    if (const auto difference = compare(before[index], after[index]); difference.result)
      return difference;
  return {};
}

/// A step keeps the node that the program knows it by.
void update(Step &step, const Step &source) {
  step.operation = source.operation;
  for (std::size_t index = 0; index < step.children.size(); ++index)
    update(step.children[index], source.children[index]);
}

CUresult requireLaunchable(const Steps &steps, bool freesFirst) {
  for (const Step &step : steps) {
    const Operation &operation = step.operation;
    const CUgraphNodeType type = operation.given.type;
    TRY(requireLaunchable(step.children, freesFirst));
    if (operation.context)
      TRY(operation.context->status());
    if (type == CU_GRAPH_NODE_TYPE_WAIT_EVENT || type == CU_GRAPH_NODE_TYPE_EVENT_RECORD)
      TRY(findEvent(operation.given.eventWait.event));
    if (!operation.memory)
      continue;
    const GraphMemory &memory = *operation.memory;
    if (type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
      TRY(require(!memory.whileAllocated || freesFirst, "the last launch's memory is not freed"));
    else
      TRY(require(memory.whileAllocated || memory.freedBy.contains(memory.owner),
                  "the graph frees memory that is not allocated"));
  }
  return CUDA_SUCCESS;
}

TaskPointer submit(const Steps &steps, const Stream &stream, const TaskPointer &start);

TaskPointer submit(const Step &step, const Stream &stream, std::vector<TaskPointer> earlier) {
  const Operation &operation = step.operation;
  const auto task = [&](std::function<void()> work) {
    return scheduler().submit(std::move(work), stream.priority, earlier);
  };
  switch (operation.given.type) {
  case CU_GRAPH_NODE_TYPE_GRAPH:
    return submit(step.children, stream, task(nullptr));
  case CU_GRAPH_NODE_TYPE_HOST: {
    TaskPointer call = task(hostCall(stream.context, [work = operation.work](CUresult status) {
      if (status == CUDA_SUCCESS)
        work();
    }));
    scheduler().release(call);
    return call;
  }
  case CU_GRAPH_NODE_TYPE_WAIT_EVENT:
    earlier.push_back((*findEvent(operation.given.eventWait.event))->marker);
    return task(nullptr);
  case CU_GRAPH_NODE_TYPE_EVENT_RECORD:
    return (*findEvent(operation.given.eventRecord.event))->record(task(nullptr));
  case CU_GRAPH_NODE_TYPE_MEM_ALLOC:
    operation.memory->whileAllocated = operation.memory;
    return task(graphAllocationStep(*operation.memory->allocation));
  case CU_GRAPH_NODE_TYPE_MEM_FREE:
    operation.memory->whileAllocated = nullptr;
    return task(freeingStep(*operation.memory->allocation));
  default:
    return task(step.enabled && operation.work ? unlessFaulted(stream.context, operation.work)
                                               : nullptr);
  }
}

/// Gives a task that is done when every step is.
TaskPointer submit(const Steps &steps, const Stream &stream, const TaskPointer &start) {
  std::vector<TaskPointer> tasks;
  for (const Step &step : steps) {
    std::vector<TaskPointer> earlier = {start};
    for (const std::size_t dependency : step.dependencies)
      earlier.push_back(tasks[dependency]);
    tasks.push_back(submit(step, stream, std::move(earlier)));
  }
  tasks.push_back(start);
  return scheduler().submit(nullptr, stream.priority, tasks);
}

/// Those of its children too.
UserObjects userObjectsOf(const Graph &graph) {
  UserObjects objects = graph.userObjects;
  for (const Node *node : graph.nodes)
    if (node->operation.child)
      objects.merge(userObjectsOf(*node->operation.child));
  return objects;
}

/// The graph may be destroyed, and its memory freed, before the launch has run.
std::function<void()> keepResources(const Executable &executable) {
  std::vector<AllocationPointer> memory;
  for (const Step &step : executable.steps)
    if (step.operation.memory)
      memory.push_back(step.operation.memory->allocation);
  if (memory.empty() && executable.userObjects.empty())
    return nullptr;
  return [memory, objects = executable.userObjects] {};
}

CUresult instantiate(CUgraphExec *handle, CUgraph graphHandle, std::uint64_t flags,
                     CUgraphInstantiateResult &result) {
  result = CUDA_GRAPH_INSTANTIATE_ERROR;
  ENTER();
  TRY(requireOutput(handle));
  if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
    return unsupported("launching graphs from device code");
  TRY(require(flags < 2 * CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY, "an unknown flag is set"));
  const GraphPointer graph = TRY(findGraph(graphHandle));
  TRY(require(!graph->hasMemoryNodes || graph->instance.expired(),
              "a graph with memory nodes has one instantiation at a time"));
  result = CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE;
  const auto executable =
      std::make_shared<Executable>(TRY(plan(*graph)), flags, nullptr, userObjectsOf(*graph));
  result = CUDA_GRAPH_INSTANTIATE_SUCCESS;
  graph->instance = executable;
  return give(handle, executables.add(executable));
}

} // namespace

extern "C" {

CUresult cuGraphInstantiateWithFlags(CUgraphExec *handle, CUgraph graph, unsigned long long flags) {
  TRY(require(!(flags & CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD), "an upload needs a stream"));
  CUgraphInstantiateResult result;
  return instantiate(handle, graph, flags, result);
}

CUresult cuGraphInstantiateWithParams(CUgraphExec *handle, CUgraph graph,
                                      CUDA_GRAPH_INSTANTIATE_PARAMS *given) {
  TRY(require(given, "the parameters are null"));
  given->hErrNode_out = nullptr;
  return instantiate(handle, graph, given->flags, given->result_out);
}

CUresult cuGraphExecDestroy(CUgraphExec handle) {
  ENTER();
  TRY(executables.find(handle));
  executables.remove(handle);
  return CUDA_SUCCESS;
}

CUresult cuGraphExecGetFlags(CUgraphExec handle, cuuint64_t *flags) {
  ENTER();
  return give(flags, TRY(executables.find(handle))->flags & ~CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD);
}

/// An executable graph is always ready to launch.
CUresult cuGraphUpload(CUgraphExec handle, CUstream stream) {
  ENTER();
  TRY(executables.find(handle));
  return statusOf(findStream(stream));
}

CUresult cuGraphLaunch(CUgraphExec handle, CUstream streamHandle) {
  ENTER();
  const auto executable = TRY(executables.find(handle));
  const StreamPointer stream = TRY(findStream(streamHandle));
  const TaskPointer start = enqueueMarker(*stream, executable->lastLaunch);
  const Steps &steps = executable->steps;
  TRY(requireLaunchable(steps,
                        executable->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH));
  stream->context->flushOutput();
  const TaskPointer end[] = {submit(steps, *stream, start)};
  executable->lastLaunch = scheduler().submit(keepResources(*executable), stream->priority, end);
  enqueueMarker(*stream, executable->lastLaunch);
  return CUDA_SUCCESS;
}

CUresult cuGraphExecUpdate(CUgraphExec handle, CUgraph graphHandle,
                           CUgraphExecUpdateResultInfo *info) {
  ENTER();
  TRY(give(info, CUgraphExecUpdateResultInfo{.result = CU_GRAPH_EXEC_UPDATE_ERROR}));
  const auto executable = TRY(executables.find(handle));
  const GraphPointer graph = TRY(findGraph(graphHandle));
  const Steps steps = TRY(plan(*graph));
  *info = compare(executable->steps, steps);
  if (info->result)
    return fail(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, "the graphs differ by more than parameters");
  for (std::size_t index = 0; index < steps.size(); ++index)
    update(executable->steps[index], steps[index]);
  executable->userObjects = userObjectsOf(*graph);
  return CUDA_SUCCESS;
}

CUresult cuGraphExecNodeSetParams(CUgraphExec handle, CUgraphNode node, CUgraphNodeParams *given) {
  ENTER();
  TRY(require(given, "the parameters are null"));
  const bool cooperative = TRY(findNode(node, given->type))->operation.cooperative;
  Operation operation = TRY(describeOperation(*given, cooperative));
  UserObjects objects = operation.child ? userObjectsOf(*operation.child) : UserObjects();
  const Step changed = TRY(stepFor(node, std::move(operation)));
  Step *step = TRY(findStep(handle, node));
  TRY(require(!compare(*step, changed).result, "an instantiated node cannot change in that way"));
  update(*step, changed);
  TRY(executables.find(handle))->userObjects.merge(objects);
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeSetEnabled(CUgraphExec handle, CUgraphNode node, unsigned enabled) {
  ENTER();
  TRY(findSwitchable(handle, node))->enabled = enabled;
  return CUDA_SUCCESS;
}

CUresult cuGraphNodeGetEnabled(CUgraphExec handle, CUgraphNode node, unsigned *enabled) {
  ENTER();
  return give(enabled, TRY(findSwitchable(handle, node))->enabled);
}
}

} // namespace opencuda::vgpu::api
