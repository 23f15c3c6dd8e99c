// Blackwell for desktops and workstations: Ada's residency limits, with no tensor memory.
#pragma once

#include "targets/LaunchShape.h"
#include "targets/Processor.h"

namespace opencuda::targets::sm_120 {

inline constexpr Processor members[] = {
    {.sm = 120,
     .firstPtx = {8, 7},
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 24,
                .sharedBytesPerMultiprocessor = 100 * KiB,
                .barriersPerMultiprocessor = 24},
     .product = {.name = "NVIDIA GeForce RTX 5090", .multiprocessors = 170, .memoryGiB = 32}},
    {.sm = 121,
     .firstPtx = {8, 8},
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 24,
                .sharedBytesPerMultiprocessor = 100 * KiB,
                .barriersPerMultiprocessor = 24},
     .product = {.name = "NVIDIA GB10", .multiprocessors = 48, .memoryGiB = 128}},
};

/// For memory of about 2 TB/s.
inline constexpr LaunchTuning launchTuning = {.iterationsPerThread = 4};

} // namespace opencuda::targets::sm_120
