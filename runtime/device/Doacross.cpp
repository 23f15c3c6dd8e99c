// `ordered(n)` loops, whose iterations wait for earlier ones by name: one flag per iteration.
#include "runtime/device/Failure.h"

using namespace opencuda::device;

namespace {

/// Clang counts each loop's iterations from 0, and gives their number as `count`.
struct Dimension {
  int64_t lower;
  int64_t count;
  int64_t step;
};

struct Progress {
  uint32_t depth;
  int64_t *counts;
  uint32_t *finished;
};

BLOCK_SHARED Progress progress;

Progress makeProgress(uint32_t depth, const Dimension *dimensions) {
  size_t iterations = 1;
  for (uint32_t i = 0; i < depth; ++i)
    iterations *= max<int64_t>(dimensions[i].count, 0);
  size_t words = (iterations + 31) / 32;
  auto *counts =
      static_cast<int64_t *>(allocateOrFail(depth * sizeof(int64_t) + words * sizeof(uint32_t)));
  auto *finished = reinterpret_cast<uint32_t *>(counts + depth);
  for (uint32_t i = 0; i < depth; ++i)
    counts[i] = dimensions[i].count;
  __builtin_memset(finished, 0, words * sizeof(uint32_t));
  return {depth, counts, finished};
}

struct Flag {
  uint32_t *word;
  uint32_t bit;
};

/// `word` is null for an iteration outside the loop, and where one thread runs them all in order.
Flag flagOf(const int64_t *iteration) {
  if (threadCount() == 1)
    return {};
  const Progress &loop = gpu::generic(progress);
  uint64_t index = 0;
  for (uint32_t i = 0; i < loop.depth; ++i) {
    if (iteration[i] < 0 || iteration[i] >= loop.counts[i])
      return {};
    index = index * loop.counts[i] + iteration[i];
  }
  return {loop.finished + index / 32, 1U << index % 32};
}

} // namespace

extern "C" {

void __kmpc_doacross_init(void *, int32_t, uint32_t depth, const Dimension *dimensions) {
  if (threadCount() == 1)
    return;
  if (threadNumber() == 0)
    gpu::generic(progress) = makeProgress(depth, dimensions);
  teamBarrier();
}

void __kmpc_doacross_wait(void *, int32_t, const int64_t *iteration) {
  if (Flag flag = flagOf(iteration); flag.word)
    gpu::acquireWhen([flag] { return (gpu::load(*flag.word) & flag.bit) != 0; });
}

void __kmpc_doacross_post(void *, int32_t, const int64_t *iteration) {
  if (Flag flag = flagOf(iteration); flag.word) {
    gpu::fence();
    gpu::fetchOr(*flag.word, flag.bit);
  }
}

void __kmpc_doacross_fini(void *, int32_t) {
  if (threadCount() == 1)
    return;
  teamBarrier();
  if (threadNumber() == 0)
    free(gpu::generic(progress).counts);
}
}
