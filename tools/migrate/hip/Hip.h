#pragma once

#include "tools/migrate/model/Target.h"

namespace opencuda::migrate::hip {

extern const Target target;

} // namespace opencuda::migrate::hip
