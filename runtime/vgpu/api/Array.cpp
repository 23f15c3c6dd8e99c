#include "runtime/vgpu/api/Array.h"

#include "runtime/vgpu/api/Checking.h"
#include "runtime/vgpu/api/Stream.h"

#include <algorithm>
#include <bit>

namespace opencuda::vgpu::api {
namespace {

using Shape = CUDA_ARRAY3D_DESCRIPTOR;

struct Mipmap {
  const Context *context;
  std::vector<CUarray> levels;
};

[[clang::no_destroy]] Handles<CUarray, Array> arrays("array");
[[clang::no_destroy]] Handles<CUmipmappedArray, Mipmap> mipmaps("mipmapped array");

constexpr unsigned layered = CUDA_ARRAY3D_LAYERED, cubemap = CUDA_ARRAY3D_CUBEMAP;

/// The attributes that bound the width, height and depth of one kind of array. Where there is
/// none, the size must be 0.
using Bounds = std::array<int, 3>;

struct Kind {
  unsigned flags;
  Bounds texture, surface;
};

#define MOST(name) CU_DEVICE_ATTRIBUTE_MAXIMUM_##name
#define KIND(flags, bounds) {flags, bounds(TEXTURE), bounds(SURFACE)}
// clang-format off
#define LINE(use) {MOST(use##1D_WIDTH)}
#define PLANE(use) {MOST(use##2D_WIDTH), MOST(use##2D_HEIGHT)}
#define VOLUME(use) {MOST(use##3D_WIDTH), MOST(use##3D_HEIGHT), MOST(use##3D_DEPTH)}
#define LINES(use) {MOST(use##1D_LAYERED_WIDTH), 0, MOST(use##1D_LAYERED_LAYERS)}
#define PLANES(use) \
  {MOST(use##2D_LAYERED_WIDTH), MOST(use##2D_LAYERED_HEIGHT), MOST(use##2D_LAYERED_LAYERS)}
#define CUBES(use) \
  {MOST(use##CUBEMAP_WIDTH), MOST(use##CUBEMAP_WIDTH), MOST(use##CUBEMAP_LAYERED_LAYERS)}
// clang-format on
constexpr Kind kinds[] = {KIND(0, LINE),
                          KIND(0, PLANE),
                          KIND(0, VOLUME),
                          KIND(layered, LINES),
                          KIND(layered, PLANES),
                          KIND(cubemap, CUBES),
                          KIND(cubemap | layered, CUBES)};

bool fits(const Device &device, const Shape &shape, const Bounds &bounds) {
  const std::size_t sizes[] = {shape.Width, shape.Height, shape.Depth};
  return std::ranges::equal(sizes, bounds, [&](std::size_t size, int bound) {
    return bound ? size && size <= std::size_t(attributeOf(device, CUdevice_attribute(bound)))
                 : !size;
  });
}

CUresult requireShape(const Device &device, const Shape *shape) {
  TRY(require(shape, "the description of the array is null"));
  if (shape->Flags & (CUDA_ARRAY3D_SPARSE | CUDA_ARRAY3D_DEFERRED_MAPPING))
    return unsupported("sparse arrays and deferred mapping");
  TRY(requireFlags(shape->Flags,
                   layered | cubemap | CUDA_ARRAY3D_SURFACE_LDST | CUDA_ARRAY3D_TEXTURE_GATHER));
  if (shape->Flags & cubemap)
    TRY(require(shape->Width == shape->Height &&
                    (shape->Flags & layered ? shape->Depth % 6 == 0 : shape->Depth == 6),
                "a cubemap has six square faces in each layer"));
  if (shape->Flags & CUDA_ARRAY3D_TEXTURE_GATHER)
    TRY(require(fits(device, *shape, {MOST(TEXTURE2D_GATHER_WIDTH), MOST(TEXTURE2D_GATHER_HEIGHT)}),
                "an array for gathering has two dimensions, within the device's limits"));
  const auto describes = [&](const Kind &kind) {
    return kind.flags == (shape->Flags & (layered | cubemap)) &&
           fits(device, *shape,
                shape->Flags & CUDA_ARRAY3D_SURFACE_LDST ? kind.surface : kind.texture);
  };
  return require(std::ranges::any_of(kinds, describes), "no kind of array has that extent");
}

Checked<CUarray> createArray(const Context &context, const Shape &shape, bool isLevel) {
  const jit::TexelFormat format = TRY(texelFormat(shape.Format, shape.NumChannels));
  const auto atLeastOne = [](std::size_t size) { return std::int64_t(size ? size : 1); };
  jit::Image image = {
      .size = {atLeastOne(shape.Width), atLeastOne(shape.Height), atLeastOne(shape.Depth)},
      .pitch = shape.Width * format.bytes()};
  const AllocationPointer allocation =
      TRY(allocate(context, Residence::Device, image.rowOffset(0, image.size[2])));
  image.address = allocation->address;
  image.data = hostView(image.address);
  return arrays.add(std::make_shared<Array>(shape, format, image, allocation, isLevel));
}

void removeArray(CUarray handle) {
  if (const auto array = arrays.find(handle)) {
    // It is no leak from now on, though a texture object may keep its bytes in use.
    std::ignore = freeingStep(*(*array)->allocation);
    removeAllocation(*(*array)->allocation);
  }
  arrays.remove(handle);
}

/// Layers and faces stay as many.
Shape halved(Shape shape) {
  const auto halve = [](std::size_t &size) { size = size > 1 ? size / 2 : size; };
  halve(shape.Width);
  halve(shape.Height);
  if (!(shape.Flags & (layered | cubemap)))
    halve(shape.Depth);
  return shape;
}

} // namespace

Checked<jit::TexelFormat> texelFormat(CUarray_format format, unsigned channels) {
  using enum jit::Channel;
  constexpr std::pair<CUarray_format, jit::TexelFormat> formats[] = {
      {CU_AD_FORMAT_UNSIGNED_INT8, {Unsigned, 1}},
      {CU_AD_FORMAT_SIGNED_INT8, {Signed, 1}},
      {CU_AD_FORMAT_UNSIGNED_INT16, {Unsigned, 2}},
      {CU_AD_FORMAT_SIGNED_INT16, {Signed, 2}},
      {CU_AD_FORMAT_UNSIGNED_INT32, {Unsigned, 4}},
      {CU_AD_FORMAT_SIGNED_INT32, {Signed, 4}},
      {CU_AD_FORMAT_HALF, {Float, 2}},
      {CU_AD_FORMAT_FLOAT, {Float, 4}}};
  TRY(require(channels == 1 || channels == 2 || channels == 4, "a texel has 1, 2 or 4 channels"));
  for (const auto &[name, channel] : formats)
    if (name == format)
      return jit::TexelFormat{channel.kind, channel.channelBytes, channels};
  TRY(require(format > CU_AD_FORMAT_FLOAT, "there is no such format"));
  return unsupported("compressed, planar and normalised array formats");
}

Checked<ArrayPointer> findArray(CUarray handle) { return arrays.find(handle); }

Checked<std::vector<ArrayPointer>> findLevels(CUmipmappedArray handle) {
  const auto mipmap = TRY(mipmaps.find(handle));
  std::vector<ArrayPointer> levels;
  for (CUarray level : mipmap->levels)
    levels.push_back(TRY(arrays.find(level)));
  return levels;
}

void removeArrays(const Context &context) {
  arrays.removeIf([&](const Array &array) { return array.allocation->context == &context; });
  mipmaps.removeIf([&](const Mipmap &mipmap) { return mipmap.context == &context; });
}

extern "C" {

CUresult cuArray3DCreate(CUarray *handle, const Shape *shape) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(handle));
  TRY(requireShape(context->device, shape));
  return give(handle, TRY(createArray(*context, *shape, false)));
}

CUresult cuArrayCreate(CUarray *handle, const CUDA_ARRAY_DESCRIPTOR *plane) {
  TRY(require(plane, "the description of the array is null"));
  const Shape shape = {plane->Width, plane->Height, 0, plane->Format, plane->NumChannels, 0};
  return cuArray3DCreate(handle, &shape);
}

CUresult cuArray3DGetDescriptor(Shape *shape, CUarray handle) {
  ENTER();
  return give(shape, TRY(findArray(handle))->shape);
}

CUresult cuArrayGetDescriptor(CUDA_ARRAY_DESCRIPTOR *plane, CUarray handle) {
  ENTER();
  const Shape shape = TRY(findArray(handle))->shape;
  TRY(require(!shape.Depth, "the array has three dimensions"));
  return give(plane,
              CUDA_ARRAY_DESCRIPTOR{shape.Width, shape.Height, shape.Format, shape.NumChannels});
}

CUresult cuArrayDestroy(CUarray handle) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  const ArrayPointer array = TRY(findArray(handle));
  TRY(require(!array->isLevel, "the array is a level of a mipmapped one"));
  removeArray(handle);
  return synchronize(*context);
}

CUresult cuMipmappedArrayCreate(CUmipmappedArray *handle, const Shape *largest, unsigned count) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireOutput(handle));
  TRY(requireShape(context->device, largest));
  Shape shape = *largest;
  const std::size_t depth = shape.Flags & (layered | cubemap) ? 0 : shape.Depth;
  count = std::clamp<unsigned>(count, 1, std::bit_width(shape.Width | shape.Height | depth));
  std::vector<CUarray> levels;
  for (; levels.size() < count; shape = halved(shape)) {
    const Checked<CUarray> level = createArray(*context, shape, true);
    if (!level) {
      std::ranges::for_each(levels, removeArray);
      return level.error();
    }
    levels.push_back(*level);
  }
  return give(handle, mipmaps.add(std::make_shared<Mipmap>(context.get(), levels)));
}

CUresult cuMipmappedArrayGetLevel(CUarray *array, CUmipmappedArray handle, unsigned level) {
  ENTER();
  const auto mipmap = TRY(mipmaps.find(handle));
  TRY(require(level < mipmap->levels.size(), "the array has no such level"));
  return give(array, mipmap->levels[level]);
}

CUresult cuMipmappedArrayDestroy(CUmipmappedArray handle) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  const auto mipmap = TRY(mipmaps.find(handle));
  std::ranges::for_each(mipmap->levels, removeArray);
  mipmaps.remove(handle);
  return synchronize(*context);
}
}

} // namespace opencuda::vgpu::api
