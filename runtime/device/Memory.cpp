// Storage for local variables that codegen could not reserve ahead: room in the frame for a small
// array of variable length, a stack in shared memory for a generic kernel's thread 0, and the
// device heap otherwise.
#include "runtime/device/Failure.h"

using namespace opencuda::device;

/// The host sets it.
extern "C" {
[[gnu::visibility("protected")]] size_t __opencuda_omp_heap_bytes = 8 << 20;
}

namespace {

constexpr size_t stackAlignment = 16;

struct alignas(stackAlignment) SharedStack {
  char bytes[2048];
};

BLOCK_SHARED SharedStack stack;

enum class Source : uint32_t { Frame, SharedStack, Heap, Ration, Overdraft };

struct Header {
  /// What the same declaration got earlier and still has, as with `alloca` in a loop.
  void *previous;
  /// Of the ration.
  uint32_t bytes;
  Source source;
};
static_assert(sizeof(Header) == localHeaderBytes);

// The threads that a GPU holds at once would exhaust the heap with an array each, so arrays of
// variable length and the copies of reductions are rationed. One team at a time may overdraw the
// ration. It never waits, and so ends and makes room, whatever the others hold while they wait.
size_t rationBytes() { return min<size_t>(__opencuda_omp_heap_bytes / 4, UINT32_MAX); }
/// Leaves the heap room for the ration, and for a second variable.
size_t copyBytesOfTeam() { return __opencuda_omp_heap_bytes / 4; }
uint64_t rationTaken;
/// The team above, and the number of its allocations below; 0 when no team is overdrawn.
uint64_t overdraft;

bool takeRation(size_t bytes) {
  const size_t ration = rationBytes();
  if (gpu::load(rationTaken) + bytes > ration)
    return false;
  if (gpu::fetchAdd<uint64_t>(rationTaken, bytes) + bytes <= ration)
    return true;
  gpu::fetchAdd<uint64_t>(rationTaken, -bytes);
  return false;
}

bool takeOverdraft() {
  uint64_t team = gpu::blockIndex();
  uint64_t seen = gpu::load(overdraft);
  return (seen == 0 || seen >> 32 == team) &&
         gpu::compareExchange(overdraft, seen, (team << 32 | seen) + 1);
}

void returnOverdraft() {
  for (;;) {
    uint64_t seen = gpu::load(overdraft);
    if (gpu::compareExchange<uint64_t>(overdraft, seen, uint32_t(seen) == 1 ? 0 : seen - 1))
      return;
  }
}

Source awaitRoom(size_t bytes) {
  // The overdrawn team may be waiting for this thread's lock.
  if (self.heldLocks)
    return Source::Heap;
  bool isInRation = false;
  gpu::acquireWhen([&] { return (isInRation = takeRation(bytes)) || takeOverdraft(); });
  return isInRation ? Source::Ration : Source::Overdraft;
}

void release(Header *header) {
  Header was = *header;
  if (was.source == Source::Frame)
    return;
  if (was.source == Source::SharedStack) {
    // A function's variables may be freed in any order, but always together.
    self.sharedStackTop = min<uint32_t>(self.sharedStackTop, reinterpret_cast<char *>(header) -
                                                                 gpu::generic(stack).bytes);
    return;
  }
  free(header);
  if (was.source == Source::Heap)
    return;
  gpu::fence();
  if (was.source == Source::Ration)
    gpu::fetchAdd(rationTaken, -uint64_t(was.bytes));
  else
    returnOverdraft();
}

} // namespace

extern "C" {

/// `room`, unless null, is in the caller's frame, and has a header's bytes more than `roomBytes`.
void *__opencuda_omp_allocate_local(size_t wanted, void *previous, int32_t isRationed, void *room,
                                    size_t roomBytes) {
  size_t bytes = alignUp(wanted, stackAlignment) + sizeof(Header);
  Source source = Source::Frame;
  if (!room || previous || wanted > roomBytes) {
    if (self.hasWorkers && bytes <= sizeof(SharedStack) - self.sharedStackTop) {
      source = Source::SharedStack;
      room = gpu::generic(stack).bytes + self.sharedStackTop;
      self.sharedStackTop += bytes;
    } else {
      source = isRationed ? awaitRoom(bytes) : Source::Heap;
      room = allocateOrFail(bytes);
    }
  }
  auto *header = static_cast<Header *>(room);
  *header = {previous, uint32_t(bytes), source};
  return header + 1;
}

/// Each thread of the coming regions will have a copy of this size.
void __opencuda_omp_expect_copies(size_t bytes) {
  size_t threads = max<size_t>(copyBytesOfTeam() / max<size_t>(bytes, 1), 1);
  if (threads < defaultWidth())
    self.region.task.controls.threads = threads;
}

void __opencuda_omp_free_local(void *memory) {
  while (memory) {
    Header *header = static_cast<Header *>(memory) - 1;
    memory = header->previous;
    release(header);
  }
}

void *calloc(size_t count, size_t size) {
  size_t bytes;
  void *memory = __builtin_mul_overflow(count, size, &bytes) ? nullptr : malloc(bytes);
  return memory ? __builtin_memset(memory, 0, bytes) : nullptr;
}
}

/// Takes the place of Clang's inline one, which hands null to the constructor.
void *operator new(size_t bytes) { return allocateOrFail(bytes); }
