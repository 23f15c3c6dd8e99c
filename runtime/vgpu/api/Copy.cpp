// Copies and fills. Every form becomes one three-dimensional box, checked against its allocations.
#include "runtime/vgpu/api/Array.h"
#include "runtime/vgpu/api/Checking.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Capture.h"
#include "runtime/vgpu/api/graph/Operation.h"

#include <algorithm>
#include <cstring>

namespace opencuda::vgpu::api {
namespace {

/// Pageable sources up to this size are copied aside, so that the call need not wait.
constexpr std::size_t largestStagedCopy = 64 << 10;

struct Extent {
  std::size_t width = 0;
  std::size_t height = 1;
  std::size_t depth = 1;

  bool empty() const { return !width || !height || !depth; }
};

/// One side of a copy, as the caller describes it.
struct Place {
  CUmemorytype type;
  DeviceAddress address = 0;
  std::size_t pitch = 0;
  std::size_t sliceRows = 0;
  std::size_t x = 0;
  std::size_t y = 0;
  std::size_t z = 0;
  CUarray array = nullptr;
};

struct Box {
  std::byte *origin = nullptr;
  std::size_t pitch = 0;
  std::size_t slicePitch = 0;
  /// From the first byte to the last.
  std::size_t spanBytes = 0;
  /// Null for pageable memory.
  AllocationPointer allocation;

