#include "runtime/openmp/MappedRanges.h"

#include "runtime/openmp/Libomptarget.h"

#include <omp.h>

#include <algorithm>
#include <map>
#include <mutex>

namespace opencuda::openmp {
namespace {

/// By device and first address.
using Lengths = std::map<std::pair<int, const char *>, size_t>;

std::mutex mutex;

/// Some may be out of date, since a mapping can be ended through any part of it.
Lengths &lengths() {
  // The destructors of the program's static objects may still unmap data.
  static auto *all = new Lengths;
  return *all;
}

bool isMapped(int device, const void *address) {
  return IN_LIBOMPTARGET(omp_target_is_present)(address, device);
}

bool mayStartMapping(const MapItem &item) {
  return item.mapsStorage() && item.size > 0 && !item.mapper &&
         (item.has(MapList::pointeeFlag) || !item.has(MapList::memberBits));
}

} // namespace

void noteMapped(int device, const void *begin, size_t bytes) {
  const std::scoped_lock lock(mutex);
  size_t &longest = lengths()[{device, static_cast<const char *>(begin)}];
  longest = std::max(longest, bytes);
}

void noteMapped(int device, std::span<const MapItem> items) {
  for (const MapItem &item : items) {
    if (!mayStartMapping(item))
      continue;
    noteMapped(device, item.begin, item.size);
    if (item.has(MapList::pointeeFlag))
      noteMapped(device, item.base, sizeof(void *));
  }
}

void noteReleased(int device, std::span<const MapItem> items) {
  const std::scoped_lock lock(mutex);
  for (const MapItem &item : items)
    if (mayStartMapping(item) && !isMapped(device, item.begin))
      lengths().erase({device, item.begin});
}

bool isPartlyMapped(int device, const MapItem &item) {
  const std::scoped_lock lock(mutex);
  Lengths &all = lengths();
  const auto end = all.lower_bound({device, item.end()});
  for (auto next = all.upper_bound({device, item.begin}); next != end; next = all.erase(next))
    if (isMapped(device, next->first.second))
      return true;
  return isMapped(device, item.begin) && !isMapped(device, item.end() - 1) &&
         std::any_of(std::reverse_iterator(end), all.rend(), [&](const auto &mapping) {
           const auto &[place, bytes] = mapping;
           return place.first == device && place.second + bytes > item.begin;
         });
}

} // namespace opencuda::openmp
