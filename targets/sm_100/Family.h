// Blackwell for data centres: tensor memory, and the first family targets (sm_100f). Its cubins
// do not run on the consumer Blackwell parts, which have major 12.
#pragma once

#include "targets/LaunchShape.h"
#include "targets/Processor.h"

namespace opencuda::targets::sm_100 {

inline constexpr Processor members[] = {
    {.sm = 100,
     .firstPtx = {8, 6},
     .limits = {.threadsPerMultiprocessor = 2048,
                .blocksPerMultiprocessor = 32,
                .sharedBytesPerMultiprocessor = 228 * KiB,
                .barriersPerMultiprocessor = 64},
     .product = {.name = "NVIDIA B200", .multiprocessors = 148, .memoryGiB = 180}},
    {.sm = 103,
     .firstPtx = {8, 8},
     .limits = {.threadsPerMultiprocessor = 2048,
                .blocksPerMultiprocessor = 32,
                .sharedBytesPerMultiprocessor = 228 * KiB,
                .barriersPerMultiprocessor = 64},
     .product = {.name = "NVIDIA B300", .multiprocessors = 148, .memoryGiB = 270}},
};

/// For memory of about 8 TB/s.
inline constexpr LaunchTuning launchTuning = {.iterationsPerThread = 16};

} // namespace opencuda::targets::sm_100
