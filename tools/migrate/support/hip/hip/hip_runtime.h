// AMD's header, with threadIdx.x and its kin as plain numbers. HIP 5.2 has objects that convert to
// one, which goes wrong in printf, in templates, with `auto` and in casts to an enumeration.
#pragma once

#include <hip/hip_version.h>

#if !defined(__HIP__) || HIP_VERSION_MAJOR >= 6
#include_next <hip/hip_runtime.h>
#else

// This has fields and parameters of the same names, which must keep them.
#include <hip/hip_runtime_api.h>

#define threadIdx amdThreadIdx
#define blockIdx amdBlockIdx
#define blockDim amdBlockDim
#define gridDim amdGridDim
#include_next <hip/hip_runtime.h>
#undef threadIdx
#undef blockIdx
#undef blockDim
#undef gridDim

#define HIP_PLAIN_COORDINATES(name, source)                                                        \
  static constexpr struct {                                                                        \
    __device__ unsigned getX() const { return (source).x; }                                        \
    __device__ unsigned getY() const { return (source).y; }                                        \
    __device__ unsigned getZ() const { return (source).z; }                                        \
    __declspec(property(get = getX)) unsigned x;                                                   \
    __declspec(property(get = getY)) unsigned y;                                                   \
    __declspec(property(get = getZ)) unsigned z;                                                   \
    __device__ operator dim3() const { return dim3(x, y, z); }                                     \
    __device__ operator uint3() const { return make_uint3(x, y, z); }                              \
  } name {                                                                                         \
  }

HIP_PLAIN_COORDINATES(threadIdx, amdThreadIdx);
HIP_PLAIN_COORDINATES(blockIdx, amdBlockIdx);
HIP_PLAIN_COORDINATES(blockDim, amdBlockDim);
HIP_PLAIN_COORDINATES(gridDim, amdGridDim);

#endif
