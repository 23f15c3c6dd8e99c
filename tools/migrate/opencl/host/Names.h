// What CUDA's names become in the host program. tools/migrate/support/opencl declares the `ocl`
// ones.
#pragma once

#include "tools/migrate/model/CudaProgram.h"

namespace opencuda::migrate::opencl {

struct HostName {
  llvm::StringRef cuda;
  /// Empty if it stays as it is, or `hint`.
  llvm::StringRef to = {};
  /// A digit for each argument that the counterpart does not take.
  llvm::StringRef dropped = {};
  /// If set, each use gets this as a warning.
  llvm::StringRef caveat = {};
  /// The support header that declares it, if that is not ocl.h.
  llvm::StringRef header = {};
};

/// For a call that only tunes CUDA, or an attribute that means nothing on the host: it goes.
constexpr llvm::StringRef hint = "(nothing)";
constexpr llvm::StringRef mathHeader = "ocl_math.h";
/// Stands for __CUDACC__, and is defined by the sources that were CUDA's.
constexpr llvm::StringRef sourceMacro = "OCL_WITH_KERNELS";
/// Stands for CUDART_VERSION, so that the branches that were translated are those that are taken.
constexpr llvm::StringRef versionMacro = "OCL_FROM_CUDA_VERSION";

std::optional<HostName> findHostName(llvm::StringRef cuda);
std::optional<HostName> findHostName(const Use &use);

std::vector<std::pair<std::string, std::string>> listHostNames();

} // namespace opencuda::migrate::opencl
