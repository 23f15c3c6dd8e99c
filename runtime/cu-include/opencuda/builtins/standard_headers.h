// The headers that every source gets unasked. None of them asks which GPU it is compiled for.
#pragma once

#include <opencuda/builtins/math_declarations.h>

// With this set, the C and C++ libraries leave out __float128, which the device lacks.
#ifndef __CUDACC__
#define __CUDACC__ 1
#endif

#include <climits>
#include <cmath>
#include <cstdlib>
#include <ctype.h>
#include <limits>
#include <math.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

// nvcc reads these only in the device's pass.
#ifdef __CUDA_ARCH__
#include <assert.h>
#include <stdio.h>
#endif

// Libraries that see Clang count on this header. Under nvcc a program must ask for it, and may tell
// by CUDA_VERSION whether it has.
#ifndef __NVCC__
#include <cuda.h>
#endif