  std::byte *row(std::size_t y, std::size_t z) const { return origin + z * slicePitch + y * pitch; }
  /// 0 in pageable memory.
  DeviceAddress addressOf(const std::byte *byte) const {
    return allocation ? allocation->address + (byte - hostView(allocation->address)) : 0;
  }
  bool pageable() const { return !allocation; }
  bool onHost() const { return pageable() || allocation->onHost(); }
};

/// The stream of an asynchronous call; a synchronous one has none.
using Queue = std::optional<CUstream>;
constexpr Queue blocking;

Place host(const void *pointer) { return {CU_MEMORYTYPE_HOST, addressOf(pointer)}; }
Place device(CUdeviceptr pointer, std::size_t pitch = 0) {
  return {CU_MEMORYTYPE_DEVICE, pointer, pitch};
}
Place unified(CUdeviceptr pointer) { return {CU_MEMORYTYPE_UNIFIED, pointer}; }

Place inArray(CUarray array, std::size_t x) {
  return {.type = CU_MEMORYTYPE_ARRAY, .x = x, .array = array};
}

Checked<AllocationPointer> findOwner(CUmemorytype type, DeviceAddress start, std::size_t bytes) {
  TRY(require(type >= CU_MEMORYTYPE_HOST && type <= CU_MEMORYTYPE_UNIFIED,
              "there is no such memory type"));
  TRY(require(type != CU_MEMORYTYPE_HOST || !isDeviceAddress(start),
              "a device pointer is given where a host pointer belongs"));
  if (type == CU_MEMORYTYPE_DEVICE || isDeviceAddress(start) || allocationAt(start))
    return findRange(start, bytes);
  TRY(require(start >= pageBytes, "the host pointer is null"));
  return AllocationPointer();
}

/// x + pitch * (y + sliceRows * z)
Checked<std::size_t> offsetIn(const Place &place, std::size_t x, std::size_t y, std::size_t z) {
  std::size_t offset = 0;
  const bool overflows = __builtin_mul_overflow(place.sliceRows, z, &offset) ||
                         __builtin_add_overflow(offset, y, &offset) ||
                         __builtin_mul_overflow(offset, place.pitch, &offset) ||
                         __builtin_add_overflow(offset, x, &offset);
  TRY(require(!overflows, "the range does not fit in 64 bits"));
  return offset;
}

/// The same place, as device memory.
Checked<Place> placeInArray(Place place, const Extent &extent) {
  const ArrayPointer array = TRY(findArray(place.array));
  const jit::Image &image = array->image;
  const auto fits = [](std::size_t start, std::size_t count, std::size_t size) {
    return start <= size && count <= size - start;
  };
  TRY(require(fits(place.x, extent.width, image.pitch) &&
                  fits(place.y, extent.height, image.size[1]) &&
                  fits(place.z, extent.depth, image.size[2]),
              "the copy leaves the array"));
  TRY(require((place.x | extent.width) % array->format.bytes() == 0,
              "the copy splits an element of the array"));
  place.type = CU_MEMORYTYPE_DEVICE;
  place.address = image.address;
  place.pitch = image.pitch;
  place.sliceRows = image.size[1];
  return place;
}

Checked<Box> resolve(Place place, const Extent &extent) {
  if (place.type == CU_MEMORYTYPE_ARRAY)
    place = TRY(placeInArray(place, extent));
  if (extent.height > 1 || extent.depth > 1)
    TRY(require(place.pitch <= maxPitch && extent.width <= place.pitch &&
                    place.x <= place.pitch - extent.width,
                "a row does not fit in its pitch, or the pitch is too large"));
  if (extent.depth > 1)
    TRY(require(extent.height <= place.sliceRows && place.y <= place.sliceRows - extent.height,
                "the rows do not fit in the height of a slice"));
  const DeviceAddress start = place.address + TRY(offsetIn(place, place.x, place.y, place.z));
  const size_t span = TRY(offsetIn(place, extent.width, extent.height - 1, extent.depth - 1));
  AllocationPointer allocation = TRY(findOwner(place.type, start, span));
  TRY(require(!isDeviceAddress(place.address) ||
                  (allocation && allocation->holds(place.address, 1)),
              "the offset leaves the allocation"));
  return Box{hostView(start), place.pitch, place.pitch * place.sliceRows, span,
             std::move(allocation)};
}

template <typename Action> void forEachRow(const Extent &extent, Action action) {
  for (std::size_t z = 0; z < extent.depth; ++z)
    for (std::size_t y = 0; y < extent.height; ++y)
      action(y, z);
}

bool syncsMemops(const Context &context, const Box &box) {
  return context.flags & CU_CTX_SYNC_MEMOPS || (box.allocation && box.allocation->syncMemops);
}

/// Follows "API synchronization behavior": the call returns as early as hardware may.
bool copyWaits(const Context &context, const Box &to, const Box &from, bool synchronous) {
  if (to.pageable() || (from.pageable() && from.spanBytes > largestStagedCopy) ||
      (to.onHost() && from.onHost()))
    return true;
  const auto staysOnDevice = [](const Box &box) {
    return box.allocation && box.allocation->residence == Residence::Device;
  };
  return synchronous && (!staysOnDevice(to) || !staysOnDevice(from) || syncsMemops(context, to));
}

Checked<StreamPointer> streamOf(Queue queue) {
  return findStreamInContext(queue.value_or(nullptr),
                             queue ? StreamUse::Capturable : StreamUse::Run);
}

/// `staged` holds the source, if it has been copied aside.
std::function<void()> copying(const Box &to, const Box &from, const Extent &extent,
                              std::shared_ptr<void> staged = nullptr) {
  return [to, from, extent, staged = std::move(staged),
          checks = copyCheck(to.allocation, from.allocation)] {
    if (checks)
      checks();
    forEachRow(extent, [&](std::size_t y, std::size_t z) {
      std::memmove(to.row(y, z), from.row(y, z), extent.width);
      if (checks)
        check::Region::copy(regionOf(to.allocation), to.addressOf(to.row(y, z)),
                            regionOf(from.allocation), from.addressOf(from.row(y, z)),
                            extent.width);
    });
  };
}

CUresult captureCopy(Stream &stream, const Place &to, const Place &from, const Extent &extent) {
  const auto pitch = [&](const Place &place) { return place.pitch ? place.pitch : extent.width; };
  const CUDA_MEMCPY3D box = {.srcXInBytes = from.x,
                             .srcY = from.y,
                             .srcZ = from.z,
                             .srcMemoryType = from.type,
                             .srcHost = reinterpret_cast<void *>(from.address),
                             .srcDevice = from.address,
                             .srcArray = from.array,
                             .srcPitch = pitch(from),
                             .srcHeight = from.sliceRows,
                             .dstXInBytes = to.x,
                             .dstY = to.y,
                             .dstZ = to.z,
                             .dstMemoryType = to.type,
                             .dstHost = reinterpret_cast<void *>(to.address),
                             .dstDevice = to.address,
                             .dstArray = to.array,
                             .dstPitch = pitch(to),
                             .dstHeight = to.sliceRows,
                             .WidthInBytes = extent.width,
                             .Height = extent.height,
                             .Depth = extent.depth};
  CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_MEMCPY, .memcpy = {.copyParams = box}};
  return captureNode(stream, node);
}

CUresult copy(const Place &destination, const Place &source, const Extent &extent, Queue queue) {
  ENTER();
  const StreamPointer stream = TRY(streamOf(queue));
  if (extent.empty())
    return CUDA_SUCCESS;
  if (stream->capture)
    return captureCopy(*stream, destination, source, extent);
  const Box to = TRY(resolve(destination, extent));
  Box from = TRY(resolve(source, extent));
  const bool waits = copyWaits(*stream->context, to, from, !queue);

  std::shared_ptr<std::vector<std::byte>> staged;
  if (from.pageable() && !waits) {
    staged = std::make_shared<std::vector<std::byte>>(from.origin, from.origin + from.spanBytes);
    from.origin = staged->data();
  }
  const TaskPointer task = enqueue(*stream, copying(to, from, extent, staged));
  return waits ? synchronize(*stream->context, task) : CUDA_SUCCESS;
}

struct Transfer {
  Place to, from;
  Extent extent;
};

template <typename Description> Checked<Transfer> transferOf(const Description *box) {
  TRY(require(box, "the description of the copy is null"));
  const auto address = [](CUmemorytype type, const void *onHost, CUdeviceptr onDevice) {
    return type == CU_MEMORYTYPE_HOST ? addressOf(onHost) : onDevice;
  };
  Place to = {box->dstMemoryType, address(box->dstMemoryType, box->dstHost, box->dstDevice),
              box->dstPitch,      0,
              box->dstXInBytes,   box->dstY};
  Place from = {box->srcMemoryType, address(box->srcMemoryType, box->srcHost, box->srcDevice),
                box->srcPitch,      0,
                box->srcXInBytes,   box->srcY};
  to.array = box->dstArray;
  from.array = box->srcArray;
  Extent extent = {box->WidthInBytes, box->Height};
  if constexpr (requires { box->Depth; }) {
    TRY(require(!box->srcLOD && !box->dstLOD, "the level of detail must be 0"));
    to.sliceRows = box->dstHeight;
    to.z = box->dstZ;
    from.sliceRows = box->srcHeight;
    from.z = box->srcZ;
    extent.depth = box->Depth;
  }
  return Transfer{to, from, extent};
}

template <typename Description> CUresult copyDescribed(const Description *box, Queue queue) {
  const auto [to, from, extent] = TRY(transferOf(box));
  return copy(to, from, extent, queue);
}

CUresult requirePeers(CUcontext destination, CUcontext source) {
  ENTER();
  TRY(findContext(destination));
  return statusOf(findContext(source));
}

/// Unlike other synchronous copies, this one is ordered with the work of both contexts.
CUresult drainPeers(CUcontext destination, CUcontext source) {
  ENTER();
  TRY(synchronize(*TRY(findContext(destination))));
  return synchronize(*TRY(findContext(source)));
}

using Fill = CUDA_MEMSET_NODE_PARAMS_v2;

Checked<Box> resolve(const Fill &fill) {
  const std::size_t bytes = fill.elementSize;
  TRY(require(bytes == 1 || bytes == 2 || bytes == 4, "an element has 1, 2 or 4 bytes"));
  TRY(require(fill.width <= SIZE_MAX / bytes, "the range does not fit in 64 bits"));
  TRY(require((fill.dst | (fill.height > 1 ? fill.pitch : 0)) % bytes == 0,
              "the pointer or the pitch is not aligned to the element"));
  return resolve(device(fill.dst, fill.pitch), {fill.width * bytes, fill.height});
}

template <typename Element> void fillRows(const Box &to, const Fill &fill) {
  for (std::size_t y = 0; y < fill.height; ++y)
    std::fill_n(reinterpret_cast<Element *>(to.row(y, 0)), fill.width, Element(fill.value));
}

std::function<void()> filling(const Box &to, const Fill &fill) {
  const auto rows = fill.elementSize == 1   ? fillRows<std::uint8_t>
                    : fill.elementSize == 2 ? fillRows<std::uint16_t>
                                            : fillRows<std::uint32_t>;
  return [=, checks = copyCheck(to.allocation, nullptr)] {
    rows(to, fill);
    if (!checks)
      return;
    checks();
    for (std::size_t y = 0; y < fill.height; ++y)
      regionOf(to.allocation)
          ->mark(to.addressOf(to.row(y, 0)), fill.width * fill.elementSize,
                 check::Region::Content::Written);
  };
}

template <typename Element>
CUresult fill(const Place &destination, Element value, std::size_t count, std::size_t height,
              Queue queue) {
  ENTER();
  const StreamPointer stream = TRY(streamOf(queue));
  if (!count || !height)
    return CUDA_SUCCESS;
  CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_MEMSET,
                            .memset = {destination.address, destination.pitch, value,
                                       sizeof(Element), count, height, stream->context->handle}};
  if (stream->capture)
    return captureNode(*stream, node);
  const Box to = TRY(resolve(node.memset));
  const TaskPointer task = enqueue(*stream, filling(to, node.memset));
  const bool waits = !queue && (to.allocation->residence != Residence::Device ||
                                syncsMemops(*stream->context, to));
  return waits ? synchronize(*stream->context, task) : CUDA_SUCCESS;
}

} // namespace

