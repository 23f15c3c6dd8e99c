// The end of a construct with `lastprivate(conditional:)`.
#include "runtime/device/Thread.h"

using namespace opencuda::device;

namespace {

BLOCK_SHARED uint64_t latestTurn;
BLOCK_SHARED uint64_t latestWord;

} // namespace

/// Gives each thread of the team the word of the one with the highest turn. No two threads have the
/// same turn, except zero, which gives zero.
extern "C" uint64_t __opencuda_omp_word_of_latest(uint64_t turn, uint64_t word) {
  if (threadCount() == 1)
    return word;
  if (threadNumber() == 0) {
    latestTurn = 0;
    latestWord = 0;
  }
  teamBarrier();
  if (turn)
    __scoped_atomic_fetch_max(&gpu::generic(latestTurn), turn, __ATOMIC_RELAXED,
                              __MEMORY_SCOPE_DEVICE);
  teamBarrier();
  if (turn && turn == latestTurn)
    latestWord = word;
  teamBarrier();
  word = latestWord;
  // The next call must not clear it before all have read it.
  teamBarrier();
  return word;
}
