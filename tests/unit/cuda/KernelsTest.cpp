#include "offload/image/Fatbin.h"
#include "tests/unit/cuda/Runtime.h"

#include <optional>
#include <vector>

extern "C" {
void **__cudaRegisterFatBinary(void *);
void __cudaUnregisterFatBinary(void **);
void __cudaRegisterFunction(void **, const char *, char *, const char *, int, uint3 *, uint3 *,
                            dim3 *, dim3 *, int *);
void __cudaRegisterVar(void **, char *, char *, const char *, int, size_t, int, int);
unsigned __cudaPushCallConfiguration(dim3, dim3, size_t, cudaStream_t);
cudaError_t __cudaPopCallConfiguration(dim3 *, dim3 *, size_t *, cudaStream_t *);
}

namespace {

using namespace opencuda;

// The host addresses that stand for a kernel and a variable.
char addStep, step;

/// A registered file with `addStep(int *)`, which adds the variable `step` to its argument.
class ObjectFile {
public:
  explicit ObjectFile(int initialStep, const char *target = "sm_75") {
    std::string ptx = ".version 8.0\n.target " + std::string(target) + "\n.address_size 64\n" +
                      ".visible .global .align 4 .u32 step = " + std::to_string(initialStep) + R"(;
      .visible .entry addStep(.param .u64 total) {
        .reg .b64 %address;
        .reg .b32 %value;
        ld.param.u64 %address, [total];
        ld.global.u32 %value, [step];
        red.add.u32 [%address], %value;
        ret;
      })";
    fatbin_ = image::writeFatbin({{*image::readBareImage(ptx)}});
    wrapper_.fatbin = fatbin_.data();
    handle_ = __cudaRegisterFatBinary(&wrapper_);
    addKernel(&addStep, "addStep");
    __cudaRegisterVar(handle_, &step, nullptr, "step", 0, sizeof(int), 0, 0);
  }
  ObjectFile(const ObjectFile &) = delete;
  ~ObjectFile() { __cudaUnregisterFatBinary(handle_); }

  void addKernel(const char *hostAddress, const char *name) {
    __cudaRegisterFunction(handle_, hostAddress, nullptr, name, -1, {}, {}, {}, {}, {});
  }

private:
  std::string fatbin_;
  struct {
    int magic = 0x466243b1, version = 1;
    const void *fatbin = nullptr, *unused = nullptr;
  } wrapper_;
  void **handle_;
};

class Kernels : public Runtime {
protected:
  static cudaError_t launch(int *total, dim3 grid = 1, dim3 block = 1, size_t shared = 0,
                            const void *kernel = &addStep) {
    void *arguments[] = {&total};
    return cudaLaunchKernel(kernel, grid, block, arguments, shared, nullptr);
  }

  static int stepSeenByKernel() {
    int *total = zeroed();
    EXPECT_OK(launch(total));
    return fetch(total);
  }

  static void setStep(int value) { EXPECT_OK(cudaMemcpyToSymbol(&step, &value, sizeof value)); }
};

