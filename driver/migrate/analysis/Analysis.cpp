#include "driver/migrate/analysis/Analysis.h"

#include "driver/support/Errors.h"

namespace opencuda::migrate {

llvm::Expected<Program> analyse(std::vector<Unit>, llvm::StringRef) {
  return failure("the analysis for migrate is not implemented");
}

} // namespace opencuda::migrate
