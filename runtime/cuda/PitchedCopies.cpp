// Copies of rectangles and boxes.
#include "runtime/cuda/Submission.h"
#include "runtime/loader/Log.h"

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

struct Direction {
  CUmemorytype from, to;
};

/// By cudaMemcpyKind.
constexpr Direction directions[] = {{CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_HOST},
                                    {CU_MEMORYTYPE_HOST, CU_MEMORYTYPE_DEVICE},
                                    {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_HOST},
                                    {CU_MEMORYTYPE_DEVICE, CU_MEMORYTYPE_DEVICE},
                                    {CU_MEMORYTYPE_UNIFIED, CU_MEMORYTYPE_UNIFIED}};

template <typename Copy>
constexpr Copy blank = {.srcMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .dstMemoryType = CU_MEMORYTYPE_UNIFIED};

/// Fills the fields that the driver's three descriptions of a copy have in common.
template <typename Copy>
Status describeRows(Copy &copy, void *dst, size_t dstPitch, const void *src, size_t srcPitch,
                    size_t width, size_t height, cudaMemcpyKind kind) {
  if (unsigned(kind) >= std::size(directions))
    return cudaErrorInvalidMemcpyDirection;
  if (width > dstPitch || width > srcPitch)
    return cudaErrorInvalidPitchValue;
  // The memory type says which of the two pointers the driver reads.
  copy.srcMemoryType = directions[kind].from;
  copy.srcHost = src;
  copy.srcDevice = deviceAddress(src);
  copy.srcPitch = srcPitch;
  copy.dstMemoryType = directions[kind].to;
  copy.dstHost = dst;
  copy.dstDevice = deviceAddress(dst);
  copy.dstPitch = dstPitch;
  copy.WidthInBytes = width;
  copy.Height = height;
  return cudaSuccess;
}

template <typename Copy, typename Parameters>
Status describeBox(Copy &copy, const Parameters &box, cudaMemcpyKind kind) {
  if ((box.srcArray && box.srcPtr.ptr) || (box.dstArray && box.dstPtr.ptr))
    return cudaErrorInvalidValue;
  if (box.srcArray || box.dstArray) {
    loader::printErrorOnce("cudaMemcpy3D: CUDA arrays are not supported");
    return cudaErrorNotSupported;
  }
  if (!box.srcPtr.ptr || !box.dstPtr.ptr)
    return cudaErrorInvalidValue;
  copy.srcXInBytes = box.srcPos.x;
  copy.srcY = box.srcPos.y;
  copy.srcZ = box.srcPos.z;
  copy.srcHeight = box.srcPtr.ysize;
  copy.dstXInBytes = box.dstPos.x;
  copy.dstY = box.dstPos.y;
  copy.dstZ = box.dstPos.z;
  copy.dstHeight = box.dstPtr.ysize;
  copy.Depth = box.extent.depth;
  return describeRows(copy, box.dstPtr.ptr, box.dstPtr.pitch, box.srcPtr.ptr, box.srcPtr.pitch,
                      box.extent.width, box.extent.height, kind);
}

bool isEmpty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

Status copy2D(void *dst, size_t dstPitch, const void *src, size_t srcPitch, size_t width,
              size_t height, cudaMemcpyKind kind, Submission how) {
  if (width == 0 || height == 0)
    return cudaSuccess;
  auto copy = blank<CUDA_MEMCPY2D>;
  TRY(describeRows(copy, dst, dstPitch, src, srcPitch, width, height, kind));
  // Plain cuMemcpy2D may refuse a pitch that did not come from cuMemAllocPitch.
  return submit(how, &Driver::cuMemcpy2DUnaligned, &Driver::cuMemcpy2DAsync, &copy);
}

Status copy3D(const cudaMemcpy3DParms *box, Submission how) {
  if (!box)
    return cudaErrorInvalidValue;
  if (isEmpty(box->extent))
    return cudaSuccess;
  auto copy = blank<CUDA_MEMCPY3D>;
  TRY(describeBox(copy, *box, box->kind));
  return submit(how, &Driver::cuMemcpy3D, &Driver::cuMemcpy3DAsync, &copy);
}

Status copy3DPeer(const cudaMemcpy3DPeerParms *box, Submission how) {
  if (!box)
    return cudaErrorInvalidValue;
  auto copy = blank<CUDA_MEMCPY3D_PEER>;
  TRY(primaryContext(box->srcDevice, copy.srcContext));
  TRY(primaryContext(box->dstDevice, copy.dstContext));
  if (isEmpty(box->extent))
    return cudaSuccess;
  TRY(describeBox(copy, *box, cudaMemcpyDeviceToDevice));
  return submit(how, &Driver::cuMemcpy3DPeer, &Driver::cuMemcpy3DPeerAsync, &copy);
}

} // namespace

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return inContext([&] { return copy2D(dst, dpitch, src, spitch, width, height, kind, blocking); });
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return inContext([&] { return copy2D(dst, dpitch, src, spitch, width, height, kind, stream); });
}

cudaError_t cudaMemcpy3D(const cudaMemcpy3DParms *box) {
  return inContext([&] { return copy3D(box, blocking); });
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *box, cudaStream_t stream) {
  return inContext([&] { return copy3D(box, stream); });
}

cudaError_t cudaMemcpy3DPeer(const cudaMemcpy3DPeerParms *box) {
  return inContext([&] { return copy3DPeer(box, blocking); });
}

cudaError_t cudaMemcpy3DPeerAsync(const cudaMemcpy3DPeerParms *box, cudaStream_t stream) {
  return inContext([&] { return copy3DPeer(box, stream); });
}
