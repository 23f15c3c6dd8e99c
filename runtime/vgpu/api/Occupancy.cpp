// How many blocks fit on a multiprocessor. All of its shared memory is taken to be available,
// whatever carveout a kernel prefers.
#include "runtime/vgpu/api/Function.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

/// Each quarter of a multiprocessor has its own registers, which warps take in whole units.
constexpr unsigned partitions = 4;
constexpr unsigned registerUnit = 256;

std::size_t roundUp(std::size_t value, std::size_t unit) {
  return (value + unit - 1) / unit * unit;
}

unsigned warpsByRegisters(const Function &function) {
  const targets::Limits &limits = function.device().limits();
  const std::size_t perWarp =
      roundUp(std::size_t{std::max(function.registers, 1u)} * limits.warpSize, registerUnit);
  return limits.registersPerMultiprocessor / partitions / perWarp * partitions;
}

std::size_t sharedUnit(const Device &device) { return device.arch().major() < 8 ? 256 : 128; }

std::size_t fixedSharedBytes(const Function &function) {
  return function.kernel->staticSharedBytes +
         function.device().limits().reservedSharedBytesPerBlock;
}

CUresult requireOccupancyFlags(unsigned flags) {
  return requireFlags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
}

} // namespace

unsigned Function::maxThreadsPerBlock() const {
  const targets::Limits &limits = device().limits();
  const auto &required = kernel->requiredBlock;
  return std::min({limits.threadsPerBlock, warpsByRegisters(*this) * limits.warpSize,
                   kernel->maxThreadsPerBlock.value_or(~0u),
                   required ? (*required)[0] * (*required)[1] * (*required)[2] : ~0u});
}

unsigned residentBlocks(const Function &function, unsigned threads,
                        std::size_t dynamicSharedBytes) {
  const targets::Limits &limits = function.device().limits();
  if (threads > function.maxThreadsPerBlock() ||
      dynamicSharedBytes > function.maxDynamicSharedBytes)
    return 0;
  const unsigned warps = roundUp(threads, limits.warpSize) / limits.warpSize;
  const unsigned shared =
      roundUp(fixedSharedBytes(function) + dynamicSharedBytes, sharedUnit(function.device()));
  return std::min({limits.blocksPerMultiprocessor,
                   limits.threadsPerMultiprocessor / limits.warpSize / warps,
                   warpsByRegisters(function) / warps,
                   limits.sharedBytesPerMultiprocessor / std::max(shared, 1u)});
}

extern "C" {

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(int *blocks, CUfunction handle,
                                                              int threads, size_t sharedBytes,
                                                              unsigned flags) {
  ENTER();
  const FunctionPointer function = TRY(findFunction(handle));
  TRY(requireOccupancyFlags(flags));
  TRY(require(threads > 0, "a block cannot be empty"));
  return give(blocks, residentBlocks(*function, threads, sharedBytes));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function, int threads,
                                                     size_t sharedBytes) {
  return cuOccupancyMaxActiveBlocksPerMultiprocessorWithFlags(blocks, function, threads,
                                                              sharedBytes, CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyMaxPotentialBlockSizeWithFlags(int *gridSize, int *blockSize, CUfunction handle,
                                                   CUoccupancyB2DSize sharedBytesFor,
                                                   size_t sharedBytes, int limit, unsigned flags) {
  ENTER();
  const FunctionPointer function = TRY(findFunction(handle));
  TRY(requireOccupancyFlags(flags));
  TRY(require(limit >= 0, "the limit on the block size is negative"));
  const unsigned warp = function->device().limits().warpSize;
  const unsigned largest = std::min(function->maxThreadsPerBlock(), limit ? limit : ~0u);

  unsigned bestThreads = 0;
  unsigned bestBlocks = 0;
  for (unsigned whole = roundUp(largest, warp); whole; whole -= warp) {
    const unsigned threads = std::min(whole, largest);
    if (sharedBytesFor)
      sharedBytes = unlocked([&] { return sharedBytesFor(static_cast<int>(threads)); });
    if (const unsigned blocks = residentBlocks(*function, threads, sharedBytes);
        blocks * threads > bestBlocks * bestThreads) {
      bestThreads = threads;
      bestBlocks = blocks;
    }
  }
  TRY(give(gridSize, bestBlocks * function->device().processor->product.multiprocessors));
  return give(blockSize, bestThreads);
}

CUresult cuOccupancyMaxPotentialBlockSize(int *gridSize, int *blockSize, CUfunction function,
                                          CUoccupancyB2DSize sharedBytesFor, size_t sharedBytes,
                                          int limit) {
  return cuOccupancyMaxPotentialBlockSizeWithFlags(gridSize, blockSize, function, sharedBytesFor,
                                                   sharedBytes, limit, CU_OCCUPANCY_DEFAULT);
}

CUresult cuOccupancyAvailableDynamicSMemPerBlock(size_t *bytes, CUfunction handle, int blocks,
                                                 int threads) {
  ENTER();
  const FunctionPointer function = TRY(findFunction(handle));
  TRY(require(blocks > 0 && threads > 0 &&
                  static_cast<unsigned>(blocks) <= residentBlocks(*function, threads, 0),
              "that many blocks of that size do not fit on a multiprocessor"));
  const std::size_t unit = sharedUnit(function->device());
  const std::size_t share =
      function->device().limits().sharedBytesPerMultiprocessor / blocks / unit * unit;
  return give(bytes,
              std::min(share - fixedSharedBytes(*function), function->maxDynamicSharedBytes));
}
}

} // namespace opencuda::vgpu::api
