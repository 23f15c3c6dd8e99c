// From the front end's device bitcode to PTX for one architecture.
#pragma once

#include "offload/image/Image.h"

#include <llvm/Support/Error.h>

#include <string>
#include <vector>

namespace opencuda::codegen {

/// Our passes, in the order in which they run. Those that start with omp- or cuda- are for
/// that model alone.
inline constexpr std::string_view passNames[] = {
    "link",           "omp-prepare",      "omp-locals",
    "omp-tasks",      "omp-modes",        "omp-sharing",
    "omp-distribute", "omp-regions",      "omp-indirect-calls",
    "omp-runtime",    "omp-thread-state", "cuda-long-double",
    "math",           "cuda-dialect",     "optimize",
    "long-double",    "printf",           "late-library",
    "fusion",         "caller-lines",     "omp-local-atomics",
    "wide-loads",     "strided-loops",    "vectorize",
    "atomics"};

/// What to do with the IR after each of our passes.
struct Tracing {
  std::vector<std::string> printAfter;
  /// If named, the start of the path of a file for each pass.
  std::string savePrefix;
  bool verifies = false;
};

struct Options {
  image::Model model = image::Model::Cuda;
  targets::Arch arch;
  /// The newest PTX that the assembler knows; the driver lowers `.version` afterwards.
  targets::PtxVersion ptxVersion;
  /// 0 to 3.
  unsigned optimization = 3;
  /// Whether a multiply and an add may be fused (-ffp-contract).
  bool fuseMultiplyAdd = true;
  /// Single-precision division: -prec-div=false keeps the full range, and --use_fast_math does not.
  enum class Division { Fast, FullRange, Precise };
  Division division = Division::Precise;
  bool preciseSquareRoot = true;
  /// The limit for each kernel that has none of its own, or 0.
  unsigned maxRegisters = 0;
  /// Whether external functions stay even if no kernel calls them.
  bool keepFunctions = false;
  /// Unoptimised bitcode files, one per translation unit, each for `arch` or an older one.
  std::vector<std::string> inputs;
  /// Math library bitcode (libdevice).
  std::string mathLibrary;
  /// Our OpenMP device runtime; used for Model::OpenMP.
  std::string deviceRuntime;
  /// The pattern of -Rpass=, or empty.
  std::string remarks;
  /// Stop once the remarks on OpenMP regions are printed, and return no PTX. The inputs may then be
  /// part of a program; a function that they do not define is taken to have no parallel region.
  bool remarksOnly = false;
  /// The values of -mllvm.
  std::vector<std::string> llvmOptions;
  Tracing tracing;
};

/// Sets LLVM's options, for all that this process goes on to do.
llvm::Error useLlvmOptions(llvm::ArrayRef<std::string> options);

/// Links, optimises and lowers. A reference to a function or variable that nothing defines is an
/// error that names it. Warnings and remarks go to stderr, worded alike for every architecture so
/// that the driver can print each once.
llvm::Expected<std::string> generatePtx(const Options &options);

} // namespace opencuda::codegen
