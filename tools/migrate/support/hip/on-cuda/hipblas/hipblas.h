#ifndef HIPBLAS_H
#define HIPBLAS_H

#include <cublas_v2.h>
#include <hip/hip_runtime.h>

#endif
