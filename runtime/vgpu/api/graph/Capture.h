// Stream capture: calls on the streams that take part add nodes to a graph, and run nothing.
#pragma once

#include "runtime/vgpu/api/Stream.h"

namespace opencuda::vgpu::api {

/// Refuses, and invalidates what it conflicts with, if capture rules out that use of the stream.
CUresult mayUse(Stream &stream, StreamUse use);

/// For the calls that NVIDIA calls potentially unsafe, which capture would not replay.
CUresult mayActOutsideStreams();

/// For a wait on the whole context.
CUresult maySynchronize(const Context &context);

/// For a query of or a wait on an event, from the host.
CUresult mayObserve(const Event &event);

/// Adds a node at the stream's place. Gives an allocation's address back in `given`.
CUresult captureNode(Stream &stream, CUgraphNodeParams &given, bool cooperative = false);

/// For cuStreamWaitEvent, where the stream or the event is in a capture.
CUresult captureWait(const StreamPointer &stream, const Event &event);

/// Ends the capture that the stream began, if any, and drops its graph.
void abandonCapture(const Stream &stream);

} // namespace opencuda::vgpu::api
