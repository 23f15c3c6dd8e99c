#include "targets/Occupancy.h"
#include "targets/Processor.h"

#include <cuda_occupancy.h>
#include <gtest/gtest.h>

#include <algorithm>

using namespace opencuda::targets;

TEST(Arch, NamesRoundTrip) {
  for (const Arch arch : allArchs()) {
    EXPECT_EQ(Arch::fromName(arch.name()), arch);
    EXPECT_EQ(Arch::fromName(arch.virtualName()), arch);
  }
  for (const char *bad : {"", "sm_", "sm_a", "sm_90x", "sm_90af", "90", "sm_-1"})
    EXPECT_FALSE(Arch::fromName(bad)) << bad;
}

TEST(Processors, AreInRisingOrder) {
  EXPECT_TRUE(std::ranges::is_sorted(processors(), {}, &Processor::sm));
  EXPECT_EQ(findProcessor(91), nullptr);
}

TEST(Processors, HoldAsManyBlocksAsNvidiasCalculatorSays) {
  for (const Processor &processor : processors()) {
    cudaOccDeviceProp properties;
    properties.computeMajor = static_cast<int>(processor.sm / 10);
    properties.computeMinor = static_cast<int>(processor.sm % 10);
    int blocks = 0;
    if (cudaOccMaxBlocksPerMultiprocessor(&blocks, &properties) == CUDA_OCC_SUCCESS)
      EXPECT_EQ(processor.limits.blocksPerMultiprocessor, blocks) << processor.sm;
  }
}

namespace {

/// NVIDIA's calculator, told only what cudaGetDeviceProperties and cudaFuncGetAttributes tell.
struct Calculator {
  cudaOccDeviceProp device;
  cudaOccFuncAttributes kernel;
  cudaOccDeviceState state;

  Calculator(const Processor &processor, const KernelNeeds &needs) {
    const Limits &limits = processor.limits;
    device.computeMajor = processor.sm / 10;
    device.computeMinor = processor.sm % 10;
    device.maxThreadsPerBlock = limits.threadsPerBlock;
    device.maxThreadsPerMultiprocessor = limits.threadsPerMultiprocessor;
    device.regsPerBlock = device.regsPerMultiprocessor = limits.registersPerMultiprocessor;
    device.warpSize = limits.warpSize;
    device.sharedMemPerBlock = limits.sharedBytesPerBlock;
    device.sharedMemPerMultiprocessor = limits.sharedBytesPerMultiprocessor;
    device.sharedMemPerBlockOptin = limits.optInSharedBytesPerBlock();
    device.reservedSharedMemPerBlock = limits.reservedSharedBytesPerBlock;
    device.numSms = 1;
    kernel.maxThreadsPerBlock = limits.threadsPerBlock;
    kernel.numRegs = needs.registers;
    kernel.numBlockBarriers = needs.barriers;
    kernel.shmemLimitConfig = FUNC_SHMEM_LIMIT_OPTIN;
    kernel.maxDynamicSharedSizeBytes = limits.optInSharedBytesPerBlock();
    state.carveoutConfig = needs.carveoutPercent;
  }
};

void compareWithCalculator(const Processor &processor, const KernelNeeds &needs) {
  const Calculator nvidia(processor, needs);
  const auto describe = [&] {
    return testing::Message() << "sm_" << processor.sm << ", " << needs.registers << " registers, "
                              << needs.sharedBytes << " shared bytes, " << needs.barriers
                              << " barriers, carveout " << needs.carveoutPercent;
  };
  for (unsigned threads = 1; threads <= 1056; threads += threads % 32 ? 31 : 1) {
    cudaOccResult theirs;
    ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&theirs, &nvidia.device, &nvidia.kernel,
                                                      &nvidia.state, threads, needs.sharedBytes),
              CUDA_OCC_SUCCESS)
        << describe();
    const Occupancy ours = occupancy(processor.limits, needs, threads);
    const auto widen = [](int limit) { return limit == INT_MAX ? Occupancy::unlimited : limit; };
    ASSERT_EQ(std::tuple(ours.blocks(), ours.byWarps, ours.byRegisters, ours.bySharedMemory,
                         ours.byBarriers, ours.byBlocks),
              std::tuple(widen(theirs.activeBlocksPerMultiprocessor), widen(theirs.blockLimitWarps),
                         widen(theirs.blockLimitRegs), widen(theirs.blockLimitSharedMem),
                         widen(theirs.blockLimitBarriers), widen(theirs.blockLimitBlocks)))
        << describe() << ", " << threads << " threads";
  }

  int blocks = 0;
  int threads = 0;
  ASSERT_EQ(cudaOccMaxPotentialOccupancyBlockSize(&blocks, &threads, &nvidia.device, &nvidia.kernel,
                                                  &nvidia.state, nullptr, needs.sharedBytes),
            CUDA_OCC_SUCCESS);
  const BlockChoice best = bestBlock(processor.limits, 1024, [&](unsigned tried) {
    return occupancy(processor.limits, needs, tried).blocks();
  });
  ASSERT_EQ(std::pair(threads, blocks), (std::pair<int, int>(best.threads, best.blocks)))
      << describe();
}

} // namespace

TEST(Occupancy, AgreesWithNvidiasCalculatorOnEveryArchitecture) {
  std::vector<KernelNeeds> sweep;
  for (unsigned registers = 0; registers <= 255; ++registers)
    for (const unsigned shared : {0u, 5000u, 48 * KiB})
      sweep.push_back({.registers = registers, .sharedBytes = shared});
  for (unsigned shared = 0; shared <= 230 * KiB; shared += 128)
    for (const unsigned beyond : {0, 1})
      sweep.push_back({.registers = 32, .sharedBytes = shared + beyond});
  for (unsigned percent = 0; percent <= 100; ++percent)
    for (const unsigned shared : {0u, 3000u, 20000u, 70000u, 140000u})
      sweep.push_back({.registers = 40, .sharedBytes = shared, .carveoutPercent = percent});
  for (unsigned barriers = 0; barriers <= 16; ++barriers)
    sweep.push_back({.registers = 24, .barriers = barriers});

  for (const Processor &processor : processors())
    for (const KernelNeeds &needs : sweep)
      ASSERT_NO_FATAL_FAILURE(compareWithCalculator(processor, needs));
}

TEST(Versions, TellTheFirstDriverForPtx) {
  EXPECT_EQ(driverText(firstDriverFor({8, 0})), "r525 (CUDA 12.0)");
  EXPECT_EQ(driverText(firstDriverFor({8, 5})), "r555 (CUDA 12.5)");
  EXPECT_EQ(driverText(firstDriverFor({8, 7})), "r570 (CUDA 12.8)");
  EXPECT_EQ(driverText(firstDriverFor({9, 0})), "r580 (CUDA 13.0)");
  EXPECT_EQ(driverText(firstDriverFor({9, 2})), "CUDA 13.2");
}

TEST(Versions, TellTheNewestPtxOfARelease) {
  EXPECT_EQ(newestPtxFor(12060).text(), "8.5");
  EXPECT_EQ(newestPtxFor(12090).text(), "8.8");
  EXPECT_EQ(newestPtxFor(13000).text(), "9.0");
  EXPECT_EQ(newestPtxFor(13010).text(), "9.1");
}
