// Storage for local variables that other threads use, where codegen could not reserve it ahead:
// a stack in shared memory for a generic kernel's thread 0, and the device heap otherwise.
#include "runtime/device/Failure.h"

using namespace opencuda::device;

namespace {

constexpr size_t stackAlignment = 16;

struct alignas(stackAlignment) SharedStack {
  char bytes[2048];
};

BLOCK_SHARED SharedStack stack;

} // namespace

extern "C" {

void *__opencuda_omp_allocate_local(size_t bytes) {
  bytes = alignUp(max<size_t>(bytes, 1), stackAlignment);
  if (!self.hasWorkers || bytes > sizeof(SharedStack) - self.sharedStackTop)
    return allocateOrFail(bytes);
  void *memory = gpu::generic(stack).bytes + self.sharedStackTop;
  self.sharedStackTop += bytes;
  return memory;
}

void __opencuda_omp_free_local(void *memory) {
  if (!gpu::isBlockShared(memory))
    return free(memory);
  // A function's variables may be freed in any order, but always together.
  self.sharedStackTop =
      min<uint32_t>(self.sharedStackTop, static_cast<char *>(memory) - gpu::generic(stack).bytes);
}

void *calloc(size_t count, size_t size) {
  size_t bytes;
  void *memory = __builtin_mul_overflow(count, size, &bytes) ? nullptr : malloc(bytes);
  return memory ? __builtin_memset(memory, 0, bytes) : nullptr;
}
}

/// Takes the place of Clang's inline one, which hands null to the constructor.
void *operator new(size_t bytes) { return allocateOrFail(bytes); }
