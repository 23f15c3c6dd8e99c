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
