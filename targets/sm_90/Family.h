// Hopper: thread block clusters and bulk tensor copies. Its warp-group matrix instructions need
// sm_90a, which no later GPU runs.
#pragma once

#include "targets/LaunchShape.h"
#include "targets/Processor.h"

namespace opencuda::targets::sm_90 {

inline constexpr Processor members[] = {
    {.sm = 90,
     .firstPtx = {7, 8},
     .limits = {.threadsPerMultiprocessor = 2048,
                .blocksPerMultiprocessor = 32,
                .sharedBytesPerMultiprocessor = 228 * KiB,
                .barriersPerMultiprocessor = 64},
     .product = {.name = "NVIDIA H100", .multiprocessors = 132, .memoryGiB = 80}},
};

/// For memory of about 3 TB/s.
inline constexpr LaunchTuning launchTuning = {.iterationsPerThread = 8};

} // namespace opencuda::targets::sm_90
