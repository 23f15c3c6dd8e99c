// One piece of device code in a fat binary.
#pragma once

#include "base/Result.h"
#include "targets/Arch.h"
#include "targets/Version.h"

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace opencuda::image {

enum class Kind { Cubin, Ptx };
enum class Model { Cuda, OpenMP };
enum class Compression { None, Zstd, Lz4 };

struct Image {
  Kind kind = Kind::Cubin;
  targets::Arch arch;
  Model model = Model::Cuda;
  /// PTX only.
  targets::PtxVersion ptxVersion;
  /// Cubins only: the toolkit that assembled it, or 0 where the container does not say.
  targets::CudaVersion toolkit = 0;
  /// Cubins only: the target of its PTX, where that differs (`arch=compute_80,code=sm_86`).
  std::optional<targets::Arch> sourceArch;
  /// PTX that is there for the virtual GPU alone and is never chosen for JIT (`90-real`).
  bool virtualOnly = false;

  Compression compression = Compression::None;
  /// The bytes as stored; they belong to whoever holds the container.
  std::string_view stored;
  /// The size once decompressed.
  std::uint64_t size = 0;

  /// "cubin sm_90a" or "PTX compute_90"
  std::string label() const;
  /// The CUDA version of the oldest driver that loads it.
  targets::CudaVersion oldestDriver() const;
  /// The decompressed bytes. PTX comes without its trailing NULs.
  Result<std::string> contents() const;
};

/// "cuda" or "openmp"
std::string_view modelName(Model model);

/// The PTX that `cubin` was assembled from, or null if it was left out.
const Image *findSourcePtx(std::span<const Image> images, const Image &cubin);

/// Describes a bare cubin (either ELF layout) or bare PTX text.
Result<Image> readBareImage(std::string_view bytes);

} // namespace opencuda::image
