// The OpenMP device pass over a .cu file, which Clang by itself does not have.
//
// The file is analysed as CUDA device code, so a __host__ __device__ function takes its device
// branch and may use any device intrinsic. Code is then generated as if CUDA were off, because
// CUDA's device side drops the host functions that target regions sit in.
#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace opencuda {

/// Wraps code generation for that pass. The two models have separate device modules, so a target
/// region that uses a CUDA variable, itself or through a callee, is an error.
std::unique_ptr<clang::ASTConsumer>
generateRegionsOfCudaFile(clang::CompilerInstance &compiler,
                          std::unique_ptr<clang::ASTConsumer> generator);

} // namespace opencuda
