// malloc and free in kernels, with a region for each allocation. Thread-safe.
#pragma once

#include "runtime/vgpu/check/Region.h"
#include "runtime/vgpu/exec/Heap.h"

namespace opencuda::vgpu::check {

/// 0 when the heap is exhausted.
DeviceAddress allocateOnHeap(Heap &heap, std::size_t bytes, std::size_t alignment,
                             std::string place, int device);
void freeOnHeap(Heap &heap, const RegionPointer &region, std::string place);

/// Before a heap is destroyed. Gives the regions that it had.
std::vector<RegionPointer> forgetHeap(const Heap &heap);

} // namespace opencuda::vgpu::check
