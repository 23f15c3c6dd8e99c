#include "runtime/vgpu/check/Regions.h"

#include "runtime/vgpu/check/Report.h"

#include <deque>
#include <map>
#include <set>

namespace opencuda::vgpu::check {
namespace {

constexpr std::size_t smallestGap = 512;
constexpr std::size_t largestGap = 1 << 20;
/// Each may be a mapping of its own, and takes address space.
constexpr std::size_t mostQuarantined = 4096;
constexpr std::size_t mostQuarantinedBytes = std::size_t{16} << 30;

struct Quarantined {
  RegionPointer region;
  std::function<void()> release;
};

[[clang::no_destroy]] std::mutex mutex;
[[clang::no_destroy]] std::map<DeviceAddress, RegionPointer> regions;
[[clang::no_destroy]] std::deque<Quarantined> quarantined;
std::size_t quarantinedBytes = 0;

bool isVariable(const Region &region) {
  return region.type == Region::Type::Variable || region.type == Region::Type::Constant;
}

void erase(const Region &region) {
  for (auto next = regions.lower_bound(region.address);
       next != regions.end() && next->first <= region.address + region.bytes;)
    if (const Region &found = *next->second;
        &found == &region || (isVariable(found) && region.holds(found.address, 1)))
      next = regions.erase(next);
    else
      ++next;
}

/// libomptarget allocates its table of indirect functions as it does mapped data, and keeps it.
std::set<DeviceAddress> keptByOpenMP() {
  std::set<DeviceAddress> kept;
  for (const RegionPointer &variable : regionsWhere(
           [](const Region &region) { return region.origin == "__omp_rtl_device_environment"; })) {
    const auto *words = reinterpret_cast<const DeviceAddress *>(hostView(variable->address));
    std::copy_n(words, variable->bytes / sizeof *words, std::inserter(kept, kept.end()));
  }
  return kept;
}

} // namespace

std::size_t gapAfter(std::size_t bytes) { return std::clamp(bytes, smallestGap, largestGap); }

void addRegion(const RegionPointer &region) {
  const std::lock_guard lock(mutex);
  auto first = regions.lower_bound(region->address);
  if (first != regions.begin() && std::prev(first)->second->holds(region->address, 1))
    --first;
  regions.erase(first, regions.lower_bound(region->address + region->bytes));
  regions[region->address] = region;
}

void removeRegion(const Region &region) {
  const std::lock_guard lock(mutex);
  erase(region);
}

void quarantine(const RegionPointer &region, std::function<void()> release) {
  region->free("");
  region->discard();
  const std::lock_guard lock(mutex);
  quarantined.push_back({region, std::move(release)});
  quarantinedBytes += region->bytes;
  while (quarantined.size() > mostQuarantined || quarantinedBytes > mostQuarantinedBytes) {
    const Quarantined &oldest = quarantined.front();
    quarantinedBytes -= oldest.region->bytes;
    erase(*oldest.region);
    oldest.release();
    quarantined.pop_front();
  }
}

std::size_t distance(const Region &region, DeviceAddress address) {
  if (address < region.address)
    return region.address - address;
  return address - std::min(address, region.address + region.bytes);
}

RegionPointer nearestRegion(DeviceAddress address) {
  const std::lock_guard lock(mutex);
  const auto after = regions.upper_bound(address);
  if (after == regions.begin())
    return after == regions.end() ? nullptr : after->second;
  const RegionPointer &before = std::prev(after)->second;
  // Running off the end is far more common than falling short of the start.
  constexpr std::size_t bias = 8;
  return after == regions.end() ||
                 distance(*before, address) / bias <= distance(*after->second, address)
             ? before
             : after->second;
}

std::vector<RegionPointer> regionsWhere(const std::function<bool(const Region &)> &wanted) {
  const std::lock_guard lock(mutex);
  std::vector<RegionPointer> found;
  for (const auto &[address, region] : regions)
    if (wanted(*region))
      found.push_back(region);
  return found;
}

void reportLeaks(const std::vector<RegionPointer> &candidates) {
  struct Total {
    std::size_t allocations = 0;
    std::size_t bytes = 0;
  };
  std::map<std::pair<std::string, std::string>, Total> totals;
  const std::set<DeviceAddress> kept = keptByOpenMP();
  for (const RegionPointer &region : candidates)
    if (region->mustBeFreed.exchange(false) && region->life != Region::Life::Freed &&
        !kept.contains(region->address)) {
      Total &total = totals[{region->origin, std::string(region->typeName())}];
      ++total.allocations;
      total.bytes += region->bytes;
    }
  for (const auto &[key, total] : totals)
    report({Kind::Leak, key.first,
            counted(total.bytes, "byte") + " of " + key.second + " never freed, in " +
                counted(total.allocations, "allocation")});
}

void noteWritten(DeviceAddress address, std::size_t bytes) {
  if (const RegionPointer region = nearestRegion(address); region && region->holds(address, bytes))
    region->mark(address, bytes, Region::Content::Written);
}

} // namespace opencuda::vgpu::check
