#include "runtime/vgpu/api/Stream.h"

namespace opencuda::vgpu::api {
namespace {

struct Event {
  ContextPointer context;
  unsigned flags = 0;
  /// Null until the event is first recorded.
  TaskPointer marker;
};

using EventPointer = std::shared_ptr<Event>;

[[clang::no_destroy]] Handles<CUevent, Event> events("event");

Checked<EventPointer> findEvent(CUevent handle) {
  EventPointer event = TRY(events.find(handle));
  TRY(event->context->status());
  return event;
}

Checked<EventPointer> findTimedEvent(CUevent handle) {
  EventPointer event = TRY(findEvent(handle));
  if (event->flags & CU_EVENT_DISABLE_TIMING)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the event was created without timing");
  if (!event->marker)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the event has not been recorded");
  return event;
}

} // namespace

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
  return give(handle, events.add(std::make_shared<Event>(context, flags, nullptr)));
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
  const StreamPointer stream = TRY(findStream(streamHandle));
  TRY(requireFlags(flags, CU_EVENT_RECORD_EXTERNAL));
  if (flags)
    return fail(CUDA_ERROR_ILLEGAL_STATE, "an external event needs a stream that is capturing");
  if (event->context != stream->context)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the event and the stream are of different contexts");
  event->marker = enqueueMarker(*stream);
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent handle, CUstream stream) {
  return cuEventRecordWithFlags(handle, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuEventQuery(CUevent handle) {
  ENTER();
  const EventPointer event = TRY(findEvent(handle));
  return query(*event->context, event->marker);
}

CUresult cuEventSynchronize(CUevent handle) {
  ENTER();
  const EventPointer event = TRY(findEvent(handle));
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
  const StreamPointer stream = TRY(findStream(streamHandle));
  const EventPointer event = TRY(findEvent(handle));
  TRY(requireFlags(flags, CU_EVENT_WAIT_EXTERNAL));
  if (flags)
    return fail(CUDA_ERROR_ILLEGAL_STATE, "an external event needs a stream that is capturing");
  enqueueMarker(*stream, event->marker);
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
