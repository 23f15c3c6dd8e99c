// Parses a program's sources as the compiler would, and gives the model that all targets read.
#pragma once

#include "tools/migrate/model/CudaProgram.h"
#include "tools/sources/Units.h"

namespace opencuda::migrate {

/// Files keep their paths below `root`; headers from elsewhere get folders of their own. A source
/// that does not parse is an error, and the compiler's messages go to standard error.
llvm::Expected<CudaProgram> analyse(const std::vector<Unit> &units, llvm::StringRef root);

} // namespace opencuda::migrate
