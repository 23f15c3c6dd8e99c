// Virtual memory management: ranges of addresses, pieces of memory, and the mappings between them.
// Each is the host's own, so two mappings of one piece share their bytes.
#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/api/Stream.h"

#include <sys/mman.h>

#include <algorithm>
#include <bit>

namespace opencuda::vgpu::api {
namespace {

constexpr std::size_t granularity = 2 << 20;

struct Piece {
  Piece(Device &device, const CUmemAllocationProp &properties, void *pages, std::size_t bytes)
      : device(device), properties(properties), pages(pages), bytes(bytes) {
    device.usedBytes += bytes;
  }
  Piece(const Piece &) = delete;
  ~Piece() {
    munmap(pages, bytes);
    device.usedBytes -= bytes;
  }

  Device &device;
  const CUmemAllocationProp properties;
  void *const pages;
  const std::size_t bytes;
  void *const handle = newHandle<void *>();
  /// The program's. Each mapping keeps the piece alive as well.
  unsigned references = 0;
};

struct Mapping {
  std::shared_ptr<Piece> piece;
  std::size_t bytes = 0;
  /// Only the devices that have some.
  std::map<CUdevice, CUmemAccess_flags> access;
};

using Mappings = std::map<DeviceAddress, Mapping>;

struct Reservation {
  /// What mapPages() gave, before alignment.
  DeviceAddress pages = 0;
  std::size_t bytes = 0;
  Mappings mappings;
  /// One for each run of adjacent mappings that are accessible, since a copy may span them.
  std::vector<AllocationPointer> open;
};

[[clang::no_destroy]] Handles<void *, Piece> pieces("memory handle", CUDA_ERROR_INVALID_VALUE);
[[clang::no_destroy]] std::map<DeviceAddress, Reservation> reservations;

Checked<std::shared_ptr<Piece>> findPiece(CUmemGenericAllocationHandle handle) {
  return pieces.find(reinterpret_cast<void *>(handle));
}

CUmemGenericAllocationHandle retain(const std::shared_ptr<Piece> &piece) {
  ++piece->references;
  return addressOf(pieces.add(piece, piece->handle));
}

/// The entry of `ranges` that holds all of the given range, or their end.
template <typename Ranges> auto holding(Ranges &ranges, DeviceAddress address, std::size_t bytes) {
  auto found = ranges.upper_bound(address);
  if (found == ranges.begin())
    return ranges.end();
  const std::size_t offset = address - (--found)->first;
  return offset < found->second.bytes && bytes <= found->second.bytes - offset ? found
                                                                               : ranges.end();
}

Checked<Reservation *> findReservation(DeviceAddress address, std::size_t bytes) {
  const auto found = holding(reservations, address, bytes);
  TRY(require(bytes && found != reservations.end(), "the range is empty, or is not reserved"));
  return &found->second;
}

Checked<Mapping *> findMapping(DeviceAddress address) {
  Mappings &mappings = TRY(findReservation(address, 1))->mappings;
  const auto found = holding(mappings, address, 1);
  TRY(require(found != mappings.end(), "nothing is mapped at that address"));
  return &found->second;
}

/// The mappings that make up the range exactly.
Checked<std::ranges::subrange<Mappings::iterator>>
wholeMappings(Reservation &reservation, DeviceAddress address, std::size_t bytes) {
  const auto first = reservation.mappings.find(address);
  auto last = first;
  DeviceAddress end = address;
  while (end < address + bytes && last != reservation.mappings.end() && last->first == end)
    end += last++->second.bytes;
  TRY(require(end == address + bytes, "the range is not made of whole mappings"));
  return std::ranges::subrange(first, last);
}

void publishOpenRanges(Reservation &reservation) {
  for (const AllocationPointer &allocation : std::exchange(reservation.open, {}))
    removeAllocation(*allocation);
  const auto end = reservation.mappings.end();
  for (auto next = reservation.mappings.begin(); next != end;) {
    const auto &[start, first] = *next;
    std::size_t bytes = 0;
    while (next != end && next->first == start + bytes && !next->second.access.empty())
      bytes += next++->second.bytes;
    if (bytes)
      reservation.open.push_back(addReservedRange(first.piece->device, start, bytes));
    else
      ++next;
  }
}

CUresult requireHostMapped(bool succeeded) {
  return succeeded ? CUDA_SUCCESS : fail(CUDA_ERROR_OUT_OF_MEMORY, "the host cannot map the range");
}

CUresult close(DeviceAddress address, std::size_t bytes) {
  return requireHostMapped(mmap(hostView(address), bytes, PROT_NONE,
                                MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1,
                                0) != MAP_FAILED);
}

Checked<Device *> deviceAt(const CUmemLocation &location) {
  if (location.type > CU_MEM_LOCATION_TYPE_DEVICE)
    return unsupported("virtual memory management for host memory");
  TRY(require(location.type == CU_MEM_LOCATION_TYPE_DEVICE, "the location has no type"));
  return findDevice(location.id);
}

Checked<Device *> deviceFor(const CUmemAllocationProp *properties) {
  TRY(require(properties && properties->type == CU_MEM_ALLOCATION_TYPE_PINNED,
              "the properties are null, or their type is not pinned"));
  return deviceAt(properties->location);
}

CUresult requireGrantable(const CUmemAccessDesc &grant, const Mapping &mapping) {
  const Device *device = TRY(deviceAt(grant.location));
  TRY(require(grant.flags <= CU_MEM_ACCESS_FLAGS_PROT_READ ||
                  grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
              "there is no such kind of access"));
  const Device &owner = mapping.piece->device;
  return !grant.flags || device == &owner || device->canAccess(owner)
             ? CUDA_SUCCESS
             : fail(CUDA_ERROR_INVALID_DEVICE, "the device is no peer of the memory's owner");
}

/// Queued copies must not lose their pages. It drops the lock, so it comes before any look-up.
void awaitCurrentContext() {
  if (const auto context = currentContext(Faulted::Accept))
    synchronize(**context);
}

} // namespace

extern "C" {

CUresult cuMemGetAllocationGranularity(size_t *bytes, const CUmemAllocationProp *properties,
                                       CUmemAllocationGranularity_flags kind) {
  ENTER();
  TRY(deviceFor(properties));
  TRY(requireFlags(kind, CU_MEM_ALLOC_GRANULARITY_RECOMMENDED));
  return give(bytes, granularity);
}

/// The address that the caller would like is a hint, which is never taken.
CUresult cuMemAddressReserve(CUdeviceptr *pointer, size_t bytes, size_t alignment, CUdeviceptr hint,
                             unsigned long long flags) {
  ENTER();
  TRY(requireOutput(pointer));
  TRY(require(bytes && (bytes | hint) % pageBytes == 0 && std::popcount(alignment) <= 1 && !flags,
              "the size and the address must be whole pages, the alignment a power of two, and "
              "the flags 0"));
  alignment = std::max(alignment, granularity);
  const auto pages =
      bytes < ~alignment ? mapPages(MemoryKind::Device, bytes + alignment) : std::nullopt;
  TRY(requireHostMapped(pages.has_value()));
  TRY(close(*pages, bytes + alignment));
  const DeviceAddress address = (*pages + alignment - 1) / alignment * alignment;
  reservations[address] = {.pages = *pages, .bytes = bytes};
  return give(pointer, address);
}

CUresult cuMemAddressFree(CUdeviceptr pointer, size_t bytes) {
  ENTER();
  const Reservation *reservation = TRY(findReservation(pointer, bytes));
  TRY(require(reservation->bytes == bytes, "the range is only part of a reservation"));
  TRY(require(reservation->mappings.empty(), "part of the range is still mapped"));
  unmapPages(reservation->pages);
  reservations.erase(pointer);
  return CUDA_SUCCESS;
}

CUresult cuMemCreate(CUmemGenericAllocationHandle *handle, size_t bytes,
                     const CUmemAllocationProp *properties, unsigned long long flags) {
  ENTER();
  TRY(requireOutput(handle));
  Device *device = TRY(deviceFor(properties));
  TRY(require(bytes && bytes % granularity == 0 && !flags,
              "the size must be a multiple of the granularity, and the flags 0"));
  if (properties->requestedHandleTypes)
    return unsupported("memory that other processes can share");
  if (bytes > device->totalBytes() - device->usedBytes)
    return fail(CUDA_ERROR_OUT_OF_MEMORY, "the device has too little free memory");
  void *pages = mmap(nullptr, bytes, PROT_NONE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  TRY(requireHostMapped(pages != MAP_FAILED));
  return give(handle, retain(std::make_shared<Piece>(*device, *properties, pages, bytes)));
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  ENTER();
  const auto piece = TRY(findPiece(handle));
  if (--piece->references == 0)
    pieces.remove(piece->handle);
  return CUDA_SUCCESS;
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle *handle, void *pointer) {
  ENTER();
  TRY(requireOutput(handle));
  return give(handle, retain(TRY(findMapping(addressOf(pointer)))->piece));
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp *properties,
                                                CUmemGenericAllocationHandle handle) {
  ENTER();
  return give(properties, TRY(findPiece(handle))->properties);
}

CUresult cuMemMap(CUdeviceptr pointer, size_t bytes, size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  ENTER();
  const auto piece = TRY(findPiece(handle));
  Mappings &mappings = TRY(findReservation(pointer, bytes))->mappings;
  TRY(require((pointer | bytes) % granularity == 0 && !offset && !flags,
              "the range must be aligned to the granularity, and the offset and the flags 0"));
  TRY(require(bytes <= piece->bytes, "the range is larger than the memory"));
  TRY(require(holding(mappings, pointer, 1) == mappings.end() &&
                  mappings.lower_bound(pointer) == mappings.lower_bound(pointer + bytes),
              "part of the range is mapped already"));
  // An old size of 0 asks for a second view of shared pages.
  TRY(requireHostMapped(mremap(piece->pages, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED,
                               hostView(pointer)) != MAP_FAILED));
  mappings[pointer] = {.piece = piece, .bytes = bytes};
  return CUDA_SUCCESS;
}

CUresult cuMemUnmap(CUdeviceptr pointer, size_t bytes) {
  ENTER();
  awaitCurrentContext();
  Reservation &reservation = *TRY(findReservation(pointer, bytes));
  const auto mappings = TRY(wholeMappings(reservation, pointer, bytes));
  TRY(close(pointer, bytes));
  reservation.mappings.erase(mappings.begin(), mappings.end());
  publishOpenRanges(reservation);
  return CUDA_SUCCESS;
}

CUresult cuMemSetAccess(CUdeviceptr pointer, size_t bytes, const CUmemAccessDesc *list,
                        size_t count) {
  ENTER();
  TRY(require(list && count, "no device is named"));
  const std::span grants(list, count);
  if (std::ranges::count(grants, CU_MEM_ACCESS_FLAGS_PROT_NONE, &CUmemAccessDesc::flags))
    awaitCurrentContext();
  Reservation &reservation = *TRY(findReservation(pointer, bytes));
  const auto mappings = TRY(wholeMappings(reservation, pointer, bytes));
  for (const auto &[address, mapping] : mappings)
    for (const CUmemAccessDesc &grant : grants)
      TRY(requireGrantable(grant, mapping));

  for (auto &[address, mapping] : mappings) {
    for (const CUmemAccessDesc &grant : grants)
      mapping.access[grant.location.id] = grant.flags;
    std::erase_if(mapping.access, [](const auto &entry) { return !entry.second; });
    TRY(requireHostMapped(mprotect(hostView(address), mapping.bytes,
                                   mapping.access.empty() ? PROT_NONE : PROT_READ | PROT_WRITE) ==
                          0));
  }
  publishOpenRanges(reservation);
  return CUDA_SUCCESS;
}

CUresult cuMemGetAccess(unsigned long long *flags, const CUmemLocation *location,
                        CUdeviceptr pointer) {
  ENTER();
  TRY(require(location, "the location is null"));
  const auto &access = TRY(findMapping(pointer))->access;
  const auto found = access.find(TRY(deviceAt(*location))->ordinal);
  return give(flags, found == access.end() ? CU_MEM_ACCESS_FLAGS_PROT_NONE : found->second);
}
}

} // namespace opencuda::vgpu::api
