// Ties the process and its threads to devices: the one that OPENCUDA_BIND gives is OpenMP's default
// device, and a thread that has no CUDA context gets that of the device it uses.
#pragma once

#include "runtime/loader/Device.h"

namespace opencuda::openmp {

/// Makes the device's primary context current if this thread has none. CUDA-aware MPI, like any
/// user of the Driver API, needs one to work with device addresses.
void lendContext(loader::Device &device);

/// Under OPENCUDA_BIND, does that for the bound device, in time for MPI_Init. The virtual GPU
/// suits itself to the images, so call it once there are some.
void lendBoundContext();

} // namespace opencuda::openmp
