// Texture and surface objects, whose handles are the driver's.
//
// CUDA 12's cudaResourceDesc ends where `res.pitch2D` does, so nothing here touches what follows.
#include "runtime/cuda/Arrays.h"

#include <algorithm>

using namespace opencuda::cudart;

namespace {

Status toDriverResource(const cudaResourceDesc *given, CUDA_RESOURCE_DESC &resource) {
  if (!given || unsigned(given->resType) > cudaResourceTypePitch2D)
    return cudaErrorInvalidValue;
  resource = {.resType = CUresourcetype(given->resType), .res = {.reserved = {}}};
  const auto &from = given->res;
  auto &to = resource.res;
  switch (given->resType) {
  case cudaResourceTypeArray:
    to.array.hArray = driverArray(from.array.array);
    return cudaSuccess;
  case cudaResourceTypeMipmappedArray:
    to.mipmap.hMipmappedArray = reinterpret_cast<CUmipmappedArray>(from.mipmap.mipmap);
    return cudaSuccess;
  case cudaResourceTypeLinear:
    to.linear.devPtr = deviceAddress(from.linear.devPtr);
    to.linear.sizeInBytes = from.linear.sizeInBytes;
    return toDriverFormat(&from.linear.desc, to.linear.format, to.linear.numChannels);
  default:
    to.pitch2D.devPtr = deviceAddress(from.pitch2D.devPtr);
    to.pitch2D.width = from.pitch2D.width;
    to.pitch2D.height = from.pitch2D.height;
    to.pitch2D.pitchInBytes = from.pitch2D.pitchInBytes;
    return toDriverFormat(&from.pitch2D.desc, to.pitch2D.format, to.pitch2D.numChannels);
  }
}

Status channelsOf(const CUDA_RESOURCE_DESC &resource, cudaChannelFormatDesc &desc) {
  const auto &res = resource.res;
  if (resource.resType == CU_RESOURCE_TYPE_LINEAR)
    return toChannelDesc(res.linear.format, res.linear.numChannels, desc);
  if (resource.resType == CU_RESOURCE_TYPE_PITCH2D)
    return toChannelDesc(res.pitch2D.format, res.pitch2D.numChannels, desc);
  CUarray array = res.array.hArray;
  if (resource.resType == CU_RESOURCE_TYPE_MIPMAPPED_ARRAY)
    TRY(driver().cuMipmappedArrayGetLevel(&array, res.mipmap.hMipmappedArray, 0));
  ArrayInfo info;
  TRY(describeArray(array, info));
  desc = info.desc;
  return cudaSuccess;
}

template <typename Query>
cudaError_t describeResource(cudaResourceDesc *answer, Query Driver::*query, CUtexObject object) {
  return inContext([&]() -> Status {
    if (!answer)
      return cudaErrorInvalidValue;
    CUDA_RESOURCE_DESC resource;
    cudaChannelFormatDesc desc;
    TRY((driver().*query)(&resource, object));
    TRY(channelsOf(resource, desc));
    const auto &from = resource.res;
    auto &to = answer->res;
    answer->resType = cudaResourceType(resource.resType);
    if (answer->resType == cudaResourceTypeArray)
      to.array = {reinterpret_cast<cudaArray_t>(from.array.hArray)};
    else if (answer->resType == cudaResourceTypeMipmappedArray)
      to.mipmap = {reinterpret_cast<cudaMipmappedArray_t>(from.mipmap.hMipmappedArray)};
    else if (answer->resType == cudaResourceTypeLinear)
      to.linear = {reinterpret_cast<void *>(from.linear.devPtr), desc, from.linear.sizeInBytes};
    else
      to.pitch2D = {reinterpret_cast<void *>(from.pitch2D.devPtr), desc, from.pitch2D.width,
                    from.pitch2D.height, from.pitch2D.pitchInBytes};
    return cudaSuccess;
  });
}

/// The driver has no codes for these, and would leave wide integers as they are.
Status checkReads(const CUDA_RESOURCE_DESC &resource, const cudaTextureDesc &sampling) {
  cudaChannelFormatDesc desc;
  TRY(channelsOf(resource, desc));
  if (desc.f == cudaChannelFormatKindFloat)
    return cudaSuccess;
  if (sampling.readMode == cudaReadModeNormalizedFloat)
    return desc.x == 32 ? cudaErrorInvalidNormSetting : cudaSuccess;
  bool filters =
      sampling.filterMode == cudaFilterModeLinear && resource.resType != CU_RESOURCE_TYPE_LINEAR;
  return filters ? cudaErrorInvalidFilterSetting : cudaSuccess;
}

constexpr std::pair<int cudaTextureDesc::*, unsigned> switches[] = {
    {&cudaTextureDesc::sRGB, CU_TRSF_SRGB},
    {&cudaTextureDesc::normalizedCoords, CU_TRSF_NORMALIZED_COORDINATES},
    {&cudaTextureDesc::disableTrilinearOptimization, CU_TRSF_DISABLE_TRILINEAR_OPTIMIZATION},
    {&cudaTextureDesc::seamlessCubemap, CU_TRSF_SEAMLESS_CUBEMAP}};

/// Copies the fields that the two APIs name and number alike.
template <typename To, typename From> To convertSampling(const From &from) {
  To to = {};
  auto assign = []<typename Field>(Field &field, auto value) { field = Field(value); };
  for (int axis = 0; axis < 3; ++axis)
    assign(to.addressMode[axis], from.addressMode[axis]);
  assign(to.filterMode, from.filterMode);
  assign(to.mipmapFilterMode, from.mipmapFilterMode);
  std::ranges::copy(from.borderColor, to.borderColor);
  to.maxAnisotropy = from.maxAnisotropy;
  to.mipmapLevelBias = from.mipmapLevelBias;
  to.minMipmapLevelClamp = from.minMipmapLevelClamp;
  to.maxMipmapLevelClamp = from.maxMipmapLevelClamp;
  return to;
}

} // namespace

