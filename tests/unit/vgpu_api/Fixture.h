// Three virtual devices, and a fresh context on the first for each test.
#pragma once

#include "runtime/loader/VirtualDriver.h"

#include <gmock/gmock.h>

#include <fstream>
#include <future>
#include <sstream>

#define EXPECT_OK(call) EXPECT_EQ(call, CUDA_SUCCESS) << opencudaVgpuLastError()
#define ASSERT_OK(call) ASSERT_EQ(call, CUDA_SUCCESS) << opencudaVgpuLastError()

namespace opencuda::vgpu {

inline constexpr unsigned posedSms[] = {80, 86, 90};

inline std::string fileBytes(const char *path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return bytes.str();
}

inline CUdeviceptr asDevice(const void *pointer) { return reinterpret_cast<CUdeviceptr>(pointer); }

/// Stops a stream until it is opened, so that a test knows what has not run.
class Gate {
public:
  explicit Gate(CUstream stream) {
    const auto wait = [](void *opened) {
      std::unique_ptr<std::future<void>>(static_cast<std::future<void> *>(opened))->wait();
    };
    EXPECT_OK(cuLaunchHostFunc(stream, wait, new std::future<void>(opened_.get_future())));
  }
  void open() { opened_.set_value(); }

private:
  std::promise<void> opened_;
};

class DriverFixture : public testing::Test {
protected:
  void SetUp() override {
    unsetenv("CUDA_VISIBLE_DEVICES");
    ASSERT_OK(opencudaVgpuConfigure(posedSms, std::size(posedSms)));
    ASSERT_OK(cuInit(0));
    context = pushContext(0);
  }

  void TearDown() override {
    for (CUcontext created : created_)
      cuCtxDestroy(created);
    while (cuCtxPopCurrent(nullptr) == CUDA_SUCCESS) {
    }
  }

  CUcontext pushContext(CUdevice device) {
    EXPECT_OK(cuCtxCreate(&created_.emplace_back(), nullptr, 0, device));
    return created_.back();
  }

  static CUdeviceptr allocate(size_t bytes) {
    CUdeviceptr pointer = 0;
    EXPECT_OK(cuMemAlloc(&pointer, bytes));
    return pointer;
  }

  static CUdeviceptr upload(const std::vector<int> &values) {
    const CUdeviceptr pointer = allocate(values.size() * sizeof(int));
    EXPECT_OK(cuMemcpyHtoD(pointer, values.data(), values.size() * sizeof(int)));
    return pointer;
  }

  static std::vector<int> download(CUdeviceptr pointer, size_t count) {
    std::vector<int> values(count);
    EXPECT_OK(cuMemcpyDtoH(values.data(), pointer, count * sizeof(int)));
    return values;
  }

  static int *pinnedInt(int value = 0) {
    void *pointer = nullptr;
    EXPECT_OK(cuMemAllocHost(&pointer, sizeof(int)));
    return new (pointer) int(value);
  }

  static CUstream newStream(unsigned flags = CU_STREAM_DEFAULT) {
    CUstream stream = nullptr;
    EXPECT_OK(cuStreamCreate(&stream, flags));
    return stream;
  }

  static CUevent newEvent(unsigned flags = CU_EVENT_DEFAULT) {
    CUevent event = nullptr;
    EXPECT_OK(cuEventCreate(&event, flags));
    return event;
  }

  CUcontext context = nullptr;

private:
  std::vector<CUcontext> created_;
};

} // namespace opencuda::vgpu
