// What one node of a graph does: its parameters, checked, and the work that they stand for.
#pragma once

#include "runtime/vgpu/api/Context.h"
#include "runtime/vgpu/api/Scheduler.h"

namespace opencuda::vgpu::api {

struct Graph;
struct GraphMemory;

struct Operation {
  CUgraphNodeParams given = {.type = CU_GRAPH_NODE_TYPE_EMPTY};
  /// Runs without the lock. Only kernels, copies, fills and host functions have any.
  std::function<void()> work;
  /// Of a kernel.
  ContextPointer context;
  bool cooperative = false;
  /// What `given` points to.
  std::shared_ptr<void> storage;
  std::shared_ptr<Graph> child;
  std::shared_ptr<GraphMemory> memory;
};

/// Any kind but the two that allocate and free, which depend on their graph.
Checked<Operation> describeOperation(const CUgraphNodeParams &given, bool cooperative = false);

// Each of these lives with the stream calls of its kind.
Checked<Operation> kernelOperation(const CUgraphNodeParams &given, bool cooperative);
Checked<std::function<void()>> copyWork(const CUDA_MEMCPY3D &box);
Checked<std::function<void()>> fillWork(const CUDA_MEMSET_NODE_PARAMS_v2 &fill);

} // namespace opencuda::vgpu::api
