// Devices, contexts and the table of entry points.
#include "tests/unit/vgpu_api/Fixture.h"

#include <dlfcn.h>

namespace opencuda::vgpu {
namespace {

using Devices = DriverFixture;
using Contexts = DriverFixture;
using EntryPoints = DriverFixture;

int attribute(CUdevice_attribute name, CUdevice device) {
  int value = -1;
  EXPECT_OK(cuDeviceGetAttribute(&value, name, device));
  return value;
}

TEST_F(Devices, PoseAsKnownProducts) {
  char name[64];
  ASSERT_OK(cuDeviceGetName(name, sizeof(name), 0));
  EXPECT_STREQ(name, "Virtual NVIDIA A100");
  ASSERT_OK(cuDeviceGetName(name, 4, 0));
  EXPECT_STREQ(name, "Vir");
  EXPECT_EQ(cuDeviceGetName(name, sizeof(name), 3), CUDA_ERROR_INVALID_DEVICE);
}

TEST_F(Devices, HaveTheLimitsOfTheProgrammingGuide) {
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, 1), 6);
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 1), 1536);
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 0), 163 * 1024);
  EXPECT_EQ(attribute(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN, 2), 227 * 1024);
}

TEST_F(Devices, AnswerEveryAttributeAndNoOther) {
  int value = 0;
  for (int name = 1; name < CU_DEVICE_ATTRIBUTE_MAX; ++name)
    EXPECT_OK(cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(name), 0));
  EXPECT_EQ(cuDeviceGetAttribute(&value, CU_DEVICE_ATTRIBUTE_MAX, 0), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Devices, AreFoundByBusInEverySpelling) {
  char id[16];
  ASSERT_OK(cuDeviceGetPCIBusId(id, sizeof(id), 2));
  CUdevice device = 0;
  for (const char *spelling : {static_cast<const char *>(id), "0:3:0", "03:00.0"}) {
    EXPECT_OK(cuDeviceGetByPCIBusId(&device, spelling));
    EXPECT_EQ(std::exchange(device, 0), 2);
  }
  EXPECT_EQ(cuDeviceGetByPCIBusId(&device, "0001:03:00.0"), CUDA_ERROR_INVALID_DEVICE);
  EXPECT_EQ(cuDeviceGetByPCIBusId(&device, "third"), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Devices, CannotChangeAfterInit) {
  const unsigned other = 120;
  EXPECT_EQ(opencudaVgpuConfigure(&other, 1), CUDA_ERROR_NOT_PERMITTED);
}

TEST_F(Contexts, AreNeededForMemory) {
  ASSERT_OK(cuCtxPopCurrent(nullptr));
  CUdeviceptr pointer = 0;
  EXPECT_EQ(cuMemAlloc(&pointer, 4), CUDA_ERROR_INVALID_CONTEXT);
  EXPECT_THAT(opencudaVgpuLastError(), testing::HasSubstr("no context is current"));
}

TEST_F(Contexts, AreCurrentPerThread) {
  EXPECT_EQ(std::async(std::launch::async, cuCtxSynchronize).get(), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Contexts, FormAStack) {
  CUcontext upper = pushContext(1);
  CUcontext popped = nullptr;
  ASSERT_OK(cuCtxPopCurrent(&popped));
  EXPECT_EQ(popped, upper);
  ASSERT_OK(cuCtxSetCurrent(upper));
  ASSERT_OK(cuCtxPopCurrent(&popped));
  EXPECT_EQ(cuCtxPopCurrent(&popped), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Contexts, DestroyedElsewhereStayCurrentAndFail) {
  ASSERT_OK(std::async(std::launch::async, cuCtxDestroy, context).get());
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
}

TEST_F(Contexts, TakeTheirResourcesWithThem) {
  CUcontext doomed = pushContext(0);
  CUstream stream = newStream();
  CUevent event = newEvent();
  const CUdeviceptr memory = allocate(4);
  ASSERT_OK(cuCtxDestroy(doomed));
  EXPECT_EQ(cuStreamQuery(stream), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuEventQuery(event), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuMemFree(memory), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Contexts, PrimaryLivesUntilItsLastRelease) {
  CUcontext primary = nullptr;
  unsigned flags = 0;
  int active = 0;
  ASSERT_OK(cuDevicePrimaryCtxRetain(&primary, 1));
  ASSERT_OK(cuDevicePrimaryCtxRetain(&primary, 1));
  EXPECT_EQ(cuCtxDestroy(primary), CUDA_ERROR_INVALID_CONTEXT);
  for (const int expected : {1, 0}) {
    ASSERT_OK(cuDevicePrimaryCtxRelease(1));
    ASSERT_OK(cuDevicePrimaryCtxGetState(1, &flags, &active));
    EXPECT_EQ(active, expected);
  }
  EXPECT_EQ(cuDevicePrimaryCtxRelease(1), CUDA_ERROR_INVALID_CONTEXT);
}

TEST_F(Contexts, PrimaryKeepsItsHandleButNotItsIdOverAReset) {
  CUcontext before = nullptr;
  CUcontext after = nullptr;
  unsigned long long ids[2] = {};
  ASSERT_OK(cuDevicePrimaryCtxRetain(&before, 1));
  ASSERT_OK(cuCtxSetCurrent(before));
  ASSERT_OK(cuCtxGetId(nullptr, &ids[0]));
  ASSERT_OK(cuDevicePrimaryCtxReset(1));
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED);
  ASSERT_OK(cuDevicePrimaryCtxRelease(1));
  ASSERT_OK(cuDevicePrimaryCtxRetain(&after, 1));
  ASSERT_OK(cuCtxGetId(nullptr, &ids[1]));
  EXPECT_EQ(before, after);
  EXPECT_NE(ids[0], ids[1]);
  EXPECT_OK(cuDevicePrimaryCtxRelease(1));
}

TEST_F(Contexts, KeepTheirLimits) {
  size_t value = 0;
  ASSERT_OK(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 4001));
  ASSERT_OK(cuCtxGetLimit(&value, CU_LIMIT_STACK_SIZE));
  EXPECT_EQ(value, 4016);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, 1 << 20), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_MALLOC_HEAP_SIZE, 1ULL << 40), CUDA_ERROR_OUT_OF_MEMORY);
  pushContext(2);
  EXPECT_EQ(cuCtxSetLimit(CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 3), CUDA_ERROR_UNSUPPORTED_LIMIT);
}

