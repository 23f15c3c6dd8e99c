#include "targets/Occupancy.h"

#include <algorithm>

namespace opencuda::targets {
namespace {

/// Each quarter of a multiprocessor has its own registers, which warps take in whole units.
constexpr unsigned partitions = 4;
constexpr unsigned registerUnit = 256;

/// The sizes that shared memory can be set to, between a GPU's smallest and its largest.
constexpr unsigned carveoutsKiB[] = {0, 8, 16, 32, 64, 100, 132, 164, 196};

std::uint64_t roundUp(std::uint64_t value, unsigned unit) {
  return (value + unit - 1) / unit * unit;
}

unsigned warpsByRegisters(const Limits &limits, unsigned registers) {
  const std::uint64_t perWarp = roundUp(std::uint64_t{registers} * limits.warpSize, registerUnit);
  return limits.registersPerMultiprocessor / partitions / perWarp * partitions;
}

unsigned carveoutHolding(const Limits &limits, std::uint64_t bytes) {
  for (const unsigned size : carveoutsKiB)
    if (size * KiB >= bytes)
      return std::clamp(size * KiB, limits.smallestCarveout, limits.sharedBytesPerMultiprocessor);
  return limits.sharedBytesPerMultiprocessor;
}

unsigned blocksBySharedMemory(const Limits &limits, const KernelNeeds &needs) {
  if (needs.sharedBytes > limits.optInSharedBytesPerBlock())
    return 0;
  const std::uint64_t perBlock =
      roundUp(needs.sharedBytes + limits.reservedSharedBytesPerBlock, limits.sharedAllocationUnit);
  if (perBlock == 0)
    return Occupancy::unlimited;
  // A preference gives way when not even one block would fit.
  const std::uint64_t preferred = limits.sharedBytesPerMultiprocessor * needs.carveoutPercent / 100;
  return carveoutHolding(limits, std::max(preferred, perBlock)) / perBlock;
}

} // namespace

unsigned Occupancy::blocks() const {
  return std::min({byWarps, byRegisters, bySharedMemory, byBarriers, byBlocks});
}

unsigned warpsOfBlock(const Limits &limits, unsigned threads) {
  return roundUp(threads, limits.warpSize) / limits.warpSize;
}

Occupancy occupancy(const Limits &limits, const KernelNeeds &needs, unsigned threads) {
  const unsigned warps = warpsOfBlock(limits, threads);
  const unsigned residentWarps = limits.threadsPerMultiprocessor / limits.warpSize;
  Occupancy result{.byWarps = threads > limits.threadsPerBlock ? 0 : residentWarps / warps,
                   .bySharedMemory = blocksBySharedMemory(limits, needs),
                   .byBlocks = limits.blocksPerMultiprocessor};
  if (needs.registers)
    result.byRegisters = warpsByRegisters(limits, needs.registers) / warps;
  if (needs.barriers && limits.barriersPerMultiprocessor)
    result.byBarriers = limits.barriersPerMultiprocessor / needs.barriers;
  return result;
}

unsigned largestBlock(const Limits &limits, unsigned registers) {
  return std::min(limits.threadsPerBlock,
                  warpsByRegisters(limits, std::max(registers, 1u)) * limits.warpSize);
}

std::uint64_t sharedBytesForEach(const Limits &limits, unsigned blocks) {
  const unsigned unit = limits.sharedAllocationUnit;
  return limits.sharedBytesPerMultiprocessor / blocks / unit * unit -
         limits.reservedSharedBytesPerBlock;
}

BlockChoice bestBlock(const Limits &limits, unsigned largest,
                      const std::function<unsigned(unsigned threads)> &blocksOf) {
  BlockChoice best;
  for (unsigned warps = warpsOfBlock(limits, largest); warps; --warps) {
    const unsigned threads = std::min(warps * limits.warpSize, largest);
    if (const unsigned blocks = blocksOf(threads); blocks * threads > best.blocks * best.threads)
      best = {threads, blocks};
  }
  return best;
}

} // namespace opencuda::targets
