#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class DiagnosticsEngine;
} // namespace clang

namespace opencuda {

/// For the OpenMP device pass over a .cu file. The two models have separate device modules, so a
/// target region that uses a CUDA variable, itself or through a callee, is an error.
std::unique_ptr<clang::ASTConsumer>
refuseCudaVariablesInRegions(clang::DiagnosticsEngine &diagnostics);

} // namespace opencuda
