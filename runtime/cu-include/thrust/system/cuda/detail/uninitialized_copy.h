// Where Thrust sees Clang, its header of this name assigns to raw memory, on the belief that device
// code has no placement new. It has, so that one header is not shown Clang.
#pragma once

#include <thrust/distance.h>
#include <thrust/system/cuda/detail/parallel_for.h>

#pragma push_macro("_CCCL_CUDA_COMPILER_CLANG")
#ifdef _CCCL_VERSION_INVALID
#undef _CCCL_CUDA_COMPILER_CLANG
#define _CCCL_CUDA_COMPILER_CLANG() _CCCL_VERSION_INVALID()
#endif
#include_next <thrust/system/cuda/detail/uninitialized_copy.h>
#pragma pop_macro("_CCCL_CUDA_COMPILER_CLANG")
