#define CUDA_ENABLE_DEPRECATED
#include "tests/unit/cuda/Runtime.h"

#include <algorithm>
#include <array>

namespace {

constexpr cudaChannelFormatDesc ints = {32, 0, 0, 0, cudaChannelFormatKindSigned};

class Arrays : public Runtime {
protected:
  using Texels = std::array<int, 12>;

  static cudaArray_t newArray(size_t width, size_t height, unsigned flags = 0) {
    cudaArray_t array = nullptr;
    EXPECT_OK(cudaMallocArray(&array, &ints, width, height, flags));
    return array;
  }

  static cudaError_t allocate(cudaChannelFormatDesc desc, cudaExtent extent, unsigned flags = 0) {
    cudaArray_t array = nullptr;
    return cudaMalloc3DArray(&array, &desc, extent, flags);
  }

  static cudaResourceDesc resourceOf(cudaArray_t array) { return {.res = {.array = {array}}}; }

  static cudaError_t createTexture(cudaResourceDesc resource, cudaTextureDesc desc = {}) {
    cudaTextureObject_t texture = 0;
    return cudaCreateTextureObject(&texture, &resource, &desc, nullptr);
  }
};

TEST_F(Arrays, SayWhatTheyWereMadeAs) {
  const cudaChannelFormatDesc halves = {16, 16, 0, 0, cudaChannelFormatKindFloat};
  cudaArray_t array = nullptr;
  ASSERT_OK(cudaMalloc3DArray(&array, &halves, {5, 0, 3}, cudaArrayLayered));
  cudaChannelFormatDesc desc;
  cudaExtent extent;
  unsigned flags = 0;
  ASSERT_OK(cudaArrayGetInfo(&desc, &extent, &flags, array));
  EXPECT_EQ(std::tuple(desc.x, desc.y, desc.z, desc.f), std::tuple(16, 16, 0, halves.f));
  EXPECT_EQ(std::tuple(extent.width, extent.height, extent.depth), std::tuple(5, 0, 3));
  EXPECT_EQ(flags, cudaArrayLayered);
  ASSERT_OK(cudaFreeArray(array));
  EXPECT_EQ(cudaGetChannelDesc(&desc, array), cudaErrorInvalidResourceHandle);
}

TEST_F(Arrays, NeedOneTwoOrFourEqualChannels) {
  for (cudaChannelFormatDesc desc : {cudaChannelFormatDesc{8, 8, 8, 0, cudaChannelFormatKindSigned},
                                     {8, 16, 0, 0, cudaChannelFormatKindSigned},
                                     {8, 0, 8, 8, cudaChannelFormatKindSigned},
                                     {64, 0, 0, 0, cudaChannelFormatKindFloat}})
    EXPECT_EQ(allocate(desc, {4, 0, 0}), cudaErrorInvalidChannelDescriptor);
}

TEST_F(Arrays, NeedTheExtentOfSomeKind) {
  EXPECT_EQ(allocate(ints, {0, 0, 0}), cudaErrorInvalidValue);
  EXPECT_EQ(allocate(ints, {4, 0, 4}), cudaErrorInvalidValue);
  EXPECT_EQ(allocate(ints, {4, 4, 5}, cudaArrayCubemap), cudaErrorInvalidValue);
  EXPECT_EQ(allocate(ints, {4, 4, 4}, cudaArrayTextureGather), cudaErrorInvalidValue);
  EXPECT_OK(allocate(ints, {131072, 0, 0}));
  EXPECT_EQ(allocate(ints, {131073, 0, 0}), cudaErrorInvalidValue);
}

TEST_F(Arrays, ARangeRunsOnFromRowToRow) {
  Texels counting, seen;
  std::ranges::generate(counting, [next = 0]() mutable { return ++next; });
  cudaArray_t wide = newArray(4, 3), narrow = newArray(3, 4);
  ASSERT_OK(cudaMemcpyToArray(wide, 0, 0, counting.data(), 48, cudaMemcpyHostToDevice));
  ASSERT_OK(cudaMemcpyArrayToArray(narrow, 0, 0, wide, 0, 0, 48));
  ASSERT_OK(cudaMemcpyToArray(narrow, 8, 0, counting.data(), 32, cudaMemcpyHostToDevice));
  ASSERT_OK(cudaMemcpyFromArray(seen.data(), narrow, 0, 0, 48, cudaMemcpyDeviceToHost));
  EXPECT_EQ(seen, (Texels{1, 2, 1, 2, 3, 4, 5, 6, 7, 8, 11, 12}));
}

TEST_F(Arrays, CopiesStayInsideAndKnowTheirSide) {
  Texels texels = {};
  cudaArray_t array = newArray(4, 3);
  auto upload = [&](size_t x, size_t y, cudaMemcpyKind kind) {
    return cudaMemcpy2DToArray(array, x, y, texels.data(), 8, 8, 2, kind);
  };
  EXPECT_OK(upload(8, 1, cudaMemcpyDefault));
  EXPECT_EQ(upload(12, 1, cudaMemcpyDefault), cudaErrorInvalidValue);
  EXPECT_EQ(upload(8, 2, cudaMemcpyDefault), cudaErrorInvalidValue);
  EXPECT_EQ(upload(0, 0, cudaMemcpyDeviceToHost), cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemcpyToArray(array, 4, 0, texels.data(), 48, cudaMemcpyDefault),
            cudaErrorInvalidValue);
}

TEST_F(Arrays, TexturesGiveTheirDescriptionsBack) {
  cudaResourceDesc resource = {.resType = cudaResourceTypePitch2D,
                               .res = {.pitch2D = {zeroed(64), ints, 3, 2, 64}}};
  cudaTextureDesc desc = {.addressMode = {cudaAddressModeMirror}, .normalizedCoords = 1};
  cudaTextureObject_t texture = 0;
  ASSERT_OK(cudaCreateTextureObject(&texture, &resource, &desc, nullptr));
  resource = {};
  desc = {.readMode = cudaReadModeNormalizedFloat};
  ASSERT_OK(cudaGetTextureObjectResourceDesc(&resource, texture));
  ASSERT_OK(cudaGetTextureObjectTextureDesc(&desc, texture));
  EXPECT_EQ(resource.res.pitch2D.pitchInBytes, 64);
  EXPECT_EQ(resource.res.pitch2D.desc.x, 32);
  EXPECT_EQ(std::tuple(desc.addressMode[0], desc.readMode, desc.normalizedCoords),
            std::tuple(cudaAddressModeMirror, cudaReadModeElementType, 1));
  EXPECT_EQ(cudaDestroySurfaceObject(texture), cudaErrorInvalidValue);
  EXPECT_OK(cudaDestroyTextureObject(texture));
}

TEST_F(Arrays, WideIntegersAreNeitherFilteredNorNormalised) {
  cudaResourceDesc resource = resourceOf(newArray(4, 3));
  EXPECT_EQ(createTexture(resource, {.filterMode = cudaFilterModeLinear}),
            cudaErrorInvalidFilterSetting);
  EXPECT_EQ(createTexture(resource, {.readMode = cudaReadModeNormalizedFloat}),
            cudaErrorInvalidNormSetting);
}

TEST_F(Arrays, TexturesNeedAlignedMemoryThatHoldsThem) {
  int *memory = zeroed(64);
  auto linear = [](int *start, size_t bytes) {
    return createTexture(
        {.resType = cudaResourceTypeLinear, .res = {.linear = {start, ints, bytes}}});
  };
  EXPECT_OK(linear(memory, 256));
  EXPECT_EQ(linear(memory, 260), cudaErrorInvalidValue);
  EXPECT_EQ(linear(memory + 1, 4), cudaErrorInvalidValue);
}

TEST_F(Arrays, SurfacesNeedTheirFlag) {
  cudaSurfaceObject_t surface = 0;
  cudaResourceDesc resource = resourceOf(newArray(4, 3));
  EXPECT_EQ(cudaCreateSurfaceObject(&surface, &resource), cudaErrorInvalidValue);
}

} // namespace
