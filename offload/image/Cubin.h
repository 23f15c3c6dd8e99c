// What a cubin says of its kernels.
#pragma once

#include "offload/image/Result.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opencuda::image {

/// The figures are those that `cuobjdump -res-usage` prints.
struct KernelResources {
  std::string name;
  unsigned registers = 0;
  /// Static shared memory. From sm_90 on, the assembler may count in the driver's reserve.
  std::uint64_t sharedBytes = 0;
  /// The kernel's own constant bank: its parameters and what the driver passes with them.
  std::uint64_t constantBytes = 0;
  /// Empty where recursion leaves it open.
  std::optional<std::uint32_t> stackBytes = 0;
  std::uint64_t codeBytes = 0;
};

/// The kernels that `cubin` defines, in the order of its symbol table.
Result<std::vector<KernelResources>> readKernels(std::string_view cubin);

/// The whole ELF file that starts at `header`, in memory that is trusted to hold one.
std::string_view cubinAt(const void *header);

} // namespace opencuda::image
