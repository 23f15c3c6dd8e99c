// Streams and events, which put the scheduler's tasks in CUDA's order.
#pragma once

#include "runtime/vgpu/api/Context.h"
#include "runtime/vgpu/api/Scheduler.h"

#include <deque>

namespace opencuda::vgpu::api {

inline constexpr int leastPriority = 0;
inline constexpr int greatestPriority = -5;

struct Stream {
  /// Cleared of its streams when destroyed, which breaks the cycle.
  ContextPointer context;
  unsigned flags = CU_STREAM_DEFAULT;
  int priority = leastPriority;
  std::uint64_t id = nextId();
  bool destroyed = false;
  /// Oldest first. Some at the front may be done.
  std::deque<TaskPointer> queue;
  std::map<CUstreamAttrID, CUstreamAttrValue> hints;
};

using StreamPointer = std::shared_ptr<Stream>;

/// The null, legacy and per-thread handles mean a stream of the current context.
Checked<StreamPointer> findStream(CUstream handle);

/// For calls that need a current context even when they are given another context's stream.
Checked<StreamPointer> findStreamInContext(CUstream handle);

/// Queues `work`, which is skipped if a kernel faults first. Waits if the queue is full.
TaskPointer enqueue(Stream &stream, std::function<void()> work);

/// Queues a point that is reached when the stream's earlier work, and `awaited`, is done.
TaskPointer enqueueMarker(Stream &stream, const TaskPointer &awaited = nullptr);

/// These wait, write out what kernels have printed, and return the context's status.
CUresult synchronize(Context &context, const TaskPointer &task);
CUresult synchronize(Context &context);

/// Like synchronize(), but gives CUDA_ERROR_NOT_READY in place of waiting.
CUresult query(Context &context, const TaskPointer &task);

void removeStreams(Context &context);
void removeEvents(const Context &context);

} // namespace opencuda::vgpu::api
