// The last of the macros that tell nvcc from Clang. The driver's flags settle the others, but
// Clang's headers must be read before these change.
#pragma once

#ifdef __NVCC__
#undef __CLANG_GPU_APPROX_TRANSCENDENTALS__
#if defined(__CUDA_ARCH__) && !defined(CUDA_DOUBLE_MATH_FUNCTIONS)
#define CUDA_DOUBLE_MATH_FUNCTIONS 1
#endif
#endif
