// Copies of rectangles and boxes, in memory and in arrays.
#include "runtime/cuda/Arrays.h"
#include "runtime/cuda/Copies.h"
#include "runtime/cuda/Submission.h"

#include <algorithm>

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

struct Direction {
  CUmemorytype from, to;

  bool operator==(const Direction &) const = default;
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

/// A place in memory or in an array. `x` counts bytes.
struct Side {
  const void *pointer = nullptr;
  size_t pitch = 0;
  cudaArray_const_t array = nullptr;
  size_t x = 0, y = 0;
};

Side inArray(cudaArray_const_t array, size_t x, size_t y) { return {nullptr, 0, array, x, y}; }

Status memoryType(const Side &side, CUmemorytype directed, size_t width, CUmemorytype &type) {
  type = side.array ? CU_MEMORYTYPE_ARRAY : directed;
  if (!side.array == !side.pointer)
    return cudaErrorInvalidValue;
  if (side.array)
    return directed == CU_MEMORYTYPE_HOST ? cudaErrorInvalidMemcpyDirection : cudaSuccess;
  return width > side.pitch ? cudaErrorInvalidPitchValue : cudaSuccess;
}

/// Fills the fields that the driver's three descriptions of a copy have in common.
template <typename Copy>
Status describeRows(Copy &copy, const Side &to, const Side &from, size_t width, size_t height,
                    cudaMemcpyKind kind) {
  if (unsigned(kind) >= std::size(directions))
    return cudaErrorInvalidMemcpyDirection;
  // The memory type says which of the three fields the driver reads.
  TRY(memoryType(from, directions[kind].from, width, copy.srcMemoryType));
  copy.srcHost = from.pointer;
  copy.srcDevice = deviceAddress(from.pointer);
  copy.srcArray = driverArray(from.array);
  copy.srcPitch = from.pitch;
  copy.srcXInBytes = from.x;
  copy.srcY = from.y;
  TRY(memoryType(to, directions[kind].to, width, copy.dstMemoryType));
  copy.dstHost = const_cast<void *>(to.pointer);
  copy.dstDevice = deviceAddress(to.pointer);
  copy.dstArray = driverArray(to.array);
  copy.dstPitch = to.pitch;
  copy.dstXInBytes = to.x;
  copy.dstY = to.y;
  copy.WidthInBytes = width;
  copy.Height = height;
  return cudaSuccess;
}

/// What a box's positions and its width count: an array's texels, or else bytes.
struct Units {
  size_t to = 1, from = 1;

  size_t width() const { return std::max(to, from); }
};

Status unitsOf(cudaArray_const_t to, cudaArray_const_t from, Units &units) {
  for (auto [array, unit] : {std::pair(to, &units.to), std::pair(from, &units.from)}) {
    if (!array)
      continue;
    ArrayInfo info;
    TRY(describeArray(driverArray(array), info));
    *unit = info.texelBytes();
  }
  return to && from && units.to != units.from ? cudaErrorInvalidValue : cudaSuccess;
}

template <typename Copy, typename Parameters>
Status describeBox(Copy &copy, const Parameters &box, cudaMemcpyKind kind) {
  Units units;
  TRY(unitsOf(box.dstArray, box.srcArray, units));
  if (std::max({box.dstPos.x, box.srcPos.x, box.extent.width}) > SIZE_MAX / units.width())
    return cudaErrorInvalidValue;
  copy.srcZ = box.srcPos.z;
  copy.srcHeight = box.srcPtr.ysize;
  copy.dstZ = box.dstPos.z;
  copy.dstHeight = box.dstPtr.ysize;
  copy.Depth = box.extent.depth;
  return describeRows(
      copy, {box.dstPtr.ptr, box.dstPtr.pitch, box.dstArray, box.dstPos.x * units.to, box.dstPos.y},
      {box.srcPtr.ptr, box.srcPtr.pitch, box.srcArray, box.srcPos.x * units.from, box.srcPos.y},
      box.extent.width * units.width(), box.extent.height, kind);
}

bool isEmpty(cudaExtent extent) { return !extent.width || !extent.height || !extent.depth; }

Status copyRows(const Side &to, const Side &from, size_t width, size_t height, cudaMemcpyKind kind,
                Submission how) {
  if (width == 0 || height == 0)
    return cudaSuccess;
  auto copy = blank<CUDA_MEMCPY2D>;
  TRY(describeRows(copy, to, from, width, height, kind));
  // Plain cuMemcpy2D may refuse a pitch that did not come from cuMemAllocPitch.
  return submit(how, &Driver::cuMemcpy2DUnaligned, &Driver::cuMemcpy2DAsync, &copy);
}

cudaError_t copy2D(const Side &to, const Side &from, size_t width, size_t height,
                   cudaMemcpyKind kind, Submission how) {
  return inContext([&] { return copyRows(to, from, width, height, kind, how); });
}

/// Walks an array as one range of bytes, row after row.
class Cursor {
public:
  Side side;

