#include "driver/migrate/opencl/OpenCl.h"

namespace opencuda::migrate::opencl {

const Target target = {.name = "opencl", .title = "OpenCL"};

} // namespace opencuda::migrate::opencl
