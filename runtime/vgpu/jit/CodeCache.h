// Compiled kernels on disk, shared between processes. Whatever goes wrong with it is a miss.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace opencuda::vgpu::jit {

class CodeCache {
public:
  /// Nothing if OPENCUDA_CACHE is `off`, or the folder cannot be made or is not this user's alone.
  static std::optional<CodeCache> open();

  /// An entry is found only by this build of the virtual GPU, with this LLVM.
  std::optional<std::string> find(std::string_view key) const;
  void store(std::string_view key, std::string_view contents) const;

private:
  explicit CodeCache(std::string folder) : folder_(std::move(folder)) {}

  std::string folder_;
};

} // namespace opencuda::vgpu::jit
