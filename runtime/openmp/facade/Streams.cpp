// Streams and events. libomptarget makes pools of both on every device, and never empties them.

#include "runtime/openmp/facade/Facade.h"

namespace opencuda::openmp::facade {
namespace {

using loader::driver;

struct Event {
  static Event &of(CUevent handle) { return *reinterpret_cast<Event *>(handle); }

  CUevent real() {
    std::call_once(created, [this] {
      gpu.require("create an event", driver().cuEventCreate, &handle, CU_EVENT_DISABLE_TIMING);
    });
    return handle;
  }

  Gpu &gpu;
  std::once_flag created;
  CUevent handle = nullptr;
};

CUresult createStream(CUstream *stream, unsigned /*flags*/) {
  *stream = reinterpret_cast<CUstream>(new Stream(currentGpu()));
  return CUDA_SUCCESS;
}

CUresult synchronizeStream(CUstream handle) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("wait for a stream", driver().cuStreamSynchronize, stream.real());
}

CUresult queryStream(CUstream handle) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("query a stream", driver().cuStreamQuery, stream.real());
}

CUresult waitForEvent(CUstream handle, CUevent event, unsigned flags) {
  Stream &stream = Stream::of(handle);
  return stream.gpu().call("wait for an event", driver().cuStreamWaitEvent, stream.real(),
                           Event::of(event).real(), flags);
}

CUresult createEvent(CUevent *event, unsigned /*flags*/) {
  *event = reinterpret_cast<CUevent>(new Event{.gpu = currentGpu()});
  return CUDA_SUCCESS;
}

CUresult recordEvent(CUevent handle, CUstream stream) {
  Event &event = Event::of(handle);
  return event.gpu.call("record an event", driver().cuEventRecord, event.real(),
                        Stream::of(stream).real());
}

CUresult synchronizeEvent(CUevent handle) {
  Event &event = Event::of(handle);
  return event.gpu.call("wait for an event", driver().cuEventSynchronize, event.real());
}

} // namespace

CUstream Stream::real() {
  // Unlike libomptarget's own, these streams wait for CUDA's default stream: a region then sees
  // what an earlier cudaMemcpy or kernel wrote, as a kernel in its place would.
  if (!real_)
    gpu_.require("create a stream", driver().cuStreamCreate, &real_, CU_STREAM_DEFAULT);
  return real_;
}

std::vector<Function> streamFunctions() {
  return {
      PROVIDES(cuStreamCreate, createStream),
      PROVIDES(cuStreamSynchronize, synchronizeStream),
      PROVIDES(cuStreamQuery, queryStream),
      PROVIDES(cuStreamWaitEvent, waitForEvent),
      PROVIDES(cuEventCreate, createEvent),
      PROVIDES(cuEventRecord, recordEvent),
      PROVIDES(cuEventSynchronize, synchronizeEvent),
  };
}

} // namespace opencuda::openmp::facade
