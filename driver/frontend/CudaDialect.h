// Where Clang's CUDA is made to behave as nvcc's, or as OpenCUDA's.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class Preprocessor;
} // namespace clang

namespace llvm {
class Module;
}

namespace opencuda {

/// Lets a function declare __shared__ objects whose class has a constructor and inline PTX name
/// registers with one %, and words the refusal of a launch from device code. The consumer must see
/// the parse, and each declaration before the code generator does.
std::unique_ptr<clang::ASTConsumer> adaptCudaDialect();

/// Clang's headers write some atomics as assembly that is not volatile, which would be deleted
/// where its result is unused.
void keepAssemblyAtomics(llvm::Module &device);

/// Has host code that calls a function whose meaning changed in CUDA 13 say whose headers it read.
void markCudaVersion(llvm::Module &host, clang::Preprocessor &preprocessor);

} // namespace opencuda
