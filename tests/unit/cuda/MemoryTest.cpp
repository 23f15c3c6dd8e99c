#include "tests/unit/cuda/Runtime.h"

#include <array>
#include <cstdint>
#include <numeric>

namespace {

using Memory = Runtime;

cudaPointerAttributes attributesOf(const void *pointer) {
  cudaPointerAttributes attributes = {};
  EXPECT_OK(cudaPointerGetAttributes(&attributes, pointer));
  return attributes;
}

/// A box of bytes on the host, 5 wide, 4 high and 3 deep.
struct Box {
  static constexpr cudaExtent extent = {5, 4, 3};
  std::array<unsigned char, 60> bytes = {};

  cudaPitchedPtr pointer() { return {bytes.data(), extent.width, extent.width, extent.height}; }

  static Box numbered() {
    Box box;
    std::iota(box.bytes.begin(), box.bytes.end(), 1);
    return box;
  }

  template <typename Value> static Box of(Value value) {
    Box box;
    for (int i = 0; i < 60; ++i)
      box.bytes[i] = value(i % 5, i / 5 % 4, i / 20);
    return box;
  }

  cudaPitchedPtr upload() {
    cudaMemcpy3DParms copy = {.srcPtr = pointer(), .extent = extent, .kind = cudaMemcpyDefault};
    EXPECT_OK(cudaMalloc3D(&copy.dstPtr, extent));
    EXPECT_OK(cudaMemcpy3D(&copy));
    return copy.dstPtr;
  }

