#pragma once

#include "tools/migrate/model/Target.h"

namespace opencuda::migrate::rust {

extern const Target target;

} // namespace opencuda::migrate::rust
