#include "driver/migrate/sycl/Sycl.h"

namespace opencuda::migrate::sycl {

const Target target = {.name = "sycl", .title = "SYCL"};

} // namespace opencuda::migrate::sycl
