// How many blocks fit on a multiprocessor. All of its shared memory is taken to be available,
// whatever carveout a kernel prefers.
#include "targets/Occupancy.h"
#include "runtime/vgpu/api/Function.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

targets::KernelNeeds needsOf(const Function &function, std::size_t dynamicSharedBytes = 0) {
  return {.registers = function.registers,
          .sharedBytes = function.kernel->staticSharedBytes + dynamicSharedBytes};
}

CUresult requireOccupancyFlags(unsigned flags) {
  return requireFlags(flags, CU_OCCUPANCY_DISABLE_CACHING_OVERRIDE);
}

} // namespace

unsigned Function::maxThreadsPerBlock() const {
  const auto &required = kernel->requiredBlock;
  return std::min({targets::largestBlock(device().limits(), registers),
                   kernel->maxThreadsPerBlock.value_or(~0u),
                   required ? (*required)[0] * (*required)[1] * (*required)[2] : ~0u});
}

unsigned residentBlocks(const Function &function, unsigned threads,
                        std::size_t dynamicSharedBytes) {
  if (threads > function.maxThreadsPerBlock() ||
      dynamicSharedBytes > function.maxDynamicSharedBytes)
    return 0;
  return targets::occupancy(function.device().limits(), needsOf(function, dynamicSharedBytes),
                            threads)
      .blocks();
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
  const unsigned largest = std::min(function->maxThreadsPerBlock(), limit ? limit : ~0u);
  const targets::BlockChoice best =
      targets::bestBlock(function->device().limits(), largest, [&](unsigned threads) {
        if (sharedBytesFor)
          sharedBytes = unlocked([&] { return sharedBytesFor(static_cast<int>(threads)); });
        return residentBlocks(*function, threads, sharedBytes);
      });
  TRY(give(gridSize, best.blocks * function->device().processor->product.multiprocessors));
  return give(blockSize, best.threads);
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
  const std::size_t share = targets::sharedBytesForEach(function->device().limits(), blocks);
  return give(bytes, std::min(share - function->kernel->staticSharedBytes,
                              function->maxDynamicSharedBytes));
}
}

} // namespace opencuda::vgpu::api
