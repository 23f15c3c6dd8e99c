// CUDA arrays, plain and mipmapped.
#include "runtime/cuda/Arrays.h"

#include "runtime/loader/Log.h"

#include <algorithm>

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

struct Format {
  CUarray_format format;
  cudaChannelFormatKind kind;
  int bits;
};

constexpr Format formats[] = {{CU_AD_FORMAT_UNSIGNED_INT8, cudaChannelFormatKindUnsigned, 8},
                              {CU_AD_FORMAT_UNSIGNED_INT16, cudaChannelFormatKindUnsigned, 16},
                              {CU_AD_FORMAT_UNSIGNED_INT32, cudaChannelFormatKindUnsigned, 32},
                              {CU_AD_FORMAT_SIGNED_INT8, cudaChannelFormatKindSigned, 8},
                              {CU_AD_FORMAT_SIGNED_INT16, cudaChannelFormatKindSigned, 16},
                              {CU_AD_FORMAT_SIGNED_INT32, cudaChannelFormatKindSigned, 32},
                              {CU_AD_FORMAT_HALF, cudaChannelFormatKindFloat, 16},
                              {CU_AD_FORMAT_FLOAT, cudaChannelFormatKindFloat, 32}};

Status refuseFormat() {
  loader::printErrorOnce("compressed, planar and normalised channel formats are not supported");
  return cudaErrorNotSupported;
}

/// The two APIs number their array flags alike.
Status toShape(const cudaChannelFormatDesc *desc, cudaExtent extent, unsigned flags,
               CUDA_ARRAY3D_DESCRIPTOR &shape) {
  shape.Width = extent.width;
  shape.Height = extent.height;
  shape.Depth = extent.depth;
  shape.Flags = flags;
  return toDriverFormat(desc, shape.Format, shape.NumChannels);
}

CUmipmappedArray driverMipmap(cudaMipmappedArray_const_t mipmap) {
  return reinterpret_cast<CUmipmappedArray>(const_cast<cudaMipmappedArray_t>(mipmap));
}

} // namespace

Status cudart::toDriverFormat(const cudaChannelFormatDesc *desc, CUarray_format &format,
                              unsigned &channels) {
  if (!desc)
    return cudaErrorInvalidValue;
  if (desc->f > cudaChannelFormatKindNone)
    return refuseFormat();
  const auto *row = std::ranges::find_if(
      formats, [&](const Format &each) { return each.kind == desc->f && each.bits == desc->x; });
  bool isUniform = (desc->y == 0 || desc->y == desc->x) && (desc->z == 0 || desc->z == desc->y) &&
                   desc->w == desc->z;
  if (row == std::end(formats) || !isUniform)
    return cudaErrorInvalidChannelDescriptor;
  format = row->format;
  channels = desc->z ? 4 : desc->y ? 2 : 1;
  return cudaSuccess;
}

Status cudart::toChannelDesc(CUarray_format format, unsigned channels,
                             cudaChannelFormatDesc &desc) {
  const auto *row = std::ranges::find(formats, format, &Format::format);
  if (row == std::end(formats))
    return refuseFormat();
  auto bits = [&](unsigned channel) { return channel < channels ? row->bits : 0; };
  desc = {bits(0), bits(1), bits(2), bits(3), row->kind};
  return cudaSuccess;
}

Status cudart::describeArray(CUarray array, ArrayInfo &info) {
  CUDA_ARRAY3D_DESCRIPTOR shape;
  TRY(driver().cuArray3DGetDescriptor(&shape, array));
  info.extent = {shape.Width, shape.Height, shape.Depth};
  info.flags = shape.Flags;
  return toChannelDesc(shape.Format, shape.NumChannels, info.desc);
}

cudaChannelFormatDesc cudaCreateChannelDesc(int x, int y, int z, int w, cudaChannelFormatKind f) {
  return {x, y, z, w, f};
}

cudaError_t cudaMalloc3DArray(cudaArray_t *array, const cudaChannelFormatDesc *desc,
                              cudaExtent extent, unsigned flags) {
  return inContext([&]() -> Status {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    TRY(toShape(desc, extent, flags, shape));
    return driver().cuArray3DCreate(twin<CUarray>(array), &shape);
  });
}

cudaError_t cudaMallocArray(cudaArray_t *array, const cudaChannelFormatDesc *desc, size_t width,
                            size_t height, unsigned flags) {
  return cudaMalloc3DArray(array, desc, {width, height, 0}, flags);
}

cudaError_t cudaFreeArray(cudaArray_t array) {
  return inContext(
      [&] { return array ? driver().cuArrayDestroy(driverArray(array)) : CUDA_SUCCESS; });
}

cudaError_t cudaArrayGetInfo(cudaChannelFormatDesc *desc, cudaExtent *extent, unsigned *flags,
                             cudaArray_t array) {
  return inContext([&]() -> Status {
    ArrayInfo info;
    TRY(describeArray(driverArray(array), info));
    if (desc)
      *desc = info.desc;
    if (extent)
      *extent = info.extent;
    if (flags)
      *flags = info.flags;
    return cudaSuccess;
  });
}

cudaError_t cudaGetChannelDesc(cudaChannelFormatDesc *desc, cudaArray_const_t array) {
  return desc ? cudaArrayGetInfo(desc, nullptr, nullptr, const_cast<cudaArray_t>(array))
              : record(cudaErrorInvalidValue);
}

cudaError_t cudaMallocMipmappedArray(cudaMipmappedArray_t *mipmap,
                                     const cudaChannelFormatDesc *desc, cudaExtent extent,
                                     unsigned numLevels, unsigned flags) {
  return inContext([&]() -> Status {
    CUDA_ARRAY3D_DESCRIPTOR shape;
    TRY(toShape(desc, extent, flags, shape));
    return driver().cuMipmappedArrayCreate(twin<CUmipmappedArray>(mipmap), &shape, numLevels);
  });
}

cudaError_t cudaGetMipmappedArrayLevel(cudaArray_t *array, cudaMipmappedArray_const_t mipmap,
                                       unsigned level) {
  return callDriver(&Driver::cuMipmappedArrayGetLevel, twin<CUarray>(array), driverMipmap(mipmap),
                    level);
}

cudaError_t cudaFreeMipmappedArray(cudaMipmappedArray_t mipmap) {
  return inContext([&] {
    return mipmap ? driver().cuMipmappedArrayDestroy(driverMipmap(mipmap)) : CUDA_SUCCESS;
  });
}
