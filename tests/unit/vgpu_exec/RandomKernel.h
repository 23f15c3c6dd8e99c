// Makes up kernels whose results do not depend on the order in which threads run.
#pragma once

#include <string>

namespace opencuda::vgpu::test {

/// The kernel reads `randomInputWords` words at its argument, and writes the
/// `randomOutputWords` that follow them. Its blocks may have up to 128 threads, and its grid 512.
inline constexpr unsigned randomInputWords = 4096;
inline constexpr unsigned randomOutputWords = 16384;

std::string randomKernel(unsigned seed);

} // namespace opencuda::vgpu::test
