#include "runtime/vgpu/api/Stream.h"

#include "runtime/vgpu/api/graph/Capture.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

/// Hardware too blocks the host when a stream is this far behind.
constexpr std::size_t queueCapacity = 1024;

[[clang::no_destroy]] Handles<CUstream, Stream> streams("stream");

TaskPointer lastTask(const Stream &stream) {
  return stream.queue.empty() || stream.queue.back()->done ? nullptr : stream.queue.back();
}

StreamPointer createStream(const ContextPointer &context) {
  std::erase_if(context->streams,
                [](const auto &old) { return old->destroyed && !lastTask(*old); });
  return context->streams.emplace_back(std::make_shared<Stream>(Stream{.context = context}));
}

/// What must be done for the stream to be idle: the legacy stream waits for all blocking ones.
std::vector<TaskPointer> outstandingTasks(const Stream &stream) {
  if (!isLegacy(stream))
    return {lastTask(stream)};
  std::vector<TaskPointer> tasks;
  for (const StreamPointer &other : stream.context->streams)
    if (isBlocking(*other))
      tasks.push_back(lastTask(*other));
  return tasks;
}

TaskPointer whenAllDone(std::span<const TaskPointer> tasks) {
  return tasks.size() == 1 ? tasks.front() : scheduler().submit(nullptr, leastPriority, tasks);
}

TaskPointer append(Stream &stream, std::function<void()> work, const TaskPointer &awaited) {
  std::vector<TaskPointer> predecessors = outstandingTasks(stream);
  predecessors.push_back(awaited);
  if (const StreamPointer &legacy = stream.context->legacyStream; legacy && isBlocking(stream))
    predecessors.push_back(lastTask(*legacy));
  while (!stream.queue.empty() && stream.queue.front()->done)
    stream.queue.pop_front();
  TaskPointer task = scheduler().submit(std::move(work), stream.priority, predecessors);
  stream.queue.push_back(task);
  if (stream.queue.size() > queueCapacity)
    scheduler().wait(stream.queue[queueCapacity / 2]);
  return task;
}

/// A host function is how a program learns of progress, so it is not held back.
void enqueueHostCall(Stream &stream, std::function<void(CUresult)> call) {
  scheduler().release(append(stream, hostCall(stream.context, std::move(call)), nullptr));
}

CUresult requireStreamAttribute(CUstreamAttrID attribute, const void *value) {
  constexpr CUstreamAttrID known[] = {
      CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW, CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY,
      CU_STREAM_ATTRIBUTE_PRIORITY, CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP,
      CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN};
  TRY(require(value, "the attribute's value is null"));
  return require(std::ranges::count(known, attribute), "streams have no such attribute");
}

Checked<StreamPointer> streamFor(CUstream handle) {
  if (!handle)
    handle = thisThread().perThreadDefaultStream ? CU_STREAM_PER_THREAD : CU_STREAM_LEGACY;
  if (handle != CU_STREAM_LEGACY && handle != CU_STREAM_PER_THREAD) {
    StreamPointer stream = TRY(streams.find(handle));
    TRY(stream->context->status());
    return stream;
  }
  const ContextPointer context = TRY(currentContext());
  StreamPointer &stream = handle == CU_STREAM_LEGACY
                              ? context->legacyStream
                              : context->perThreadStreams[std::this_thread::get_id()];
  if (!stream)
    stream = createStream(context);
  return stream;
}

} // namespace

Checked<StreamPointer> findStream(CUstream handle, StreamUse use) {
  StreamPointer stream = TRY(streamFor(handle));
  TRY(mayUse(*stream, use));
  return stream;
}

Checked<StreamPointer> findStreamInContext(CUstream handle, StreamUse use) {
  TRY(currentContext());
  return findStream(handle, use);
}

std::function<void()> unlessFaulted(ContextPointer context, std::function<void()> work) {
  return [context = std::move(context), work = std::move(work)] {
    if (!context->fault)
      work();
  };
}

std::function<void()> hostCall(ContextPointer context, std::function<void(CUresult)> call) {
  return [context = std::move(context), call = std::move(call)] {
    {
      const std::lock_guard lock(driverMutex());
      context->flushOutput();
    }
    thisThread().inHostFunction = true;
    call(context->fault);
    thisThread().inHostFunction = false;
  };
}

TaskPointer enqueue(Stream &stream, std::function<void()> work) {
  return append(stream, unlessFaulted(stream.context, std::move(work)), nullptr);
}

TaskPointer enqueueMarker(Stream &stream, const TaskPointer &awaited) {
  return append(stream, nullptr, awaited);
}

CUresult synchronize(Context &context, const TaskPointer &task) {
  scheduler().wait(task);
  context.flushOutput();
  return context.status();
}

CUresult synchronize(Context &context) {
  std::vector<TaskPointer> tasks;
  for (const StreamPointer &stream : context.streams)
    if (TaskPointer task = lastTask(*stream))
      tasks.push_back(std::move(task));
  return synchronize(context, whenAllDone(tasks));
}

