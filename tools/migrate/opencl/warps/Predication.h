// Makes every work-item of a group reach each collective. Control flow that only some would follow
// there becomes flags, which guard the statements between the collectives.
#pragma once

#include "tools/migrate/opencl/warps/Lowering.h"

namespace opencuda::migrate::opencl {

/// The functions' private variables must be among `lowered.locals`.
void predicateCollectives(const device::Module &module, Lowered &lowered);

} // namespace opencuda::migrate::opencl
