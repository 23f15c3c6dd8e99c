// The fixture of the Runtime API's tests: four virtual devices, fresh for each test.
// The first and the last are alike, and so can be peers.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <gtest/gtest.h>

#include <cstdlib>
#include <thread>

#define ASSERT_OK(...) ASSERT_EQ(int(__VA_ARGS__), 0)
#define EXPECT_OK(...) EXPECT_EQ(int(__VA_ARGS__), 0)

class Runtime : public testing::Test {
protected:
  static constexpr int deviceCount = 4;

  static void SetUpTestSuite() {
    setenv("OPENCUDA_DEVICES", "virtual:sm_80,sm_90,sm_120,sm_80", 1);
    unsetenv("CUDA_VISIBLE_DEVICES");
  }

  void SetUp() override {
    for (int device = deviceCount - 1; device >= 0; --device) {
      ASSERT_OK(cudaSetDevice(device));
      ASSERT_OK(cudaDeviceReset());
    }
    cudaGetLastError();
  }

  /// Freed by the next test's reset.
  template <typename T = int> static T *zeroed(size_t count = 1) {
    void *memory = nullptr;
    EXPECT_OK(cudaMalloc(&memory, count * sizeof(T)));
    EXPECT_OK(cudaMemset(memory, 0, count * sizeof(T)));
    return static_cast<T *>(memory);
  }

  template <typename T> static T fetch(const T *device) {
    T value = {};
    EXPECT_OK(cudaMemcpy(&value, device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
  }

  static int currentDevice() {
    int device = -1;
    EXPECT_OK(cudaGetDevice(&device));
    return device;
  }

  template <typename Body> static void onNewThread(Body body) { std::thread(body).join(); }
};
