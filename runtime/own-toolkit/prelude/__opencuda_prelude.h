// Read before every .cu file when there is no toolkit: what nvcc declares without being asked.
// Clang's own headers supply the math functions and most intrinsics, and need this order.
#pragma once

#include <__opencuda_macros.h>

// The device's overloads must be declared before the standard library's constexpr ones.
#include <__clang_cuda_math_forward_declares.h>

// With this set, the C and C++ libraries leave out __float128, which the device lacks.
#define __CUDACC__

#include <climits>
#include <cmath>
#include <cstdlib>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include <cuda.h>
#include <cuda_runtime.h>

#include <__clang_cuda_builtin_vars.h>
#include <__clang_cuda_libdevice_declares.h>

#include <__clang_cuda_device_functions.h>
#include <__clang_cuda_math.h>

#include <opencuda/device_atomics.h>
#include <opencuda/device_library.h>
#include <opencuda/device_math.h>

#include <__clang_cuda_cmath.h>
#include <__clang_cuda_complex_builtins.h>
#include <__clang_cuda_intrinsics.h>

// Clang defines the device's operator new and delete in its wrapper of this header.
#include <new>

#include <__opencuda_language.h>

#include <__opencuda_nvcc.h>

#include <__opencuda_macros.h>

/// What Clang makes of <<<>>>.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared = 0,
                                                void *stream = nullptr);

// Clang looks this name up for every kernel, also where a macro has given it the per-thread suffix.
#ifdef cudaLaunchKernel
#pragma push_macro("cudaLaunchKernel")
#undef cudaLaunchKernel
extern "C" cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t);
#pragma pop_macro("cudaLaunchKernel")
#endif

#define __OPENCUDA_AS_VECTORS(variable)                                                            \
  __device__ inline __cuda_builtin_##variable##_t::operator dim3() const { return {x, y, z}; }     \
  __device__ inline __cuda_builtin_##variable##_t::operator uint3() const { return {x, y, z}; }
__OPENCUDA_AS_VECTORS(threadIdx)
__OPENCUDA_AS_VECTORS(blockIdx)
__OPENCUDA_AS_VECTORS(blockDim)
__OPENCUDA_AS_VECTORS(gridDim)
