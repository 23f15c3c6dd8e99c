// Texture objects of every geometry, against the programming guide's formulas.
#include "mirror.h"

#include <vector>

template <typename Read> __global__ void readOnce(float *out, Read read) { *out = read(); }

template <typename Read> float onDevice(Read read) {
  Mirror<float> out(1);
  readOnce<<<1, 1>>>(out.device(), read);
  out.download();
  return out[0];
}

#define READ(...) onDevice([=] __device__() -> float { return __VA_ARGS__; })
// Hardware filters with less precision than a float has.
#define CHECK_FILTERED(actual, expected) CHECK_NEAR(actual, expected, 0.01)

template <typename T> void fill(cudaArray_t array, std::vector<T> texels, cudaExtent extent) {
  cudaMemcpy3DParms copy = {};
  copy.extent = {extent.width, extent.height ? extent.height : 1, extent.depth ? extent.depth : 1};
  copy.srcPtr = {texels.data(), extent.width * sizeof(T), extent.width, copy.extent.height};
  copy.dstArray = array;
  copy.kind = cudaMemcpyHostToDevice;
  CHECK_CUDA(cudaMemcpy3D(&copy));
}

std::vector<cudaArray_t> arrays;

template <typename T>
cudaResourceDesc arrayOf(const std::vector<T> &texels, cudaExtent extent, unsigned flags = 0) {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<T>();
  cudaResourceDesc resource = {};
  CHECK_CUDA(cudaMalloc3DArray(&resource.res.array.array, &format, extent, flags));
  fill(arrays.emplace_back(resource.res.array.array), texels, extent);
  return resource;
}

std::vector<float> counting(int count) {
  std::vector<float> values(count);
  for (int i = 0; i < count; ++i)
    values[i] = i;
  return values;
}

cudaTextureDesc sampling(cudaTextureAddressMode mode, bool normalized = false,
                         cudaTextureFilterMode filter = cudaFilterModePoint) {
  cudaTextureDesc desc = {};
  desc.addressMode[0] = desc.addressMode[1] = desc.addressMode[2] = mode;
  desc.normalizedCoords = normalized;
  desc.filterMode = filter;
  desc.borderColor[0] = -7;
  return desc;
}

const cudaTextureDesc nearest = sampling(cudaAddressModeClamp);
const cudaTextureDesc filtered = sampling(cudaAddressModeClamp, false, cudaFilterModeLinear);

cudaTextureObject_t create(cudaResourceDesc resource, cudaTextureDesc desc = nearest) {
  cudaTextureObject_t object = 0;
  CHECK_CUDA(cudaCreateTextureObject(&object, &resource, &desc, nullptr));
  return object;
}

void linearAndPitchedMemory() {
  Mirror<int> memory(1024);
  for (int i = 0; i < 1024; ++i)
    memory[i] = -i;
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeLinear;
  resource.res.linear = {memory.upload(), cudaCreateChannelDesc<int2>(), 10 * sizeof(int2)};
  auto pairs = create(resource, {});
  CHECK_EQ(READ(tex1Dfetch<int2>(pairs, 9).y), -19);
  CHECK_EQ(READ(tex1Dfetch<int2>(pairs, 10).y), 0);

  resource.resType = cudaResourceTypePitch2D;
  resource.res.pitch2D = {memory.device(), cudaCreateChannelDesc<int>(), 5, 4, 512};
  auto rows = create(resource);
  CHECK_EQ(READ(tex2D<int>(rows, 3.5f, 2.5f)), -(2 * 128 + 3));
  CHECK_EQ(READ(tex2D<int>(rows, 9, 9)), -(3 * 128 + 4));
  CHECK_CUDA(cudaDestroyTextureObject(pairs));
  CHECK_CUDA(cudaDestroyTextureObject(rows));
}

