// Bit operations that compiled kernels leave to the host.
#pragma once

#include <cstdint>

namespace opencuda::vgpu::jit {

/// fns: the position of the `offset`th set bit from `base`, counting down if it is negative.
inline std::uint32_t findNthSetBit(std::uint32_t mask, std::uint32_t base, std::int32_t offset) {
  if (offset == 0)
    return base < 32 && (mask >> base & 1) ? base : -1;
  const int step = offset > 0 ? 1 : -1;
  for (std::uint32_t position = base; position < 32; position += step) {
    offset -= step * int(mask >> position & 1);
    if (offset == 0)
      return position;
  }
  return -1;
}

} // namespace opencuda::vgpu::jit
