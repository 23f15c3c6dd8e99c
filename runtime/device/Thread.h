// What the runtime knows about the calling thread.
//
// A team is a block. Only the outermost parallel region has more than one thread, and its thread N
// is the block's thread N.
#pragma once

#include "offload/abi/Device.h"
#include "runtime/device/Gpu.h"

namespace opencuda::device {

/// What a task inherits from the one that created it. Zero stands for the initial value.
struct Controls {
  uint32_t threads;
  uint32_t scheduleKind;
  int32_t scheduleChunk;
  int32_t defaultDevice;
  uintptr_t allocator;
  bool hasDefaultDevice;
  bool isDynamic;
  bool forbidsParallelism;
};

struct TaskState {
  Controls controls;
  bool isExplicit;
  bool isFinal;
};

/// A loop that is handed out chunk by chunk. Iterations are counted from 0.
struct LoopState {
  uint64_t firstValue;
  uint64_t iterations;
  uint64_t chunk;
  /// With a static schedule: where this thread's next chunk starts.
  uint64_t nextChunk;
  /// The iteration in progress, kept up in ordered loops only.
  uint64_t current;
  ScheduleKind kind;
};

struct ReductionItem;
struct TaskCopy;

/// The part that each parallel region has afresh.
struct RegionState {
  /// The number of enclosing parallel regions.
  uint32_t level;
  /// The number of threads in the outermost one.
  uint32_t width;
  TaskState task;
  LoopState loop;
  /// The list of the innermost `reduction(task, ...)` clause.
  const ReductionItem *taskReductions;
  uint32_t taskReductionCount;
  /// The copies that the open task groups have of their variables, innermost first.
  const TaskCopy *taskCopies;
};

struct Thread {
  RegionState region;
  LaunchEnvironment *launch;
  /// Passes a variable length to the functions that make and combine a task reduction's copy.
  size_t reductionLength;
  uint32_t sharedStackTop;
  /// How many locks and critical sections of the program this thread is in.
  uint32_t heldLocks;
  /// Whether the whole block runs the code outside parallel regions, and not thread 0 alone.
  bool isSpmd;
  /// Whether other threads wait for this one to start parallel regions.
  bool hasWorkers;
};

/// Thread-local, which PTX has no storage class for: codegen moves it into the kernel's frame and
/// passes its address to each function that needs it. After inlining it lives in registers, and
/// what a kernel does not use is gone. It starts as all zeroes.
extern Thread self asm("__opencuda_omp_thread");

extern "C" DeviceEnvironment __omp_rtl_device_environment;
extern "C" Settings __opencuda_omp_settings;

/// Whether the innermost region is the outermost one, the only one that may have other threads.
inline bool inTeam() { return self.region.level == 1; }
inline uint32_t threadNumber() { return inTeam() ? gpu::threadIndex() : 0; }
inline uint32_t threadCount() { return inTeam() ? self.region.width : 1; }

/// Waits for the threads of the innermost region. A hardware barrier counts whole warps, so where
/// the region is narrower than the block, the threads outside it attend too: see awaitRegionEnd.
inline void teamBarrier() {
  if (!inTeam())
    return;
  if (self.region.width == gpu::blockSize())
    gpu::blockBarrier();
  else if (self.region.width > 1)
    gpu::blockBarrierOr(false);
}

/// Ends a region that is narrower than the block. The threads outside it come here at once, and go
/// through each of its barriers until its members vote that this one is the last.
inline void awaitRegionEnd(bool isMember) {
  while (!gpu::blockBarrierOr(isMember)) {
  }
}

/// The number of threads that a parallel region gets when it does not ask for any.
inline uint32_t defaultWidth() {
  uint32_t wanted = self.region.task.controls.threads;
  return wanted ? min(wanted, gpu::blockSize()) : gpu::blockSize();
}

struct RuntimeSchedule {
  uint32_t kind;
  int32_t chunk;
};

/// What `schedule(runtime)` means here. The default gives neighbouring threads neighbouring data.
inline RuntimeSchedule runtimeSchedule() {
  const Controls &controls = self.region.task.controls;
  if (controls.scheduleKind)
    return {controls.scheduleKind, controls.scheduleChunk};
  if (__opencuda_omp_settings.scheduleKind)
    return {__opencuda_omp_settings.scheduleKind, __opencuda_omp_settings.scheduleChunk};
  return {uint32_t(ScheduleKind::Static), 1};
}

} // namespace opencuda::device
