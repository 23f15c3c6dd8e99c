// The two compressions of a fat binary: LZ4 blocks, as nvcc wrote up to CUDA 12, and zstd frames.
// A failure here continues a sentence about the image: "claims 5 bytes ...".
#pragma once

#include "offload/image/Image.h"

namespace opencuda::image {

/// Fifteen times the largest image in NVIDIA's libraries, and about all that LZ4 can hold.
inline constexpr std::uint64_t mostImageBytes = 2'000'000'000;

/// Refuses a decompressed size that is past the limit, or that the stored bytes cannot give.
std::optional<Failure> checkPlainSize(const Image &image);

Result<std::string> decompress(const Image &image);

std::string compress(Compression compression, std::string_view plain);

} // namespace opencuda::image
