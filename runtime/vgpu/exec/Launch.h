// Running a kernel.
#pragma once

#include "runtime/vgpu/exec/Heap.h"
#include "runtime/vgpu/exec/Module.h"

namespace opencuda::vgpu {

class LaunchObserver;

/// The caller has checked the shape and the shared size against the device and the kernel.
struct Launch {
  Dim3 grid = {1, 1, 1};
  Dim3 block = {1, 1, 1};
  std::size_t dynamicSharedBytes = 0;
  /// Kernel::parameterBytes bytes, laid out as Kernel::parameters says.
  std::span<const std::byte> parameters;
  /// All blocks are resident at once, and the grid can synchronise.
  bool cooperative = false;

  /// Of the posed device: gives %smid and %nsmid, and bounds how many blocks are resident.
  unsigned multiprocessors = 1;
  /// CU_LIMIT_STACK_SIZE. Host frames are larger than a GPU's, so threads get a multiple of it.
  std::size_t stackBytes = 1024;
  /// Without one, malloc returns null.
  Heap *heap = nullptr;

  LaunchObserver *observer = nullptr;
  /// No other core helps the calling thread.
  bool oneCore = false;
};

struct LaunchResult {
  std::optional<Fault> fault;
  /// What the kernel printed, even if it then faulted; it belongs on stdout.
  std::string output;
  /// The messages of failed assertions, in the form that NVIDIA's driver writes to stderr.
  std::string assertions;
};

// These are thread-safe, and launch() does their work if it has not been done.

/// Compiles the kernel as far as that does not depend on the launch, and so finds what it lacks.
std::optional<Fault> compile(const Kernel &kernel);
/// Compiles the rest.
std::optional<Fault> prepare(const Kernel &kernel, const Launch &config);
bool isPrepared(const Kernel &kernel, const Launch &config);

/// Runs the kernel to its end, on the calling thread and on idle cores. Any number of threads may
/// launch at once, and each launch makes progress whatever the others do.
LaunchResult launch(const Kernel &kernel, const Launch &config);

} // namespace opencuda::vgpu
