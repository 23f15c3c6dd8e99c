// For OpenMP programs, whose checks would also pass if their target regions ran on the host.
#pragma once

#include "check.h"

#include <omp.h>

static inline void requireDevice(void) {
  int ranOnDevice = 0;
#pragma omp target map(from : ranOnDevice)
  ranOnDevice = !omp_is_initial_device();
  CHECK(ranOnDevice);
}
