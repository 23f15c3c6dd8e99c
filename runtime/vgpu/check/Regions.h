// All of global memory that kernels may use, by address. Every function here is thread-safe.
#pragma once

#include "runtime/vgpu/check/Region.h"

#include <functional>

namespace opencuda::vgpu::check {

/// The bytes to leave unused after that many, so that an overrun lands in no other region.
std::size_t gapAfter(std::size_t bytes);

/// It takes the place of any that it overlaps.
void addRegion(const RegionPointer &region);
/// Along with the variables that have taken its place.
void removeRegion(const Region &region);
/// Frees the region, and calls `release` much later, so that a stale pointer stays recognisable.
void quarantine(const RegionPointer &region, std::function<void()> release);

/// The one that holds `address`, or else the closest; null if there is none at all.
RegionPointer nearestRegion(DeviceAddress address);
std::size_t distance(const Region &region, DeviceAddress address);
std::vector<RegionPointer> regionsWhere(const std::function<bool(const Region &)> &wanted);

/// Those that had to be freed and are not, grouped by where they were allocated.
void reportLeaks(const std::vector<RegionPointer> &regions);

/// For what the driver writes to device memory other than by a copy or a fill.
void noteWritten(DeviceAddress address, std::size_t bytes);

} // namespace opencuda::vgpu::check
