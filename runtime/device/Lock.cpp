// `critical` and the lock routines.
#include "runtime/device/Lock.h"

#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

/// The eight bytes of an omp_nest_lock_t: the owner above, the depth below, and 0 when free.
class NestLock {
public:
  /// The new depth, or 0 where another thread holds the lock.
  int32_t tryLock() {
    uint64_t seen = gpu::load(word_);
    if (seen >> depthBits == owner()) {
      gpu::store(word_, seen + 1);
      return depthOf(seen + 1);
    }
    if (!gpu::compareExchange<uint64_t>(word_, 0, owner() << depthBits | 1))
      return 0;
    gpu::fence();
    ++self.heldLocks;
    return 1;
  }

  void unlock() {
    uint64_t seen = gpu::load(word_);
    self.heldLocks -= depthOf(seen) == 1;
    gpu::release<uint64_t>(word_, depthOf(seen) == 1 ? 0 : seen - 1);
  }

private:
  static constexpr unsigned depthBits = 20;

  static uint64_t owner() {
    return uint64_t{gpu::blockIndex()} * gpu::blockSize() + gpu::threadIndex() + 1;
  }
  static int32_t depthOf(uint64_t word) { return word & ((1U << depthBits) - 1); }

  uint64_t word_ = 0;
};

void enter(SpinLock &lock) {
  lock.lock();
  ++self.heldLocks;
}

void leave(SpinLock &lock) {
  --self.heldLocks;
  lock.unlock();
}

} // namespace

extern "C" {

void __kmpc_critical(void *, int32_t, SpinLock *name) { enter(*name); }
void __kmpc_critical_with_hint(void *, int32_t, SpinLock *name, uint32_t) { enter(*name); }
void __kmpc_end_critical(void *, int32_t, SpinLock *name) { leave(*name); }

// Clang makes a warp's lanes take turns around `critical`, for GPUs whose lanes cannot wait for one
// another. Ours can, and holding a lane there while it owns another lock could deadlock.
uint64_t __kmpc_warp_active_thread_mask() { return 0; }
void __kmpc_syncwarp(uint64_t) {}

void omp_init_lock(SpinLock *lock) { *lock = {}; }
void omp_init_lock_with_hint(SpinLock *lock, uint32_t) { *lock = {}; }
void omp_destroy_lock(SpinLock *) {}
void omp_set_lock(SpinLock *lock) { enter(*lock); }
void omp_unset_lock(SpinLock *lock) { leave(*lock); }

int omp_test_lock(SpinLock *lock) {
  bool isTaken = lock->tryLock();
  self.heldLocks += isTaken;
  return isTaken;
}

void omp_init_nest_lock(NestLock *lock) { *lock = {}; }
void omp_init_nest_lock_with_hint(NestLock *lock, uint32_t) { *lock = {}; }
void omp_destroy_nest_lock(NestLock *) {}
void omp_unset_nest_lock(NestLock *lock) { lock->unlock(); }
int omp_test_nest_lock(NestLock *lock) { return lock->tryLock(); }

void omp_set_nest_lock(NestLock *lock) {
  gpu::acquireWhen([lock] { return lock->tryLock() != 0; });
}
}
