// Prints kernels.rs.
#pragma once

#include "tools/migrate/model/CudaProgram.h"
#include "tools/migrate/rust/Expressions.h"

namespace opencuda::migrate::rust {

/// Each source has its own instance of a header's static kernel. Tells `crate` which are alike.
void findCopies(const device::Module &module, Crate &crate);

std::string printKernels(const CudaProgram &program, Crate &crate);

} // namespace opencuda::migrate::rust
