// Ampere and Ada: asynchronous copies, bf16 and warp-wide reductions. They share major 8, so an
// sm_80 cubin runs on all of them but the Tegra parts.
#pragma once

#include "targets/LaunchShape.h"
#include "targets/Processor.h"

namespace opencuda::targets::sm_80 {

inline constexpr Processor members[] = {
    {.sm = 80,
     .firstPtx = {7, 0},
     .limits = {.threadsPerMultiprocessor = 2048,
                .blocksPerMultiprocessor = 32,
                .sharedBytesPerMultiprocessor = 164 * KiB},
     .product = {.name = "NVIDIA A100", .multiprocessors = 108, .memoryGiB = 40}},
    {.sm = 86,
     .firstPtx = {7, 1},
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 16,
                .sharedBytesPerMultiprocessor = 100 * KiB},
     .product = {.name = "NVIDIA GeForce RTX 3090", .multiprocessors = 82, .memoryGiB = 24}},
    {.sm = 87,
     .firstPtx = {7, 4},
     .integrated = true,
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 16,
                .sharedBytesPerMultiprocessor = 164 * KiB},
     .product = {.name = "NVIDIA Jetson AGX Orin", .multiprocessors = 16, .memoryGiB = 32}},
    {.sm = 88,
     .firstPtx = {9, 0},
     .integrated = true,
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 16,
                .sharedBytesPerMultiprocessor = 100 * KiB},
     .product = {.name = "NVIDIA sm_88 GPU", .multiprocessors = 12, .memoryGiB = 12}},
    {.sm = 89,
     .firstPtx = {7, 8},
     .limits = {.threadsPerMultiprocessor = 1536,
                .blocksPerMultiprocessor = 24,
                .sharedBytesPerMultiprocessor = 100 * KiB},
     .product = {.name = "NVIDIA GeForce RTX 4090", .multiprocessors = 128, .memoryGiB = 24}},
};

/// For memory of about 2 TB/s.
inline constexpr LaunchTuning launchTuning = {.iterationsPerThread = 4};

} // namespace opencuda::targets::sm_80
