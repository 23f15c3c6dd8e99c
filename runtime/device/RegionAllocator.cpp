// The allocators of a `uses_allocators` clause. Each team makes its own.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

BLOCK_SHARED uintptr_t newAllocator;

/// In an SPMD kernel the whole block runs the code around the region, and otherwise thread 0.
void awaitOthers() {
  if (self.isSpmd)
    gpu::blockBarrier();
}

} // namespace

extern "C" {

uintptr_t omp_init_allocator(uintptr_t space, int count, const void *traits);
void omp_destroy_allocator(uintptr_t allocator);

void *__kmpc_init_allocator(int32_t, void *space, int32_t count, const void *traits) {
  if (gpu::threadIndex() == 0)
    newAllocator = omp_init_allocator(reinterpret_cast<uintptr_t>(space), count, traits);
  awaitOthers();
  uintptr_t allocator = newAllocator;
  // The clause may make another.
  awaitOthers();
  return reinterpret_cast<void *>(allocator);
}

void __kmpc_destroy_allocator(int32_t, void *allocator) {
  awaitOthers();
  if (gpu::threadIndex() == 0)
    omp_destroy_allocator(reinterpret_cast<uintptr_t>(allocator));
}
}
