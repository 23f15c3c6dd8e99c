// The user's files as plain C++, which launches the kernels of kernels.rs.
#pragma once

#include "tools/migrate/model/Target.h"
#include "tools/migrate/rust/Names.h"

namespace opencuda::migrate::rust {

Translation rewriteHost(const CudaProgram &program, const Names &names);

} // namespace opencuda::migrate::rust
