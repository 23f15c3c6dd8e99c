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

enum class Kind { Cubin, Ptx, Bitcode, LtoIr };

/// "cubin", "ptx", "bitcode" or "lto-ir"
llvm::StringRef kindName(Kind kind);

/// A cubin, PTX, or code that the link step has yet to make into those.
struct Entry {
  /// For unlinked code: its architecture, model and size.
  image::Image image;
  /// Set for bitcode and for nvcc's LTO IR.
  std::optional<Kind> unlinked;
  /// Set for our own bitcode.
  std::shared_ptr<const embed::DeviceUnit> unit;
  /// What a driver could choose from because of this entry: `image`, or what linking will make.
  std::vector<image::Image> candidates;
  /// Whether OpenCUDA wrote it.
  bool ours = false;
  /// All that it takes up in the file, and where that starts. In a wheel, that is in the member.
  std::string_view record;
  std::uint64_t offset = 0;
  /// Read only on request.
  std::optional<std::vector<Kernel>> kernels;

  Kind kind() const;
  /// "cubin sm_90a", "PTX compute_90", "bitcode sm_90" or "LTO IR lto_90"
  std::string label() const;
  std::uint64_t storedBytes() const { return image.stored.size(); }
  /// Empty where the file does not say.
  std::optional<targets::CudaVersion> oldestDriver() const;
  bool runsOn(unsigned sm) const;
  /// The known capabilities that a driver could choose it for.
  std::vector<unsigned> runsOn() const;
  /// Decompressed.
  llvm::Expected<std::string> bytes() const;
  /// An error that says which image it is about.
  llvm::Error blame(const llvm::Twine &cause) const;
};

/// The same code for several architectures. A device picks one image from each module.
struct Module {
  /// Where it is in an archive or a wheel: "a.o", "pkg/libx.so" or "pkg/libx.a(a.o)".
  std::string member;
  /// The name of its file, on disk or in a wheel, without the folder.
  std::string file;
  std::vector<Entry> entries;
  /// The fat binary that holds it, if one does.
  std::string_view container;
  /// It has no code and no variable, so nothing loads it. Known after probe().
  bool empty = false;
};

struct Contents {
  std::vector<Module> modules;
  /// What the images point into.
  std::vector<std::shared_ptr<const void>> storage;
};

llvm::Expected<Contents> readContents(std::unique_ptr<llvm::MemoryBuffer> file);

/// Errors do not repeat the path.
llvm::Expected<Contents> readContentsOf(llvm::StringRef path);

/// Whether a file met in a folder, an archive or a wheel is worth reading. Eight bytes are enough.
bool mayHoldDeviceCode(llvm::StringRef name, llvm::StringRef start);

/// Opens one cubin of another compiler's module for what its headers lack: the toolkit, which gives
/// the oldest driver, and whether it is empty.
llvm::Error probe(Module &module);

/// Decompresses the entry and lists its kernels, sorted by name. LTO IR shows none.
llvm::Expected<std::vector<Kernel>> readKernels(const Entry &entry);

} // namespace opencuda::binary
