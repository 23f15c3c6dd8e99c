#include "tests/unit/cuda/Runtime.h"

#include <semaphore>
#include <vector>

extern "C" {
decltype(cudaMemcpy) cudaMemcpy_ptds;
decltype(cudaStreamGetId) cudaStreamGetId_ptsz;
}

namespace {

class Streams : public Runtime {
protected:
  static cudaStream_t newStream(unsigned flags = cudaStreamDefault) {
    cudaStream_t stream = nullptr;
    EXPECT_OK(cudaStreamCreateWithFlags(&stream, flags));
    return stream;
  }

  /// Holds the stream back until `gate_` is released.
  void block(cudaStream_t stream) {
    auto wait = [](void *gate) { static_cast<std::binary_semaphore *>(gate)->acquire(); };
    ASSERT_OK(cudaLaunchHostFunc(stream, wait, &gate_));
  }

  std::binary_semaphore gate_{0};
};

unsigned long long idOf(cudaStream_t stream, decltype(cudaStreamGetId) query = cudaStreamGetId) {
  unsigned long long id = 0;
  EXPECT_OK(query(stream, &id));
  return id;
}

TEST_F(Streams, RememberHowAndWhereTheyWereMade) {
  int least = 0, greatest = 0, priority = 0, device = -1;
  unsigned flags = 0;
  cudaStream_t stream = nullptr;
  ASSERT_OK(cudaSetDevice(1));
  ASSERT_OK(cudaDeviceGetStreamPriorityRange(&least, &greatest));
  ASSERT_OK(cudaStreamCreateWithPriority(&stream, cudaStreamNonBlocking, greatest - 100));
  ASSERT_OK(cudaSetDevice(0));
  ASSERT_OK(cudaStreamGetPriority(stream, &priority));
  ASSERT_OK(cudaStreamGetFlags(stream, &flags));
  ASSERT_OK(cudaStreamGetDevice(stream, &device));
  EXPECT_EQ(priority, greatest);
  EXPECT_EQ(flags, unsigned(cudaStreamNonBlocking));
  EXPECT_EQ(device, 1);
  EXPECT_EQ(currentDevice(), 0);
}

TEST_F(Streams, AttributesAreCopied) {
  cudaStream_t from = newStream(), to = newStream();
  cudaStreamAttrValue set = {.syncPolicy = cudaSyncPolicyYield}, got = {};
  ASSERT_OK(cudaStreamSetAttribute(from, cudaStreamAttributeSynchronizationPolicy, &set));
  ASSERT_OK(cudaStreamCopyAttributes(to, from));
  ASSERT_OK(cudaStreamGetAttribute(to, cudaStreamAttributeSynchronizationPolicy, &got));
  EXPECT_EQ(got.syncPolicy, cudaSyncPolicyYield);
}

TEST_F(Streams, DefaultOnesCannotBeDestroyed) {
  for (cudaStream_t stream : {cudaStream_t(), cudaStreamLegacy, cudaStreamPerThread})
    EXPECT_EQ(cudaStreamDestroy(stream), cudaErrorInvalidResourceHandle);
}

TEST_F(Streams, NotReadyIsAnAnswerAndNotTheLastError) {
  cudaStream_t stream = newStream();
  cudaEvent_t event = nullptr;
  ASSERT_OK(cudaEventCreate(&event));
  block(stream);
  EXPECT_OK(cudaEventRecord(event, stream));
  EXPECT_EQ(cudaStreamQuery(stream), cudaErrorNotReady);
  EXPECT_EQ(cudaEventQuery(event), cudaErrorNotReady);
  EXPECT_OK(cudaGetLastError());
  gate_.release();
  EXPECT_OK(cudaEventSynchronize(event));
  EXPECT_OK(cudaEventQuery(event));
}

TEST_F(Streams, CallbacksRunInOrderAndGetTheirStream) {
  using Seen = std::vector<cudaStream_t>;
  auto note = [](cudaStream_t stream, cudaError_t status, void *seen) {
    EXPECT_OK(status);
    static_cast<Seen *>(seen)->push_back(stream);
  };
  Seen seen;
  cudaStream_t stream = newStream();
  ASSERT_OK(cudaStreamAddCallback(stream, note, &seen, 0));
  ASSERT_OK(cudaStreamAddCallback(nullptr, note, &seen, 0));
  EXPECT_EQ(cudaStreamAddCallback(stream, note, &seen, 1), cudaErrorInvalidValue);
  EXPECT_EQ(cudaStreamAddCallback(stream, nullptr, &seen, 0), cudaErrorInvalidValue);
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(seen, (Seen{stream, nullptr}));
}

TEST_F(Streams, OnlyRecordedTimingEventsHaveAnElapsedTime) {
  cudaEvent_t timed = nullptr, untimed = nullptr;
  float milliseconds = -1;
  ASSERT_OK(cudaEventCreate(&timed));
  ASSERT_OK(cudaEventCreateWithFlags(&untimed, cudaEventDisableTiming));
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, timed, timed), cudaErrorInvalidResourceHandle);
  ASSERT_OK(cudaEventRecord(timed));
  ASSERT_OK(cudaEventRecordWithFlags(untimed));
  ASSERT_OK(cudaDeviceSynchronize());
  EXPECT_EQ(cudaEventElapsedTime(&milliseconds, timed, untimed), cudaErrorInvalidResourceHandle);
  ASSERT_OK(cudaEventElapsedTime(&milliseconds, timed, timed));
  EXPECT_EQ(milliseconds, 0);
}

TEST_F(Streams, PerThreadNamesRedirectOnlyTheNullStream) {
  unsigned long long own = idOf(cudaStreamPerThread);
  EXPECT_EQ(idOf(nullptr), idOf(cudaStreamLegacy));
  EXPECT_EQ(idOf(nullptr, cudaStreamGetId_ptsz), own);
  EXPECT_EQ(idOf(cudaStreamLegacy, cudaStreamGetId_ptsz), idOf(cudaStreamLegacy));
  onNewThread([&] { EXPECT_NE(idOf(nullptr, cudaStreamGetId_ptsz), own); });
}

TEST_F(Streams, APerThreadCopyDoesNotWaitForOtherStreams) {
  int *device = zeroed(), in = 5, out = 0;
  ASSERT_OK(cudaDeviceSynchronize());
  block(newStream());
  EXPECT_OK(cudaMemcpy_ptds(device, &in, 4, cudaMemcpyHostToDevice));
  EXPECT_OK(cudaMemcpy_ptds(&out, device, 4, cudaMemcpyDeviceToHost));
  EXPECT_EQ(out, 5);
  gate_.release();
  ASSERT_OK(cudaDeviceSynchronize());
}

} // namespace
