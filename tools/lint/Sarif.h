#pragma once

#include "driver/lint/checker/Finding.h"

namespace opencuda::lint {

/// A SARIF 2.1.0 log. A file under the current folder is named relative to it, as code hosts need.
std::string toSarif(llvm::ArrayRef<Finding> findings);

} // namespace opencuda::lint
