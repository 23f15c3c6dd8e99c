// Reductions over the threads of a team, and over teams.
// The compiler describes the variables as a list of addresses, and supplies functions that move and
// combine such lists, which it makes of the steps for one variable at the end of this file. The one
// thread that is answered 1 updates the original variables.
#include "runtime/device/Lock.h"
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

/// Fetches the list of the lane `distance` above, and then acts on `step`.
using Shuffle = void (*)(void *list, int16_t lane, int16_t distance, int16_t step);
constexpr int16_t combineStep = 0;
/// Clang gives meanings to 0, 1 and 2 only.
constexpr int16_t ignoreStep = 3;

/// Copies the list of each warp's first lane to thread N, for warp N. Holds team barriers.
using Gather = void (*)(void *list, int32_t warps);

/// Copies or combines between a list and one slot of the buffer in global memory.
using Transfer = void (*)(void *buffer, int32_t slot, void *list);

/// Leaves in lane 0 the combination of the warp's first `holders` lists.
ALWAYS_INLINE inline void reduceWarp(void *list, Shuffle shuffle, uint32_t holders) {
  for (uint32_t distance = gpu::warpSize / 2; distance > 0; distance /= 2) {
    bool hasPartner = gpu::lane() < distance && gpu::lane() + distance < holders;
    if (distance < holders)
      shuffle(list, 0, distance, hasPartner ? combineStep : ignoreStep);
  }
}

/// Leaves in thread 0 the combination of the team's first `holders` lists.
ALWAYS_INLINE inline void reduceTeam(void *list, Shuffle shuffle, Gather gather, uint32_t holders) {
  // Two rounds at most, as a block has no more warps than a warp has lanes.
  for (;;) {
    reduceWarp(list, shuffle, gpu::lanesAmong(holders));
    if (holders <= gpu::warpSize)
      return;
    holders = (holders + gpu::warpSize - 1) / gpu::warpSize;
    gather(list, holders);
  }
}

/// Puts this team's list into the buffer, and tells whether every other team's is there already.
ALWAYS_INLINE inline bool deposit(void *buffer, uint32_t slots, void *list, Transfer copyOut,
                                  Transfer combineOut) {
  LaunchEnvironment &launch = *self.launch;
  // With a slot for each team, the result does not depend on timing. Otherwise teams share slots
  // in order of arrival, so that none waits for a team that the hardware has yet to start.
  uint32_t ticket =
      gpu::gridSize() <= slots ? gpu::blockIndex() : gpu::fetchAdd(launch.teamsArrived, 1U);
  uint32_t slot = ticket % slots;
  if (ticket < slots) {
    copyOut(buffer, slot, list);
  } else {
    gpu::acquireWhen([&] { return gpu::load(launch.teamsFinished) >= ticket - slot; });
    combineOut(buffer, slot, list);
  }
  gpu::fence();
  bool isLast = gpu::fetchAdd(launch.teamsFinished, 1U) == gpu::gridSize() - 1;
  gpu::fence();
  return isLast;
}

/// Combines one element of a variable.
using Combine = void (*)(void *into, void *from);

/// Each warp's word, on its way to the first warp.
BLOCK_SHARED uint32_t staging[gpu::warpSize];

/// Teams that combine in place lock a stretch at a time, so that they can follow one another.
constexpr size_t elementsInStretch = 64;
constexpr size_t stretchLockCount = 64;
SpinLock stretchLocks[stretchLockCount];

/// Calls `action(offset, bytes)` for each word of an object, of which the last may be short.
template <typename Action> ALWAYS_INLINE inline void forEachWord(size_t bytes, Action action) {
  size_t tail = bytes % sizeof(uint32_t);
  for (size_t offset = 0; offset < bytes - tail; offset += sizeof(uint32_t))
    action(offset, sizeof(uint32_t));
  if (tail)
    action(bytes - tail, tail);
}

ALWAYS_INLINE inline uint32_t readWord(const char *place, size_t bytes) {
  uint32_t word = 0;
  __builtin_memcpy(&word, place, bytes);
  return word;
}

ALWAYS_INLINE inline void combineRange(char *into, char *from, size_t first, size_t end,
                                       size_t bytes, Combine combine) {
  for (size_t index = first; index < end; ++index)
    combine(into + index * bytes, from + index * bytes);
}

} // namespace

