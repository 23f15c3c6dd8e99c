// The control variables that a device starts with. They come from the environment and not from
// libomp, whose copies are the host's and change with the host's omp_set_* calls.
#pragma once

#include "offload/abi/Device.h"

namespace opencuda::openmp {

/// A malformed value gives the default; libomp has already warned of it.
device::Settings readDeviceSettings();

} // namespace opencuda::openmp