Checked<std::function<void()>> copyWork(const CUDA_MEMCPY3D &box) {
  const Transfer transfer = TRY(transferOf(&box));
  const Extent extent = transfer.extent;
  TRY(require(!extent.empty(), "a node cannot copy nothing"));
  const Box to = TRY(resolve(transfer.to, extent));
  const Box from = TRY(resolve(transfer.from, extent));
  return copying(to, from, extent);
}

Checked<std::function<void()>> fillWork(const Fill &fill) {
  TRY(require(fill.width && fill.height, "a node cannot fill nothing"));
  return filling(TRY(resolve(fill)), fill);
}

extern "C" {

CUresult cuMemcpy(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy(unified(to), unified(from), {bytes}, blocking);
}
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy(unified(to), unified(from), {bytes}, stream);
}

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t bytes) {
  return copy(device(to), host(from), {bytes}, blocking);
}
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream stream) {
  return copy(device(to), host(from), {bytes}, stream);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t bytes) {
  return copy(host(to), device(from), {bytes}, blocking);
}
CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy(host(to), device(from), {bytes}, stream);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t bytes) {
  return copy(device(to), device(from), {bytes}, blocking);
}
CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream stream) {
  return copy(device(to), device(from), {bytes}, stream);
}

CUresult cuMemcpyHtoA(CUarray to, size_t offset, const void *from, size_t bytes) {
  return copy(inArray(to, offset), host(from), {bytes}, blocking);
}
CUresult cuMemcpyHtoAAsync(CUarray to, size_t offset, const void *from, size_t bytes,
                           CUstream stream) {
  return copy(inArray(to, offset), host(from), {bytes}, stream);
}
CUresult cuMemcpyAtoH(void *to, CUarray from, size_t offset, size_t bytes) {
  return copy(host(to), inArray(from, offset), {bytes}, blocking);
}
CUresult cuMemcpyAtoHAsync(void *to, CUarray from, size_t offset, size_t bytes, CUstream stream) {
  return copy(host(to), inArray(from, offset), {bytes}, stream);
}
CUresult cuMemcpyDtoA(CUarray to, size_t offset, CUdeviceptr from, size_t bytes) {
  return copy(inArray(to, offset), device(from), {bytes}, blocking);
}
CUresult cuMemcpyAtoD(CUdeviceptr to, CUarray from, size_t offset, size_t bytes) {
  return copy(device(to), inArray(from, offset), {bytes}, blocking);
}
CUresult cuMemcpyAtoA(CUarray to, size_t toOffset, CUarray from, size_t fromOffset, size_t bytes) {
  return copy(inArray(to, toOffset), inArray(from, fromOffset), {bytes}, blocking);
}

