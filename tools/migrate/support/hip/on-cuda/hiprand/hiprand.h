#ifndef HIPRAND_H_
#define HIPRAND_H_

#include <curand.h>
#include <hip/hip_runtime.h>

#endif
