// Prints kernels.rs.
#pragma once

#include "driver/migrate/model/Program.h"
#include "driver/migrate/rust/Expressions.h"

namespace opencuda::migrate::rust {

std::string printKernels(const Program &program, Crate &crate);

} // namespace opencuda::migrate::rust