void addressModes() {
  const struct {
    cudaTextureAddressMode mode;
    float below, above;
  } cases[] = {{cudaAddressModeClamp, 0, 3},
               {cudaAddressModeWrap, 2, 1},
               {cudaAddressModeMirror, 1, 2},
               {cudaAddressModeBorder, -7, -7}};
  cudaResourceDesc line = arrayOf(counting(4), {4, 0, 0});
  for (const auto &each : cases) {
    auto texture = create(line, sampling(each.mode, true));
    CHECK_EQ(READ(tex1D<float>(texture, -0.375f)), each.below);
    CHECK_EQ(READ(tex1D<float>(texture, 1.375f)), each.above);
  }
}

void linearFiltering() {
  auto step = create(arrayOf<float>({0, 256}, {2, 0, 0}), filtered);
  // A weight of 0.3 has become a whole number of 256ths.
  float blended = READ(tex1D<float>(step, 0.8f));
  CHECK(blended == 76 || blended == 77);
  auto wrapped = create(arrayOf(counting(4), {4, 0, 0}),
                        sampling(cudaAddressModeWrap, true, cudaFilterModeLinear));
  CHECK_FILTERED(READ(tex1D<float>(wrapped, 0)), 1.5);
  auto volume = create(arrayOf(counting(24), {4, 3, 2}), filtered);
  CHECK_FILTERED(READ(tex3D<float>(volume, 1.75f, 1.0f, 1.0f)), 1.25 + 4 * 0.5 + 12 * 0.5);
}

void normalizedReads() {
  cudaTextureDesc desc = nearest;
  desc.readMode = cudaReadModeNormalizedFloat;
  auto colours = create(arrayOf<uchar4>({{0, 51, 102, 255}}, {1, 1, 0}), desc);
  CHECK_NEAR(READ(tex2D<float4>(colours, 0, 0).y), 0.2, 1e-5);
  CHECK_NEAR(READ(tex2D<float4>(colours, 0, 0).w), 1, 0);
  cudaResourceDesc shorts = arrayOf<short>({-32768, 32767}, {2, 0, 0});
  auto scaled = create(shorts, desc), plain = create(shorts);
  CHECK_NEAR(READ(tex1D<float>(scaled, 0)), -1, 0);
  CHECK_NEAR(READ(tex1D<float>(scaled, 1)), 1, 0);
  CHECK_EQ(READ(tex1D<short>(plain, 0)), -32768);
}

void layersAndFaces() {
  auto lines = create(arrayOf(counting(12), {4, 0, 3}, cudaArrayLayered));
  CHECK_EQ(READ(tex1DLayered<float>(lines, 1, 2)), 9);
  auto planes = create(arrayOf(counting(24), {4, 3, 2}, cudaArrayLayered), filtered);
  CHECK_FILTERED(READ(tex2DLayered<float>(planes, 1.0f, 2.5f, 1)), 20.5);

  cudaTextureDesc desc = sampling(cudaAddressModeClamp, true);
  auto cubes = create(arrayOf(counting(48), {2, 2, 12}, cudaArrayCubemap | cudaArrayLayered), desc);
  auto cube = create(arrayOf(counting(24), {2, 2, 6}, cudaArrayCubemap), desc);
  // Each points at texel (1, 0) of its face.
  const float3 directions[] = {{2, 1, -1}, {-2, 1, 1}, {1, 2, -1},
                               {1, -2, 1}, {1, 1, 2},  {-1, 1, -2}};
  for (int face = 0; face < 6; ++face) {
    float3 d = directions[face];
    CHECK_EQ(READ(texCubemap<float>(cube, d.x, d.y, d.z)), 4 * face + 1);
    CHECK_EQ(READ(texCubemapLayered<float>(cubes, d.x, d.y, d.z, 1)), 24 + 4 * face + 1);
  }
}

void gathering() {
  auto texture =
      create(arrayOf<float2>({{0, 1}, {0, 2}, {0, 3}, {0, 4}}, {2, 2, 0}, cudaArrayTextureGather));
  auto digits = [] __device__(float4 v) { return 1000 * v.x + 100 * v.y + 10 * v.z + v.w; };
  CHECK_EQ(READ(digits(tex2Dgather<float4>(texture, 1, 1, 1))), 3421);
}

