#pragma once

namespace clang {
class Preprocessor;
} // namespace clang

namespace llvm {
class Module;
}

namespace opencuda {

/// Has host code that calls a function whose meaning changed in CUDA 13 say whose headers it read.
void markCudaVersion(llvm::Module &host, clang::Preprocessor &preprocessor);

} // namespace opencuda
