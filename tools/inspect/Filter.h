// --arch and --match: which images to open, and which of their kernels to show.
#pragma once

#include "tools/binary/Contents.h"
#include "tools/command/Subcommand.h"

namespace opencuda::inspect {

using namespace binary;

inline constexpr Subcommand::Option archOption = {"--arch", "LIST",
                                                  "Open only the images of these architectures"};
inline constexpr Subcommand::Option matchOption = {
    "--match", "TEXT", "Take only the kernels whose name has this text"};

struct Filter {
  /// One with no suffix takes in the suffixed ones.
  std::vector<targets::Arch> archs;
  std::string match;

  static llvm::Expected<Filter> from(const Arguments &arguments);

  bool accepts(const Entry &entry) const;
  /// Reads the entry's kernels, and leaves out those that do not match.
  llvm::Expected<std::vector<Kernel>> kernelsOf(const Entry &entry) const;
  /// Whether the entry is accepted and, if there is a text to match, has such a kernel.
  llvm::Expected<bool> selects(const Entry &entry) const;
};

} // namespace opencuda::inspect
