// NVIDIA's fatbin container. docs/formats.md has the layout and what we add to it.
#pragma once

#include "offload/image/Image.h"

#include <vector>

namespace opencuda::image {

bool isFatbin(std::string_view bytes);

/// The whole container that starts at `header`, in memory that is trusted to hold one; empty if
/// the magic number is not there.
std::string_view fatbinAt(const void *header);

/// Lists the images of every container in `bytes`, reading headers only. The images point into it.
Result<std::vector<Image>> readFatbin(std::string_view bytes);

/// Packs images whose `stored` bytes are plain, compressing each as its `compression` asks.
std::string writeFatbin(std::span<const Image> images);

} // namespace opencuda::image
