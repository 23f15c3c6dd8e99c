// The hardware: every intrinsic and every line of PTX in the runtime is here.
//
// From sm_70 on, the lanes of a warp make progress independently. The runtime relies on that: lanes
// may wait for one another's locks, and may reach one barrier from different instructions.
#pragma once

#include <stddef.h>
#include <stdint.h>

/// One copy for each block, uninitialised.
#define BLOCK_SHARED __attribute__((address_space(3), loader_uninitialized))

/// For functions that take a function: once inlined, the call is direct, so that ptxas can still
/// size the stack.
#define ALWAYS_INLINE [[gnu::always_inline]]

// PTX's system calls.
extern "C" {
void *malloc(size_t bytes);
void free(void *memory);
int vprintf(const char *format, void *arguments);
void __assertfail(const char *message, const char *file, unsigned line, const char *function,
                  size_t characterBytes);
}

namespace opencuda::device {

template <typename T> constexpr T min(T a, T b) { return b < a ? b : a; }
template <typename T> constexpr T max(T a, T b) { return a < b ? b : a; }
constexpr size_t alignUp(size_t value, size_t alignment) {
  return (value + alignment - 1) & ~(alignment - 1);
}

} // namespace opencuda::device

namespace opencuda::device::gpu {

inline constexpr uint32_t warpSize = 32;

inline uint32_t threadIndex() { return __nvvm_read_ptx_sreg_tid_x(); }
inline uint32_t blockSize() { return __nvvm_read_ptx_sreg_ntid_x(); }
inline uint32_t blockIndex() { return __nvvm_read_ptx_sreg_ctaid_x(); }
inline uint32_t gridSize() { return __nvvm_read_ptx_sreg_nctaid_x(); }

// Only a kernel in the style of CUDA has more than one dimension.
inline uint32_t along(int dimension, uint32_t x, uint32_t y, uint32_t z) {
  return dimension == 0 ? x : dimension == 1 ? y : z;
}
inline uint32_t threadIndex(int dimension) {
  return along(dimension, threadIndex(), __nvvm_read_ptx_sreg_tid_y(),
               __nvvm_read_ptx_sreg_tid_z());
}
inline uint32_t blockSize(int dimension) {
  return along(dimension, blockSize(), __nvvm_read_ptx_sreg_ntid_y(),
               __nvvm_read_ptx_sreg_ntid_z());
}
inline uint32_t blockIndex(int dimension) {
  return along(dimension, blockIndex(), __nvvm_read_ptx_sreg_ctaid_y(),
               __nvvm_read_ptx_sreg_ctaid_z());
}
inline uint32_t gridSize(int dimension) {
  return along(dimension, gridSize(), __nvvm_read_ptx_sreg_nctaid_y(),
               __nvvm_read_ptx_sreg_nctaid_z());
}

inline uint32_t lane() { return threadIndex() % warpSize; }
inline uint64_t nanoseconds() { return __nvvm_read_ptx_sreg_globaltimer(); }

/// The ordinary address of a BLOCK_SHARED variable.
template <typename T> T &generic(T [[clang::address_space(3)]] & variable) {
  return *(T *)&variable;
}

/// How many of the block's first `threads` threads are in this thread's warp.
inline uint32_t lanesAmong(uint32_t threads) {
  uint32_t first = threadIndex() - lane();
  return threads > first ? min(threads - first, warpSize) : 0;
}

inline uint32_t maskOfFirst(uint32_t lanes) { return ~0U >> (warpSize - lanes); }

/// Among the warp's first `lanes` lanes. One with no lane `distance` above it gets its own value.
inline int32_t shuffleDown(int32_t value, uint32_t distance, uint32_t lanes) {
  return __nvvm_shfl_sync_down_i32(maskOfFirst(lanes), value, distance, lanes - 1);
}

/// As CUDA's __shfl_down_sync: `width` divides the warp into groups.
inline int32_t shuffleDownAmong(uint32_t mask, int32_t value, uint32_t distance, uint32_t width) {
  return __nvvm_shfl_sync_down_i32(mask, value, distance, (warpSize - width) << 8 | (warpSize - 1));
}

inline uint32_t ballot(uint32_t mask, bool vote) { return __nvvm_vote_ballot_sync(mask, vote); }

inline void reconvergeWarp() { __nvvm_bar_warp_sync(maskOfFirst(lanesAmong(blockSize()))); }

/// Waits for the whole block, and orders its memory accesses.
inline void blockBarrier() { __nvvm_barrier_sync(0); }

/// A blockBarrier that tells whether any thread voted true. All must use this form, or none.
inline bool blockBarrierOr(bool vote) {
  uint32_t any;
  asm volatile("{ .reg .pred vote, any; setp.ne.u32 vote, %1, 0; "
               "barrier.red.or.pred any, 0, vote; selp.u32 %0, 1, 0, any; }"
               : "=r"(any)
               : "r"(uint32_t{vote})
               : "memory");
  return any != 0;
}

// Atomics are relaxed, and ordering comes from the fences. These are written out because Clang's
// scoped fences all reach the whole system, which is far slower.
inline void fence() { asm volatile("fence.acq_rel.gpu;" ::: "memory"); }
inline void strongFence() { asm volatile("fence.sc.gpu;" ::: "memory"); }
inline void systemFence() { asm volatile("fence.sc.sys;" ::: "memory"); }

template <typename T> T load(T &word) {
  return __scoped_atomic_load_n(&word, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
template <typename T> void store(T &word, T value) {
  __scoped_atomic_store_n(&word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
template <typename T> T fetchAdd(T &word, T value) {
  return __scoped_atomic_fetch_add(&word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
template <typename T> T fetchOr(T &word, T value) {
  return __scoped_atomic_fetch_or(&word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
template <typename T> T exchange(T &word, T value) {
  return __scoped_atomic_exchange_n(&word, value, __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}
template <typename T> bool compareExchange(T &word, T expected, T desired) {
  return __scoped_atomic_compare_exchange_n(&word, &expected, desired, false, __ATOMIC_RELAXED,
                                            __ATOMIC_RELAXED, __MEMORY_SCOPE_DEVICE);
}

/// Stores `value` after all earlier accesses of this thread.
template <typename T> void release(T &word, T value) {
  fence();
  store(word, value);
}

/// Polls until `done()`, which must read with an atomic; later accesses come after that read.
template <typename Condition> void acquireWhen(Condition done) {
  // Sleeping hands the warp to its other lanes, one of which may be the one we wait for.
  while (!done())
    asm volatile("nanosleep.u32 32;");
  fence();
}

} // namespace opencuda::device::gpu
