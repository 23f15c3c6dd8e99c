#pragma once

#include <memory>

namespace clang {
class ASTConsumer;
class DiagnosticsEngine;
} // namespace clang

namespace opencuda {

/// Warns of the OpenMP clauses for which Clang accepts the program and then does not move the
/// value.
std::unique_ptr<clang::ASTConsumer> warnOfLostValues(clang::DiagnosticsEngine &diagnostics);

} // namespace opencuda
