// cvt for the microscaling formats: floats of 4 and 6 bits, and the powers of two that scale them.
#pragma once

#include "runtime/vgpu/jit/Emitter.h"

namespace opencuda::vgpu::jit {

/// False if the instruction names none of these formats.
bool convertMicroscaled(Emitter &e);

} // namespace opencuda::vgpu::jit
