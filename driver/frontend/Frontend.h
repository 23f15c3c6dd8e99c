// Clang's front end, run in this process. Each job has a process of its own, so LLVM's global
// options are set at most once.
#pragma once

#include "driver/plan/Plan.h"

namespace opencuda {

/// On a job's standard error, a diagnostic with its notes is framed as
/// START key KEY_END text END, and the key is the same in every pass that finds it.
namespace framing {
inline constexpr char start = '\1';
inline constexpr char keyEnd = '\2';
inline constexpr char end = '\3';
} // namespace framing

llvm::Error runStep(const step::Parse &parse);
llvm::Error runStep(const step::Preprocess &pass);
llvm::Error runStep(const step::DigestPasses &digest);
llvm::Error runStep(const step::RunClang &run);
llvm::Error runStep(const step::WriteDependencies &write);

/// The standard and toolkit headers that a source includes before anything else.
std::vector<std::string> findLeadingHeaders(const std::string &source);

} // namespace opencuda
