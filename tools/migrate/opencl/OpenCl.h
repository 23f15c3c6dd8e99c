#pragma once

#include "tools/migrate/model/Target.h"

namespace opencuda::migrate::opencl {

extern const Target target;

} // namespace opencuda::migrate::opencl