  static Box download(cudaPitchedPtr device) {
    Box box;
    cudaMemcpy3DParms copy = {.srcPtr = device,
                              .dstPtr = box.pointer(),
                              .extent = extent,
                              .kind = cudaMemcpyDeviceToHost};
    EXPECT_OK(cudaMemcpy3DAsync(&copy));
    EXPECT_OK(cudaDeviceSynchronize());
    return box;
  }
};

TEST_F(Memory, NothingIsAllocatedCopiedOrSetForASizeOfZero) {
  void *pointer = this;
  size_t pitch = 0;
  EXPECT_OK(cudaMalloc(&pointer, 0));
  EXPECT_EQ(pointer, nullptr);
  EXPECT_OK(cudaMallocHost(&pointer, 0));
  EXPECT_OK(cudaMallocAsync(&pointer, 0, nullptr));
  EXPECT_OK(cudaMallocPitch(&pointer, &pitch, 8, 0));
  EXPECT_OK(cudaMemcpy(nullptr, nullptr, 0, cudaMemcpyHostToDevice));
  EXPECT_OK(cudaMemset(nullptr, 0, 0));
  EXPECT_OK(cudaFree(nullptr));
  EXPECT_OK(cudaFreeHost(nullptr));
  EXPECT_OK(cudaFreeAsync(nullptr, nullptr));
  EXPECT_EQ(cudaMallocManaged(&pointer, 0), cudaErrorInvalidValue);
}

TEST_F(Memory, RunningOutIsNotSticky) {
  void *pointer = this;
  cudaPitchedPtr box;
  EXPECT_EQ(cudaMalloc(&pointer, size_t(1) << 60), cudaErrorMemoryAllocation);
  EXPECT_EQ(pointer, nullptr);
  EXPECT_EQ(cudaMalloc3D(&box, {1, SIZE_MAX / 2 + 1, 2}), cudaErrorMemoryAllocation);
  EXPECT_OK(cudaMalloc(&pointer, 16));
}

TEST_F(Memory, FreeMemoryFallsWithAnAllocation) {
  size_t before = 0, after = 0, total = 0;
  ASSERT_OK(cudaMemGetInfo(&before, &total));
  zeroed<char>(1 << 20);
  ASSERT_OK(cudaMemGetInfo(&after, nullptr));
  EXPECT_LE(before, total);
  EXPECT_GE(before - after, 1u << 20);
}

TEST_F(Memory, BadPointersAreRefused) {
  int host[2] = {}, *device = zeroed();
  EXPECT_EQ(cudaMalloc(nullptr, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, nullptr, 4, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, host, 8, cudaMemcpyHostToDevice), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy(device, host, 4, cudaMemcpyKind(5)), cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemset(host, 0, 4), cudaErrorInvalidValue);
  EXPECT_EQ(cudaFree(host), cudaErrorInvalidValue);
  EXPECT_OK(cudaFree(device));
  EXPECT_EQ(cudaFree(device), cudaErrorInvalidValue);
}

TEST_F(Memory, CopiesGoInEveryDirection) {
  int source = 77, staged = 0, result = 0, *first = zeroed(), *second = zeroed();
  ASSERT_OK(cudaSetDevice(1));
  int *remote = zeroed();
  ASSERT_OK(cudaSetDevice(0));
  ASSERT_OK(cudaMemcpy(&staged, &source, 4, cudaMemcpyHostToHost));
  ASSERT_OK(cudaMemcpy(first, &staged, 4, cudaMemcpyHostToDevice));
  ASSERT_OK(cudaMemcpy(second, first, 4, cudaMemcpyDeviceToDevice));
  ASSERT_OK(cudaMemcpyPeerAsync(remote, 1, second, 0, 4));
  ASSERT_OK(cudaMemcpy(&result, remote, 4, cudaMemcpyDefault));
  EXPECT_EQ(result, 77);
  EXPECT_EQ(cudaMemcpyPeer(remote, 9, second, 0, 4), cudaErrorInvalidDevice);
}

TEST_F(Memory, MemsetUsesTheLowByte) {
  int *device = zeroed();
  ASSERT_OK(cudaMemsetAsync(device, 0x1234, 3));
  EXPECT_EQ(fetch(device), 0x343434);
}

TEST_F(Memory, RowsMustFitTheirPitch) {
  char host[64] = {}, *device = zeroed<char>(64);
  EXPECT_EQ(cudaMemcpy2D(device, 4, host, 8, 8, 2, cudaMemcpyHostToDevice),
            cudaErrorInvalidPitchValue);
  EXPECT_EQ(cudaMemcpy2D(device, 8, host, 8, 8, 2, cudaMemcpyKind(5)),
            cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemset2D(device, 4, 0, 8, 2), cudaErrorInvalidValue);
}

TEST_F(Memory, ARectangleIsCopiedBetweenDifferentPitches) {
  auto *device = zeroed<std::array<char, 8>>();
  ASSERT_OK(cudaMemcpy2DAsync(device, 4, "abcdef", 3, 2, 2, cudaMemcpyHostToDevice));
  EXPECT_EQ(fetch(device), (std::array<char, 8>{'a', 'b', 0, 0, 'd', 'e', 0, 0}));
}

TEST_F(Memory, PartOfABoxIsCopiedToAnotherDevice) {
  cudaMemcpy3DPeerParms copy = {.srcPos = {2, 1, 1}, .dstPos = {0, 2, 0}, .extent = {3, 2, 2}};
  copy.srcPtr = Box::numbered().upload();
  ASSERT_OK(cudaSetDevice(copy.dstDevice = 2));
  copy.dstPtr = Box().upload();
  ASSERT_OK(cudaMemcpy3DPeer(&copy));
  Box expected = Box::of([](int x, int y, int z) {
    return x < 3 && y >= 2 && z < 2 ? 1 + (x + 2) + 5 * (y - 1) + 20 * (z + 1) : 0;
  });
  EXPECT_EQ(Box::download(copy.dstPtr).bytes, expected.bytes);
}

TEST_F(Memory, PartOfABoxIsSet) {
  for (int height : {2, 4}) {
    cudaPitchedPtr device = Box().upload();
    ASSERT_OK(cudaMemset3D(device, 9, {3, size_t(height), 2}));
    Box expected =
        Box::of([&](int x, int y, int z) { return x < 3 && y < height && z < 2 ? 9 : 0; });
    EXPECT_EQ(Box::download(device).bytes, expected.bytes);
  }
}

TEST_F(Memory, ABoxCopyNeedsOnePointerOnEachSide) {
  Box box;
  cudaMemcpy3DParms copy = {.srcPtr = box.pointer(), .extent = Box::extent};
  EXPECT_EQ(cudaMemcpy3D(nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpy3D(&copy), cudaErrorInvalidValue);
  copy.dstArray = reinterpret_cast<cudaArray_t>(&box);
  EXPECT_EQ(cudaMemcpy3D(&copy), cudaErrorInvalidResourceHandle);
}

TEST_F(Memory, PointersSayWhatTheyAre) {
  ASSERT_OK(cudaSetDevice(1));
  int plain = 0, *device = zeroed(4);
  void *pinned = nullptr, *managed = nullptr;
  ASSERT_OK(cudaMallocHost(&pinned, 4));
  ASSERT_OK(cudaMallocManaged(&managed, 4));

  EXPECT_EQ(attributesOf(device + 2).type, cudaMemoryTypeDevice);
  EXPECT_EQ(attributesOf(device + 2).device, 1);
  EXPECT_EQ(attributesOf(device + 2).devicePointer, device + 2);
  EXPECT_EQ(attributesOf(device + 2).hostPointer, nullptr);
  EXPECT_EQ(attributesOf(pinned).type, cudaMemoryTypeHost);
  EXPECT_EQ(attributesOf(pinned).hostPointer, pinned);
  EXPECT_EQ(attributesOf(managed).type, cudaMemoryTypeManaged);
  EXPECT_EQ(attributesOf(&plain).type, cudaMemoryTypeUnregistered);
  EXPECT_EQ(attributesOf(&plain).devicePointer, nullptr);
}

TEST_F(Memory, HostMemoryIsRegisteredOnce) {
  alignas(4096) static char page[4096];
  ASSERT_OK(cudaHostRegister(page, sizeof page, cudaHostRegisterDefault));
  EXPECT_EQ(attributesOf(page).type, cudaMemoryTypeHost);
  EXPECT_EQ(cudaHostRegister(page, sizeof page, 0), cudaErrorHostMemoryAlreadyRegistered);
  EXPECT_OK(cudaHostUnregister(page));
  EXPECT_EQ(cudaHostUnregister(page), cudaErrorHostMemoryNotRegistered);
}

TEST_F(Memory, PinnedMemoryRemembersItsFlags) {
  void *host = nullptr;
  unsigned flags = 0;
  ASSERT_OK(cudaHostAlloc(&host, 64, cudaHostAllocWriteCombined));
  ASSERT_OK(cudaHostGetFlags(&flags, host));
  EXPECT_TRUE(flags & cudaHostAllocWriteCombined);
}

TEST_F(Memory, AdviceAndPrefetchesReachTheDriver) {
  constexpr size_t size = 4096;
  void *managed = nullptr;
  int location = 0;
  ASSERT_OK(cudaMallocManaged(&managed, size));
  ASSERT_OK(cudaMemAdvise(managed, size, cudaMemAdviseSetPreferredLocation,
                          {cudaMemLocationTypeHost, 0}));
  ASSERT_OK(cudaMemRangeGetAttribute(&location, 4, cudaMemRangeAttributePreferredLocation, managed,
                                     size));
  EXPECT_EQ(location, cudaCpuDeviceId);
  ASSERT_OK(cudaMemPrefetchAsync(managed, size, {cudaMemLocationTypeDevice, 2}, 0));
  ASSERT_OK(cudaMemRangeGetAttribute(&location, 4, cudaMemRangeAttributeLastPrefetchLocation,
                                     managed, size));
  EXPECT_EQ(location, 2);
  EXPECT_EQ(cudaMemPrefetchAsync(managed, size, {cudaMemLocationTypeDevice, 9}, 0),
            cudaErrorInvalidDevice);
}

TEST_F(Memory, APoolServesStreamOrderedAllocations) {
  cudaMemPoolProps properties = {.allocType = cudaMemAllocationTypePinned,
                                 .location = {cudaMemLocationTypeDevice, 0}};
  cudaMemPool_t pool = nullptr, current = nullptr;
  ASSERT_OK(cudaMemPoolCreate(&pool, &properties));
  ASSERT_OK(cudaDeviceSetMemPool(0, pool));
  ASSERT_OK(cudaDeviceGetMemPool(&current, 0));
  EXPECT_EQ(current, pool);

  std::uint64_t threshold = 1 << 20, seen = 0;
  ASSERT_OK(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &threshold));
  ASSERT_OK(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &seen));
  EXPECT_EQ(seen, threshold);

