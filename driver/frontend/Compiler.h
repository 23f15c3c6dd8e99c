// Sets up one run of Clang.
#pragma once

#include "driver/plan/ClangLine.h"

#include <llvm/ADT/IntrusiveRefCntPtr.h>

namespace clang {
class CompilerInstance;
class DiagnosticConsumer;
} // namespace clang

namespace llvm::vfs {
class FileSystem;
}

namespace opencuda {

/// Diagnostics go to `consumer`, or without one to standard error, framed. The compiler is not
/// destroyed: its process is about to end, and freeing an AST takes time.
llvm::Expected<clang::CompilerInstance &>
createCompiler(const ClangLine &line, llvm::IntrusiveRefCntPtr<llvm::vfs::FileSystem> files,
               clang::DiagnosticConsumer *consumer = nullptr);

/// For a process that goes on to other passes: the compiler and its AST end with the pointer.
std::unique_ptr<clang::CompilerInstance> makeFreeable(clang::CompilerInstance &compiler);

} // namespace opencuda
