// How many blocks of a kernel one multiprocessor holds at a time. The virtual GPU and
// `opencuda occupancy` both ask here.
#pragma once

#include "targets/Processor.h"

#include <cstdint>
#include <functional>

namespace opencuda::targets {

struct KernelNeeds {
  /// For each thread.
  unsigned registers = 0;
  /// Static and dynamic, for each block, without the driver's reserve.
  std::uint64_t sharedBytes = 0;
  unsigned barriers = 1;
  /// How much of the largest shared memory it prefers to have; the rest is L1 cache.
  unsigned carveoutPercent = 100;
};

/// The number of blocks that each resource would allow by itself.
struct Occupancy {
  static constexpr unsigned unlimited = ~0u;

  unsigned byWarps = unlimited;
  unsigned byRegisters = unlimited;
  unsigned bySharedMemory = unlimited;
  unsigned byBarriers = unlimited;
  unsigned byBlocks = unlimited;

  unsigned blocks() const;
};

/// `threads` is the size of a block, at least 1.
Occupancy occupancy(const Limits &limits, const KernelNeeds &needs, unsigned threads);

unsigned warpsOfBlock(const Limits &limits, unsigned threads);

/// The most threads that a block can have when each takes `registers`.
unsigned largestBlock(const Limits &limits, unsigned registers);

/// The most shared memory that each of `blocks` resident blocks can have.
std::uint64_t sharedBytesForEach(const Limits &limits, unsigned blocks);

struct BlockChoice {
  unsigned threads = 0;
  unsigned blocks = 0;
};

/// The largest of the block sizes up to `largest` that keep the most threads resident; zeros if no
/// block fits. `blocksOf` tells how many blocks of a size do.
BlockChoice bestBlock(const Limits &limits, unsigned largest,
                      const std::function<unsigned(unsigned threads)> &blocksOf);

} // namespace opencuda::targets
