#include "driver/diagnostics/Capture.h"

#include "driver/support/Process.h"

#include <unistd.h>

namespace opencuda::diagnostics {

llvm::Expected<std::vector<Diagnostic>> capture(llvm::function_ref<void()> action) {
  auto errors = Capture::create();
  if (!errors)
    return errors.takeError();
  errors->replaceDuring(STDERR_FILENO, action);
  return parse(errors->text());
}

} // namespace opencuda::diagnostics