extern "C" {

int32_t __kmpc_shuffle_int32(int32_t value, int16_t distance, int16_t) {
  return gpu::shuffleDown(value, distance, gpu::lanesAmong(self.region.width));
}

int64_t __kmpc_shuffle_int64(int64_t value, int16_t distance, int16_t width) {
  uint32_t low = __kmpc_shuffle_int32(int32_t(value), distance, width);
  uint32_t high = __kmpc_shuffle_int32(int32_t(value >> 32), distance, width);
  return int64_t(uint64_t{high} << 32 | low);
}

ALWAYS_INLINE int32_t __kmpc_nvptx_parallel_reduce_nowait_v2(void *, uint64_t, void *list,
                                                             Shuffle shuffle, Gather gather) {
  if (inTeam())
    reduceTeam(list, shuffle, gather, self.region.width);
  return threadNumber() == 0;
}

void *__kmpc_reduction_get_fixed_buffer() { return self.launch->reductionBuffer; }

/// Thread 0 holds the team's list. The team that finishes last combines the buffer.
ALWAYS_INLINE int32_t __kmpc_nvptx_teams_reduce_nowait_v2(void *, void *buffer, uint32_t slots,
                                                          uint64_t, void *list, Shuffle shuffle,
                                                          Gather gather, Transfer copyOut,
                                                          Transfer combineOut, Transfer copyIn,
                                                          Transfer combineIn) {
  bool isLast = gpu::threadIndex() == 0 && deposit(buffer, slots, list, copyOut, combineOut);
  if (!(self.isSpmd ? gpu::blockBarrierOr(isLast) : isLast))
    return 0;

  uint32_t filled = min(slots, gpu::gridSize());
  uint32_t helpers = self.isSpmd ? gpu::blockSize() : 1;
  if (gpu::threadIndex() < filled)
    copyIn(buffer, gpu::threadIndex(), list);
  for (uint32_t slot = gpu::threadIndex() + helpers; slot < filled; slot += helpers)
    combineIn(buffer, slot, list);

  if (self.isSpmd) {
    self.region.level = 1;
    self.region.width = helpers;
    reduceTeam(list, shuffle, gather, min(filled, helpers));
    self.region.level = 0;
  }
  return gpu::threadIndex() == 0;
}

// The steps for one variable, which has `count` elements of `bytes` each.

ALWAYS_INLINE void __opencuda_omp_combine(char *into, char *from, size_t count, size_t bytes,
                                          Combine combine) {
  combineRange(into, from, 0, count, bytes, combine);
}

/// A part of a Shuffle. `fetched` has room for one element.
ALWAYS_INLINE void __opencuda_omp_shuffle(char *mine, char *fetched, size_t count, size_t bytes,
                                          Combine combine, int16_t distance, int16_t step) {
  for (size_t index = 0; index < count; ++index, mine += bytes) {
    forEachWord(bytes, [&](size_t offset, size_t size) {
      uint32_t word = __kmpc_shuffle_int32(readWord(mine + offset, size), distance, 0);
      __builtin_memcpy(fetched + offset, &word, size);
    });
    if (step == combineStep)
      combine(mine, fetched);
  }
}

/// A part of a Gather. `bytes` are those of the whole variable.
ALWAYS_INLINE void __opencuda_omp_gather(char *mine, size_t bytes, uint32_t warps) {
  forEachWord(bytes, [&](size_t offset, size_t size) {
    // The first warp may not have read the word before.
    teamBarrier();
    if (gpu::lane() == 0)
      staging[gpu::threadIndex() / gpu::warpSize] = readWord(mine + offset, size);
    teamBarrier();
    if (gpu::threadIndex() < warps) {
      uint32_t word = staging[gpu::threadIndex()];
      __builtin_memcpy(mine + offset, &word, size);
    }
  });
}

// A variable that cannot be moved bit by bit, is large, or has a variable length, stays where it is
// and is combined straight into the original.

/// In each round, every thread has a different slice of the original to itself.
ALWAYS_INLINE void __opencuda_omp_combine_threads(char *original, char *mine, size_t count,
                                                  size_t bytes, Combine combine) {
  uint32_t threads = threadCount();
  size_t slice = (count + threads - 1) / threads;
  for (uint32_t round = 0; round < threads; ++round) {
    // Before the first round, another thread may still be initialising its copy from the original.
    teamBarrier();
    size_t first = (round + threads - threadNumber()) % threads * slice;
    combineRange(original, mine, first, min(first + slice, count), bytes, combine);
  }
  teamBarrier();
}

ALWAYS_INLINE void __opencuda_omp_combine_teams(char *original, char *mine, size_t count,
                                                size_t bytes, Combine combine) {
  if (gpu::threadIndex() != 0)
    return;
  ++self.heldLocks;
  for (size_t first = 0; first < count; first += elementsInStretch) {
    SpinLock &lock = stretchLocks[first / elementsInStretch % stretchLockCount];
    lock.lock();
    combineRange(original, mine, first, min(first + elementsInStretch, count), bytes, combine);
    lock.unlock();
  }
  --self.heldLocks;
}
}
