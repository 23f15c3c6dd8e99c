#include "runtime/vgpu/api/graph/Capture.h"

#include "runtime/vgpu/api/graph/Graph.h"

#include <algorithm>

namespace opencuda::vgpu::api {

struct Capture {
  GraphPointer graph;
  CUstreamCaptureMode mode;
  /// The first began it, and the others joined through events. Empty once it has ended.
  std::vector<StreamPointer> streams;
  /// Otherwise the program gave the graph.
  bool madeGraph;
  std::uint64_t id = nextId();
  std::thread::id thread = std::this_thread::get_id();
  bool invalidated = false;
};

namespace {

using CapturePointer = std::shared_ptr<Capture>;

[[clang::no_destroy]] std::vector<CapturePointer> active;

CUresult invalidate(Capture &capture, CUresult status, std::string_view why) {
  capture.invalidated = true;
  return fail(status, why);
}

template <typename Predicate>
CUresult invalidateAll(Predicate conflicts, CUresult status, std::string_view why) {
  CUresult outcome = CUDA_SUCCESS;
  for (const CapturePointer &capture : active)
    if (conflicts(*capture))
      outcome = invalidate(*capture, status, why);
  return outcome;
}

/// Whether work in `stream` would implicitly wait for one of the capture's streams.
bool blocks(const Capture &capture, const Stream &stream) {
  return isLegacy(stream) && std::ranges::any_of(capture.streams, [&](const StreamPointer &other) {
           return other->context == stream.context && isBlocking(*other);
         });
}

void addMissing(std::vector<CUgraphNode> &list, std::span<const CUgraphNode> more) {
  for (CUgraphNode node : more)
    if (!std::ranges::count(list, node))
      list.push_back(node);
}

/// Whether all that the other streams captured comes before the first one's place.
bool isJoined(const Capture &capture) {
  std::set<CUgraphNode> before;
  std::vector<CUgraphNode> pending = capture.streams.front()->capturedAfter;
  while (!pending.empty()) {
    const Checked<Node *> node = findNode(pending.back());
    pending.pop_back();
    if (node && before.insert((*node)->handle).second)
      for (const Node *dependency : (*node)->dependencies)
        pending.push_back(dependency->handle);
  }
  return std::ranges::all_of(capture.streams, [&](const StreamPointer &stream) {
    return std::ranges::all_of(stream->capturedAfter,
                               [&](CUgraphNode node) { return before.contains(node); });
  });
}

void finish(const CapturePointer &capture, bool succeeded) {
  for (const StreamPointer &stream : std::exchange(capture->streams, {})) {
    stream->capture = nullptr;
    stream->capturedAfter.clear();
  }
  const GraphPointer graph = std::exchange(capture->graph, nullptr);
  graph->owned = false;
  if (!succeeded && capture->madeGraph)
    removeGraph(*graph);
  std::erase(active, capture);
}

CUresult requireMode(CUstreamCaptureMode mode) {
  return require(unsigned(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED, "there is no such capture mode");
}

CUresult begin(CUstream handle, const GraphPointer &graph, std::span<const CUgraphNode> after,
               CUstreamCaptureMode mode) {
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Inspect));
  TRY(requireMode(mode));
  if (isLegacy(*stream))
    return fail(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "the legacy stream cannot be captured");
  if (stream->capture)
    return fail(CUDA_ERROR_ILLEGAL_STATE, "the stream is capturing already");
  stream->capture =
      active.emplace_back(std::make_shared<Capture>(Capture{.graph = graph ? graph : createGraph(),
                                                            .mode = mode,
                                                            .streams = {stream},
                                                            .madeGraph = !graph}));
  stream->capture->graph->owned = true;
  stream->capturedAfter.assign(after.begin(), after.end());
  return CUDA_SUCCESS;
}

} // namespace

CUresult mayUse(Stream &stream, StreamUse use) {
  if (use == StreamUse::Inspect)
    return CUDA_SUCCESS;
  if (!stream.capture)
    return invalidateAll([&](const Capture &capture) { return blocks(capture, stream); },
                         CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                         "the legacy stream would wait for a stream that is capturing");
  if (stream.capture->invalidated)
    return fail(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "an earlier error invalidated the capture");
  return use == StreamUse::Capturable
             ? CUDA_SUCCESS
             : invalidate(*stream.capture, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                          "that call cannot be captured");
}

CUresult mayActOutsideStreams() {
  const CUstreamCaptureMode mode = thisThread().captureMode;
  const auto forbids = [&](const Capture &capture) {
    if (capture.thread != std::this_thread::get_id())
      return mode == CU_STREAM_CAPTURE_MODE_GLOBAL && capture.mode == mode;
    return mode != CU_STREAM_CAPTURE_MODE_RELAXED && capture.mode != CU_STREAM_CAPTURE_MODE_RELAXED;
  };
  return invalidateAll(forbids, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                       "the capture mode forbids that call while a stream is capturing");
}

CUresult maySynchronize(const Context &context) {
  const auto isInContext = [&](const Capture &capture) {
    return std::ranges::any_of(capture.streams, [&](const StreamPointer &stream) {
      return stream->context.get() == &context;
    });
  };
  return invalidateAll(isInContext, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED,
                       "a stream of the context is capturing");
}

CUresult mayObserve(const Event &event) {
  return event.capture ? invalidate(*event.capture, CUDA_ERROR_CAPTURED_EVENT,
                                    "the event was last recorded in a capture")
                       : CUDA_SUCCESS;
}

