// Barriers, flushes, and the constructs that pick one thread.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

/// Codegen places the list and its variables where other threads can read them.
void *BLOCK_SHARED broadcastList;

} // namespace

extern "C" {

void __kmpc_barrier(void *, int32_t) { teamBarrier(); }
void __kmpc_flush(void *) { gpu::strongFence(); }

int32_t __kmpc_masked(void *, int32_t, int32_t filter) { return int32_t(threadNumber()) == filter; }
void __kmpc_end_masked(void *, int32_t) {}
int32_t __kmpc_master(void *, int32_t) { return threadNumber() == 0; }
void __kmpc_end_master(void *, int32_t) {}

/// Any thread may be chosen, and a fixed one needs no agreement.
int32_t __kmpc_single(void *, int32_t) { return threadNumber() == 0; }
void __kmpc_end_single(void *, int32_t) {}

ALWAYS_INLINE void __kmpc_copyprivate(void *, int32_t, size_t, void *list,
                                      void (*copy)(void *to, void *from), int32_t isSource) {
  if (threadCount() == 1)
    return;
  if (isSource)
    broadcastList = list;
  teamBarrier();
  if (!isSource)
    copy(list, broadcastList);
  // The source must not change its variables until all have been copied.
  teamBarrier();
}

// Cancellation is off, as omp_get_cancellation reports, and OpenMP then ignores these constructs.
int32_t __kmpc_cancel(void *, int32_t, int32_t) { return 0; }
int32_t __kmpc_cancellationpoint(void *, int32_t, int32_t) { return 0; }

int32_t __kmpc_cancel_barrier(void *, int32_t) {
  teamBarrier();
  return 0;
}
}