  Cursor(const Side &first) : side(first) {}

  Status start(size_t count) {
    if (!side.array)
      return cudaSuccess;
    ArrayInfo info;
    TRY(describeArray(driverArray(side.array), info));
    rowBytes_ = info.extent.width * info.texelBytes();
    size_t rows = std::max<size_t>(info.extent.height, 1);
    bool fits =
        side.x < rowBytes_ && side.y < rows && count <= (rows - side.y) * rowBytes_ - side.x;
    return fits ? cudaSuccess : cudaErrorInvalidValue;
  }

  size_t restOfRow() const { return side.array ? rowBytes_ - side.x : SIZE_MAX; }
  bool atRowsOf(size_t width) const { return !side.array || (side.x == 0 && width == rowBytes_); }

  void advance(size_t bytes) {
    if (side.array) {
      side.y += (side.x + bytes) / rowBytes_;
      side.x = (side.x + bytes) % rowBytes_;
    } else {
      side.pointer = static_cast<const char *>(side.pointer) + bytes;
    }
  }

private:
  size_t rowBytes_ = 0;
};

cudaError_t copyRange(Cursor to, Cursor from, size_t count, cudaMemcpyKind kind, Submission how) {
  return inContext([&]() -> Status {
    TRY(to.start(count));
    TRY(from.start(count));
    while (count > 0) {
      size_t width = std::min({count, to.restOfRow(), from.restOfRow()});
      size_t height = to.atRowsOf(width) && from.atRowsOf(width) ? count / width : 1;
      to.side.pitch = from.side.pitch = width;
      TRY(copyRows(to.side, from.side, width, height, kind, how));
      to.advance(width * height);
      from.advance(width * height);
      count -= width * height;
    }
    return cudaSuccess;
  });
}

Status copy3D(const cudaMemcpy3DParms *box, Submission how) {
  if (box && isEmpty(box->extent))
    return cudaSuccess;
  auto copy = blank<CUDA_MEMCPY3D>;
  TRY(toDriverCopy(box, copy));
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

Status cudart::toDriverCopy(const cudaMemcpy3DParms *box, CUDA_MEMCPY3D &copy) {
  copy = blank<CUDA_MEMCPY3D>;
  return box ? describeBox(copy, *box, box->kind) : cudaErrorInvalidValue;
}

Status cudart::fromDriverCopy(const CUDA_MEMCPY3D &copy, cudaMemcpy3DParms &box) {
  box = {.kind = cudaMemcpyDefault};
  auto place = [&](CUmemorytype type, const void *host, CUdeviceptr device, CUarray inArray,
                   cudaPitchedPtr &memory, cudaArray_t &array) {
    if (type == CU_MEMORYTYPE_ARRAY)
      array = reinterpret_cast<cudaArray_t>(inArray);
    else
      memory.ptr =
          reinterpret_cast<void *>(type == CU_MEMORYTYPE_HOST ? deviceAddress(host) : device);
    return type == CU_MEMORYTYPE_ARRAY ? CU_MEMORYTYPE_DEVICE : type;
  };
  box.srcPtr = {nullptr, copy.srcPitch, copy.srcPitch, copy.srcHeight};
  box.dstPtr = {nullptr, copy.dstPitch, copy.dstPitch, copy.dstHeight};
  Direction direction = {place(copy.srcMemoryType, copy.srcHost, copy.srcDevice, copy.srcArray,
                               box.srcPtr, box.srcArray),
                         place(copy.dstMemoryType, copy.dstHost, copy.dstDevice, copy.dstArray,
                               box.dstPtr, box.dstArray)};
  if (const auto *found = std::ranges::find(directions, direction); found != std::end(directions))
    box.kind = cudaMemcpyKind(found - directions);
  Units units;
  TRY(unitsOf(box.dstArray, box.srcArray, units));
  box.srcPos = {copy.srcXInBytes / units.from, copy.srcY, copy.srcZ};
  box.dstPos = {copy.dstXInBytes / units.to, copy.dstY, copy.dstZ};
  box.extent = {copy.WidthInBytes / units.width(), copy.Height, copy.Depth};
  return cudaSuccess;
}

cudaError_t cudaMemcpy2D(void *dst, size_t dpitch, const void *src, size_t spitch, size_t width,
                         size_t height, cudaMemcpyKind kind) {
  return copy2D({dst, dpitch}, {src, spitch}, width, height, kind, blocking);
}

cudaError_t cudaMemcpy2DAsync(void *dst, size_t dpitch, const void *src, size_t spitch,
                              size_t width, size_t height, cudaMemcpyKind kind,
                              cudaStream_t stream) {
  return copy2D({dst, dpitch}, {src, spitch}, width, height, kind, stream);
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

cudaError_t cudaMemcpy2DToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t spitch,
                                size_t width, size_t height, cudaMemcpyKind kind) {
  return copy2D(inArray(dst, x, y), {src, spitch}, width, height, kind, blocking);
}

cudaError_t cudaMemcpy2DToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                     size_t spitch, size_t width, size_t height,
                                     cudaMemcpyKind kind, cudaStream_t stream) {
  return copy2D(inArray(dst, x, y), {src, spitch}, width, height, kind, stream);
}

cudaError_t cudaMemcpy2DFromArray(void *dst, size_t dpitch, cudaArray_const_t src, size_t x,
                                  size_t y, size_t width, size_t height, cudaMemcpyKind kind) {
  return copy2D({dst, dpitch}, inArray(src, x, y), width, height, kind, blocking);
}

cudaError_t cudaMemcpy2DFromArrayAsync(void *dst, size_t dpitch, cudaArray_const_t src, size_t x,
                                       size_t y, size_t width, size_t height, cudaMemcpyKind kind,
                                       cudaStream_t stream) {
  return copy2D({dst, dpitch}, inArray(src, x, y), width, height, kind, stream);
}

cudaError_t cudaMemcpy2DArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY,
                                     cudaArray_const_t src, size_t srcX, size_t srcY, size_t width,
                                     size_t height, cudaMemcpyKind kind) {
  return copy2D(inArray(dst, dstX, dstY), inArray(src, srcX, srcY), width, height, kind, blocking);
}

