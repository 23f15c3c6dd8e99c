// What a cubin says of its kernels.
#pragma once

#include "base/Result.h"
#include "targets/Version.h"

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace opencuda::image {

/// Registers and memory are those that `cuobjdump -res-usage` prints.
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
  /// The instructions that move a register to the stack or back for want of registers.
  std::uint64_t spills = 0;
  unsigned barriers = 0;
  /// From launch bounds or a required block size.
  std::optional<unsigned> maxThreadsPerBlock;
  /// Its number in the symbol table.
  std::uint64_t symbol = 0;
};

struct CubinFacts {
  /// The toolkit that assembled it, or 0 if it does not say.
  targets::CudaVersion toolkit = 0;
  /// It has no code and no variable. nvcc links such a cubin into every program.
  bool empty = true;
};

Result<CubinFacts> readCubinFacts(std::string_view cubin);

/// The kernels that `cubin` defines, in the order of its symbol table.
Result<std::vector<KernelResources>> readKernels(std::string_view cubin);

/// The whole ELF file that starts at `header`, in memory that is trusted to hold one.
std::string_view cubinAt(const void *header);

} // namespace opencuda::image