CUresult captureNode(Stream &stream, CUgraphNodeParams &given, bool cooperative) {
  const CapturePointer capture = stream.capture;
  const GraphPointer graph = capture->graph;
  const auto &after = stream.capturedAfter;
  const auto earlier = findNodes(*graph, after.data(), after.size());
  const Checked<Node *> node =
      earlier ? addNode(*graph, *earlier, given, cooperative) : earlier.error();
  capture->invalidated |= !node;
  if (node)
    stream.capturedAfter = {(*node)->handle};
  return statusOf(node);
}

CUresult captureWait(const StreamPointer &stream, const Event &event) {
  if (!event.capture)
    return event.marker ? invalidate(*stream->capture, CUDA_ERROR_STREAM_CAPTURE_ISOLATION,
                                     "the event was recorded outside the capture")
                        : CUDA_SUCCESS;
  Capture &capture = *event.capture;
  TRY(require(!capture.streams.empty(), "the event was recorded in a capture that has ended"));
  if (isLegacy(*stream))
    return invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_IMPLICIT,
                      "the legacy stream cannot join a capture");
  if (!stream->capture) {
    stream->capture = event.capture;
    capture.streams.push_back(stream);
  } else if (stream->capture != event.capture) {
    stream->capture->invalidated = true;
    return invalidate(capture, CUDA_ERROR_STREAM_CAPTURE_MERGE, "the event is of another capture");
  }
  addMissing(stream->capturedAfter, event.capturedAfter);
  return CUDA_SUCCESS;
}

void abandonCapture(const Stream &stream) {
  if (const CapturePointer capture = stream.capture;
      capture && capture->streams[0].get() == &stream)
    finish(capture, false);
}

extern "C" {

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode) {
  ENTER();
  return begin(stream, nullptr, {}, mode);
}

CUresult cuStreamBeginCaptureToGraph(CUstream stream, CUgraph handle, const CUgraphNode *after,
                                     const CUgraphEdgeData *edges, size_t count,
                                     CUstreamCaptureMode mode) {
  ENTER();
  const GraphPointer graph = TRY(findGraph(handle));
  TRY(require(!graph->owned, "the graph belongs to a node or to a capture"));
  TRY(requirePlainEdges(edges, count));
  TRY(findNodes(*graph, after, count));
  return begin(stream, graph, {after, count}, mode);
}

CUresult cuStreamEndCapture(CUstream handle, CUgraph *graph) {
  ENTER();
  giveIfWanted(graph, nullptr);
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Inspect));
  const CapturePointer capture = stream->capture;
  if (!capture)
    return fail(CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
  if (capture->streams.front() != stream)
    return invalidate(*capture, CUDA_ERROR_STREAM_CAPTURE_UNMATCHED,
                      "the capture began in another stream");
  CUresult status = CUDA_SUCCESS;
  if (capture->mode != CU_STREAM_CAPTURE_MODE_RELAXED &&
      capture->thread != std::this_thread::get_id())
    status = fail(CUDA_ERROR_STREAM_CAPTURE_WRONG_THREAD, "the capture began on another thread");
  else if (capture->invalidated)
    status = mayUse(*stream, StreamUse::Capturable);
  else if (!isJoined(*capture))
    status = fail(CUDA_ERROR_STREAM_CAPTURE_UNJOINED, "a stream has not joined the first again");
  else
    giveIfWanted(graph, capture->graph->handle);
  finish(capture, status == CUDA_SUCCESS);
  return status;
}

CUresult cuStreamGetCaptureInfo(CUstream handle, CUstreamCaptureStatus *status, cuuint64_t *id,
                                CUgraph *graph, const CUgraphNode **after,
                                const CUgraphEdgeData **edges, size_t *count) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Inspect));
  if (std::ranges::any_of(active, [&](const auto &capture) { return blocks(*capture, *stream); }))
    return fail(CUDA_ERROR_STREAM_CAPTURE_IMPLICIT, "a blocking stream is capturing");
  const CapturePointer &capture = stream->capture;
  if (!capture || capture->invalidated)
    return give(status,
                capture ? CU_STREAM_CAPTURE_STATUS_INVALIDATED : CU_STREAM_CAPTURE_STATUS_NONE);
  stream->capturedEdges.resize(stream->capturedAfter.size());
  giveIfWanted(id, capture->id);
  giveIfWanted(graph, capture->graph->handle);
  giveIfWanted(after, stream->capturedAfter.data());
  giveIfWanted(edges, stream->capturedEdges.data());
  giveIfWanted(count, stream->capturedAfter.size());
  return give(status, CU_STREAM_CAPTURE_STATUS_ACTIVE);
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status) {
  return cuStreamGetCaptureInfo(stream, status, nullptr, nullptr, nullptr, nullptr, nullptr);
}

CUresult cuStreamUpdateCaptureDependencies(CUstream handle, CUgraphNode *after,
                                           const CUgraphEdgeData *edges, size_t count,
                                           unsigned flags) {
  ENTER();
  const StreamPointer stream = TRY(findStream(handle, StreamUse::Capturable));
  if (!stream->capture)
    return fail(CUDA_ERROR_ILLEGAL_STATE, "the stream is not capturing");
  TRY(requireFlags(flags, CU_STREAM_SET_CAPTURE_DEPENDENCIES));
  TRY(requirePlainEdges(edges, count));
  TRY(findNodes(*stream->capture->graph, after, count));
  // `after` may be the list that cuStreamGetCaptureInfo gave.
  std::vector<CUgraphNode> nodes = flags ? std::vector<CUgraphNode>() : stream->capturedAfter;
  addMissing(nodes, {after, count});
  stream->capturedAfter = std::move(nodes);
  return CUDA_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode) {
  TRY(requireOutput(mode));
  TRY(requireMode(*mode));
  std::swap(*mode, thisThread().captureMode);
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
