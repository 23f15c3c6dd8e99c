#include "tests/unit/cuda/Runtime.h"

#include <set>

extern "C" cudaError_t cudaProfilerStart(), cudaProfilerStop();

namespace {

using Devices = Runtime;
using Errors = Runtime;

bool hasContext(int device) {
  unsigned flags = 0;
  int active = 0;
  EXPECT_OK(cuDevicePrimaryCtxGetState(device, &flags, &active));
  return active;
}

TEST_F(Devices, PropertiesDescribeEachDevice) {
  int count = 0;
  ASSERT_OK(cudaGetDeviceCount(&count));
  EXPECT_EQ(count, deviceCount);

  cudaDeviceProp properties;
  ASSERT_OK(cudaGetDeviceProperties(&properties, 1));
  EXPECT_NE(std::string(properties.name).find("H100"), std::string::npos);
  EXPECT_EQ(properties.major, 9);
  EXPECT_EQ(properties.minor, 0);
  EXPECT_EQ(properties.warpSize, 32);
  EXPECT_EQ(properties.maxThreadsDim[2], 64);
  EXPECT_EQ(properties.maxGridSize[0], 0x7fffffff);
  EXPECT_EQ(properties.sharedMemPerBlock, 48u * 1024);
  EXPECT_EQ(properties.sharedMemPerBlockOptin, 227u * 1024);
  EXPECT_GT(properties.totalGlobalMem, 0u);

  int major = 0;
  ASSERT_OK(cudaDeviceGetAttribute(&major, cudaDevAttrComputeCapabilityMajor, 2));
  EXPECT_EQ(major, 12);
}

TEST_F(Devices, QueriesCreateNoContext) {
  onNewThread([] {
    cudaDeviceProp properties;
    unsigned flags = 0;
    EXPECT_OK(cudaGetDeviceProperties(&properties, 0));
    EXPECT_OK(cudaGetDeviceFlags(&flags));
    EXPECT_EQ(currentDevice(), 0);
    EXPECT_FALSE(hasContext(0));
    EXPECT_OK(cudaFree(nullptr));
    EXPECT_TRUE(hasContext(0));
    EXPECT_FALSE(hasContext(1));
  });
}

TEST_F(Devices, BadArgumentsAreRefused) {
  cudaDeviceProp properties;
  int value = 0;
  EXPECT_EQ(cudaSetDevice(-1), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaSetDevice(deviceCount), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetDeviceProperties(&properties, deviceCount), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetDeviceProperties(nullptr, 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaDeviceGetAttribute(&value, cudaDeviceAttr(0), 0), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetDevice(nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(cudaGetDeviceCount(nullptr), cudaErrorInvalidValue);
  EXPECT_EQ(currentDevice(), 0);
}

TEST_F(Devices, EachThreadHasItsOwnCurrentDevice) {
  ASSERT_OK(cudaSetDevice(2));
  onNewThread([] {
    EXPECT_EQ(currentDevice(), 0);
    EXPECT_OK(cudaSetDevice(1));
    EXPECT_EQ(currentDevice(), 1);
  });
  EXPECT_EQ(currentDevice(), 2);
}

TEST_F(Devices, ValidDevicesChooseAThreadsDefault) {
  onNewThread([] {
    int order[] = {2, 0}, unknown[] = {7};
    EXPECT_EQ(cudaSetValidDevices(unknown, 1), cudaErrorInvalidDevice);
    EXPECT_EQ(cudaSetValidDevices(nullptr, 1), cudaErrorInvalidValue);
    EXPECT_OK(cudaSetValidDevices(order, 2));
    EXPECT_OK(cudaFree(nullptr));
    EXPECT_EQ(currentDevice(), 2);
  });
}

TEST_F(Devices, InitDeviceLeavesTheCurrentOne) {
  ASSERT_OK(cudaInitDevice(1, cudaDeviceScheduleYield, cudaInitDeviceFlagsAreValid));
  EXPECT_TRUE(hasContext(1));
  EXPECT_EQ(currentDevice(), 0);
  unsigned flags = 0;
  ASSERT_OK(cudaSetDevice(1));
  ASSERT_OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, unsigned(cudaDeviceScheduleYield | cudaDeviceMapHost));
}

TEST_F(Devices, FlagsNameOneSchedule) {
  unsigned flags = 0;
  EXPECT_EQ(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield),
            cudaErrorInvalidValue);
  ASSERT_OK(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
  ASSERT_OK(cudaGetDeviceFlags(&flags));
  EXPECT_EQ(flags, unsigned(cudaDeviceScheduleBlockingSync | cudaDeviceMapHost));
}

TEST_F(Devices, SettingsLastUntilAReset) {
  size_t stack = 0;
  cudaFuncCache cache = cudaFuncCachePreferNone;
  ASSERT_OK(cudaDeviceSetLimit(cudaLimitStackSize, 4096));
  ASSERT_OK(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
  ASSERT_OK(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  ASSERT_OK(cudaDeviceGetCacheConfig(&cache));
  EXPECT_EQ(stack, 4096u);
  EXPECT_EQ(cache, cudaFuncCachePreferL1);
  ASSERT_OK(cudaDeviceReset());
  ASSERT_OK(cudaDeviceGetLimit(&stack, cudaLimitStackSize));
  EXPECT_EQ(stack, 1024u);
}

TEST_F(Devices, AResetByAnotherThreadFreesMemoryAndKeepsTheDevice) {
  ASSERT_OK(cudaSetDevice(1));
  int *memory = zeroed();
  onNewThread([] {
    EXPECT_OK(cudaSetDevice(1));
    EXPECT_OK(cudaDeviceReset());
  });
  EXPECT_EQ(cudaFree(memory), cudaErrorInvalidValue);
  EXPECT_EQ(currentDevice(), 1);
  EXPECT_EQ(fetch(zeroed()), 0);
}

TEST_F(Devices, APrimaryContextSetThroughTheDriverIsTheCurrentDevice) {
  CUcontext context = nullptr;
  ASSERT_OK(cuDevicePrimaryCtxRetain(&context, 3));
  ASSERT_OK(cuCtxSetCurrent(context));
  EXPECT_EQ(currentDevice(), 3);
  EXPECT_OK(cudaDeviceEnablePeerAccess(0, 0));
  ASSERT_OK(cuDevicePrimaryCtxRelease(3));
}

TEST_F(Devices, AProgramsOwnContextIsUsedAndKept) {
  CUcontext own = nullptr, owner = nullptr;
  ASSERT_OK(cuCtxCreate(&own, nullptr, 0, 1));
  EXPECT_EQ(currentDevice(), 1);
  ASSERT_OK(cuPointerGetAttribute(&owner, CU_POINTER_ATTRIBUTE_CONTEXT,
                                  reinterpret_cast<CUdeviceptr>(zeroed())));
  EXPECT_EQ(owner, own);
  EXPECT_FALSE(hasContext(1));
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorIncompatibleDriverContext);
  ASSERT_OK(cuCtxDestroy(own));
}

TEST_F(Devices, PeerAccessIsTurnedOnAndOffOnce) {
  int possible = 1;
  ASSERT_OK(cudaDeviceCanAccessPeer(&possible, 0, 0));
  EXPECT_EQ(possible, 0);
  ASSERT_OK(cudaDeviceGetP2PAttribute(&possible, cudaDevP2PAttrAccessSupported, 0, 3));
  EXPECT_EQ(possible, 1);
  EXPECT_EQ(cudaDeviceEnablePeerAccess(0, 0), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaDeviceEnablePeerAccess(1, 0), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaDeviceEnablePeerAccess(3, 1), cudaErrorInvalidValue);
  EXPECT_OK(cudaDeviceEnablePeerAccess(3, 0));
  EXPECT_EQ(cudaDeviceEnablePeerAccess(3, 0), cudaErrorPeerAccessAlreadyEnabled);
  EXPECT_OK(cudaDeviceDisablePeerAccess(3));
  EXPECT_EQ(cudaDeviceDisablePeerAccess(3), cudaErrorPeerAccessNotEnabled);
}

TEST_F(Devices, AreFoundByBusIdAndByProperties) {
  char busId[16];
  int device = -1;
  ASSERT_OK(cudaDeviceGetPCIBusId(busId, sizeof busId, 2));
  ASSERT_OK(cudaDeviceGetByPCIBusId(&device, busId));
  EXPECT_EQ(device, 2);
  for (auto [major, expected] : {std::pair{0, 0}, {9, 1}, {10, 2}}) {
    cudaDeviceProp wanted = {.major = major};
    ASSERT_OK(cudaChooseDevice(&device, &wanted));
    EXPECT_EQ(device, expected);
  }
}

TEST_F(Devices, VersionsAreTheDriversAndTheHeaders) {
  int driver = 0, expected = 0, runtime = 0;
  ASSERT_OK(cuDriverGetVersion(&expected));
  ASSERT_OK(cudaDriverGetVersion(&driver));
  ASSERT_OK(cudaRuntimeGetVersion(&runtime));
  EXPECT_EQ(driver, expected);
  EXPECT_EQ(runtime, CUDART_VERSION);
}

TEST_F(Errors, TheLastOneSurvivesSuccessUntilItIsTaken) {
  ASSERT_EQ(cudaSetDevice(99), cudaErrorInvalidDevice);
  ASSERT_OK(cudaSetDevice(0));
  onNewThread([] { EXPECT_OK(cudaPeekAtLastError()); });
  EXPECT_EQ(cudaPeekAtLastError(), cudaErrorInvalidDevice);
  EXPECT_EQ(cudaGetLastError(), cudaErrorInvalidDevice);
  EXPECT_OK(cudaGetLastError());
}

TEST_F(Errors, HaveNamesAndTheUsualShortPhrases) {
  EXPECT_STREQ(cudaGetErrorName(cudaErrorMemoryAllocation), "cudaErrorMemoryAllocation");
  EXPECT_STREQ(cudaGetErrorString(cudaSuccess), "no error");
  EXPECT_STREQ(cudaGetErrorString(cudaErrorMemoryAllocation), "out of memory");
  EXPECT_STREQ(cudaGetErrorName(cudaError_t(12345)), "unrecognized error code");
  EXPECT_STREQ(cudaGetErrorString(cudaError_t(12345)), "unrecognized error code");
}

TEST_F(Errors, EachHasItsOwnText) {
  std::set<std::string> names, texts;
  for (int code = 0; code <= cudaErrorApiFailureBase; ++code) {
    names.insert(cudaGetErrorName(cudaError_t(code)));
    texts.insert(cudaGetErrorString(cudaError_t(code)));
  }
  EXPECT_GT(names.size(), 100u);
  EXPECT_EQ(texts.size(), names.size());
}

TEST_F(Devices, ProfilerAndCacheCallsCreateTheContextThatTheyNeed) {
  for (auto call : {cudaProfilerStart, cudaProfilerStop, cudaCtxResetPersistingL2Cache}) {
    ASSERT_OK(cudaDeviceReset());
    EXPECT_OK(call());
    EXPECT_TRUE(hasContext(0));
  }
}

// The runtime hands these to the driver unchanged. A late value of each kind stands for the rest.
TEST(Abi, TheTwoApisNumberAndLayOutThingsAlike) {
  const std::pair<int, int> pairs[] = {
      {cudaErrorCudartUnloading, CUDA_ERROR_DEINITIALIZED},
      {cudaErrorNoKernelImageForDevice, CUDA_ERROR_NO_BINARY_FOR_GPU},
      {cudaErrorInvalidClusterSize, CUDA_ERROR_INVALID_CLUSTER_SIZE},
      {cudaDevAttrHostNumaId, CU_DEVICE_ATTRIBUTE_HOST_NUMA_ID},
      {cudaDevP2PAttrCudaArrayAccessSupported, CU_DEVICE_P2P_ATTRIBUTE_CUDA_ARRAY_ACCESS_SUPPORTED},
      {cudaDeviceSyncMemops, CU_CTX_SYNC_MEMOPS},
      {cudaLimitPersistingL2CacheSize, CU_LIMIT_PERSISTING_L2_CACHE_SIZE},
      {cudaFuncCachePreferEqual, CU_FUNC_CACHE_PREFER_EQUAL},
      {cudaFuncAttributeClusterSchedulingPolicyPreference,
       CU_FUNC_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE},
      {cudaLaunchAttributePreferredSharedMemoryCarveout,
       CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT},
      {cudaHostAllocWriteCombined, CU_MEMHOSTALLOC_WRITECOMBINED},
      {cudaHostRegisterReadOnly, CU_MEMHOSTREGISTER_READ_ONLY},
      {cudaMemAttachSingle, CU_MEM_ATTACH_SINGLE},
      {cudaMemAdviseUnsetAccessedBy, CU_MEM_ADVISE_UNSET_ACCESSED_BY},
      {cudaMemLocationTypeHostNumaCurrent, CU_MEM_LOCATION_TYPE_HOST_NUMA_CURRENT},
      {cudaMemPoolAttrUsedMemHigh, CU_MEMPOOL_ATTR_USED_MEM_HIGH},
      {cudaEventInterprocess, CU_EVENT_INTERPROCESS},
      {offsetof(cudaLaunchAttribute, val), offsetof(CUlaunchAttribute, value)},
      {offsetof(cudaMemPoolProps, usage), offsetof(CUmemPoolProps, usage)}};
  for (auto [runtime, driver] : pairs)
    EXPECT_EQ(runtime, driver);
  EXPECT_EQ(cudaStreamPerThread, CU_STREAM_PER_THREAD);
}

using Caches = Runtime;

TEST_F(Caches, ThePersistingPartOfL2IsClampedToTheDevicesMaximum) {
  cudaDeviceProp properties;
  size_t bytes = 0;
  ASSERT_OK(cudaGetDeviceProperties(&properties, 0));
  EXPECT_GT(properties.persistingL2CacheMaxSize, 0);
  EXPECT_OK(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, properties.l2CacheSize));
  EXPECT_OK(cudaDeviceGetLimit(&bytes, cudaLimitPersistingL2CacheSize));
  EXPECT_EQ(bytes, size_t(properties.persistingL2CacheMaxSize));
}

} // namespace
