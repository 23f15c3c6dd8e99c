// Parallel regions. Codegen replaces `__kmpc_parallel_60` by one of the entry points here.
//
// In an SPMD kernel every thread arrives at the region by itself. In a generic kernel thread 0
// runs the code between regions while the rest of the block waits to be told which region is next.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

using Body = void (*)(void **captured);
/// Calls `__opencuda_omp_attend` for one region, with a Thread of its own.
using Entrance = void (*)();
/// Calls the Entrance with the given number.
using Dispatcher = void (*)(uint32_t region);

constexpr uint32_t noMoreRegions = 0;

// What thread 0 tells the others. It writes only while they wait at the barrier in start_generic.
BLOCK_SHARED uint32_t nextRegion;
BLOCK_SHARED uint32_t nextWidth;
BLOCK_SHARED Controls nextControls;

/// `requested` is negative without a num_threads clause.
uint32_t chooseWidth(int32_t condition, int32_t requested) {
  if (!condition || self.region.task.controls.forbidsParallelism)
    return 1;
  return requested > 0 ? min<uint32_t>(requested, gpu::blockSize()) : defaultWidth();
}

} // namespace

extern "C" {

void __opencuda_omp_await_block() { gpu::blockBarrier(); }

/// The region of an SPMD kernel, or a nested one, which its thread runs alone.
ALWAYS_INLINE void __opencuda_omp_parallel(Body body, void **captured, int32_t condition,
                                           int32_t requested) {
  RegionState outer = self.region;
  bool isOutermost = outer.level == 0;
  uint32_t width = !isOutermost ? outer.width : self.isSpmd ? chooseWidth(condition, requested) : 1;
  self.region = {
      .level = outer.level + 1, .width = width, .task = {.controls = outer.task.controls}};

  bool leavesThreadsOut = isOutermost && self.isSpmd && width != gpu::blockSize();
  bool isMember = !leavesThreadsOut || gpu::threadIndex() < width;
  if (isMember)
    body(captured);
  // A whole block needs no closing barrier: codegen leaves a kernel in SPMD mode only if the code
  // after the region does not read what other threads wrote in it.
  if (leavesThreadsOut)
    awaitRegionEnd(isMember);
  self.region = outer;
}

/// Thread 0's side of a region in a generic kernel; `mailbox` is the region's own shared memory.
ALWAYS_INLINE void __opencuda_omp_fork(Body, void **captured, int32_t condition, int32_t requested,
                                       uint32_t region, Entrance entrance, void **mailbox,
                                       uint32_t count) {
  for (uint32_t i = 0; i < count; ++i)
    mailbox[i] = captured[i];
  nextRegion = region;
  nextWidth = chooseWidth(condition, requested);
  gpu::generic(nextControls) = self.region.task.controls;
  gpu::blockBarrier();
  entrance();
}

/// For a region in a function that is called both inside and outside other regions.
ALWAYS_INLINE void __opencuda_omp_fork_or_nest(Body body, void **captured, int32_t condition,
                                               int32_t requested, uint32_t region,
                                               Entrance entrance, void **mailbox, uint32_t count) {
  if (self.hasWorkers && self.region.level == 0)
    __opencuda_omp_fork(body, captured, condition, requested, region, entrance, mailbox, count);
  else
    __opencuda_omp_parallel(body, captured, condition, requested);
}

/// Every thread's side of a region in a generic kernel.
ALWAYS_INLINE void __opencuda_omp_attend(Body body, void **mailbox) {
  // Thread 0 comes from another call than its neighbours; apart, the warp would run the body twice.
  gpu::reconvergeWarp();
  uint32_t width = nextWidth;
  self.region = {.level = 1, .width = width, .task = {.controls = gpu::generic(nextControls)}};

  bool isMember = gpu::threadIndex() < width;
  if (isMember)
    body(mailbox);
  if (width == gpu::blockSize())
    gpu::blockBarrier();
  else
    awaitRegionEnd(isMember);
}

ALWAYS_INLINE int32_t __opencuda_omp_start_generic(LaunchEnvironment *launch, Dispatcher dispatch) {
  self.launch = launch;
  if (gpu::threadIndex() == 0) {
    self.hasWorkers = true;
    return runsRegionCode;
  }
  for (;;) {
    gpu::blockBarrier();
    uint32_t region = nextRegion;
    if (region == noMoreRegions)
      return 0;
    dispatch(region);
  }
}

void __opencuda_omp_finish_generic() {
  nextRegion = noMoreRegions;
  gpu::blockBarrier();
}
}