TEST_F(Contexts, ArePeersInOneDirectionAndOneGeneration) {
  pushContext(1);
  EXPECT_OK(cuCtxEnablePeerAccess(context, 0));
  EXPECT_EQ(cuCtxEnablePeerAccess(context, 0), CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED);
  EXPECT_OK(cuCtxDisablePeerAccess(context));
  EXPECT_EQ(cuCtxDisablePeerAccess(context), CUDA_ERROR_PEER_ACCESS_NOT_ENABLED);
  pushContext(2);
  EXPECT_EQ(cuCtxEnablePeerAccess(context, 0), CUDA_ERROR_PEER_ACCESS_UNSUPPORTED);
}

void *lookUp(const char *name, int version, CUdriverProcAddressQueryResult expected) {
  void *address = &version;
  CUdriverProcAddressQueryResult result{};
  EXPECT_OK(cuGetProcAddress(name, &address, version, CU_GET_PROC_ADDRESS_DEFAULT, &result));
  EXPECT_EQ(result, expected);
  return address;
}

TEST_F(EntryPoints, AreFoundInTheVersionAskedFor) {
  const auto found = CU_GET_PROC_ADDRESS_SUCCESS;
  EXPECT_EQ(lookUp("cuMemAlloc", 13000, found), dlsym(RTLD_DEFAULT, "cuMemAlloc_v2"));
  EXPECT_EQ(lookUp("cuCtxCreate", 13000, found), dlsym(RTLD_DEFAULT, "cuCtxCreate_v4"));
  EXPECT_EQ(lookUp("cuCtxCreate", 11000, found), dlsym(RTLD_DEFAULT, "cuCtxCreate_v2"));
  EXPECT_EQ(lookUp("cuMemAllocAsync", 11000, CU_GET_PROC_ADDRESS_VERSION_NOT_SUFFICIENT), nullptr);
  EXPECT_EQ(lookUp("cuMakeCoffee", 13000, CU_GET_PROC_ADDRESS_SYMBOL_NOT_FOUND), nullptr);
}

TEST_F(EntryPoints, PerThreadVariantsUseThePerThreadStream) {
  void *address = nullptr;
  ASSERT_OK(cuGetProcAddress("cuStreamGetId", &address, 13000,
                             CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM, nullptr));
  EXPECT_EQ(address, dlsym(RTLD_DEFAULT, "cuStreamGetId_ptsz"));
  unsigned long long ids[3] = {};
  ASSERT_OK(reinterpret_cast<decltype(&cuStreamGetId)>(address)(nullptr, &ids[0]));
  ASSERT_OK(cuStreamGetId(CU_STREAM_PER_THREAD, &ids[1]));
  ASSERT_OK(cuStreamGetId(nullptr, &ids[2]));
  EXPECT_EQ(ids[0], ids[1]);
  EXPECT_NE(ids[0], ids[2]);
}

TEST_F(EntryPoints, OldNamesThatLibomptargetUsesWork) {
  for (const std::string name : {"cuDeviceGetUuid", "cuEventDestroy", "cuMemGetInfo"})
    EXPECT_EQ(dlsym(RTLD_DEFAULT, name.c_str()), dlsym(RTLD_DEFAULT, (name + "_v2").c_str()));
}

TEST_F(EntryPoints, MissingOnesFailByNameOnce) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(cuIpcCloseMemHandle(0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(cuIpcCloseMemHandle(0), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(testing::internal::GetCapturedStderr(),
            "opencuda: error: the virtual GPU does not support cuIpcCloseMemHandle\n");
}

TEST_F(EntryPoints, StatusesHaveNamesAndDescriptions) {
  const char *text = nullptr;
  ASSERT_OK(cuGetErrorName(CUDA_ERROR_NO_BINARY_FOR_GPU, &text));
  EXPECT_STREQ(text, "CUDA_ERROR_NO_BINARY_FOR_GPU");
  ASSERT_OK(cuGetErrorString(CUDA_ERROR_OUT_OF_MEMORY, &text));
  EXPECT_STREQ(text, "out of memory");
  EXPECT_OK(cuGetErrorString(CUDA_ERROR_UNKNOWN, &text));
  EXPECT_EQ(cuGetErrorString(static_cast<CUresult>(9), &text), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(text, nullptr);
}

} // namespace
} // namespace opencuda::vgpu
