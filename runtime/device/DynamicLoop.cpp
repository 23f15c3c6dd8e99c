// Loops that are handed out chunk by chunk: dynamic, guided, runtime and auto schedules, and every
// loop with an `ordered` clause.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

/// The first iteration that no thread has claimed.
BLOCK_SHARED uint64_t unclaimed;
/// The iteration whose ordered region may run.
BLOCK_SHARED uint64_t turn;

struct Chunk {
  uint64_t first;
  uint64_t size;
};

/// A chunk of 0 or less stands for none given.
RuntimeSchedule resolve(Schedule schedule, int32_t chunk) {
  switch (schedule) {
  case Schedule::Static:
    return {uint32_t(ScheduleKind::Static), 0};
  case Schedule::Dynamic:
    return {uint32_t(ScheduleKind::Dynamic), chunk};
  case Schedule::Guided:
  case Schedule::GuidedSimd:
    return {uint32_t(ScheduleKind::Guided), chunk};
  case Schedule::Runtime:
  case Schedule::RuntimeSimd:
    return runtimeSchedule();
  case Schedule::Auto:
    return {uint32_t(ScheduleKind::Auto), 1};
  default:
    return {uint32_t(ScheduleKind::Static), chunk};
  }
}

void startLoop(uint32_t schedule, uint64_t firstValue, uint64_t iterations, int64_t chunk) {
  schedule &= ~scheduleModifiers;
  bool isOrdered = schedule >= uint32_t(Schedule::StaticChunked) + orderedScheduleOffset;
  RuntimeSchedule chosen =
      resolve(Schedule(isOrdered ? schedule - orderedScheduleOffset : schedule),
              min<int64_t>(chunk, INT32_MAX));

  LoopState &loop = self.region.loop;
  loop = {.firstValue = firstValue,
          .iterations = iterations,
          .chunk = uint64_t(max(chosen.chunk, 1)),
          .kind = ScheduleKind(chosen.kind & ~monotonicScheduleKind)};
  if (loop.kind == ScheduleKind::Static && chosen.chunk <= 0)
    loop.chunk = max<uint64_t>((iterations + threadCount() - 1) / threadCount(), 1);
  if (loop.kind == ScheduleKind::Auto || threadCount() == 1)
    loop.kind = ScheduleKind::Static;
  loop.nextChunk = threadNumber() * loop.chunk;

  if (threadCount() == 1 || (loop.kind == ScheduleKind::Static && !isOrdered))
    return;
  // After `nowait`, some threads may still be claiming from the loop before.
  teamBarrier();
  if (threadNumber() == 0)
    unclaimed = turn = 0;
  teamBarrier();
}

/// The chunk may reach past the end of the loop, or lie wholly beyond it.
Chunk claimChunk(LoopState &loop) {
  if (loop.kind == ScheduleKind::Static) {
    uint64_t first = loop.nextChunk;
    loop.nextChunk += threadCount() * loop.chunk;
    return {first, loop.chunk};
  }
  uint64_t size = loop.chunk;
  if (loop.kind == ScheduleKind::Guided) {
    // A whole warp reads the same figure, so take half of a fair share.
    uint64_t left = loop.iterations - min(gpu::load(gpu::generic(unclaimed)), loop.iterations);
    size = max(size, left / (2 * threadCount()));
  }
  return {gpu::fetchAdd(gpu::generic(unclaimed), size), size};
}

template <typename T> int32_t nextChunk(int32_t *hasLast, T *lower, T *upper, T *stride) {
  LoopState &loop = self.region.loop;
  Chunk chunk = claimChunk(loop);
  if (chunk.first >= loop.iterations)
    return 0;
  uint64_t end = chunk.first + min(chunk.size, loop.iterations - chunk.first);
  loop.current = chunk.first;
  *hasLast = end == loop.iterations;
  *lower = loop.firstValue + chunk.first;
  *upper = loop.firstValue + end - 1;
  *stride = 1;
  return 1;
}

void awaitTurn() {
  gpu::acquireWhen([] { return gpu::load(gpu::generic(turn)) == self.region.loop.current; });
}

void passTurn() { gpu::release(gpu::generic(turn), self.region.loop.current + 1); }

/// An iteration that skipped its ordered region must still pass the turn on.
void finishOrderedIteration() {
  if (threadCount() > 1 && gpu::load(gpu::generic(turn)) <= self.region.loop.current) {
    awaitTurn();
    passTurn();
  }
  ++self.region.loop.current;
}

} // namespace

#define DYNAMIC_LOOP(suffix, T)                                                                    \
  void __kmpc_dispatch_init_##suffix(void *, int32_t, uint32_t schedule, T lower, T upper, T,      \
                                     __make_signed(T) chunk) {                                     \
    startLoop(schedule, lower, upper < lower ? 0 : uint64_t(upper) - uint64_t(lower) + 1, chunk);  \
  }                                                                                                \
  int32_t __kmpc_dispatch_next_##suffix(void *, int32_t, int32_t *hasLast, __add_pointer(T) lower, \
                                        __add_pointer(T) upper, __add_pointer(T) stride) {         \
    return nextChunk(hasLast, lower, upper, stride);                                               \
  }                                                                                                \
  void __kmpc_dispatch_fini_##suffix(void *, int32_t) { finishOrderedIteration(); }

extern "C" {

DYNAMIC_LOOP(4, int32_t)
DYNAMIC_LOOP(4u, uint32_t)
DYNAMIC_LOOP(8, int64_t)
DYNAMIC_LOOP(8u, uint64_t)

void __kmpc_dispatch_deinit(void *, int32_t) {}

void __kmpc_ordered(void *, int32_t) {
  if (threadCount() > 1)
    awaitTurn();
}

void __kmpc_end_ordered(void *, int32_t) {
  if (threadCount() > 1)
    passTurn();
}
}
