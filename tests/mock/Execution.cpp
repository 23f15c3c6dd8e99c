// Memory is the host's, copies happen at once, and a launch is only checked.

#include "tests/mock/Mock.h"

#include <cstdlib>
#include <cstring>

struct CUstream_st {
  CUcontext context;
};

struct CUevent_st {
  CUcontext context;
};

using namespace mock;

namespace {

CUresult onStream(CUstream stream) {
  CUcontext context = currentContext();
  demand(!stream || stream == CU_STREAM_LEGACY || stream->context == context,
         "a stream is used in its own context");
  return CUDA_SUCCESS;
}

} // namespace

CUresult cuMemAllocHost(void **memory, size_t bytes) {
  currentContext();
  *memory = std::calloc(bytes, 1);
  return CUDA_SUCCESS;
}

CUresult cuMemAlloc(CUdeviceptr *memory, size_t bytes) {
  return cuMemAllocHost(reinterpret_cast<void **>(memory), bytes);
}

CUresult cuMemFree(CUdeviceptr memory) {
  currentContext();
  std::free(reinterpret_cast<void *>(memory));
  return CUDA_SUCCESS;
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  std::memcpy(reinterpret_cast<void *>(to), from, bytes);
  return onStream(stream);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  std::memcpy(to, reinterpret_cast<void *>(from), bytes);
  return onStream(stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  return cuMemcpyHtoDAsync(to, from, bytes, nullptr);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  return cuMemcpyDtoHAsync(to, from, bytes, nullptr);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *) { return CUDA_SUCCESS; }
CUresult cuStreamCreate(CUstream *stream, unsigned) {
  *stream = new CUstream_st{currentContext()};
  return CUDA_SUCCESS;
}

CUresult cuStreamSynchronize(CUstream stream) { return onStream(stream); }
CUresult cuStreamWaitEvent(CUstream stream, CUevent, unsigned) { return onStream(stream); }
CUresult cuCtxSynchronize() { return onStream(nullptr); }

CUresult cuEventCreate(CUevent *event, unsigned) {
  *event = new CUevent_st{currentContext()};
  return CUDA_SUCCESS;
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  demand(event->context == currentContext(), "an event is recorded in its own context");
  return onStream(stream);
}

// CUDA 13 gave it a new symbol, which cuda.h would put here.
#undef cuEventElapsedTime
extern "C" __attribute__((visibility("default"))) CUresult cuEventElapsedTime(float *milliseconds,
                                                                              CUevent, CUevent) {
  *milliseconds = 0;
  return CUDA_SUCCESS;
}

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned, unsigned, unsigned blockX,
                        unsigned, unsigned, unsigned, CUstream stream, void **parameters,
                        void **extra) {
  demand(function->context == currentContext(), "a kernel is launched in its own context");
  demand(!parameters || !extra, "parameters are passed one way only");
  demand(gridX > 0 && blockX > 0 && blockX <= 1024, "the launch has a valid shape");
  onStream(stream);
  record("launch on device " + std::to_string(function->context->device));
  return static_cast<CUresult>(setting("MOCK_LAUNCH_STATUS", 0));
}
