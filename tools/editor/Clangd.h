// The two files that clangd reads: .clangd, which covers any file whenever it was made, and a
// compile database, which tells it what to index.
#pragma once

#include "tools/editor/Dialect.h"
#include "tools/sources/Project.h"

namespace opencuda::editor {

/// `folder` and the project's paths are absolute. Files that are not from an earlier call are
/// replaced only with `force`.
llvm::Error configureClangd(const std::string &folder, const Project &project,
                            llvm::ArrayRef<Dialect> dialects, bool force);

} // namespace opencuda::editor
