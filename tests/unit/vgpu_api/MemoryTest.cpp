#include "tests/unit/vgpu_api/Fixture.h"

#include <numeric>

namespace opencuda::vgpu {
namespace {

using Memory = DriverFixture;
using Copies = DriverFixture;
using Pools = DriverFixture;
using testing::ElementsAre;

size_t freeBytes() {
  size_t bytes = 0;
  size_t total = 0;
  EXPECT_OK(cuMemGetInfo(&bytes, &total));
  return bytes;
}

template <typename T> T pointerAttribute(CUpointer_attribute name, CUdeviceptr pointer) {
  T value{};
  EXPECT_OK(cuPointerGetAttribute(&value, name, pointer));
  return value;
}

TEST_F(Memory, IsAlignedAndNeverOverlaps) {
  std::map<CUdeviceptr, size_t> blocks;
  for (size_t bytes = 1; bytes < 4 << 20; bytes = bytes * 5 / 4 + 1)
    blocks[allocate(bytes)] = bytes;
  CUdeviceptr end = 0;
  for (const auto &[start, bytes] : blocks) {
    EXPECT_EQ(start % 256, 0);
    EXPECT_GE(start, std::exchange(end, start + bytes));
  }
}

TEST_F(Memory, RunsOutAtThePosedSize) {
  const size_t before = freeBytes();
  const CUdeviceptr block = allocate(1 << 20);
  EXPECT_EQ(freeBytes(), before - (1 << 20));
  CUdeviceptr rest = 0;
  EXPECT_EQ(cuMemAlloc(&rest, before), CUDA_ERROR_OUT_OF_MEMORY);
  ASSERT_OK(cuMemFree(block));
  EXPECT_EQ(freeBytes(), before);
}

TEST_F(Memory, RefusesSizesThatOverflow) {
  CUdeviceptr pointer = 0;
  void *onHost = nullptr;
  size_t pitch = 0;
  EXPECT_EQ(cuMemAlloc(&pointer, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemAlloc(&pointer, SIZE_MAX), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cuMemAllocManaged(&pointer, SIZE_MAX, CU_MEM_ATTACH_GLOBAL), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cuMemAllocHost(&onHost, SIZE_MAX), CUDA_ERROR_OUT_OF_MEMORY);
  EXPECT_EQ(cuMemAllocPitch(&pointer, &pitch, 1 << 30, 1ULL << 40, 4), CUDA_ERROR_OUT_OF_MEMORY);
}

TEST_F(Memory, IsFreedOnceFromItsStartByTheRightCall) {
  const CUdeviceptr block = allocate(64);
  EXPECT_EQ(cuMemFree(block + 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemFreeHost(reinterpret_cast<void *>(block)), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemFree(asDevice(pinnedInt())), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemFree(block));
  EXPECT_EQ(cuMemFree(block), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Memory, DescribesItsPointers) {
  CUcontext second = pushContext(1);
  const CUdeviceptr block = allocate(100);
  EXPECT_EQ(pointerAttribute<CUcontext>(CU_POINTER_ATTRIBUTE_CONTEXT, block + 99), second);
  EXPECT_EQ(pointerAttribute<int>(CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, block), 1);
  EXPECT_EQ(pointerAttribute<size_t>(CU_POINTER_ATTRIBUTE_RANGE_SIZE, block + 5), 100);
  EXPECT_EQ(pointerAttribute<unsigned>(CU_POINTER_ATTRIBUTE_MEMORY_TYPE, asDevice(pinnedInt())),
            CU_MEMORYTYPE_HOST);
}

TEST_F(Memory, UnknownPointersFailOneQueryAndAreNullInTheOther) {
  unsigned type = 99;
  CUpointer_attribute name = CU_POINTER_ATTRIBUTE_MEMORY_TYPE;
  void *data = &type;
  EXPECT_EQ(cuPointerGetAttribute(data, name, asDevice(&type)), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuPointerGetAttributes(1, &name, &data, asDevice(&type)));
  EXPECT_EQ(type, 0);
}

TEST_F(Memory, IsRegisteredOnce) {
  std::vector<char> bytes(100);
  ASSERT_OK(cuMemHostRegister(&bytes[10], 10, 0));
  EXPECT_EQ(cuMemHostRegister(&bytes[0], 11, 0), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_EQ(cuMemHostRegister(&bytes[19], 5, 0), CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED);
  EXPECT_EQ(cuMemFreeHost(&bytes[10]), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemHostUnregister(&bytes[10]));
  EXPECT_EQ(cuMemHostUnregister(&bytes[10]), CUDA_ERROR_HOST_MEMORY_NOT_REGISTERED);
}

TEST_F(Memory, RemembersAdvicePageByPage) {
  constexpr size_t half = 1 << 20;
  CUdeviceptr managed = 0;
  ASSERT_OK(cuMemAllocManaged(&managed, 2 * half, CU_MEM_ATTACH_GLOBAL));
  const CUmemLocation second = {CU_MEM_LOCATION_TYPE_DEVICE, 1};
  ASSERT_OK(cuMemAdvise(managed, half, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, second));
  for (const auto &[bytes, expected] : {std::pair{half, 1}, {half + 1, CU_DEVICE_INVALID}}) {
    int device = 0;
    EXPECT_OK(cuMemRangeGetAttribute(&device, sizeof(device),
                                     CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, managed, bytes));
    EXPECT_EQ(device, expected);
  }
  EXPECT_EQ(cuMemPrefetchAsync(allocate(4), 4, second, 0, nullptr), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Copies, StayInsideTheirAllocations) {
  const CUdeviceptr block = allocate(8);
  char bytes[16] = {};
  EXPECT_EQ(cuMemcpyHtoD(block, bytes, 9), CUDA_ERROR_INVALID_VALUE);
  EXPECT_THAT(opencudaVgpuLastError(), testing::HasSubstr("run past the 8 allocated"));
  EXPECT_EQ(cuMemcpyDtoH(bytes, block + 1, 8), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyDtoH(pinnedInt(), block, 8), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemsetD32(block, 0, 3), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemsetD32(block, 0, SIZE_MAX / 4 + 2), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemcpyHtoD(0, nullptr, 0));
}

TEST_F(Copies, RefuseTheWrongDirection) {
  int value = 0;
  const CUdeviceptr block = allocate(4);
  EXPECT_EQ(cuMemcpyHtoD(asDevice(&value), &value, 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemcpyDtoH(reinterpret_cast<void *>(block), block, 4), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Copies, InferTheDirection) {
  const int sent = 42;
  int received = 0;
  const CUdeviceptr block = allocate(4);
  ASSERT_OK(cuMemcpy(block, asDevice(&sent), 4));
  ASSERT_OK(cuMemcpy(asDevice(&received), block, 4));
  EXPECT_EQ(received, 42);
}

TEST_F(Copies, MoveABoxOutOfAVolume) {
  std::vector<int> volume(4 * 3 * 3);
  std::iota(volume.begin(), volume.end(), 0);
  const CUdeviceptr box = allocate(8 * sizeof(int));
  CUDA_MEMCPY3D copy = {.srcXInBytes = 4,
                        .srcY = 1,
                        .srcZ = 1,
                        .srcMemoryType = CU_MEMORYTYPE_HOST,
                        .srcHost = volume.data(),
                        .srcPitch = 16,
                        .srcHeight = 3,
                        .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                        .dstDevice = box,
                        .dstPitch = 8,
                        .dstHeight = 2,
                        .WidthInBytes = 8,
                        .Height = 2,
                        .Depth = 2};
  ASSERT_OK(cuMemcpy3DAsync(&copy, nullptr));
  EXPECT_THAT(download(box, 8), ElementsAre(17, 18, 21, 22, 29, 30, 33, 34));
  copy.dstZ = 1;
  EXPECT_EQ(cuMemcpy3D(&copy), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Copies, NeedRowsThatFitTheirPitch) {
  CUDA_MEMCPY2D copy = {.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                        .srcDevice = upload({1, 2, 3, 4}),
                        .srcPitch = 8,
                        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
                        .dstDevice = upload({0, 0}),
                        .dstPitch = 4,
                        .WidthInBytes = 4,
                        .Height = 2};
  ASSERT_OK(cuMemcpy2D(&copy));
  EXPECT_THAT(download(copy.dstDevice, 2), ElementsAre(1, 3));
  copy.srcPitch = 2;
  EXPECT_EQ(cuMemcpy2D(&copy), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Copies, BetweenPeersWaitForBoth) {
  const CUdeviceptr from = allocate(4);
  ASSERT_OK(cuMemsetD32Async(from, 5, 1, nullptr));
  CUcontext other = pushContext(2);
  const CUdeviceptr to = allocate(4);
  ASSERT_OK(cuMemcpyPeer(to, other, from, context, 4));
  EXPECT_THAT(download(to, 1), ElementsAre(5));
}

TEST_F(Copies, FillsKeepToTheirRowsAndAlignment) {
  const CUdeviceptr block = upload({0, 0, 0, 0});
  ASSERT_OK(cuMemsetD2D16(block, 8, 0x0102, 2, 2));
  EXPECT_THAT(download(block, 4), ElementsAre(0x01020102, 0, 0x01020102, 0));
  EXPECT_EQ(cuMemsetD32(block + 2, 0, 1), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Pools, KeepMemoryUntilTheStreamReachesItsFree) {
  CUstream stream = newStream();
  int *result = pinnedInt();
  CUdeviceptr block = 0;
  ASSERT_OK(cuMemAllocAsync(&block, 1 << 20, stream));
  ASSERT_OK(cuMemsetD32Async(block, 9, 1, stream));
  ASSERT_OK(cuMemcpyDtoHAsync(result, block, 4, stream));
  ASSERT_OK(cuMemFreeAsync(block, stream));
  EXPECT_EQ(cuMemsetD32Async(block, 1, 1, stream), CUDA_ERROR_INVALID_VALUE);
  ASSERT_OK(cuStreamSynchronize(stream));
  EXPECT_EQ(*result, 9);
}

TEST_F(Pools, CountAndLimitTheirUse) {
  const CUmemPoolProps properties = {.allocType = CU_MEM_ALLOCATION_TYPE_PINNED,
                                     .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0},
                                     .maxSize = 1000};
  CUmemoryPool pool = nullptr;
  CUdeviceptr blocks[2] = {};
  cuuint64_t bytes = 0;
  ASSERT_OK(cuMemPoolCreate(&pool, &properties));
  ASSERT_OK(cuMemAllocFromPoolAsync(&blocks[0], 600, pool, nullptr));
  EXPECT_EQ(cuMemAllocFromPoolAsync(&blocks[1], 600, pool, nullptr), CUDA_ERROR_OUT_OF_MEMORY);
  ASSERT_OK(cuMemFree(blocks[0]));
  ASSERT_OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_HIGH, &bytes));
  EXPECT_EQ(bytes, 600);
  ASSERT_OK(cuMemPoolGetAttribute(pool, CU_MEMPOOL_ATTR_USED_MEM_CURRENT, &bytes));
  EXPECT_EQ(bytes, 0);
  EXPECT_OK(cuMemPoolDestroy(pool));
}

using Reservations = DriverFixture;

TEST_F(Reservations, HoldWholeMappingsThatAreClosedUntilAccessIsGranted) {
  constexpr size_t step = 2 << 20;
  const CUmemAllocationProp properties = {.type = CU_MEM_ALLOCATION_TYPE_PINNED,
                                          .location = {CU_MEM_LOCATION_TYPE_DEVICE, 0}};
  CUmemAccessDesc access = {properties.location, CU_MEM_ACCESS_FLAGS_PROT_READWRITE};
  const auto freeBytes = [] {
    size_t bytes = 0;
    EXPECT_OK(cuMemGetInfo(&bytes, nullptr));
    return bytes;
  };
  const size_t before = freeBytes();
  CUdeviceptr base = 0;
  CUmemGenericAllocationHandle piece = 0;
  ASSERT_OK(cuMemAddressReserve(&base, 4 * step, 8 * step, 0, 0));
  EXPECT_EQ(base % (8 * step), 0u);
  EXPECT_EQ(cuMemCreate(&piece, step + 1, &properties, 0), CUDA_ERROR_INVALID_VALUE);
  ASSERT_OK(cuMemCreate(&piece, 2 * step, &properties, 0));
  ASSERT_OK(cuMemMap(base, 2 * step, 0, piece, 0));
  EXPECT_EQ(cuMemMap(base + step, step, 0, piece, 0), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemRelease(piece));
  EXPECT_EQ(freeBytes(), before - 2 * step);

  EXPECT_EQ(cuMemsetD8(base, 1, 4), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemSetAccess(base, 2 * step, &access, 1));
  EXPECT_OK(cuMemsetD8(base, 1, 4));
  EXPECT_EQ(cuMemsetD8(base + 2 * step - 2, 1, 4), CUDA_ERROR_INVALID_VALUE);
  access.location.id = 2;
  EXPECT_EQ(cuMemSetAccess(base, 2 * step, &access, 1), CUDA_ERROR_INVALID_DEVICE);

  EXPECT_EQ(cuMemFree(base), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemUnmap(base, step), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuMemAddressFree(base, 4 * step), CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuMemUnmap(base, 2 * step));
  EXPECT_EQ(freeBytes(), before);
  EXPECT_OK(cuMemAddressFree(base, 4 * step));
}

} // namespace
} // namespace opencuda::vgpu
