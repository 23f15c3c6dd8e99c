#include "driver/migrate/opencl/kernels/Kernels.h"

namespace opencuda::migrate::opencl {

Kernels printKernels(const Program &) { return {}; }

} // namespace opencuda::migrate::opencl
