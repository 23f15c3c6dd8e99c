// Turing: the oldest family that CUDA 13 compiles for. It has independent thread scheduling and
// tensor cores, but no asynchronous copies, no bf16 and no warp-wide reductions.
#pragma once

#include "targets/LaunchShape.h"
#include "targets/Processor.h"

namespace opencuda::targets::sm_75 {

inline constexpr Processor members[] = {
    {.sm = 75,
     .firstPtx = {6, 3},
     .limits = {.threadsPerMultiprocessor = 1024,
                .blocksPerMultiprocessor = 16,
                .sharedBytesPerMultiprocessor = 64 * KiB,
                .reservedSharedBytesPerBlock = 0,
                .sharedAllocationUnit = 256,
                .smallestCarveout = 32 * KiB},
     .product = {.name = "NVIDIA T4", .multiprocessors = 40, .memoryGiB = 16}},
};

/// For memory of about 0.3 TB/s.
inline constexpr LaunchTuning launchTuning = {.iterationsPerThread = 2};

} // namespace opencuda::targets::sm_75
