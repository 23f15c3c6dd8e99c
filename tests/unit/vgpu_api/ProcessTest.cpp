// What happens once in a process: initialisation, crashes and exit. Each case gets its own.
#include "tests/unit/vgpu_api/Fixture.h"

#include <sys/wait.h>

#include <csignal>

namespace opencuda::vgpu {
namespace {

using testing::ExitedWithCode;

class Process : public testing::Test {
  void SetUp() override {
    GTEST_FLAG_SET(death_test_style, "threadsafe");
    unsetenv("CUDA_VISIBLE_DEVICES");
  }
};

void must(CUresult status) {
  if (status == CUDA_SUCCESS)
    return;
  std::fprintf(stderr, "status %d: %s\n", status, opencudaVgpuLastError());
  std::_Exit(1);
}

void start() {
  CUcontext context = nullptr;
  must(cuInit(0));
  must(cuDevicePrimaryCtxRetain(&context, 0));
  must(cuCtxSetCurrent(context));
}

[[noreturn]] void listDevices(const char *visible) {
  setenv("CUDA_VISIBLE_DEVICES", visible, 1);
  must(opencudaVgpuConfigure(posedSms, std::size(posedSms)));
  must(cuInit(0));
  int count = 0;
  must(cuDeviceGetCount(&count));
  for (CUdevice device = 0; device < count; ++device) {
    int major = 0;
    int minor = 0;
    must(cuDeviceGetAttribute(&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, device));
    must(cuDeviceGetAttribute(&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, device));
    std::fprintf(stderr, "%d%d ", major, minor);
  }
  std::exit(0);
}

TEST_F(Process, VisibleDevicesSelectsAndOrders) {
  EXPECT_EXIT(listDevices("2, 0"), ExitedWithCode(0), "^90 80 $");
}

TEST_F(Process, VisibleDevicesEndsAtTheFirstInvalidItem) {
  EXPECT_EXIT(listDevices("0,2,-1,1"), ExitedWithCode(0), "^80 90 $");
}

TEST_F(Process, VisibleDevicesTakesUniqueStartsOfUuids) {
  EXPECT_EXIT(listDevices("GPU-0256,GPU-0150004f-7065-6e43-5544-412076475055,GPU-0,2"),
              ExitedWithCode(0), "^86 80 $");
}

TEST_F(Process, VisibleDevicesCanHideAll) {
  EXPECT_EXIT(listDevices(""), ExitedWithCode(1), "status 100: CUDA_VISIBLE_DEVICES= hides");
  EXPECT_EXIT(listDevices("1,1"), ExitedWithCode(1), "status 101: .* twice");
}

TEST_F(Process, CallsNeedInit) {
  EXPECT_EXIT(must(cuCtxSynchronize()), ExitedWithCode(1), "status 3: ");
}

TEST_F(Process, AForkedChildIsRefusedAndExits) {
  const auto forkAndCall = [] {
    start();
    if (fork() == 0)
      std::exit(cuCtxSynchronize());
    int status = 0;
    wait(&status);
    std::exit(WEXITSTATUS(status));
  };
  EXPECT_EXIT(forkAndCall(), ExitedWithCode(CUDA_ERROR_NOT_INITIALIZED), "");
}

TEST_F(Process, TheHostFaultsOnDeviceMemory) {
  const auto touch = [] {
    start();
    CUdeviceptr pointer = 0;
    must(cuMemAlloc(&pointer, 4));
    *reinterpret_cast<volatile int *>(pointer) = 1;
  };
  EXPECT_EXIT(touch(), testing::KilledBySignal(SIGSEGV), "");
}

CUfunction loadedKernel;

void launchAdd(CUdeviceptr data, unsigned blocks) {
  int amount = 1;
  void *arguments[] = {&amount, &data};
  must(cuLaunchKernel(loadedKernel, blocks, 1, 1, 256, 1, 1, 0, nullptr, arguments, nullptr));
}

CUdeviceptr startWithKernel(size_t bytes) {
  start();
  CUmodule module = nullptr;
  CUdeviceptr data = 0;
  must(cuModuleLoad(&module, KERNELS_PTX));
  must(cuModuleGetFunction(&loadedKernel, module, "add"));
  must(cuMemAlloc(&data, bytes));
  must(cuMemsetD8(data, 0, bytes));
  return data;
}

TEST_F(Process, ExitsWithWorkInFlight) {
  const auto leave = [] {
    const CUdeviceptr data = startWithKernel(1 << 20);
    for (int launch = 0; launch < 500; ++launch)
      launchAdd(data, 1024);
    cuStreamQuery(nullptr);
    std::exit(0);
  };
  EXPECT_EXIT(leave(), ExitedWithCode(0), "^$");
}

TEST_F(Process, ServesTheLastExitHandler) {
  static CUdeviceptr data;
  const auto leave = [] {
    std::atexit([] {
      int value = 0;
      launchAdd(data, 1);
      must(cuMemcpyDtoH(&value, data, sizeof(value)));
      must(cuMemFree(data));
      must(cuDevicePrimaryCtxRelease(0));
      std::fprintf(stderr, "%d", value);
    });
    data = startWithKernel(1024);
    launchAdd(data, 1);
    std::exit(0);
  };
  EXPECT_EXIT(leave(), ExitedWithCode(0), "^2$");
}

} // namespace
} // namespace opencuda::vgpu
