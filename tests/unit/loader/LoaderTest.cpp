// The loader on the mock driver. It finds its driver once per process, so each test has its own.

#include "offload/image/Fatbin.h"
#include "runtime/loader/FatBinary.h"
#include "runtime/loader/Platform.h"

#include <gmock/gmock.h>

#include <dlfcn.h>

#include <thread>

namespace opencuda::loader {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using Variables = std::vector<std::pair<const char *, const char *>>;

/// Runs `body` in a new process, and matches what that prints.
template <typename Body>
void expectRun(const Variables &variables, Body body,
               const testing::Matcher<const std::string &> &output) {
  const auto child = [&] {
    clearenv();
    for (const auto &[name, value] : variables)
      setenv(name, value, 1);
    // From here on the name libcuda.so.1 means the mock.
    ASSERT_TRUE(dlopen(MOCK_DRIVER, RTLD_NOW));
    body();
    std::_Exit(testing::Test::HasFailure());
  };
  EXPECT_EXIT(child(), testing::ExitedWithCode(0), output);
}

MATCHER_P(HasOnce, text, "") {
  const size_t first = arg.find(text);
  return first != std::string::npos && first == arg.rfind(text);
}

std::string fatbinOfPtx(unsigned sm, targets::PtxVersion version = {8, 0}) {
  const std::string text = ".version " + version.text() + "\n.target sm_" + std::to_string(sm);
  const image::Image ptx{.kind = image::Kind::Ptx,
                         .arch = {sm},
                         .ptxVersion = version,
                         .compression = image::Compression::Zstd,
                         .stored = text};
  return image::writeFatbin({&ptx, 1});
}

CUresult load(const std::string &fatbin, int ordinal = 0) {
  FatBinary binary(fatbin.data());
  const auto module = binary.module(*platform().devices[ordinal]);
  return module ? CUDA_SUCCESS : module.error();
}

TEST(Platform, ListsDevicesWithoutMakingAContext) {
  const auto body = [] {
    ASSERT_EQ(initialize(), CUDA_SUCCESS);
    EXPECT_FALSE(platform().isVirtual);
    EXPECT_EQ(platform().devices[1]->label(), "device 1 (Mock GPU 1, sm_120)");
  };
  expectRun({{"MOCK_DEVICES", "80 120"}}, body, testing::Eq("mock: cuInit\n"));
}

TEST(Platform, AFailingDriverIsAnErrorThatIsPrintedOnce) {
  const auto body = [] {
    EXPECT_EQ(initialize(), CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    EXPECT_EQ(initialize(), CUDA_ERROR_SYSTEM_DRIVER_MISMATCH);
    EXPECT_FALSE(platform().isVirtual);
  };
  expectRun({{"MOCK_INIT_STATUS", "803"}}, body,
            AllOf(HasOnce("does not work"), HasOnce("reboot")));
}

TEST(Platform, ADriverBeforeR525IsTooOld) {
  const auto body = [] {
    EXPECT_EQ(initialize(), errorInsufficientDriver);
    EXPECT_EQ(platform().driverVersion, 11080);
  };
  expectRun({{"MOCK_VERSION", "11080"}}, body, AllOf(HasSubstr("CUDA 11.8"), HasSubstr("r525")));
}

TEST(Driver, FallsBackToAnOlderSymbol) {
  const auto body = [] {
    float milliseconds = 1;
    ASSERT_EQ(initialize(), CUDA_SUCCESS);
    EXPECT_EQ(driver().cuEventElapsedTime(&milliseconds, nullptr, nullptr), CUDA_SUCCESS);
  };
  expectRun({{"MOCK_VERSION", "12000"}}, body, Not(HasSubstr("error")));
}

TEST(Driver, AMissingFunctionFailsByName) {
  const auto body = [] {
    ASSERT_EQ(initialize(), CUDA_SUCCESS);
    EXPECT_EQ(driver().cuMemGetInfo(nullptr, nullptr), CUDA_ERROR_NOT_SUPPORTED);
  };
  expectRun({}, body, HasSubstr("this NVIDIA driver has no cuMemGetInfo"));
}

TEST(FatBinary, RegistrationReadsNothingAndStartsNothing) {
  expectRun({}, [] { const FatBinary unreadable(reinterpret_cast<void *>(8)); }, testing::Eq(""));
}

TEST(FatBinary, LoadsOnceFromManyThreadsAndLeavesNoContextCurrent) {
  const auto body = [] {
    const std::string fatbin = fatbinOfPtx(80);
    FatBinary binary(fatbin.data());
    std::vector<std::jthread> threads(8);
    for (std::jthread &thread : threads)
      thread = std::jthread([&] {
        EXPECT_TRUE(binary.module(*platform().devices[0]));
        CUcontext current = nullptr;
        driver().cuCtxGetCurrent(&current);
        EXPECT_EQ(current, nullptr);
      });
  };
  expectRun({}, body, AllOf(HasOnce("context on"), HasOnce("PTX sm_80"), HasOnce("unload")));
}

TEST(FatBinary, LoadsAgainAfterAResetAndNeverUnloadsTheDeadModule) {
  const auto body = [] {
    const std::string fatbin = fatbinOfPtx(80);
    FatBinary binary(fatbin.data());
    Device &device = *platform().devices[0];
    CUmodule first = *binary.module(device);
    EXPECT_EQ(device.reset(), CUDA_SUCCESS);
    EXPECT_NE(*binary.module(device), first);
    EXPECT_EQ(device.reset(), CUDA_SUCCESS);
  };
  expectRun({}, body, Not(HasSubstr("unload")));
}

TEST(FatBinary, ObjectsThatChooseAlikeAreLoggedOnce) {
  const auto body = [] {
    for (const unsigned sm : {80, 80, 90})
      EXPECT_EQ(load(fatbinOfPtx(sm)), CUDA_SUCCESS);
  };
  expectRun({{"OPENCUDA_LOG", "select"}}, body,
            AllOf(HasOnce("uses PTX compute_80"), HasOnce("uses PTX compute_90")));
}

TEST(FatBinary, ADeviceWithNoImageGetsOneMessageAndNoContext) {
  const auto body = [] {
    EXPECT_EQ(load(fatbinOfPtx(90), 0), CUDA_ERROR_NO_BINARY_FOR_GPU);
    EXPECT_EQ(load(fatbinOfPtx(90), 0), CUDA_ERROR_NO_BINARY_FOR_GPU);
    EXPECT_EQ(load(fatbinOfPtx(90), 1), CUDA_SUCCESS);
  };
  expectRun({{"MOCK_DEVICES", "80 90"}}, body,
            AllOf(HasOnce("no image for device 0"), Not(HasSubstr("context on device 0"))));
}

TEST(FatBinary, PtxNewerThanTheDriverNamesTheDriverNeeded) {
  const auto body = [] {
    EXPECT_EQ(load(fatbinOfPtx(90, {8, 7})), CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  };
  expectRun({{"MOCK_VERSION", "12040"}}, body,
            AllOf(HasSubstr("r570"), Not(HasSubstr("mock: PTX"))));
}

TEST(FatBinary, ShowsTheCompilersLog) {
  const auto body = [] { EXPECT_EQ(load(fatbinOfPtx(90)), CUDA_ERROR_INVALID_PTX); };
  expectRun({{"MOCK_JIT_LOG", "line 3: bad\nfatal"}}, body,
            AllOf(HasSubstr("cannot load PTX compute_90 on device 0"),
                  HasSubstr("\n  line 3: bad\n  fatal\n")));
}

TEST(FatBinary, ADamagedOneIsAnError) {
  const auto body = [] { EXPECT_EQ(load("not a fat binary at all"), CUDA_ERROR_INVALID_IMAGE); };
  expectRun({}, body, HasSubstr("the fat binary is damaged"));
}

} // namespace
} // namespace opencuda::loader
