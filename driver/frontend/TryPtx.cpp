#include "driver/frontend/Frontend.h"
#include "driver/support/Errors.h"
#include "driver/support/Files.h"

namespace opencuda {

llvm::Error runStep(const step::TryPtx &attempt) {
  auto ptx = codegen::generatePtx(attempt.generate.options);
  if (ptx)
    return writeFile(attempt.generate.output, *ptx);
  warn(attempt.warning + toString(ptx.takeError()));
  return llvm::Error::success();
}

} // namespace opencuda
