// The two APIs' ways to describe a texel.
#pragma once

#include "runtime/cuda/Entry.h"

namespace opencuda::cudart {

Status toDriverFormat(const cudaChannelFormatDesc *desc, CUarray_format &format,
                      unsigned &channels);
Status toChannelDesc(CUarray_format format, unsigned channels, cudaChannelFormatDesc &desc);

/// Arrays are the driver's handles under other types.
inline CUarray driverArray(cudaArray_const_t array) {
  return reinterpret_cast<CUarray>(const_cast<cudaArray_t>(array));
}

struct ArrayInfo {
  cudaChannelFormatDesc desc;
  cudaExtent extent;
  unsigned flags;

  size_t texelBytes() const { return (desc.x + desc.y + desc.z + desc.w) / 8; }
};

Status describeArray(CUarray array, ArrayInfo &info);

} // namespace opencuda::cudart
