// A PTX module, loaded on one virtual device.
#pragma once

#include "base/Result.h"
#include "runtime/vgpu/exec/Fault.h"
#include "runtime/vgpu/exec/Memory.h"
#include "targets/Arch.h"
#include "targets/Version.h"

#include <array>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace opencuda::vgpu {

/// x, y, z
using Dim3 = std::array<unsigned, 3>;

struct Parameter {
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

class KernelCode;

struct Kernel {
  std::string name;
  std::vector<Parameter> parameters;
  std::size_t parameterBytes = 0;
  /// Of the kernel and everything that it can call.
  std::size_t staticSharedBytes = 0;
  std::size_t localBytes = 0;
  /// From `.maxntid`.
  std::optional<unsigned> maxThreadsPerBlock;
  /// From `.reqntid`.
  std::optional<Dim3> requiredBlock;
  /// From `.blocksareclusters`: a launch with blocks of one thread gets the required ones.
  bool impliesBlock = false;
  /// From `.maxnreg`.
  std::optional<unsigned> maxRegisters;
  /// Compiled at the first launch.
  std::shared_ptr<KernelCode> code;
};

/// A `.global` or `.const` variable.
struct Global {
  std::string name;
  DeviceAddress address = 0;
  std::size_t bytes = 0;
  bool constant = false;
  bool managed = false;
};

/// Gives memory that kernels can reach, or nothing if there is none left. The caller frees it
/// once the module is gone or has failed to load. It need not be zeroed.
using GlobalAllocator =
    std::function<std::optional<DeviceAddress>(MemoryKind, std::size_t bytes, std::size_t align)>;

/// Immutable once loaded, so any thread may use it. It must outlive its kernels' launches.
class Module {
public:
  /// Parses `ptx`, which is copied, and initialises its variables. Asks `allocate` for at most one
  /// piece of each kind of memory. Whether the device can run target() is for the caller to check.
  static Result<std::unique_ptr<Module>, Fault> load(std::string_view ptx,
                                                     const GlobalAllocator &allocate);

  targets::Arch target() const { return target_; }
  targets::PtxVersion version() const { return version_; }
  std::span<const Kernel> kernels() const { return kernels_; }
  std::span<const Global> globals() const { return globals_; }

  /// Null if there is none of that name.
  const Kernel *findKernel(std::string_view name) const;
  const Global *findGlobal(std::string_view name) const;

private:
  targets::Arch target_;
  targets::PtxVersion version_;
  /// Both sorted by name.
  std::vector<Kernel> kernels_;
  std::vector<Global> globals_;
};

} // namespace opencuda::vgpu
