// OpenMP's memory allocators. Every memory space is the device heap.
#include "runtime/device/Failure.h"

using namespace opencuda::device;

namespace {

using Handle = uintptr_t;

struct Trait {
  TraitKey key;
  uintptr_t value;
};

struct Allocator {
  size_t alignment = 1;
  size_t poolBytes = ~size_t{0};
  size_t usedBytes = 0;
  Fallback fallback = Fallback::DefaultMemory;
  Handle fallbackAllocator = 0;
};

/// Marks the handles made here. The others are predefined, or addresses in the host's memory.
constexpr Handle madeOnDevice = Handle{1} << 63;

/// Lies just before the memory that the caller gets.
struct alignas(16) Header {
  void *block;
  size_t bytes;
  Handle allocator;
};

Header &headerOf(void *memory) { return static_cast<Header *>(memory)[-1]; }

Allocator *findAllocator(Handle handle) {
  return handle & madeOnDevice ? reinterpret_cast<Allocator *>(handle & ~madeOnDevice) : nullptr;
}

Handle orDefault(Handle handle) {
  if (handle)
    return handle;
  Handle chosen = self.region.task.controls.allocator;
  return chosen ? chosen : defaultMemoryAllocator;
}

void *fromHeap(size_t alignment, size_t bytes, Handle handle) {
  size_t total;
  if (__builtin_add_overflow(bytes, sizeof(Header) + alignment, &total))
    return nullptr;
  void *block = malloc(total);
  if (!block)
    return nullptr;
  auto *memory = reinterpret_cast<void *>(
      alignUp(reinterpret_cast<uintptr_t>(block) + sizeof(Header), alignment));
  headerOf(memory) = {block, bytes, handle};
  return memory;
}

void *fromPool(Allocator &allocator, size_t alignment, size_t bytes, Handle handle) {
  if (bytes > allocator.poolBytes)
    return nullptr;
  bool fits = gpu::fetchAdd(allocator.usedBytes, bytes) <= allocator.poolBytes - bytes;
  void *memory = fits ? fromHeap(alignment, bytes, handle) : nullptr;
  if (!memory)
    gpu::fetchAdd(allocator.usedBytes, -bytes);
  return memory;
}

[[gnu::noinline]] void *allocate(size_t alignment, size_t bytes, Handle handle) {
  if (bytes == 0)
    return nullptr;
  alignment = max(alignment, alignof(Header));
  while (Allocator *allocator = findAllocator(handle)) {
    alignment = max(alignment, allocator->alignment);
    void *memory = fromPool(*allocator, alignment, bytes, handle);
    if (memory || allocator->fallback == Fallback::Null)
      return memory;
    if (allocator->fallback == Fallback::Abort)
      fail("an allocator with the abort_fb trait is out of memory: raise its pool_size, or "
           "LIBOMPTARGET_HEAP_SIZE");
    handle = allocator->fallback == Fallback::Allocator ? allocator->fallbackAllocator
                                                        : defaultMemoryAllocator;
  }
  return fromHeap(alignment, bytes, handle);
}

} // namespace

extern "C" {

Handle omp_init_allocator(uintptr_t, int count, const Trait *traits) {
  Allocator allocator;
  for (const Trait *trait = traits; trait != traits + count; ++trait) {
    if (trait->value == defaultTraitValue)
      continue;
    if (trait->key == TraitKey::Alignment)
      allocator.alignment = trait->value;
    else if (trait->key == TraitKey::PoolSize)
      allocator.poolBytes = trait->value;
    else if (trait->key == TraitKey::Fallback)
      allocator.fallback = Fallback(trait->value);
    else if (trait->key == TraitKey::FallbackData)
      allocator.fallbackAllocator = trait->value;
  }
  if (__builtin_popcountl(allocator.alignment) != 1)
    return 0;
  auto *stored = static_cast<Allocator *>(allocateOrFail(sizeof(Allocator)));
  *stored = allocator;
  return reinterpret_cast<Handle>(stored) | madeOnDevice;
}

void omp_destroy_allocator(Handle handle) { free(findAllocator(handle)); }
void omp_set_default_allocator(Handle handle) { self.region.task.controls.allocator = handle; }
Handle omp_get_default_allocator() { return orDefault(0); }

void *omp_aligned_alloc(size_t alignment, size_t bytes, Handle handle) {
  return allocate(alignment, bytes, orDefault(handle));
}

void *omp_aligned_calloc(size_t alignment, size_t count, size_t size, Handle handle) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes))
    return nullptr;
  void *memory = omp_aligned_alloc(alignment, bytes, handle);
  return memory ? __builtin_memset(memory, 0, bytes) : nullptr;
}

void *omp_alloc(size_t bytes, Handle handle) { return omp_aligned_alloc(1, bytes, handle); }

void *omp_calloc(size_t count, size_t size, Handle handle) {
  return omp_aligned_calloc(1, count, size, handle);
}

void omp_free(void *memory, Handle) {
  if (!memory)
    return;
  Header header = headerOf(memory);
  if (Allocator *allocator = findAllocator(header.allocator))
    gpu::fetchAdd(allocator->usedBytes, -header.bytes);
  free(header.block);
}

void *omp_realloc(void *old, size_t bytes, Handle handle, Handle) {
  if (!old)
    return omp_alloc(bytes, handle);
  void *memory = omp_alloc(bytes, handle ? handle : headerOf(old).allocator);
  if (memory)
    __builtin_memcpy(memory, old, min(bytes, headerOf(old).bytes));
  if (memory || bytes == 0)
    omp_free(old, 0);
  return memory;
}

// Clang keeps `depobj` objects here, and does not look for a null result.
void *__kmpc_alloc(int32_t, size_t bytes, void *) { return allocateOrFail(bytes); }
void __kmpc_free(int32_t, void *memory, void *) { free(memory); }
}
