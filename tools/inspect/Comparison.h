// What differs between two builds.
#pragma once

#include "tools/inspect/Report.h"

namespace opencuda::inspect {

template <typename T> struct Change {
  T before = {};
  T after = {};
};

struct ImageChange {
  /// "cubin sm_90"
  std::string label;
  Change<std::uint64_t> count;
  Change<std::uint64_t> storedBytes;
};

struct KernelChange {
  /// Demangled, as the newer build has it.
  std::string name;
  std::string arch;
  /// Null where that build lacks it. They point into the reports.
  Change<const Kernel *> kernel;

  /// Whether its registers, stack or spills went up.
  bool grew() const;
};

struct Figure {
  llvm::StringRef heading;
  llvm::StringRef jsonName;
  std::optional<std::uint64_t> Kernel::*field;
  /// More of it can make the kernel slower.
  bool costly;
};

inline constexpr Figure figures[] = {
    {"registers", "registers", &Kernel::registers, true},
    {"shared", "shared_bytes", &Kernel::sharedBytes, false},
    {"constant", "constant_bytes", &Kernel::constantBytes, false},
    {"stack", "stack_bytes", &Kernel::stackBytes, true},
    {"spills", "spills", &Kernel::spills, true},
    {"code", "code_bytes", &Kernel::codeBytes, false},
};

struct Comparison {
  Change<std::uint64_t> storedBytes;
  /// Only those that differ.
  std::vector<ImageChange> images;
  /// Likewise, and only in the architectures that both builds have.
  std::vector<KernelChange> kernels;
  size_t sameKernels = 0;
};

/// Takes in the images whose kernels were read.
Comparison compare(const FileReport &before, const FileReport &after);

} // namespace opencuda::inspect
