// In a pass for the GPU, __cpuidex is a built-in function, and Clang's header must not define it.
// The header knows such a pass by a macro that opencuda-nvcc hides.
#pragma once

#if defined(__CUDA_ARCH__) && !defined(__NVPTX__)
#define __NVPTX__ 1
#include_next <cpuid.h>
#undef __NVPTX__
#else
#include_next <cpuid.h>
#endif