/// A copy within the device does not wait for its stream.
OPENCUDA_CUDART_API cudaError_t cudaMemcpy2DArrayToArray_ptds(cudaArray_t dst, size_t dstX,
                                                              size_t dstY, cudaArray_const_t src,
                                                              size_t srcX, size_t srcY,
                                                              size_t width, size_t height,
                                                              cudaMemcpyKind kind) {
  return copy2D(inArray(dst, dstX, dstY), inArray(src, srcX, srcY), width, height, kind,
                cudaStreamPerThread);
}

cudaError_t cudaMemcpyToArray(cudaArray_t dst, size_t x, size_t y, const void *src, size_t count,
                              cudaMemcpyKind kind) {
  return copyRange(inArray(dst, x, y), Side{.pointer = src}, count, kind, blocking);
}

cudaError_t cudaMemcpyToArrayAsync(cudaArray_t dst, size_t x, size_t y, const void *src,
                                   size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRange(inArray(dst, x, y), Side{.pointer = src}, count, kind, stream);
}

cudaError_t cudaMemcpyFromArray(void *dst, cudaArray_const_t src, size_t x, size_t y, size_t count,
                                cudaMemcpyKind kind) {
  return copyRange(Side{.pointer = dst}, inArray(src, x, y), count, kind, blocking);
}

cudaError_t cudaMemcpyFromArrayAsync(void *dst, cudaArray_const_t src, size_t x, size_t y,
                                     size_t count, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyRange(Side{.pointer = dst}, inArray(src, x, y), count, kind, stream);
}

cudaError_t cudaMemcpyArrayToArray(cudaArray_t dst, size_t dstX, size_t dstY, cudaArray_const_t src,
                                   size_t srcX, size_t srcY, size_t count, cudaMemcpyKind kind) {
  return copyRange(inArray(dst, dstX, dstY), inArray(src, srcX, srcY), count, kind, blocking);
}

OPENCUDA_CUDART_API cudaError_t cudaMemcpyArrayToArray_ptds(cudaArray_t dst, size_t dstX,
                                                            size_t dstY, cudaArray_const_t src,
                                                            size_t srcX, size_t srcY, size_t count,
                                                            cudaMemcpyKind kind) {
  return copyRange(inArray(dst, dstX, dstY), inArray(src, srcX, srcY), count, kind,
                   cudaStreamPerThread);
}
