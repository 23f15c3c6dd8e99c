#include "driver/migrate/opencl/warps/Intrinsics.h"

namespace opencuda::migrate::opencl {

std::optional<IntrinsicSpelling> Intrinsics::spell(const device::Expression &,
                                                   llvm::ArrayRef<llvm::StringRef>) {
  return std::nullopt;
}

std::vector<std::pair<std::string, std::string>> listIntrinsics() { return {}; }

} // namespace opencuda::migrate::opencl
