#include "tests/unit/vgpu_api/Fixture.h"

#include <atomic>
#include <thread>

namespace opencuda::vgpu {
namespace {

using Streams = DriverFixture;
using Events = DriverFixture;
using testing::ElementsAre;

CUresult store(int *target, int value, CUstream stream) {
  return cuMemsetD32Async(asDevice(target), value, 1, stream);
}

TEST_F(Streams, RunTheirWorkLaterAndInOrder) {
  CUstream stream = newStream();
  int *value = pinnedInt();
  Gate gate(stream);
  ASSERT_OK(store(value, 1, stream));
  ASSERT_OK(store(value, 2, stream));
  EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
  EXPECT_EQ(*value, 0);
  gate.open();
  ASSERT_OK(cuStreamSynchronize(stream));
  EXPECT_EQ(*value, 2);
}

TEST_F(Streams, ShowAMissingSynchronisation) {
  // Work starts by itself in the end, so a descheduled test may miss it once, but not every time.
  int stale = 0;
  for (int attempt = 0; attempt < 20; ++attempt) {
    int *value = pinnedInt();
    ASSERT_OK(store(value, 1, nullptr));
    stale += std::atomic_ref(*value) == 0;
    ASSERT_OK(cuCtxSynchronize());
  }
  EXPECT_GT(stale, 0);
}

TEST_F(Streams, MakeProgressWithNoFurtherCall) {
  int *value = pinnedInt();
  ASSERT_OK(store(value, 1, newStream()));
  while (std::atomic_ref(*value) == 0)
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  EXPECT_EQ(*value, 1);
}

TEST_F(Streams, LegacyWaitsForBlockingOnes) {
  for (CUstream stream : {newStream(), CU_STREAM_PER_THREAD}) {
    int *value = pinnedInt();
    Gate gate(stream);
    ASSERT_OK(store(value, 1, stream));
    ASSERT_OK(store(value, 2, nullptr));
    EXPECT_EQ(cuStreamQuery(nullptr), CUDA_ERROR_NOT_READY);
    gate.open();
    ASSERT_OK(cuCtxSynchronize());
    EXPECT_EQ(*value, 2);
  }
}

TEST_F(Streams, BlockingOnesWaitForLegacyAndOthersDoNot) {
  CUstream blocking = newStream();
  CUstream free = newStream(CU_STREAM_NON_BLOCKING);
  int *value = pinnedInt();
  Gate gate(nullptr);
  ASSERT_OK(store(value, 1, blocking));
  EXPECT_EQ(cuStreamQuery(blocking), CUDA_ERROR_NOT_READY);
  ASSERT_OK(store(value, 2, free));
  ASSERT_OK(cuStreamSynchronize(free));
  EXPECT_EQ(*value, 2);
  gate.open();
  ASSERT_OK(cuStreamSynchronize(blocking));
  EXPECT_EQ(*value, 1);
}

TEST_F(Streams, PerThreadOnesAreIndependent) {
  Gate gate(CU_STREAM_PER_THREAD);
  std::thread([&] {
    ASSERT_OK(cuCtxSetCurrent(context));
    EXPECT_OK(cuStreamQuery(CU_STREAM_PER_THREAD));
  }).join();
  EXPECT_EQ(cuStreamQuery(CU_STREAM_PER_THREAD), CUDA_ERROR_NOT_READY);
}

TEST_F(Streams, TakePageableSourcesAtOnceAndPinnedOnesLater) {
  const CUdeviceptr block = allocate(8);
  int pageable = 1;
  int *pinned = pinnedInt(1);
  Gate gate(nullptr);
  ASSERT_OK(cuMemcpyHtoDAsync(block, &pageable, 4, nullptr));
  ASSERT_OK(cuMemcpyHtoDAsync(block + 4, pinned, 4, nullptr));
  pageable = *pinned = 2;
  gate.open();
  EXPECT_THAT(download(block, 2), ElementsAre(1, 2));
}

TEST_F(Streams, FinishTheirWorkAfterTheyAreDestroyed) {
  CUstream stream = newStream(CU_STREAM_NON_BLOCKING);
  int *value = pinnedInt();
  ASSERT_OK(store(value, 3, stream));
  ASSERT_OK(cuStreamDestroy(stream));
  newStream();
  EXPECT_EQ(cuStreamDestroy(stream), CUDA_ERROR_INVALID_HANDLE);
  ASSERT_OK(cuCtxSynchronize());
  EXPECT_EQ(*value, 3);
}

TEST_F(Streams, RefuseHandlesOfAnotherKind) {
  EXPECT_EQ(cuStreamSynchronize(reinterpret_cast<CUstream>(newEvent())), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Streams, ClampTheirPriority) {
  int greatest = 0;
  int priority = 0;
  CUstream stream = nullptr;
  ASSERT_OK(cuCtxGetStreamPriorityRange(nullptr, &greatest));
  ASSERT_OK(cuStreamCreateWithPriority(&stream, 0, -100));
  ASSERT_OK(cuStreamGetPriority(stream, &priority));
  EXPECT_LT(greatest, 0);
  EXPECT_EQ(priority, greatest);
}

TEST_F(Streams, ForbidCallsFromHostFunctions) {
  CUresult inside = CUDA_SUCCESS;
  const auto call = [](void *status) { *static_cast<CUresult *>(status) = cuCtxSynchronize(); };
  ASSERT_OK(cuLaunchHostFunc(nullptr, call, &inside));
  ASSERT_OK(cuCtxSynchronize());
  EXPECT_EQ(inside, CUDA_ERROR_NOT_PERMITTED);
}

TEST_F(Streams, TakeMoreWorkThanTheirQueueHolds) {
  int *value = pinnedInt();
  for (int step = 1; step <= 20000; ++step)
    ASSERT_OK(store(value, step, nullptr));
  ASSERT_OK(cuCtxSynchronize());
  EXPECT_EQ(*value, 20000);
}

TEST_F(Streams, ServeManyThreadsAtOnce) {
  std::vector<std::jthread> threads;
  threads.reserve(8);
  for (int id = 0; id < 8; ++id)
    threads.emplace_back([this, id] {
      ASSERT_OK(cuCtxSetCurrent(context));
      for (int round = 0; round < 100; ++round) {
        CUstream stream = newStream(round % 2);
        const CUdeviceptr block = allocate(4);
        int value = -1;
        ASSERT_OK(cuMemsetD32Async(block, id * 1000 + round, 1, stream));
        ASSERT_OK(cuMemcpyDtoHAsync(&value, block, 4, stream));
        EXPECT_EQ(value, id * 1000 + round);
        ASSERT_OK(cuStreamDestroy(stream));
        ASSERT_OK(cuMemFree(block));
      }
    });
}

TEST_F(Events, OrderStreamsAcrossDevices) {
  int *value = pinnedInt();
  CUevent stored = newEvent();
  Gate gate(nullptr);
  ASSERT_OK(store(value, 1, nullptr));
  ASSERT_OK(cuEventRecord(stored, nullptr));
  pushContext(2);
  ASSERT_OK(cuStreamWaitEvent(nullptr, stored, 0));
  ASSERT_OK(cuEventDestroy(stored));
  ASSERT_OK(store(value, 2, nullptr));
  EXPECT_EQ(cuStreamQuery(nullptr), CUDA_ERROR_NOT_READY);
  gate.open();
  ASSERT_OK(cuStreamSynchronize(nullptr));
  EXPECT_EQ(*value, 2);
}

TEST_F(Events, AreCompleteUntilRecorded) { EXPECT_OK(cuEventQuery(newEvent())); }

TEST_F(Events, AreRecordedOnlyInTheirOwnContext) {
  CUevent event = newEvent();
  pushContext(1);
  EXPECT_EQ(cuEventRecord(event, nullptr), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Events, TimeTheWorkBetweenThem) {
  CUevent start = newEvent();
  CUevent end = newEvent();
  float milliseconds = 0;
  ASSERT_OK(cuEventRecord(start, nullptr));
  EXPECT_EQ(cuEventElapsedTime(&milliseconds, start, end), CUDA_ERROR_INVALID_HANDLE);
  Gate gate(nullptr);
  ASSERT_OK(cuEventRecord(end, nullptr));
  EXPECT_EQ(cuEventElapsedTime(&milliseconds, start, end), CUDA_ERROR_NOT_READY);
  std::this_thread::sleep_for(std::chrono::milliseconds(3));
  gate.open();
  ASSERT_OK(cuEventSynchronize(end));
  ASSERT_OK(cuEventElapsedTime(&milliseconds, start, end));
  EXPECT_GE(milliseconds, 3);
}

TEST_F(Events, WithoutTimingCannotBeTimed) {
  CUevent event = newEvent(CU_EVENT_DISABLE_TIMING);
  float milliseconds = 0;
  ASSERT_OK(cuEventRecord(event, nullptr));
  EXPECT_EQ(cuEventElapsedTime(&milliseconds, event, event), CUDA_ERROR_INVALID_HANDLE);
}

using StreamValues = DriverFixture;

TEST_F(StreamValues, AWaitHoldsTheStreamUntilItsCounterHasWrappedAround) {
  int *counter = pinnedInt(-2);
  int *done = pinnedInt();
  CUstream stream = newStream();
  EXPECT_OK(cuStreamWaitValue32(stream, asDevice(counter), 1, CU_STREAM_WAIT_VALUE_GEQ));
  EXPECT_OK(cuStreamWriteValue32(stream, asDevice(done), 9, 0));
  EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_NOT_READY);
  EXPECT_EQ(std::atomic_ref(*done).load(), 0);
  std::atomic_ref(*counter).store(2);
  EXPECT_OK(cuStreamSynchronize(stream));
  EXPECT_EQ(*done, 9);
  EXPECT_EQ(cuStreamWriteValue64(stream, asDevice(done), 0, 0), CUDA_ERROR_INVALID_VALUE);
}

} // namespace
} // namespace opencuda::vgpu