cudaError_t cudaCreateTextureObject(cudaTextureObject_t *texture, const cudaResourceDesc *resDesc,
                                    const cudaTextureDesc *texDesc,
                                    const cudaResourceViewDesc *view) {
  return inContext([&]() -> Status {
    if (!texDesc || unsigned(texDesc->readMode) > cudaReadModeNormalizedFloat)
      return cudaErrorInvalidValue;
    CUDA_RESOURCE_DESC resource;
    TRY(toDriverResource(resDesc, resource));
    // A view may change the format, so with one it is for the driver to judge the reads.
    CUDA_RESOURCE_VIEW_DESC viewed = {};
    if (view)
      viewed = {.format = CUresourceViewFormat(view->format),
                .width = view->width,
                .height = view->height,
                .depth = view->depth,
                .firstMipmapLevel = view->firstMipmapLevel,
                .lastMipmapLevel = view->lastMipmapLevel,
                .firstLayer = view->firstLayer,
                .lastLayer = view->lastLayer};
    else
      TRY(checkReads(resource, *texDesc));
    auto sampling = convertSampling<CUDA_TEXTURE_DESC>(*texDesc);
    sampling.flags = texDesc->readMode == cudaReadModeElementType ? CU_TRSF_READ_AS_INTEGER : 0;
    for (auto [field, flag] : switches)
      sampling.flags |= texDesc->*field ? flag : 0;
    return driver().cuTexObjectCreate(texture, &resource, &sampling, view ? &viewed : nullptr);
  });
}

cudaError_t cudaDestroyTextureObject(cudaTextureObject_t texture) {
  return callDriver(&Driver::cuTexObjectDestroy, texture);
}

cudaError_t cudaGetTextureObjectResourceDesc(cudaResourceDesc *resDesc,
                                             cudaTextureObject_t texture) {
  return describeResource(resDesc, &Driver::cuTexObjectGetResourceDesc, texture);
}

cudaError_t cudaGetTextureObjectTextureDesc(cudaTextureDesc *texDesc, cudaTextureObject_t texture) {
  return inContext([&]() -> Status {
    if (!texDesc)
      return cudaErrorInvalidValue;
    CUDA_TEXTURE_DESC sampling;
    TRY(driver().cuTexObjectGetTextureDesc(&sampling, texture));
    *texDesc = convertSampling<cudaTextureDesc>(sampling);
    texDesc->readMode = sampling.flags & CU_TRSF_READ_AS_INTEGER ? cudaReadModeElementType
                                                                 : cudaReadModeNormalizedFloat;
    for (auto [field, flag] : switches)
      texDesc->*field = (sampling.flags & flag) != 0;
    return cudaSuccess;
  });
}

cudaError_t cudaDeviceGetTexture1DLinearMaxWidth(size_t *width, const cudaChannelFormatDesc *desc,
                                                 int device) {
  return onDevice(device, [&](const opencuda::loader::Device &found) -> Status {
    CUarray_format format;
    unsigned channels = 0;
    TRY(toDriverFormat(desc, format, channels));
    return driver().cuDeviceGetTexture1DLinearMaxWidth(width, format, channels, found.handle());
  });
}

cudaError_t cudaCreateSurfaceObject(cudaSurfaceObject_t *surface, const cudaResourceDesc *resDesc) {
  return inContext([&]() -> Status {
    CUDA_RESOURCE_DESC resource;
    TRY(toDriverResource(resDesc, resource));
    return driver().cuSurfObjectCreate(surface, &resource);
  });
}

cudaError_t cudaDestroySurfaceObject(cudaSurfaceObject_t surface) {
  return callDriver(&Driver::cuSurfObjectDestroy, surface);
}

cudaError_t cudaGetSurfaceObjectResourceDesc(cudaResourceDesc *resDesc,
                                             cudaSurfaceObject_t surface) {
  return describeResource(resDesc, &Driver::cuSurfObjectGetResourceDesc, surface);
}
