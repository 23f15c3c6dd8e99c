// The keywords of the kernel language. Outside CUDA sources, those that place code or data mean
// nothing, so that a header can serve both.
#pragma once

#ifdef __CUDA__
#define __OPENCUDA_IN_CUDA(...) __attribute__((__VA_ARGS__))
#else
#define __OPENCUDA_IN_CUDA(...)
#endif

#define __host__ __OPENCUDA_IN_CUDA(host)
#define __device__ __OPENCUDA_IN_CUDA(device)
#define __global__ __OPENCUDA_IN_CUDA(global)
#define __shared__ __OPENCUDA_IN_CUDA(shared)
#define __constant__ __OPENCUDA_IN_CUDA(constant)
#define __grid_constant__ __OPENCUDA_IN_CUDA(grid_constant)
#define __launch_bounds__(...) __OPENCUDA_IN_CUDA(launch_bounds(__VA_ARGS__))
#define __cluster_dims__(...) __OPENCUDA_IN_CUDA(cluster_dims(__VA_ARGS__))
// For CUDA sources, __opencuda_language.h gives it its meaning.
#define __managed__

#define __forceinline__ __inline__ __attribute__((always_inline))
#define __align__(bytes) __attribute__((aligned(bytes)))

#define CUDARTAPI
#define CUDART_CB

/// For the small functions of these headers.
#define __OPENCUDA_ANYWHERE static __forceinline__ __host__ __device__
#define __OPENCUDA_DEVICE static __forceinline__ __device__
