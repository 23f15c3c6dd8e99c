// Prints kernels.rs.
#pragma once

#include "tools/migrate/model/Program.h"
#include "tools/migrate/rust/Expressions.h"

namespace opencuda::migrate::rust {

/// Each source has its own instance of a header's static kernel. Tells `crate` which are alike.
void findCopies(const device::Module &module, Crate &crate);

std::string printKernels(const Program &program, Crate &crate);

} // namespace opencuda::migrate::rust
