// CUDA arrays. Each is an allocation of packed rows whose address no caller is told.
#pragma once

#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/jit/host/Texture.h"

namespace opencuda::vgpu::api {

struct Array {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  jit::TexelFormat format;
  jit::Image image;
  AllocationPointer allocation;
  /// It goes when its mipmapped array does.
  bool isLevel = false;
};

using ArrayPointer = std::shared_ptr<Array>;

Checked<jit::TexelFormat> texelFormat(CUarray_format format, unsigned channels);

Checked<ArrayPointer> findArray(CUarray handle);
Checked<std::vector<ArrayPointer>> findLevels(CUmipmappedArray handle);

void removeArrays(const Context &context);
void removeTextures(const Context &context);

} // namespace opencuda::vgpu::api