TEST_F(Kernels, UnknownAddressesAndNamesAreRefused) {
  ObjectFile file(1);
  char notInImage = 0;
  size_t size = 0;
  cudaKernel_t handle = nullptr;
  file.addKernel(&notInImage, "absent");
  EXPECT_EQ(launch(nullptr, 1, 1, 0, nullptr), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(launch(nullptr, 1, 1, 0, &step), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(launch(nullptr, 1, 1, 0, &notInImage), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(cudaGetKernel(&handle, &step), cudaErrorInvalidDeviceFunction);
  EXPECT_EQ(cudaGetSymbolSize(&size, &addStep), cudaErrorInvalidSymbol);
}

TEST_F(Kernels, ImpossibleShapesAreInvalidConfigurations) {
  ObjectFile file(1);
  EXPECT_EQ(launch(nullptr, 0), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(nullptr, 1, {1, 0, 1}), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(nullptr, 1, {32, 33, 1}), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(nullptr, 1u << 31), cudaErrorInvalidConfiguration);
  EXPECT_EQ(launch(nullptr, 1, 1, size_t(1) << 32), cudaErrorInvalidConfiguration);
  EXPECT_EQ(cudaLaunchKernelExC(nullptr, &addStep, nullptr), cudaErrorInvalidValue);
}

TEST_F(Kernels, CopiesStayInsideAVariable) {
  ObjectFile file(1);
  long value = 0;
  EXPECT_EQ(cudaMemcpyToSymbol(&step, &value, 8), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, &step, 2, SIZE_MAX), cudaErrorInvalidValue);
  EXPECT_EQ(cudaMemcpyToSymbol(&step, &value, 4, 0, cudaMemcpyDeviceToHost),
            cudaErrorInvalidMemcpyDirection);
  EXPECT_EQ(cudaMemcpyFromSymbol(&value, &step, 4, 0, cudaMemcpyHostToDevice),
            cudaErrorInvalidMemcpyDirection);
}

TEST_F(Kernels, ADeviceWithoutAnImageDoesNotStopTheOthers) {
  ObjectFile file(4, "sm_90");
  size_t size = 0;
  testing::internal::CaptureStderr();
  EXPECT_EQ(launch(nullptr), cudaErrorNoKernelImageForDevice);
  EXPECT_EQ(cudaGetSymbolSize(&size, &step), cudaErrorNoKernelImageForDevice);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("no image for device 0"),
            std::string::npos);
  EXPECT_EQ(fetch(zeroed()), 0);
  ASSERT_OK(cudaSetDevice(1));
  EXPECT_EQ(stepSeenByKernel(), 4);
}

TEST_F(Kernels, AnAddressPassesToTheNextFileWhenItsOwnIsUnloaded) {
  std::optional<ObjectFile> first(1), second(2);
  EXPECT_EQ(stepSeenByKernel(), 1);
  first.reset();
  EXPECT_EQ(stepSeenByKernel(), 2);
  second.reset();
  EXPECT_EQ(launch(nullptr), cudaErrorInvalidDeviceFunction);
}

TEST_F(Kernels, EachOfAProgramsOwnContextsHasItsOwnVariables) {
  ObjectFile file(1);
  setStep(2);
  for (int round = 0; round < 2; ++round) {
    CUcontext own = nullptr;
    ASSERT_OK(cuCtxCreate(&own, nullptr, 0, 0));
    EXPECT_EQ(stepSeenByKernel(), 1);
    setStep(3);
    EXPECT_EQ(stepSeenByKernel(), 3);
    ASSERT_OK(cuCtxDestroy(own));
  }
  EXPECT_EQ(stepSeenByKernel(), 2);
}

TEST_F(Kernels, AResetInAProgramsOwnContextDropsOnlyModules) {
  ObjectFile file(1);
  CUcontext own = nullptr;
  ASSERT_OK(cuCtxCreate(&own, nullptr, 0, 0));
  int *total = zeroed();
  setStep(10);
  ASSERT_OK(launch(total));
  ASSERT_OK(cudaDeviceSynchronize());
  ASSERT_OK(cudaDeviceReset());
  ASSERT_OK(launch(total));
  EXPECT_EQ(fetch(total), 11);
  ASSERT_OK(cuCtxDestroy(own));
}

TEST_F(Kernels, AFaultStaysWithItsDeviceUntilAReset) {
  ObjectFile file(1);
  testing::internal::CaptureStderr();
  EXPECT_OK(launch(nullptr));
  EXPECT_EQ(cudaDeviceSynchronize(), cudaErrorIllegalAddress);
  EXPECT_EQ(launch(nullptr), cudaErrorIllegalAddress);
  testing::internal::GetCapturedStderr();
  ASSERT_OK(cudaSetDevice(1));
  EXPECT_EQ(stepSeenByKernel(), 1);
  ASSERT_OK(cudaSetDevice(0));
  ASSERT_OK(cudaDeviceReset());
  EXPECT_EQ(stepSeenByKernel(), 1);
}

TEST_F(Kernels, ConfigurationsNest) {
  dim3 grid, block;
  size_t shared = 0;
  cudaStream_t stream = nullptr;
  for (unsigned depth = 1; depth <= 3; ++depth)
    ASSERT_OK(__cudaPushCallConfiguration(depth, 1, 0, nullptr));
  for (unsigned depth = 3; depth >= 1; --depth) {
    ASSERT_OK(__cudaPopCallConfiguration(&grid, &block, &shared, &stream));
    EXPECT_EQ(grid.x, depth);
  }
  EXPECT_EQ(__cudaPopCallConfiguration(&grid, &block, &shared, &stream),
            cudaErrorMissingConfiguration);
}

TEST_F(Kernels, AttributesAreThoseOfTheDriversFunction) {
  ObjectFile file(1);
  const char *name = nullptr;
  cudaFunction_t function = nullptr;
  cudaFuncAttributes attributes;
  int bytes = 0;
  ASSERT_OK(cudaFuncGetName(&name, &addStep));
  EXPECT_STREQ(name, "addStep");
  ASSERT_OK(cudaFuncSetAttribute(&addStep, cudaFuncAttributeMaxDynamicSharedMemorySize, 65536));
  ASSERT_OK(cudaFuncGetAttributes(&attributes, &addStep));
  ASSERT_OK(cudaGetFuncBySymbol(&function, &addStep));
  ASSERT_OK(cuFuncGetAttribute(&bytes, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, function));
  EXPECT_EQ(attributes.maxDynamicSharedSizeBytes, 65536);
  EXPECT_EQ(attributes.ptxVersion, 75);
  EXPECT_EQ(bytes, 65536);
}

TEST_F(Kernels, SharedMemoryLimitsOccupancy) {
  ObjectFile file(1);
  int blocks = 0;
  // An A100 has 164 KB, and reserves 1 KB of it for each block.
  ASSERT_OK(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, &addStep, 64, 40 * 1024));
  EXPECT_EQ(blocks, 4);
  size_t available = 0;
  ASSERT_OK(cudaFuncSetCacheConfig(&addStep, cudaFuncCachePreferShared));
  ASSERT_OK(cudaOccupancyAvailableDynamicSMemPerBlock(&available, &addStep, 4, 64));
  EXPECT_EQ(available, 40u * 1024);
}

TEST_F(Kernels, ACallThatTheDriverLacksFailsByName) {
  ObjectFile file(1);
  int clusters = 0;
  cudaLaunchConfig_t config = {};
  testing::internal::CaptureStderr();
  EXPECT_EQ(cudaOccupancyMaxActiveClusters(&clusters, &addStep, &config), cudaErrorNotSupported);
  EXPECT_NE(testing::internal::GetCapturedStderr().find("cuOccupancyMaxActiveClusters"),
            std::string::npos);
}

TEST_F(Kernels, ThreadsLaunchWhileFilesComeAndGo) {
  constexpr int launches = 100;
  ObjectFile file(1);
  std::vector<std::jthread> threads(8);
  for (int id = 0; std::jthread &thread : threads) {
    thread = std::jthread([device = id++ % deviceCount] {
      EXPECT_OK(cudaSetDevice(device));
      int *total = zeroed();
      for (int i = 0; i < launches; ++i) {
        ObjectFile passing(1000);
        EXPECT_OK(launch(total, 2, 3));
      }
      EXPECT_EQ(fetch(total), launches * 6);
    });
  }
}

} // namespace
