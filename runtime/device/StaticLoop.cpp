// Loops whose iterations each team or thread works out for itself.
// Clang normalises every loop to a step of 1, and both bounds are inclusive.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

/// The loop's bounds on entry; this participant's first chunk on return.
template <typename T> struct Share {
  using Count = __make_unsigned(T);

  int32_t &hasLast;
  T &lower;
  T &upper;
  T &stride;

  Count span() const { return Count(upper) - Count(lower); }

  void takeNothing() {
    hasLast = false;
    lower = upper + 1;
    stride = 1;
  }

  void takeEveryNth(Count index, Count count) {
    hasLast = span() % count == index;
    upper = lower = Count(lower) + index;
    stride = count;
  }

  void takeChunks(Count index, Count count, Count chunk) {
    Count lastChunk = span() / chunk;
    if (index > lastChunk)
      return takeNothing();
    hasLast = lastChunk % count == index;
    lower += index * chunk;
    // With no second chunk, step just past the end: count * chunk could overflow.
    stride = lastChunk - index < count ? span() + 1 : count * chunk;
    upper = lower + min(span(), chunk - 1);
  }

  void takeBlock(Count index, Count count) {
    Count iterations = span() + 1;
    if (index >= iterations)
      return takeNothing();
    Count size = iterations / count;
    Count longer = iterations % count;
    hasLast = index == min(iterations, count) - 1;
    lower += index * size + min(index, longer);
    upper = lower + size - (index >= longer);
    stride = iterations;
  }

  ALWAYS_INLINE void take(uint32_t schedule, T chunk, Count index, Count count) {
    switch (Schedule(schedule & ~scheduleModifiers)) {
    case Schedule::Static:
    case Schedule::Distribute:
      return takeBlock(index, count);
    case Schedule::DistributeNothing:
      hasLast = span() / defaultWidth() % count == index;
      return;
    case Schedule::GridStride:
      return takeEveryNth(Count(gpu::blockIndex()) * count + index, gpu::gridSize() * count);
    default:
      if (chunk > 1)
        return takeChunks(index, count, chunk);
      // Just past the end will do for one with no iteration, and further could overflow.
      return takeEveryNth(min<Count>(index, span() + 1), count);
    }
  }
};

} // namespace

#define STATIC_LOOP(name, T, index, count)                                                         \
  ALWAYS_INLINE void name(void *, int32_t, uint32_t schedule, int32_t *hasLast,                    \
                          __add_pointer(T) lower, __add_pointer(T) upper, __add_pointer(T) stride, \
                          T, T chunk) {                                                            \
    Share<T>{*hasLast, *lower, *upper, *stride}.take(schedule, chunk, index, count);               \
  }

#define STATIC_LOOPS(suffix, T)                                                                    \
  STATIC_LOOP(__kmpc_for_static_init_##suffix, T, threadNumber(), threadCount())                   \
  STATIC_LOOP(__kmpc_distribute_static_init_##suffix, T, gpu::blockIndex(), gpu::gridSize())

extern "C" {

STATIC_LOOPS(4, int32_t)
STATIC_LOOPS(4u, uint32_t)
STATIC_LOOPS(8, int64_t)
STATIC_LOOPS(8u, uint64_t)

void __kmpc_for_static_fini(void *, int32_t) {}
void __kmpc_distribute_static_fini(void *, int32_t) {}
}