  void *memory = nullptr;
  ASSERT_OK(cudaMallocFromPoolAsync(&memory, 4, pool, nullptr));
  ASSERT_OK(cudaMemsetAsync(memory, 1, 4));
  EXPECT_EQ(fetch(static_cast<int *>(memory)), 0x01010101);
  ASSERT_OK(cudaFreeAsync(memory, nullptr));
  ASSERT_OK(cudaDeviceSynchronize());
  ASSERT_OK(cudaMemPoolDestroy(pool));
}

TEST_F(Memory, APoolIsOpenedToAPeer) {
  cudaMemPool_t pool = nullptr;
  cudaMemAccessDesc access = {{cudaMemLocationTypeDevice, 3}, cudaMemAccessFlagsProtReadWrite};
  cudaMemAccessFlags flags = cudaMemAccessFlagsProtRead;
  EXPECT_EQ(cudaDeviceGetDefaultMemPool(&pool, deviceCount), cudaErrorInvalidDevice);
  ASSERT_OK(cudaDeviceGetDefaultMemPool(&pool, 0));
  ASSERT_OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtNone);
  ASSERT_OK(cudaMemPoolSetAccess(pool, &access, 1));
  ASSERT_OK(cudaMemPoolTrimTo(pool, 0));
  ASSERT_OK(cudaMemPoolGetAccess(&flags, pool, &access.location));
  EXPECT_EQ(flags, cudaMemAccessFlagsProtReadWrite);
}

TEST_F(Memory, AdviceThatNeedsNoLocationIgnoresIt) {
  void *managed = nullptr;
  int readMostly = 0;
  void *answer = &readMostly;
  size_t size = sizeof readMostly;
  cudaMemRangeAttribute attribute = cudaMemRangeAttributeReadMostly;
  ASSERT_OK(cudaMallocManaged(&managed, 4096));
  ASSERT_OK(cudaMemAdvise(managed, 4096, cudaMemAdviseSetReadMostly, {}));
  ASSERT_OK(cudaMemRangeGetAttributes(&answer, &size, &attribute, 1, managed, 4096));
  EXPECT_EQ(readMostly, 1);
}

TEST_F(Memory, OnlyManagedMemoryIsAttachedToAStream) {
  void *managed = nullptr;
  ASSERT_OK(cudaMallocManaged(&managed, 64));
  EXPECT_OK(cudaStreamAttachMemAsync(cudaStreamPerThread, managed));
  EXPECT_EQ(cudaStreamAttachMemAsync(cudaStreamPerThread, zeroed()), cudaErrorInvalidValue);
}

} // namespace
