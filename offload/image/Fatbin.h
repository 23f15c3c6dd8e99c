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

struct FatbinEntry {
  /// Only the first is anything that a device can load.
  enum class Content { Image, LtoIr, Unknown };

  Content content = Content::Image;
  /// For other content: its architecture and sizes.
  Image image;
  /// Whether OpenCUDA wrote it.
  bool ours = false;
  /// With its header.
  std::string_view bytes;
};

struct Container {
  std::string_view bytes;
  std::vector<FatbinEntry> entries;
};

/// The container that `bytes` starts with. `offset` is where that is in its file, for errors.
Result<Container> readContainer(std::string_view bytes, std::uint64_t offset);

/// Makes a container of entries, whose `bytes` are given run together.
std::string wrapEntries(std::string_view entries);

/// Packs images whose `stored` bytes are plain, compressing each as its `compression` asks.
std::string writeFatbin(std::span<const Image> images);

} // namespace opencuda::image