CUresult cuMemcpyPeer(CUdeviceptr to, CUcontext toContext, CUdeviceptr from, CUcontext fromContext,
                      size_t bytes) {
  TRY(drainPeers(toContext, fromContext));
  TRY(cuMemcpyDtoD(to, from, bytes));
  return cuStreamSynchronize(nullptr);
}
CUresult cuMemcpyPeerAsync(CUdeviceptr to, CUcontext toContext, CUdeviceptr from,
                           CUcontext fromContext, size_t bytes, CUstream stream) {
  TRY(requirePeers(toContext, fromContext));
  return cuMemcpyDtoDAsync(to, from, bytes, stream);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *box) { return copyDescribed(box, blocking); }
CUresult cuMemcpy2DUnaligned(const CUDA_MEMCPY2D *box) { return copyDescribed(box, blocking); }
CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *box, CUstream stream) {
  return copyDescribed(box, stream);
}

CUresult cuMemcpy3D(const CUDA_MEMCPY3D *box) { return copyDescribed(box, blocking); }
CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *box, CUstream stream) {
  return copyDescribed(box, stream);
}

CUresult cuMemcpy3DPeer(const CUDA_MEMCPY3D_PEER *box) {
  if (box)
    TRY(drainPeers(box->dstContext, box->srcContext));
  TRY(copyDescribed(box, blocking));
  return cuStreamSynchronize(nullptr);
}
CUresult cuMemcpy3DPeerAsync(const CUDA_MEMCPY3D_PEER *box, CUstream stream) {
  if (box)
    TRY(requirePeers(box->dstContext, box->srcContext));
  return copyDescribed(box, stream);
}

#define FILLS(bits)                                                                                \
  CUresult cuMemsetD##bits##_v2(CUdeviceptr to, uint##bits##_t value, size_t count) {              \
    return fill(device(to), value, count, 1, blocking);                                            \
  }                                                                                                \
  CUresult cuMemsetD##bits##Async(CUdeviceptr to, uint##bits##_t value, size_t count,              \
                                  CUstream stream) {                                               \
    return fill(device(to), value, count, 1, stream);                                              \
  }                                                                                                \
  CUresult cuMemsetD2D##bits##_v2(CUdeviceptr to, size_t pitch, uint##bits##_t value,              \
                                  size_t width, size_t height) {                                   \
    return fill(device(to, pitch), value, width, height, blocking);                                \
  }                                                                                                \
  CUresult cuMemsetD2D##bits##Async(CUdeviceptr to, size_t pitch, uint##bits##_t value,            \
                                    size_t width, size_t height, CUstream stream) {                \
    return fill(device(to, pitch), value, width, height, stream);                                  \
  }
FILLS(8)
FILLS(16)
FILLS(32)
#undef FILLS
}

} // namespace opencuda::vgpu::api
