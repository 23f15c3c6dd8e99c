#include "driver/nvcc/GnuFlags.h"

#include "driver/nvcc/Warnings.h"

#include <llvm/Support/Regex.h>

namespace opencuda::nvcc {
namespace {

using llvm::StringRef;

/// What follows "-f" or "-fno-" in flags that tune g++'s optimiser or its messages, or ask for what
/// Clang does anyway. No program's meaning depends on them.
constexpr StringRef tunings[] = {
    "aggressive-loop-optimizations", "analyzer", "branch-", "caller-saves", "code-hoisting",
    "compare-debug", "concepts", "conserve-stack", "constexpr-cache-depth", "constexpr-loop-limit",
    "crossjumping", "cse-", "dce", "devirtualize", "diagnostics-format",
    "diagnostics-generate-patch", "diagnostics-path-", "diagnostics-plain-output",
    "diagnostics-show-caret", "diagnostics-show-labels", "diagnostics-urls", "dse", "dump-",
    "early-inlining", "enforce-eh-specs", "expensive-optimizations", "ext-numeric-literals",
    "forward-propagate", "gcse", "gnu-unique", "graphite", "guess-branch-probability",
    "if-conversion", "inline-limit", "inline-small-functions", "inline-functions-called-once",
    "ipa-", "ira-", "isolate-", "ivopts", "large-source-files", "lifetime-dse",
    "live-range-shrinkage", "loop-", "modulo-sched", "move-loop-", "opt-info", "optimize-strlen",
    "partial-inlining", "peel-loops", "peephole", "predictive-commoning", "prefetch-loop-arrays",
    "pretty-templates", "rename-registers", "reorder-", "sched", "section-anchors", "shrink-wrap",
    "simd-cost-model", "split-loops", "split-paths", "split-wide-types", "stack-reuse", "tracer",
    "track-macro-expansion", "tree-", "unroll-all-loops", "unswitch-loops", "var-tracking",
    "variable-expansion-in-unroller", "vect-cost-model", "web",
    // Clang would write objects that only its own linker reads, and cannot read g++'s profiles.
    "lto", "fat-lto-objects", "use-linker-plugin", "whole-program", "profile-correction",
    "profile-partial-training"};

/// The starts of other such flags.
constexpr StringRef otherTunings[] = {"-gstatement-frontiers",
                                      "-gno-statement-frontiers",
                                      "-gvariable-location-views",
                                      "-gno-variable-location-views",
                                      "-maccumulate-outgoing-args",
                                      "-mavx256-split-",
                                      "-mno-avx256-split-",
                                      "-mbranch-cost=",
                                      "-minline-stringops-dynamically",
                                      "-mstringop-strategy=",
                                      "-static-libasan",
                                      "-static-liblsan",
                                      "-static-libtsan",
                                      "-static-libubsan"};

/// The start of a flag of g++'s, and Clang's for it.
constexpr std::pair<StringRef, StringRef> renamed[] = {
    {"-fconstexpr-ops-limit=", "-fconstexpr-steps="},
    {"-fcx-fortran-rules", "-fcomplex-arithmetic=improved"},
    {"-fmax-errors=", "-ferror-limit="},
    {"-fsanitize=bounds-strict", "-fsanitize=bounds"},
};

bool isTuning(StringRef flag) {
  const auto starts = [&](StringRef start) { return flag.starts_with(start); };
  if (flag.consume_front("-fno-") || flag.consume_front("-f"))
    return llvm::any_of(tunings, starts) && flag != "tree-vectorize";
  return llvm::any_of(otherTunings, starts);
}

} // namespace

void addHostFlag(Request &request, StringRef flag) {
  const StringRef previous = request.words.empty() ? StringRef() : request.words.back();
  if (llvm::is_contained({"-Xarch_device", "-Xarch_host", "-Xclang", "-Xlinker", "-mllvm"},
                         previous)) {
    request.words.push_back(flag.str());
    return;
  }
  if (isTuning(flag) || addWarningSet(request, flag))
    return;
  for (const auto &[theirs, ours] : renamed)
    if (flag.consume_front(theirs)) {
      request.words.push_back((ours + flag).str());
      return;
    }
  // The planner keeps the host's flags from kernels. These would change target regions too.
  const llvm::Regex hostOnly("^(-Ofast|-pg|--coverage|-f(no-)?(fast-math|finite-math-only|"
                             "unsafe-math-optimizations|associative-math|reciprocal-math|"
                             "fp-contract=.*|instrument-functions))$");
  if (hostOnly.match(flag))
    request.words.emplace_back("-Xarch_host");
  request.words.push_back(flag.str());
}

} // namespace opencuda::nvcc
