// The toolkit's Runtime API and types, without the device functions that its headers would declare
// for nvcc. A program that includes one of those headers finds it already read.
#pragma once

#define __COMMON_FUNCTIONS_H__
#define __DEVICE_ATOMIC_FUNCTIONS_H__
#define __DEVICE_DOUBLE_FUNCTIONS_H__
#define __DEVICE_FUNCTIONS_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __MATH_FUNCTIONS_H__
#define __SM_100_RT_H__
#define __SM_20_ATOMIC_FUNCTIONS_H__
#define __SM_20_INTRINSICS_H__
#define __SM_30_INTRINSICS_H__
#define __SM_32_ATOMIC_FUNCTIONS_H__
#define __SM_32_INTRINSICS_H__
#define __SM_35_ATOMIC_FUNCTIONS_H__
#define __SM_35_INTRINSICS_H__
#define __SM_60_ATOMIC_FUNCTIONS_H__
#define __SM_61_INTRINSICS_H__
#define __SM_70_RT_H__
#define __SM_80_RT_H__
#define __SM_90_RT_H__
#define __SURFACE_INDIRECT_FUNCTIONS_H__
#define __TEXTURE_INDIRECT_FUNCTIONS_H__

// Clang checks the bodies of kernels in the host's pass too, so that pass needs the device's part
// of the API as well.
#pragma push_macro("__CUDA_ARCH__")
#ifndef __CUDA_ARCH__
#define __CUDA_ARCH__ 9999
#endif
#pragma push_macro("__NV_NO_HOST_COMPILER_CHECK")
#undef __NV_NO_HOST_COMPILER_CHECK
#define __NV_NO_HOST_COMPILER_CHECK 1
#pragma push_macro("nv_weak")
#define nv_weak weak
#include <cuda_runtime.h>
#pragma pop_macro("nv_weak")
#pragma pop_macro("__NV_NO_HOST_COMPILER_CHECK")
#pragma pop_macro("__CUDA_ARCH__")

/// What Clang makes of <<<>>>.
extern "C" unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block = 1, size_t shared = 0,
                                                void *stream = 0);

// Clang looks this name up for every kernel, also where a macro has given it the per-thread suffix.
#ifdef cudaLaunchKernel
#pragma push_macro("cudaLaunchKernel")
#undef cudaLaunchKernel
extern "C" cudaError_t cudaLaunchKernel(const void *, dim3, dim3, void **, size_t, cudaStream_t);
#pragma pop_macro("cudaLaunchKernel")

// A kernel's stub then calls the symbol of that name, so this file gets one of its own.
namespace __opencuda {
static cudaError_t launchPerThread(const void *, dim3, dim3, void **, size_t,
                                   cudaStream_t) __asm__("cudaLaunchKernel");
__attribute__((used)) static cudaError_t launchPerThread(const void *__kernel, dim3 __grid,
                                                         dim3 __block, void **__arguments,
                                                         size_t __shared, cudaStream_t __stream) {
  return cudaLaunchKernel_ptsz(__kernel, __grid, __block, __arguments, __shared, __stream);
}
} // namespace __opencuda
#endif
