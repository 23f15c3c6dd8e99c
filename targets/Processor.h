// What is known of each GPU. The rows live in the family folders beside this file.
#pragma once

#include "targets/Arch.h"
#include "targets/Version.h"

#include <span>
#include <string_view>
#include <vector>

namespace opencuda::targets {

inline constexpr unsigned KiB = 1024;

/// The defaults hold for every capability from 7.5 on.
struct Limits {
  unsigned threadsPerMultiprocessor = 0;
  unsigned blocksPerMultiprocessor = 0;
  unsigned sharedBytesPerMultiprocessor = 0;
  /// What the driver keeps for itself out of each block's shared memory.
  unsigned reservedSharedBytesPerBlock = 1 * KiB;
  /// Blocks take shared memory in multiples of this.
  unsigned sharedAllocationUnit = 128;
  /// The least shared memory that a multiprocessor keeps when the rest serves as L1 cache.
  unsigned smallestCarveout = 0;
  /// 0 where barriers do not limit the number of resident blocks.
  unsigned barriersPerMultiprocessor = 0;
  unsigned sharedBytesPerBlock = 48 * KiB;
  unsigned constantBytes = 64 * KiB;
  unsigned localBytesPerThread = 512 * KiB;
  unsigned registersPerMultiprocessor = 64 * KiB;
  unsigned registersPerThread = 255;
  unsigned warpSize = 32;
  unsigned threadsPerBlock = 1024;
  unsigned blockDim[3] = {1024, 1024, 64};
  unsigned gridDim[3] = {0x7fffffff, 65535, 65535};

  /// The most that a kernel can ask for with cudaFuncAttributeMaxDynamicSharedMemorySize.
  constexpr unsigned optInSharedBytesPerBlock() const {
    return sharedBytesPerMultiprocessor - reservedSharedBytesPerBlock;
  }
};

/// A well-known GPU of one capability, which the virtual GPU poses as.
struct Product {
  std::string_view name;
  unsigned multiprocessors = 0;
  unsigned memoryGiB = 0;
};

struct Processor {
  unsigned sm = 0;
  PtxVersion firstPtx;
  /// A Tegra part: its cubins run on it alone, and it runs no other's.
  bool integrated = false;
  Limits limits;
  Product product;
};

/// Every capability that CUDA 13 knows, in rising order.
std::span<const Processor> processors();

/// Null for a capability that is not in the table.
const Processor *findProcessor(unsigned sm);

/// Every valid target, suffixed ones included, in rising order.
std::vector<Arch> allArchs();

/// The first PTX version that can name `arch`, which must be one of allArchs().
PtxVersion firstPtxFor(Arch arch);

} // namespace opencuda::targets
