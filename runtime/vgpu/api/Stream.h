// Streams and events, which put the scheduler's tasks in CUDA's order.
#pragma once

#include "runtime/vgpu/api/Context.h"
#include "runtime/vgpu/api/Scheduler.h"

#include <deque>

namespace opencuda::vgpu::api {

inline constexpr int leastPriority = 0;
inline constexpr int greatestPriority = -5;

struct Capture;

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

  /// The capture that it takes part in, and what its next node there depends on.
  std::shared_ptr<Capture> capture;
  std::vector<CUgraphNode> capturedAfter;
  /// Zeros, for the program to read beside `capturedAfter`.
  std::vector<CUgraphEdgeData> capturedEdges;
};

using StreamPointer = std::shared_ptr<Stream>;

struct Event {
  ContextPointer context;
  unsigned flags = 0;
  /// Null until the event is first recorded.
  TaskPointer marker;
  /// Set while its last record is in a capture.
  std::shared_ptr<Capture> capture;
  std::vector<CUgraphNode> capturedAfter;

  const TaskPointer &record(TaskPointer reached) {
    capture = nullptr;
    return marker = std::move(reached);
  }
};

using EventPointer = std::shared_ptr<Event>;

/// What a call does with a stream, which matters during capture.
enum class StreamUse { Run, Capturable, Inspect };

/// The null, legacy and per-thread handles mean a stream of the current context.
Checked<StreamPointer> findStream(CUstream handle, StreamUse use = StreamUse::Run);

/// For calls that need a current context even when they are given another context's stream.
Checked<StreamPointer> findStreamInContext(CUstream handle, StreamUse use = StreamUse::Run);

Checked<EventPointer> findEvent(CUevent handle);

inline bool isLegacy(const Stream &stream) { return &stream == stream.context->legacyStream.get(); }
inline bool isBlocking(const Stream &stream) { return !(stream.flags & CU_STREAM_NON_BLOCKING); }

// These make a task's work.
std::function<void()> unlessFaulted(ContextPointer context, std::function<void()> work);
std::function<void()> hostCall(ContextPointer context, std::function<void(CUresult)> call);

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
