// The functions and variables that nvcc gives every source, with a toolkit or without one.
#pragma once

#include <opencuda/builtins/standard_headers.h>

#include <opencuda/builtins/runtime_api.h>

/// The host's pass parses every kernel, so it has everything.
#ifdef __CUDA_ARCH__
#define __OPENCUDA_HAS_SM(number) (__CUDA_ARCH__ >= (number) * 10)
#else
#define __OPENCUDA_HAS_SM(number) 1
#endif

// Clang has the older intrinsics. Its clock() has the wrong type.
#pragma push_macro("CUDA_VERSION")
#undef CUDA_VERSION
#define CUDA_VERSION CUDART_VERSION
#include <__clang_cuda_libdevice_declares.h>
#define clock __opencuda_unused_clock
#include <__clang_cuda_device_functions.h>
#undef clock
#pragma pop_macro("CUDA_VERSION")

#include <opencuda/builtins/addresses.h>
#include <opencuda/builtins/arithmetic.h>
#include <opencuda/builtins/atomics.h>
#include <opencuda/builtins/c_library.h>
#include <opencuda/builtins/cache_hints.h>
#include <opencuda/builtins/cuda_math.h>
#include <opencuda/builtins/dpx.h>
#include <opencuda/builtins/host_math.h>
#include <opencuda/builtins/threads.h>
#include <opencuda/builtins/warp.h>

#if __cplusplus >= 201103L
#include <opencuda/builtins/ordered_atomics.h>
#include <opencuda/builtins/surfaces.h>
#endif

#include <__clang_cuda_complex_builtins.h>
