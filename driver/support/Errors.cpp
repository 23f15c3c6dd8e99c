#include "driver/support/Errors.h"

namespace opencuda {
namespace {

const std::error_code usageCode = std::make_error_code(std::errc::argument_out_of_domain);

} // namespace

llvm::Error usageError(const llvm::Twine &message) {
  return llvm::createStringError(usageCode, message);
}

llvm::Error alreadyReported() { return failure(""); }

int report(llvm::Error error) {
  int status = 0;
  llvm::handleAllErrors(std::move(error), [&](const llvm::ErrorInfoBase &info) {
    status = std::max(status, info.convertToErrorCode() == usageCode ? 2 : 1);
    if (const std::string message = info.message(); !message.empty())
      llvm::errs() << "opencuda: error: " << message << "\n";
  });
  return status;
}

void warn(const llvm::Twine &message) { llvm::errs() << "opencuda: warning: " << message << "\n"; }

} // namespace opencuda
