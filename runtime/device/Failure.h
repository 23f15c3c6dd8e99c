// Ending the kernel with a message.
#pragma once

#include "runtime/device/Thread.h"

namespace opencuda::device {

/// Points into the host's memory.
extern "C" volatile FailureCode *__opencuda_failure;

/// Goes through the driver's assertion, whose text survives the kernel's death as printf's may not.
/// The host adds the region's file and line.
[[noreturn]] inline void fail(const char *message) {
  __assertfail(message, "target region", 0, "OpenMP", 1);
  __builtin_trap();
}

/// Thousands of threads may come here at once, so the host prints the one message.
[[noreturn]] inline void failForLackOfHeap() {
  if (__opencuda_failure)
    *__opencuda_failure = FailureCode::HeapExhausted;
  gpu::systemFence();
  __builtin_trap();
}

inline void *allocateOrFail(size_t bytes) {
  void *memory = malloc(max<size_t>(bytes, 1));
  if (!memory)
    failForLackOfHeap();
  return memory;
}

} // namespace opencuda::device
