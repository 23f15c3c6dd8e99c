#include "driver/migrate/hip/Hip.h"

namespace opencuda::migrate::hip {

const Target target = {.name = "hip", .title = "HIP"};

} // namespace opencuda::migrate::hip
