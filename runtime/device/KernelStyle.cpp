// The routines of <ompx.h>, for kernels that are written as in CUDA, with `ompx_bare`.
#include "runtime/device/Gpu.h"

using namespace opencuda::device;

namespace {

constexpr size_t wordBytes = sizeof(int32_t);

template <typename T> T shuffleDown(uint64_t mask, T value, uint32_t distance, int width) {
  int32_t words[sizeof(T) / wordBytes];
  __builtin_memcpy(words, &value, sizeof value);
  for (int32_t &word : words)
    word = gpu::shuffleDownAmong(mask, word, distance, width);
  return __builtin_bit_cast(T, words);
}

} // namespace

#define SHUFFLE_DOWN(suffix, T)                                                                    \
  T ompx_shfl_down_sync_##suffix(uint64_t mask, T value, uint32_t distance, int width) {           \
    return shuffleDown(mask, value, distance, width);                                              \
  }

extern "C" {

int ompx_thread_id(int dimension) { return gpu::threadIndex(dimension); }
int ompx_block_dim(int dimension) { return gpu::blockSize(dimension); }
int ompx_block_id(int dimension) { return gpu::blockIndex(dimension); }
int ompx_grid_dim(int dimension) { return gpu::gridSize(dimension); }

// The barrier orders the block's accesses, whichever order is asked for.
void ompx_sync_block(int) { gpu::blockBarrier(); }
void ompx_sync_block_acq_rel() { gpu::blockBarrier(); }
void ompx_sync_block_divergent(int) { gpu::blockBarrier(); }

uint64_t ompx_ballot_sync(uint64_t mask, int vote) { return gpu::ballot(mask, vote != 0); }

SHUFFLE_DOWN(i, int)
SHUFFLE_DOWN(f, float)
SHUFFLE_DOWN(l, long)
SHUFFLE_DOWN(d, double)

/// The bytes that `ompx_dyn_cgroup_mem` asks for.
extern __attribute__((address_space(3), aligned(16))) char __opencuda_omp_dynamic_shared[];
void *llvm_omp_target_dynamic_shared_alloc() {
  return &gpu::generic(__opencuda_omp_dynamic_shared[0]);
}
}