CUresult query(Context &context, const TaskPointer &task) {
  if (!task || task->done)
    return synchronize(context, task);
  scheduler().release(task);
  return fail(CUDA_ERROR_NOT_READY, "the work is not finished");
}

void removeStreams(Context &context) {
  streams.removeIf([&](const Stream &stream) { return stream.context.get() == &context; });
  for (const StreamPointer &stream : context.streams)
    abandonCapture(*stream);
  context.streams.clear();
  context.perThreadStreams.clear();
  context.legacyStream = nullptr;
}

extern "C" {

CUresult cuStreamCreateWithPriority(CUstream *handle, unsigned flags, int priority) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(handle));
  TRY(requireFlags(flags, CU_STREAM_NON_BLOCKING));
  const StreamPointer stream = createStream(context);
  stream->flags = flags;
  stream->priority = std::clamp(priority, greatestPriority, leastPriority);
  return give(handle, streams.add(stream));
}

CUresult cuStreamCreate(CUstream *handle, unsigned flags) {
  return cuStreamCreateWithPriority(handle, flags, leastPriority);
}

CUresult cuStreamDestroy(CUstream handle) {
  ENTER();
  const StreamPointer stream = TRY(streams.find(handle));
  abandonCapture(*stream);
  stream->destroyed = true;
  streams.remove(handle);
  return stream->context->status();
}

CUresult cuStreamSynchronize(CUstream handle) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle));
  return synchronize(*stream->context, whenAllDone(outstandingTasks(*stream)));
}

CUresult cuStreamQuery(CUstream handle) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle));
  return query(*stream->context, whenAllDone(outstandingTasks(*stream)));
}

CUresult cuLaunchHostFunc(CUstream handle, CUhostFn function, void *data) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Capturable));
  TRY(require(function, "the host function is null"));
  if (stream->capture) {
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_HOST, .host = {function, data}};
    return captureNode(*stream, node);
  }
  enqueueHostCall(*stream, [=](CUresult status) {
    if (status == CUDA_SUCCESS)
      function(data);
  });
  return CUDA_SUCCESS;
}

CUresult cuStreamAddCallback(CUstream handle, CUstreamCallback callback, void *data,
                             unsigned flags) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle));
  TRY(require(callback, "the callback is null"));
  TRY(requireFlags(flags, 0));
  enqueueHostCall(*stream, [=](CUresult status) { callback(handle, status, data); });
  return CUDA_SUCCESS;
}

CUresult cuStreamGetFlags(CUstream handle, unsigned *flags) {
  ENTER();
  return give(flags, TRY(findStream(handle, StreamUse::Inspect))->flags);
}

CUresult cuStreamGetPriority(CUstream handle, int *priority) {
  ENTER();
  return give(priority, TRY(findStream(handle, StreamUse::Inspect))->priority);
}

CUresult cuStreamGetId(CUstream handle, unsigned long long *id) {
  ENTER();
  return give(id, TRY(findStream(handle, StreamUse::Inspect))->id);
}

CUresult cuStreamGetDevice(CUstream handle, CUdevice *device) {
  ENTER();
  return give(device, TRY(findStream(handle, StreamUse::Inspect))->context->device.ordinal);
}

CUresult cuStreamGetCtx(CUstream handle, CUcontext *context) {
  ENTER();
  return give(context, TRY(findStream(handle, StreamUse::Inspect))->context->handle);
}

CUresult cuStreamGetCtx_v2(CUstream handle, CUcontext *context, CUgreenCtx *green) {
  giveIfWanted(green, nullptr);
  return cuStreamGetCtx(handle, context);
}

CUresult cuStreamGetAttribute(CUstream handle, CUstreamAttrID attribute, CUstreamAttrValue *value) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Inspect));
  TRY(requireStreamAttribute(attribute, value));
  if (attribute == CU_STREAM_ATTRIBUTE_PRIORITY)
    value->priority = stream->priority;
  else if (attribute == CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY &&
           !stream->hints.contains(attribute))
    value->syncPolicy = CU_SYNC_POLICY_AUTO;
  else
    *value = stream->hints[attribute];
  return CUDA_SUCCESS;
}

CUresult cuStreamSetAttribute(CUstream handle, CUstreamAttrID attribute,
                              const CUstreamAttrValue *value) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Inspect));
  TRY(requireStreamAttribute(attribute, value));
  if (attribute == CU_STREAM_ATTRIBUTE_PRIORITY)
    stream->priority = std::clamp(value->priority, greatestPriority, leastPriority);
  else
    stream->hints[attribute] = *value;
  return CUDA_SUCCESS;
}

CUresult cuStreamCopyAttributes(CUstream destinationHandle, CUstream sourceHandle) {
  ENTER();
  const StreamPointer destination = TRY(findStream(destinationHandle, StreamUse::Inspect));
  const StreamPointer source = TRY(findStream(sourceHandle, StreamUse::Inspect));
  TRY(require(destination->context == source->context, "the streams are of different contexts"));
  destination->priority = source->priority;
  destination->hints = source->hints;
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
