// Streams and events. Their handles are the driver's own, the two default streams' included.
#include "runtime/cuda/Entry.h"

#include <memory>

using namespace opencuda::cudart;

namespace {

struct Callback {
  cudaStreamCallback_t function;
  void *userData;
};

void runCallback(CUstream stream, CUresult status, void *data) {
  std::unique_ptr<Callback> callback(static_cast<Callback *>(data));
  callback->function(stream, Status(status).code(), callback->userData);
}

/// cuStreamGetDevice would do, but needs r570.
Status deviceOfStream(cudaStream_t stream, CUdevice &device) {
  CUcontext owner = nullptr;
  TRY(driver().cuStreamGetCtx(stream, &owner));
  TRY(driver().cuCtxPushCurrent(owner));
  Status status = driver().cuCtxGetDevice(&device);
  TRY(driver().cuCtxPopCurrent(&owner));
  return status;
}

} // namespace

cudaError_t cudaStreamCreate(cudaStream_t *stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned flags) {
  return callDriver(&Driver::cuStreamCreate, stream, flags);
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t *stream, unsigned flags, int priority) {
  return callDriver(&Driver::cuStreamCreateWithPriority, stream, flags, priority);
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  if (!stream || stream == cudaStreamLegacy || stream == cudaStreamPerThread)
    return record(cudaErrorInvalidResourceHandle);
  return callDriver(&Driver::cuStreamDestroy, stream);
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return callDriver(&Driver::cuStreamSynchronize, stream);
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return callDriver(&Driver::cuStreamQuery, stream);
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return callDriver(&Driver::cuStreamWaitEvent, stream, event, flags);
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback,
                                  void *userData, unsigned flags) {
  return inContext([&] {
    if (!callback)
      return CUDA_ERROR_INVALID_VALUE;
    auto *pending = new Callback{callback, userData};
    CUresult status = driver().cuStreamAddCallback(stream, runCallback, pending, flags);
    if (status != CUDA_SUCCESS)
      delete pending;
    return status;
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *userData) {
  return callDriver(&Driver::cuLaunchHostFunc, stream, function, userData);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *leastPriority, int *greatestPriority) {
  return callDriver(&Driver::cuCtxGetStreamPriorityRange, leastPriority, greatestPriority);
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int *priority) {
  return callDriver(&Driver::cuStreamGetPriority, stream, priority);
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned *flags) {
  return callDriver(&Driver::cuStreamGetFlags, stream, flags);
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long *id) {
  return callDriver(&Driver::cuStreamGetId, stream, id);
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int *device) {
  return inContext([&]() -> Status {
    if (!device)
      return cudaErrorInvalidValue;
    CUdevice handle = 0;
    TRY(deviceOfStream(stream, handle));
    return ordinalOf(handle, *device);
  });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   cudaStreamAttrValue *value) {
  return callDriver(&Driver::cuStreamGetAttribute, stream, CUstreamAttrID(attr),
                    twin<CUstreamAttrValue>(value));
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaStreamAttrID attr,
                                   const cudaStreamAttrValue *value) {
  return callDriver(&Driver::cuStreamSetAttribute, stream, CUstreamAttrID(attr),
                    twin<const CUstreamAttrValue>(value));
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t dst, cudaStream_t src) {
  return callDriver(&Driver::cuStreamCopyAttributes, dst, src);
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned flags) {
  return callDriver(&Driver::cuEventCreate, event, flags);
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return callDriver(&Driver::cuEventDestroy, event);
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return callDriver(&Driver::cuEventRecord, event, stream);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return callDriver(&Driver::cuEventRecordWithFlags, event, stream, flags);
}

cudaError_t cudaEventQuery(cudaEvent_t event) { return callDriver(&Driver::cuEventQuery, event); }

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return callDriver(&Driver::cuEventSynchronize, event);
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return callDriver(&Driver::cuEventElapsedTime, milliseconds, start, end);
}
