// Compiled kernels on disk, shared between processes.
#pragma once

#include <optional>
#include <string>

namespace opencuda::vgpu::jit {

/// An entry is found only by this build of the virtual GPU, with this LLVM.
std::optional<std::string> findCachedCode(const std::string &key);

void cacheCode(const std::string &key, const std::string &code);

} // namespace opencuda::vgpu::jit
