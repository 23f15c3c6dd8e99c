#pragma once

#include "tools/migrate/model/Target.h"

namespace opencuda::migrate::sycl {

extern const Target target;

} // namespace opencuda::migrate::sycl
