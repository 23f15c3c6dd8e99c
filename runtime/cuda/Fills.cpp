// Setting ranges, rectangles and boxes of memory to one byte.
#include "runtime/cuda/Submission.h"

using namespace opencuda::cudart;

namespace {

Status fillRows(void *start, size_t pitch, unsigned char value, size_t width, size_t height,
                Submission how) {
  if (width == 0 || height == 0)
    return cudaSuccess;
  if (height == 1)
    return submit(how, &Driver::cuMemsetD8, &Driver::cuMemsetD8Async, deviceAddress(start), value,
                  width);
  if (width > pitch)
    return cudaErrorInvalidValue;
  return submit(how, &Driver::cuMemsetD2D8, &Driver::cuMemsetD2D8Async, deviceAddress(start), pitch,
                value, width, height);
}

Status fillBox(cudaPitchedPtr memory, unsigned char value, cudaExtent extent, Submission how) {
  size_t rows = 0;
  if (__builtin_mul_overflow(extent.height, extent.depth, &rows))
    return cudaErrorInvalidValue;
  if (extent.depth <= 1 || extent.height == memory.ysize)
    return fillRows(memory.ptr, memory.pitch, value, extent.width, rows, how);
  if (extent.height > memory.ysize || extent.width > memory.pitch)
    return cudaErrorInvalidValue;
  for (size_t slice = 0; slice < extent.depth; ++slice) {
    char *start = static_cast<char *>(memory.ptr) + slice * memory.pitch * memory.ysize;
    TRY(fillRows(start, memory.pitch, value, extent.width, extent.height, how));
  }
  return cudaSuccess;
}

} // namespace

cudaError_t cudaMemset(void *devPtr, int value, size_t count) {
  return cudaMemset2D(devPtr, count, value, count, 1);
}

cudaError_t cudaMemsetAsync(void *devPtr, int value, size_t count, cudaStream_t stream) {
  return cudaMemset2DAsync(devPtr, count, value, count, 1, stream);
}

cudaError_t cudaMemset2D(void *devPtr, size_t pitch, int value, size_t width, size_t height) {
  return inContext([&] { return fillRows(devPtr, pitch, value, width, height, blocking); });
}

cudaError_t cudaMemset2DAsync(void *devPtr, size_t pitch, int value, size_t width, size_t height,
                              cudaStream_t stream) {
  return inContext([&] { return fillRows(devPtr, pitch, value, width, height, stream); });
}

cudaError_t cudaMemset3D(cudaPitchedPtr memory, int value, cudaExtent extent) {
  return inContext([&] { return fillBox(memory, value, extent, blocking); });
}

cudaError_t cudaMemset3DAsync(cudaPitchedPtr memory, int value, cudaExtent extent,
                              cudaStream_t stream) {
  return inContext([&] { return fillBox(memory, value, extent, stream); });
}
