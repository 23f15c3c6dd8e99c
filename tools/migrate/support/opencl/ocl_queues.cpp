// Queues, their order, events and callbacks.
#include "ocl_state.h"

namespace ocl {

struct Marker {
  /// Null until a marker is enqueued.
  cl_event event = nullptr;
  Device *device = nullptr;
};

namespace {

void waitForQueue(cl_command_queue waiting, cl_command_queue other) {
  cl_event marker = nullptr;
  require(clEnqueueMarkerWithWaitList(other, 0, nullptr, &marker), "clEnqueueMarkerWithWaitList");
  clFlush(other);
  require(clEnqueueBarrierWithWaitList(waiting, 1, &marker, nullptr),
          "clEnqueueBarrierWithWaitList");
  clReleaseEvent(marker);
}

/// Kernels print past stdout's buffer, so what the host has printed must leave it first.
cl_int waitFor(cl_event event) {
  fflush(stdout);
  return noted(clWaitForEvents(1, &event));
}

cl_int finishOne(cl_command_queue queue) {
  fflush(stdout);
  return noted(clFinish(queue));
}

struct HostCall {
  HostFunction function;
  QueueCallback callback;
  cl_command_queue queue;
  void *data;
  /// A user event, which holds the queue back.
  cl_event done = nullptr;
};

void CL_CALLBACK runHostCall(cl_event marker, cl_int status, void *data) {
  const HostCall *call = static_cast<HostCall *>(data);
  if (call->callback)
    call->callback(call->queue, status, call->data);
  else
    call->function(call->data);
  clSetUserEventStatus(call->done, CL_COMPLETE);
  clReleaseEvent(call->done);
  clReleaseEvent(marker);
  delete call;
}

cl_int enqueueHostCall(HostCall call) {
  cl_event marker = nullptr;
  const cl_int status = submit(call.queue, [&](cl_command_queue queue) {
    cl_int result = clEnqueueMarkerWithWaitList(queue, 0, nullptr, &marker);
    if (result == CL_SUCCESS)
      call.done = clCreateUserEvent(context(), &result);
    return result != CL_SUCCESS ? result
                                : clEnqueueBarrierWithWaitList(queue, 1, &call.done, nullptr);
  });
  if (status == CL_SUCCESS)
    require(clSetEventCallback(marker, CL_COMPLETE, runHostCall, new HostCall(call)),
            "clSetEventCallback");
  return status;
}

} // namespace

cl_command_queue makeQueue(cl_context context, cl_device_id device) {
  const cl_queue_properties properties[] = {CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueueWithProperties(context, device, properties, &status);
  require(status, "clCreateCommandQueueWithProperties");
  return queue;
}

Device *deviceOf(cl_command_queue queue) {
  if (!queue)
    return &current();
  const Lock lock(state().mutex);
  const auto found = state().queues.find(queue);
  return found == state().queues.end() ? nullptr : &state().devices[found->second.device];
}

cl_command_queue ordered(cl_command_queue queue) {
  Device &device = *deviceOf(queue);
  if (!queue) {
    for (auto &[other, about] : state().queues)
      if (about.device == currentIndex() && std::exchange(about.isAhead, false))
        waitForQueue(device.defaultQueue, other);
    ++device.defaultCommands;
    return device.defaultQueue;
  }
  if (Queue &about = state().queues.at(queue); !about.isIndependent) {
    if (std::exchange(about.defaultCommands, device.defaultCommands) != device.defaultCommands)
      waitForQueue(queue, device.defaultQueue);
    about.isAhead = true;
  }
  return queue;
}

cl_int createQueue(cl_command_queue *queue) { return createQueueWith(queue, orderedQueue); }

cl_int createQueueWith(cl_command_queue *queue, unsigned flags) {
  const Lock lock(state().mutex);
  *queue = makeQueue(context(), current().id);
  state().queues[*queue] = {currentIndex(), flags == independentQueue};
  return CL_SUCCESS;
}

cl_int releaseQueue(cl_command_queue queue) {
  if (!queue || !deviceOf(queue))
    return noted(CL_INVALID_COMMAND_QUEUE);
  finishOne(queue);
  const Lock lock(state().mutex);
  state().queues.erase(queue);
  return noted(clReleaseCommandQueue(queue));
}

cl_command_queue threadQueue() {
  thread_local std::map<int, cl_command_queue> byDevice;
  cl_command_queue &queue = byDevice[currentIndex()];
  if (!queue)
    createQueue(&queue);
  return queue;
}

cl_int queuePriorities(int *least, int *greatest) {
  for (int *priority : {least, greatest})
    if (priority)
      *priority = 0;
  return CL_SUCCESS;
}

cl_int finish(cl_command_queue queue) {
  Device *device = deviceOf(queue);
  if (!device)
    return noted(CL_INVALID_COMMAND_QUEUE);
  if (!queue) {
    const Lock lock(state().mutex);
    queue = ordered(queue);
  }
  const cl_int status = finishOne(queue);
  return status != CL_SUCCESS ? status : assertStatus(*device);
}

cl_int finishAll() {
  std::vector<cl_command_queue> queues;
  {
    const Lock lock(state().mutex);
    queues.push_back(current().defaultQueue);
    for (const auto &[queue, about] : state().queues)
      if (about.device == currentIndex())
        queues.push_back(queue);
    for (cl_command_queue queue : queues)
      clRetainCommandQueue(queue);
  }
  cl_int status = CL_SUCCESS;
  for (cl_command_queue queue : queues) {
    if (const cl_int result = finishOne(queue); result != CL_SUCCESS)
      status = result;
    clReleaseCommandQueue(queue);
  }
  return status != CL_SUCCESS ? status : assertStatus(current());
}

cl_int queueStatus(cl_command_queue queue) {
  // Only a marker tells, and in an idle queue it takes a moment to complete.
  Marker marker;
  cl_int status = enqueueMarker(&marker, queue);
  if (status != CL_SUCCESS)
    return status;
  const timespec pause = {0, 100'000};
  for (int tries = 0; (status = eventStatus(&marker)) == CL_RUNNING && tries < 200; ++tries)
    nanosleep(&pause, nullptr);
  clReleaseEvent(marker.event);
  return status;
}

cl_int enqueueHostFunction(cl_command_queue queue, HostFunction function, void *data) {
  return enqueueHostCall({function, nullptr, queue, data});
}

cl_int enqueueCallback(cl_command_queue queue, QueueCallback callback, void *data) {
  return enqueueHostCall({nullptr, callback, queue, data});
}

cl_int createEvent(Event *event) {
  *event = new Marker;
  return CL_SUCCESS;
}

cl_int releaseEvent(Event event) {
  if (!event)
    return noted(CL_INVALID_EVENT);
  if (event->event)
    clReleaseEvent(event->event);
  delete event;
  return CL_SUCCESS;
}

cl_int enqueueMarker(Event event, cl_command_queue queue) {
  if (!event)
    return noted(CL_INVALID_EVENT);
  return submit(queue, [&](cl_command_queue real) {
    if (event->event)
      clReleaseEvent(std::exchange(event->event, nullptr));
    event->device = deviceOf(queue);
    return clEnqueueMarkerWithWaitList(real, 0, nullptr, &event->event);
  });
}

cl_int enqueueBarrier(cl_command_queue queue, Event event) {
  if (!event)
    return noted(CL_INVALID_EVENT);
  return submit(queue, [&](cl_command_queue real) {
    return event->event ? clEnqueueBarrierWithWaitList(real, 1, &event->event, nullptr)
                        : CL_SUCCESS;
  });
}

cl_int wait(Event event) {
  if (!event)
    return noted(CL_INVALID_EVENT);
  if (!event->event)
    return CL_SUCCESS;
  const cl_int status = waitFor(event->event);
  return status != CL_SUCCESS ? status : assertStatus(*event->device);
}

cl_int eventStatus(Event event) {
  if (!event)
    return noted(CL_INVALID_EVENT);
  if (!event->event)
    return CL_SUCCESS;
  cl_int status = CL_INVALID_EVENT;
  clGetEventInfo(event->event, CL_EVENT_COMMAND_EXECUTION_STATUS, sizeof status, &status, nullptr);
  return status == CL_COMPLETE ? assertStatus(*event->device)
         : status > 0          ? CL_RUNNING
                               : noted(status);
}

cl_int elapsedMilliseconds(float *milliseconds, Event start, Event end) {
  cl_ulong nanoseconds[2] = {};
  cl_ulong *next = nanoseconds;
  for (Event event : {start, end}) {
    cl_int status = event && event->event ? eventStatus(event) : CL_INVALID_EVENT;
    if (status == CL_SUCCESS)
      status = clGetEventProfilingInfo(event->event, CL_PROFILING_COMMAND_END, sizeof *next, next,
                                       nullptr);
    if (status != CL_SUCCESS)
      return noted(status);
    ++next;
  }
  *milliseconds = cl_long(nanoseconds[1] - nanoseconds[0]) * 1e-6;
  return CL_SUCCESS;
}

} // namespace ocl
