#include "runtime/vgpu/check/CheckedHeap.h"

#include "runtime/vgpu/check/Regions.h"

#include <deque>
#include <map>

namespace opencuda::vgpu::check {
namespace {

/// Small, because it comes out of the size that the program has chosen.
constexpr std::size_t heapGap = 16;
constexpr std::size_t mostQuarantined = 1024;

[[clang::no_destroy]] std::mutex mutex;
[[clang::no_destroy]] std::map<const Heap *, std::deque<RegionPointer>> quarantined;

void releaseAllBut(Heap &heap, std::size_t kept) {
  for (std::deque<RegionPointer> &freed = quarantined[&heap]; freed.size() > kept;
       freed.pop_front()) {
    removeRegion(*freed.front());
    heap.release(freed.front()->address);
  }
}

} // namespace

DeviceAddress allocateOnHeap(Heap &heap, std::size_t bytes, std::size_t alignment,
                             std::string place, int device) {
  const std::lock_guard lock(mutex);
  if (bytes > heap.size())
    return 0;
  DeviceAddress address = heap.allocate(bytes + heapGap, alignment);
  if (!address) {
    releaseAllBut(heap, 0);
    address = heap.allocate(bytes + heapGap, alignment);
  }
  if (!address)
    return 0;
  const auto region =
      std::make_shared<Region>(Region::Type::Heap, address, bytes, std::move(place));
  region->heap = &heap;
  region->device = device;
  region->mustBeFreed = true;
  addRegion(region);
  return address;
}

void freeOnHeap(Heap &heap, const RegionPointer &region, std::string place) {
  region->free(std::move(place));
  const std::lock_guard lock(mutex);
  quarantined[&heap].push_back(region);
  releaseAllBut(heap, mostQuarantined);
}

std::vector<RegionPointer> forgetHeap(const Heap &heap) {
  const std::lock_guard lock(mutex);
  quarantined.erase(&heap);
  std::vector<RegionPointer> held =
      regionsWhere([&](const Region &region) { return region.heap == &heap; });
  for (const RegionPointer &region : held)
    removeRegion(*region);
  return held;
}

} // namespace opencuda::vgpu::check
