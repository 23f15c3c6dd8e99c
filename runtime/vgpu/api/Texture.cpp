// Texture and surface objects.
#include "runtime/vgpu/api/Array.h"
#include "runtime/vgpu/api/Stream.h"

#include <bit>

namespace opencuda::vgpu::api {
namespace {

struct Object {
  ContextPointer context;
  CUDA_RESOURCE_DESC resource;
  CUDA_TEXTURE_DESC sampling = {};
  jit::Texture texture;
  /// Kernels may read these for as long as the object exists.
  std::vector<AllocationPointer> memory;
  CUtexObject handle = 0;
};

using ObjectPointer = std::shared_ptr<Object>;

[[clang::no_destroy]] Handles<CUtexObject, Object> objects("texture or surface object",
                                                           CUDA_ERROR_INVALID_VALUE);

void viewArray(Object &object, const Array &array) {
  object.texture.format = array.format;
  object.texture.isCube = array.shape.Flags & CUDA_ARRAY3D_CUBEMAP;
  object.texture.levels.push_back(array.image);
  object.memory.push_back(array.allocation);
}

bool isWithin(const Object &object, std::size_t size, CUdevice_attribute most) {
  return size && size <= std::size_t(attributeOf(object.context->device, most));
}

CUresult viewRows(Object &object, DeviceAddress address, std::size_t width, std::size_t height,
                  std::size_t pitch) {
  TRY(require(address % allocationAlignment == 0, "the pointer lacks the texture alignment"));
  const std::size_t bytes = (height - 1) * pitch + width * object.texture.format.bytes();
  object.memory.push_back(TRY(findRange(address, bytes)));
  object.texture.levels.push_back(
      {address, hostView(address), {std::int64_t(width), std::int64_t(height), 1}, pitch});
  return CUDA_SUCCESS;
}

CUresult viewLinear(Object &object) {
  const auto &linear = object.resource.res.linear;
  object.texture.format = TRY(texelFormat(linear.format, linear.numChannels));
  const std::size_t width = linear.sizeInBytes / object.texture.format.bytes();
  TRY(require(isWithin(object, width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH),
              "the texture is empty or too wide"));
  return viewRows(object, linear.devPtr, width, 1, 0);
}

CUresult viewPitched(Object &object) {
  const auto &rows = object.resource.res.pitch2D;
  object.texture.format = TRY(texelFormat(rows.format, rows.numChannels));
  TRY(require(
      isWithin(object, rows.width, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_WIDTH) &&
          isWithin(object, rows.height, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_HEIGHT) &&
          isWithin(object, rows.pitchInBytes, CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE2D_LINEAR_PITCH),
      "the texture is empty or too large"));
  const int alignment =
      attributeOf(object.context->device, CU_DEVICE_ATTRIBUTE_TEXTURE_PITCH_ALIGNMENT);
  TRY(require(rows.pitchInBytes % alignment == 0 &&
                  rows.pitchInBytes >= rows.width * object.texture.format.bytes(),
              "the pitch lacks the texture pitch alignment, or a row does not fit in it"));
  return viewRows(object, rows.devPtr, rows.width, rows.height, rows.pitchInBytes);
}

Checked<ObjectPointer> view(const CUDA_RESOURCE_DESC *resource) {
  const ContextPointer context = TRY(currentContext());
  TRY(require(resource && !resource->flags, "the resource is null, or has flags"));
  auto object = std::make_shared<Object>(Object{.context = context, .resource = *resource});
  switch (resource->resType) {
  case CU_RESOURCE_TYPE_ARRAY:
    viewArray(*object, *TRY(findArray(resource->res.array.hArray)));
    return object;
  case CU_RESOURCE_TYPE_MIPMAPPED_ARRAY:
    for (const ArrayPointer &level : TRY(findLevels(resource->res.mipmap.hMipmappedArray)))
      viewArray(*object, *level);
    return object;
  case CU_RESOURCE_TYPE_LINEAR:
    TRY(viewLinear(*object));
    return object;
  case CU_RESOURCE_TYPE_PITCH2D:
    TRY(viewPitched(*object));
    return object;
  }
  return fail(CUDA_ERROR_INVALID_VALUE, "there is no such type of resource");
}

CUresult applyCoordinates(jit::Texture &texture, const CUDA_TEXTURE_DESC &sampling) {
  texture.normalizedCoordinates = sampling.flags & CU_TRSF_NORMALIZED_COORDINATES;
  for (unsigned axis = 0; axis < 3; ++axis) {
    const CUaddress_mode mode = sampling.addressMode[axis];
    TRY(require(unsigned(mode) <= CU_TR_ADDRESS_MODE_BORDER, "there is no such address mode"));
    // Only normalised coordinates wrap and mirror.
    const bool applies = texture.normalizedCoordinates || mode == CU_TR_ADDRESS_MODE_BORDER;
    texture.addressModes[axis] = applies ? jit::AddressMode(mode) : jit::AddressMode::Clamp;
  }
  texture.border = std::bit_cast<decltype(texture.border)>(sampling.borderColor);
  texture.levelBias = sampling.mipmapLevelBias;
  texture.leastLevel = sampling.minMipmapLevelClamp;
  texture.greatestLevel = sampling.maxMipmapLevelClamp;
  return CUDA_SUCCESS;
}

CUresult applyValues(Object &object) {
  jit::Texture &texture = object.texture;
  const CUDA_TEXTURE_DESC &sampling = object.sampling;
  const jit::TexelFormat &format = texture.format;
  TRY(require(unsigned(sampling.filterMode | sampling.mipmapFilterMode) <= CU_TR_FILTER_MODE_LINEAR,
              "there is no such filter mode"));
  texture.normalizedValues = !(sampling.flags & CU_TRSF_READ_AS_INTEGER) && format.channelBytes < 4;
  texture.srgb = sampling.flags & CU_TRSF_SRGB && format.kind == jit::Channel::Unsigned &&
                 format.channelBytes == 1;
  texture.blendsTexels = sampling.filterMode && object.resource.resType != CU_RESOURCE_TYPE_LINEAR;
  texture.blendsLevels = sampling.mipmapFilterMode && texture.levels.size() > 1;
  if (texture.isCube && texture.blendsTexels && sampling.flags & CU_TRSF_SEAMLESS_CUBEMAP)
    return unsupported("seamless cubemap filtering");
  if (texture.levels.size() > 1 && sampling.maxAnisotropy > 1)
    return unsupported("anisotropic filtering");
  return require(format.kind == jit::Channel::Float || texture.normalizedValues ||
                     !(texture.blendsTexels || texture.blendsLevels),
                 "linear filtering needs texels that are read as floats");
}

CUresult publish(CUtexObject *handle, const ObjectPointer &object) {
  TRY(requireOutput(handle));
  const std::optional<std::uint64_t> published = jit::publishTexture(object->texture);
  if (!published)
    return fail(CUDA_ERROR_OUT_OF_MEMORY, "there are too many texture and surface objects");
  object->handle = *published;
  return give(handle, objects.add(object, object->handle));
}

Checked<ObjectPointer> findObject(CUtexObject handle, bool isSurface) {
  ObjectPointer object = TRY(objects.find(handle));
  TRY(require(object->texture.isSurface == isSurface, "a texture and a surface are mixed up"));
  return object;
}

CUresult destroy(CUtexObject handle, bool isSurface) {
  ENTER();
  if (!handle)
    return CUDA_SUCCESS;
  const ObjectPointer object = TRY(findObject(handle, isSurface));
  objects.remove(handle);
  // Kernels that are queued may use it.
  const CUresult status = synchronize(*object->context);
  jit::withdrawTexture(handle);
  return status;
}

} // namespace

void removeTextures(const Context &context) {
  objects.removeIf([&](const Object &object) {
    if (object.context.get() != &context)
      return false;
    jit::withdrawTexture(object.handle);
    return true;
  });
}

extern "C" {

CUresult cuTexObjectCreate(CUtexObject *handle, const CUDA_RESOURCE_DESC *resource,
                           const CUDA_TEXTURE_DESC *sampling,
                           const CUDA_RESOURCE_VIEW_DESC *resourceView) {
  ENTER();
  if (resourceView)
    return unsupported("resource views");
  TRY(require(sampling, "the description of the texture is null"));
  const ObjectPointer object = TRY(view(resource));
  object->sampling = *sampling;
  TRY(applyCoordinates(object->texture, *sampling));
  TRY(applyValues(*object));
  return publish(handle, object);
}

CUresult cuSurfObjectCreate(CUsurfObject *handle, const CUDA_RESOURCE_DESC *resource) {
  ENTER();
  TRY(require(resource && resource->resType == CU_RESOURCE_TYPE_ARRAY, "a surface needs an array"));
  const ArrayPointer array = TRY(findArray(resource->res.array.hArray));
  TRY(require(array->shape.Flags & CUDA_ARRAY3D_SURFACE_LDST,
              "the array was created without the flag for surfaces"));
  const ObjectPointer object = TRY(view(resource));
  object->texture.isSurface = true;
  return publish(handle, object);
}

CUresult cuTexObjectDestroy(CUtexObject handle) { return destroy(handle, false); }
CUresult cuSurfObjectDestroy(CUsurfObject handle) { return destroy(handle, true); }

CUresult cuTexObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUtexObject handle) {
  ENTER();
  return give(resource, TRY(findObject(handle, false))->resource);
}

CUresult cuSurfObjectGetResourceDesc(CUDA_RESOURCE_DESC *resource, CUsurfObject handle) {
  ENTER();
  return give(resource, TRY(findObject(handle, true))->resource);
}

CUresult cuTexObjectGetTextureDesc(CUDA_TEXTURE_DESC *sampling, CUtexObject handle) {
  ENTER();
  return give(sampling, TRY(findObject(handle, false))->sampling);
}

CUresult cuDeviceGetTexture1DLinearMaxWidth(size_t *width, CUarray_format format, unsigned channels,
                                            CUdevice device) {
  ENTER();
  TRY(texelFormat(format, channels));
  return give(width, attributeOf(*TRY(findDevice(device)),
                                 CU_DEVICE_ATTRIBUTE_MAXIMUM_TEXTURE1D_LINEAR_WIDTH));
}
}

} // namespace opencuda::vgpu::api
