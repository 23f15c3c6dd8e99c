#pragma once

#include "base/cache/Cache.h"
#include "driver/plan/Plan.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace llvm::vfs {
class FileSystem;
}

namespace opencuda {

/// Precompiled headers exist only in memory, in this folder.
inline constexpr llvm::StringLiteral precompiledFolder = "/opencuda-precompiled/";

struct PreparedPass {
  ClangLine line;
  llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files;
  /// What `files` shows of the precompiled headers lies in these.
  std::vector<Cache::Entry> layers;
};

/// Makes the pass read its headers precompiled, in layers: what all architectures share; the
/// model's header, which every source shares; and the source's leading headers. A layer that the
/// cache lacks is built now, even with the cache off: Clang orders its output differently when it
/// reads the text, and the cache's state must never show in the bytes.
PreparedPass usePrecompiledHeaders(const step::Parse &parse);

} // namespace opencuda
