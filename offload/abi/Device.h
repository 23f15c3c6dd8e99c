// What the device runtime, offload/codegen, Clang and libomptarget must agree on.
// tests/unit/codegen/AbiTest.cpp pins whatever LLVM's installed headers also define.
#pragma once

#include <stddef.h>
#include <stdint.h>

namespace opencuda::device {

/// The schedule argument of the loop entry points.
enum class Schedule : uint32_t {
  StaticChunked = 33,
  Static = 34,
  Dynamic = 35,
  Guided = 36,
  Runtime = 37,
  Auto = 38,
  GuidedSimd = 46,
  RuntimeSimd = 47,
  DistributeChunked = 91,
  Distribute = 92,
  // Ours: codegen folds `distribute parallel for` into one loop with this pair.
  DistributeNothing = 1000,
  GridStride = 1001,
};

/// An ordered loop's schedule is this much above the same schedule's without the clause.
inline constexpr uint32_t orderedScheduleOffset = 32;
/// The bits of the monotonic and nonmonotonic modifiers. Every schedule here is monotonic.
inline constexpr uint32_t scheduleModifiers = 3U << 29;

/// omp_sched_t
enum class ScheduleKind : uint32_t { Unset, Static, Dynamic, Guided, Auto };
inline constexpr uint32_t monotonicScheduleKind = 1U << 31;

/// omp_alloctrait_key_t and the values of omp_atk_fallback.
enum class TraitKey : int32_t { Alignment = 2, PoolSize = 4, Fallback = 5, FallbackData = 6 };
enum class Fallback : uintptr_t { DefaultMemory = 11, Null = 12, Abort = 13, Allocator = 14 };
inline constexpr uintptr_t defaultTraitValue = ~uintptr_t{0};
inline constexpr uintptr_t defaultMemoryAllocator = 1;

/// libomptarget writes this into `__omp_rtl_device_environment` when it loads the image.
struct DeviceEnvironment {
  /// Sorted by host address.
  struct IndirectFunction {
    uintptr_t host;
    void *device;
  };

  uint32_t debugKind;
  uint32_t deviceCount;
  uint32_t deviceNumber;
  uint32_t dynamicSharedBytes;
  uint64_t clockFrequency;
  const IndirectFunction *indirectFunctions;
  uint64_t indirectFunctionCount;
  uint64_t hardwareParallelism;
};

/// A kernel's first argument, made anew for each launch of a kernel with a teams reduction.
struct LaunchEnvironment {
  /// libomptarget zeroes both counters and leaves their use to us.
  uint32_t teamsArrived;
  uint32_t teamsFinished;
  void *reductionBuffer;
};

/// What the environment variables set. The host writes it into `__opencuda_omp_settings`, in
/// images that have that variable. All zeroes mean the defaults.
struct Settings {
  uint32_t scheduleKind;
  int32_t scheduleChunk;
  int32_t defaultDevice;
  int32_t maxTaskPriority;
  int32_t maxTeams;
  int32_t teamsThreadLimit;
};

/// Stored through `__opencuda_failure` before a trap, so that the host can say what to change.
enum class FailureCode : uint32_t { HeapExhausted = 1 };

/// In Clang's table of offload entries: the flag of a `declare target indirect` function.
inline constexpr uint32_t indirectEntryFlag = 8;

/// What `__kmpc_target_init` returns to a thread that is to run the region's code.
inline constexpr int32_t runsRegionCode = -1;

/// The bytes that the runtime keeps in front of each local variable that it allocates.
inline constexpr size_t localHeaderBytes = 16;

/// The bytes that the runtime keeps in front of each explicit task.
inline constexpr size_t taskHeaderBytes = 64;
/// What the runtime keeps about a task group's copy of a variable.
inline constexpr size_t taskCopyRecordBytes = 24;
inline constexpr size_t taskAlignment = 16;

/// The storage of one explicit task, which codegen reserves in the frame that creates it.
constexpr size_t taskStorageBytes(size_t taskBytes, size_t sharedsBytes) {
  auto padded = [](size_t bytes) { return (bytes + taskAlignment - 1) & ~(taskAlignment - 1); };
  return taskHeaderBytes + padded(taskBytes) + padded(sharedsBytes);
}

} // namespace opencuda::device
