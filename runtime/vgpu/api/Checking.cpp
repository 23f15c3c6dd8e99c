#include "runtime/vgpu/api/Checking.h"

#include "runtime/vgpu/check/CheckedHeap.h"
#include "runtime/vgpu/check/HostCall.h"
#include "runtime/vgpu/check/Regions.h"
#include "runtime/vgpu/check/Report.h"

namespace opencuda::vgpu::api {
namespace {

using check::Kind;
using check::Region;

Region::Type typeOf(const Allocation &allocation) {
  // In the order of Residence.
  constexpr Region::Type types[] = {Region::Type::Device, Region::Type::Managed,
                                    Region::Type::Pinned, Region::Type::Registered};
  return allocation.ofReservation ? Region::Type::Mapped : types[unsigned(allocation.residence)];
}

void checkLife(const Region *region, const std::string &place) {
  if (region && region->life != Region::Life::Live)
    check::report({Kind::Memory,
                   place,
                   region->life == Region::Life::Freed
                       ? "copy after free"
                       : "copy before its stream has allocated the memory",
                   {"it uses " + region->description()}});
}

bool mayUsePeer(const Context &context, const Region &region, bool writes) {
  const std::lock_guard lock(driverMutex());
  const auto allocation = std::static_pointer_cast<const Allocation>(region.allocation.lock());
  if (allocation && allocation->pool) {
    const CUmemAccess_flags access = allocation->pool->access[context.device.ordinal];
    return writes ? access == CU_MEM_ACCESS_FLAGS_PROT_READWRITE : access != 0;
  }
  return !allocation || !allocation->context || context.peers.contains(allocation->context->id);
}

} // namespace

std::size_t paddedBytes(std::size_t bytes) {
  return check::settings.kinds.any() ? std::max(bytes, bytes + check::gapAfter(bytes)) : bytes;
}

void watch(const AllocationPointer &allocation) {
  if (!check::settings.kinds.any())
    return;
  const check::HostCall call = check::hostCall();
  const auto region = allocation->region = std::make_shared<Region>(
      typeOf(*allocation), allocation->address, allocation->bytes, call.place);
  region->allocation = allocation;
  if (region->type == Region::Type::Device)
    region->device = allocation->device.ordinal;
  // OpenMP's runtime keeps its pinned memory to the end.
  region->mustBeFreed = region->type == Region::Type::Device ||
                        region->type == Region::Type::Managed ||
                        (region->type == Region::Type::Pinned && !call.throughOpenMP);
  check::addRegion(region);
}

void stopWatching(const Allocation &allocation, std::function<void()> release) {
  if (!allocation.region)
    return release();
  if (allocation.residence != Residence::Registered && !allocation.ofReservation)
    return check::quarantine(allocation.region, std::move(release));
  check::removeRegion(*allocation.region);
  release();
}

void checkLeaks(const Context &context, const std::vector<const Allocation *> &left) {
  if (!check::settings.kinds.any())
    return;
  std::vector<check::RegionPointer> regions = check::forgetHeap(context.heap);
  for (const Allocation *allocation : left)
    regions.push_back(allocation->region);
  // After a fault, a program can free nothing.
  if (!context.fault)
    check::reportLeaks(regions);
}

std::function<void()> allocationStep(const Allocation &allocation) {
  if (!allocation.region)
    return nullptr;
  allocation.region->life = Region::Life::Pending;
  return [region = allocation.region] {
    auto pending = Region::Life::Pending;
    region->life.compare_exchange_strong(pending, Region::Life::Live);
  };
}

void awaitGraphLaunch(const Allocation &allocation) {
  if (!allocation.region)
    return;
  allocation.region->life = Region::Life::Pending;
  allocation.region->mustBeFreed = false;
}

std::function<void()> graphAllocationStep(const Allocation &allocation) {
  if (!allocation.region)
    return nullptr;
  allocation.region->mustBeFreed = true;
  return [region = allocation.region] { region->life = Region::Life::Live; };
}

std::function<void()> freeingStep(const Allocation &allocation) {
  if (!allocation.region)
    return nullptr;
  allocation.region->mustBeFreed = false;
  return [region = allocation.region, place = check::hostCall().place] { region->free(place); };
}

Region *regionOf(const AllocationPointer &allocation) {
  return allocation && !allocation->ofModule ? allocation->region.get() : nullptr;
}

std::function<void()> copyCheck(const AllocationPointer &to, const AllocationPointer &from) {
  if (!regionOf(to) && !regionOf(from))
    return nullptr;
  return [to, from, place = check::hostCall().place] {
    const Region *source = regionOf(from);
    checkLife(regionOf(to), place);
    checkLife(source, place);
    if (source && source->isUntouched() && (!to || to->onHost()))
      check::report({Kind::Init,
                     place,
                     "copy to the host of uninitialised memory",
                     {"nothing has written any of the " + source->description()}});
  };
}

check::Reach reachOf(const Context &context) {
  return {context.device.ordinal, [&context](const Region &region, bool writes) {
            return mayUsePeer(context, region, writes);
          }};
}

} // namespace opencuda::vgpu::api
