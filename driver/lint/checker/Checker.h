// Runs the rules on what a pass of the front end has parsed.
#pragma once

#include "driver/lint/checker/Finding.h"

#include <memory>

namespace clang {
class ASTConsumer;
class CompilerInstance;
} // namespace clang

namespace opencuda::lint {

/// Fills `outcome` at the end of the file. It must come before a consumer that frees the AST.
std::unique_ptr<clang::ASTConsumer> createChecker(clang::CompilerInstance &compiler,
                                                  const Request &request, Outcome &outcome);

} // namespace opencuda::lint
