// What Clang's CUDA wrapper reads first, in its order and under its macros. It is half of the
// prelude and the same for every architecture, so the driver precompiles it once for them all.
#pragma once

#include <__opencuda_macros.h>

#include <__clang_cuda_math_forward_declares.h>
#define __CUDACC__
#include <climits>
#include <cmath>
#include <cstdlib>
#include <stdlib.h>
#include <string.h>
#undef __CUDACC__
#include <cuda.h>

#include <__opencuda_macros.h>