void mipmaps() {
  cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  cudaResourceDesc resource = {};
  resource.resType = cudaResourceTypeMipmappedArray;
  cudaMipmappedArray_t &mipmap = resource.res.mipmap.mipmap;
  CHECK_CUDA(cudaMallocMipmappedArray(&mipmap, &format, {4, 4, 0}, 3));
  for (unsigned level = 0; level < 3; ++level) {
    cudaArray_t array = nullptr;
    CHECK_CUDA(cudaGetMipmappedArrayLevel(&array, mipmap, level));
    size_t side = 4 >> level;
    fill(array, std::vector<float>(side * side, level), {side, side, 0});
  }
  cudaTextureDesc desc = sampling(cudaAddressModeClamp, true);
  desc.mipmapFilterMode = cudaFilterModeLinear;
  desc.maxMipmapLevelClamp = 2;
  auto texture = create(resource, desc);
  CHECK_FILTERED(READ(tex2DLod<float>(texture, 0.5f, 0.5f, 1.5f)), 1.5);
  CHECK_FILTERED(READ(tex2DLod<float>(texture, 0.5f, 0.5f, 9)), 2);
  CHECK_FILTERED(READ(tex2DGrad<float>(texture, 0.5f, 0.5f, float2{0.5f, 0}, float2{0, 0.5f})), 1);
  CHECK_CUDA(cudaDestroyTextureObject(texture));
  CHECK_CUDA(cudaFreeMipmappedArray(mipmap));
}

void surfaces() {
  const auto surfaceOn = [](cudaResourceDesc resource) {
    cudaSurfaceObject_t object = 0;
    CHECK_CUDA(cudaCreateSurfaceObject(&object, &resource));
    return object;
  };
  cudaResourceDesc image = arrayOf(counting(12), {4, 3, 0}, cudaArraySurfaceLoadStore);
  auto plane = surfaceOn(image);
  CHECK_EQ(READ(surf2Dread<float>(plane, 2 * 4, 1)), 6);
  CHECK_EQ(READ(surf2Dread<float>(plane, 9 * 4, 1, cudaBoundaryModeClamp)), 7);
  CHECK_EQ(READ(surf2Dread<float>(plane, 4, 3, cudaBoundaryModeZero)), 0);
  READ(surf2Dwrite(50.0f, plane, 4, 2), surf2Dwrite(60.0f, plane, 16, 0, cudaBoundaryModeZero), 0);
  std::vector<float> seen(12), expected = counting(12);
  expected[9] = 50;
  CHECK_CUDA(cudaMemcpy2DFromArray(seen.data(), 16, image.res.array.array, 0, 0, 16, 3,
                                   cudaMemcpyDeviceToHost));
  CHECK(seen == expected);

  auto layers = surfaceOn(
      arrayOf(std::vector<uchar4>(8), {2, 2, 2}, cudaArraySurfaceLoadStore | cudaArrayLayered));
  READ(surf2DLayeredwrite(uchar4{1, 2, 3, 4}, layers, 4, 0, 1), 0);
  CHECK_EQ(READ(surf2DLayeredread<uchar4>(layers, 4, 0, 1).z), 3);
  CHECK_EQ(READ(surf2DLayeredread<uchar4>(layers, 4, 1, 0).z), 0);
  auto volume = surfaceOn(arrayOf(counting(24), {4, 3, 2}, cudaArraySurfaceLoadStore));
  CHECK_EQ(READ(surf3Dread<float>(volume, 3 * 4, 2, 1)), 23);
  CHECK_CUDA(cudaDestroySurfaceObject(plane));
}

int main() {
  linearAndPitchedMemory();
  addressModes();
  linearFiltering();
  normalizedReads();
  layersAndFaces();
  gathering();
  mipmaps();
  surfaces();
  for (cudaArray_t array : arrays)
    CHECK_CUDA(cudaFreeArray(array));
}
