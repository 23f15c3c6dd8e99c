// Finds the device code in a file. The file is mapped and only headers are read.
#pragma once

#include "offload/embed/DeviceUnit.h"

#include <llvm/Support/MemoryBuffer.h>

#include <memory>
#include <vector>

namespace opencuda::binary {

struct Kernel {
  std::string name;
  /// Only a cubin has these. Recursion leaves the stack open.
  std::optional<std::uint64_t> registers;
  std::optional<std::uint64_t> sharedBytes;
  std::optional<std::uint64_t> constantBytes;
  std::optional<std::uint64_t> stackBytes;
  std::optional<std::uint64_t> codeBytes;
  /// Instructions that move a register to the stack or back.
  std::optional<std::uint64_t> spills;
  std::optional<unsigned> barriers;
  /// Only with launch bounds.
  std::optional<unsigned> maxThreadsPerBlock;
  /// Its number in the cubin's symbol table.
  std::uint64_t symbol = 0;
};

enum class Kind { Cubin, Ptx, Bitcode };

/// A cubin, PTX, or bitcode that the link step has yet to make into those.
struct Entry {
  /// For bitcode: its architecture, model and size.
  image::Image image;
  std::shared_ptr<const embed::DeviceUnit> unit;
  /// What a driver could choose from because of this entry: `image`, or what linking will make.
  std::vector<image::Image> candidates;
  /// Read only on request.
  std::optional<std::vector<Kernel>> kernels;

  Kind kind() const;
  /// "cubin sm_90a", "PTX compute_90" or "bitcode sm_90"
  std::string label() const;
  std::uint64_t storedBytes() const { return image.stored.size(); }
  /// Empty where the file does not say.
  std::optional<targets::CudaVersion> oldestDriver() const;
  /// The known capabilities that a driver could choose it for.
  std::vector<unsigned> runsOn() const;
};

/// The same code for several architectures. A device picks one image from each module.
struct Module {
  /// The archive member that it is in, if any.
  std::string member;
  std::vector<Entry> entries;
};

struct Contents {
  std::vector<Module> modules;
  /// What the images point into.
  std::vector<std::shared_ptr<const void>> storage;
};

llvm::Expected<Contents> readContents(std::unique_ptr<llvm::MemoryBuffer> file);

/// Errors do not repeat the path.
llvm::Expected<Contents> readContentsOf(llvm::StringRef path);

/// Decompresses the entry and lists its kernels, sorted by name.
llvm::Expected<std::vector<Kernel>> readKernels(const Entry &entry);

} // namespace opencuda::binary
