#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Capture.h"

namespace opencuda::vgpu::api {
namespace {

[[clang::no_destroy]] Handles<CUevent, Event> events("event");

Checked<EventPointer> findObservable(CUevent handle) {
  EventPointer event = TRY(findEvent(handle));
  TRY(mayObserve(*event));
  return event;
}

/// An external record or wait is a node of its own, where an ordinary one is an edge.
CUresult captureExternal(Stream &stream, CUgraphNodeType type, CUevent event) {
  if (!stream.capture)
    return fail(CUDA_ERROR_ILLEGAL_STATE, "an external event needs a stream that is capturing");
  CUgraphNodeParams node = {.type = type, .eventWait = {event}};
  return captureNode(stream, node);
}

Checked<EventPointer> findTimedEvent(CUevent handle) {
  EventPointer event = TRY(findObservable(handle));
  if (event->flags & CU_EVENT_DISABLE_TIMING)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the event was created without timing");
  if (!event->marker)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the event has not been recorded");
  return event;
}

} // namespace

Checked<EventPointer> findEvent(CUevent handle) {
  EventPointer event = TRY(events.find(handle));
  TRY(event->context->status());
  return event;
}

void removeEvents(const Context &context) {
  events.removeIf([&](const Event &event) { return event.context.get() == &context; });
}

extern "C" {

CUresult cuEventCreate(CUevent *handle, unsigned flags) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(handle));
  TRY(requireFlags(flags,
                   CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS));
  TRY(require(!(flags & CU_EVENT_INTERPROCESS) || flags & CU_EVENT_DISABLE_TIMING,
              "an interprocess event cannot have timing"));
  return give(handle,
              events.add(std::make_shared<Event>(Event{.context = context, .flags = flags})));
}

CUresult cuEventDestroy(CUevent handle) {
  ENTER();
  const EventPointer event = TRY(events.find(handle));
  events.remove(handle);
  return event->context->status();
}

CUresult cuEventRecordWithFlags(CUevent handle, CUstream streamHandle, unsigned flags) {
  ENTER();
  const EventPointer event = TRY(findEvent(handle));
  const StreamPointer stream = TRY(findStream(streamHandle, StreamUse::Capturable));
  TRY(requireFlags(flags, CU_EVENT_RECORD_EXTERNAL));
  if (flags)
    return captureExternal(*stream, CU_GRAPH_NODE_TYPE_EVENT_RECORD, handle);
  if (event->context != stream->context)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the event and the stream are of different contexts");
  if (stream->capture) {
    event->capture = stream->capture;
    event->capturedAfter = stream->capturedAfter;
  } else {
    event->record(enqueueMarker(*stream));
  }
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
  return cuEventRecordWithFlags(handle, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuEventQuery(CUevent handle) {
  ENTER();
  const EventPointer event = TRY(findObservable(handle));
  return query(*event->context, event->marker);
}

CUresult cuEventSynchronize(CUevent handle) {
  ENTER();
  const EventPointer event = TRY(findObservable(handle));
  return synchronize(*event->context, event->marker);
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent startHandle, CUevent endHandle) {
  ENTER();
  TRY(requireOutput(milliseconds));
  const EventPointer start = TRY(findTimedEvent(startHandle));
  const EventPointer end = TRY(findTimedEvent(endHandle));
  if (start->context != end->context)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the events are of different contexts");
  TRY(query(*end->context, end->marker));
  TRY(query(*start->context, start->marker));
  const std::chrono::duration<float, std::milli> elapsed =
      end->marker->finishedAt - start->marker->finishedAt;
  return give(milliseconds, elapsed.count());
}

CUresult cuStreamWaitEvent(CUstream streamHandle, CUevent handle, unsigned flags) {
  ENTER();
  const StreamPointer stream = TRY(findStream(streamHandle, StreamUse::Capturable));
  const EventPointer event = TRY(findEvent(handle));
  TRY(requireFlags(flags, CU_EVENT_WAIT_EXTERNAL));
  if (flags)
    return captureExternal(*stream, CU_GRAPH_NODE_TYPE_WAIT_EVENT, handle);
  if (stream->capture || event->capture)
    return captureWait(stream, *event);
  enqueueMarker(*stream, event->marker);
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
