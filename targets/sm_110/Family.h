// Thor: Blackwell as a Tegra part, with a major of its own. CUDA 12 called it sm_101.
#pragma once

#include "targets/LaunchShape.h"
#include "targets/Processor.h"

namespace opencuda::targets::sm_110 {

inline constexpr Processor members[] = {
    {.sm = 110,
     .firstPtx = {9, 0},
     .integrated = true,
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 24,
                .sharedBytesPerMultiprocessor = 228 * KiB,
                .barriersPerMultiprocessor = 24},
     .product = {.name = "NVIDIA Jetson AGX Thor", .multiprocessors = 20, .memoryGiB = 128}},
};

/// For memory of about 0.3 TB/s.
inline constexpr LaunchTuning launchTuning = {.iterationsPerThread = 2};

} // namespace opencuda::targets::sm_110
