// The sections of a host file that hold device code: NVIDIA's, ours and stock Clang's.
#pragma once

#include "tools/binary/Contents.h"

namespace opencuda::binary {

inline constexpr llvm::StringRef fatbinSection = ".nv_fatbin";
/// Where nvcc -rdc keeps code that is not linked yet.
inline constexpr llvm::StringRef relocatableFatbinSection = "__nv_relfatbin";
inline constexpr llvm::StringRef stockClangSection = ".llvm.offloading";
inline constexpr llvm::StringRef deviceSections[] = {fatbinSection, relocatableFatbinSection,
                                                     embed::deviceUnitSection, stockClangSection};

/// `name` is one of deviceSections, and `offset` is where `bytes` start in their file. `release` is
/// called now and then in a large section, to give back the pages that have been passed.
llvm::Expected<std::vector<Module>> readDeviceSection(llvm::StringRef name, llvm::StringRef bytes,
                                                      std::uint64_t offset,
                                                      llvm::function_ref<void()> release = {});

/// A bare cubin, or PTX text.
llvm::Expected<Entry> readBareEntry(llvm::StringRef bytes, std::uint64_t offset);

/// "the ELF file is damaged at offset 64: ..."
llvm::Error damaged(llvm::StringRef what, std::uint64_t offset, const llvm::Twine &cause);

} // namespace opencuda::binary
