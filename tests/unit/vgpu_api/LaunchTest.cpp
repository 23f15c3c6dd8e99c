// Modules, functions, occupancy and launches.
#include "offload/image/Fatbin.h"
#include "tests/unit/vgpu_api/Fixture.h"

#include <cuda_occupancy.h>

namespace opencuda::vgpu {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;

class Modules : public DriverFixture {
protected:
  CUresult loadCubin() {
    return opencudaVgpuLoadCubin(&module, cubin.data(), cubin.size(), ptx.c_str());
  }

  CUresult loadText(const std::string &text) { return cuModuleLoadData(&module, text.c_str()); }

  CUfunction kernel(const char *name) {
    if (!module)
      EXPECT_OK(loadCubin());
    CUfunction function = nullptr;
    EXPECT_OK(cuModuleGetFunction(&function, module, name));
    return function;
  }

  static int attribute(CUfunction function, CUfunction_attribute name) {
    int value = -1;
    EXPECT_OK(cuFuncGetAttribute(&value, name, function));
    return value;
  }

  static CUresult run(CUfunction function, unsigned blocks, unsigned threads,
                      std::vector<void *> arguments = {}, unsigned sharedBytes = 0) {
    return cuLaunchKernel(function, blocks, 1, 1, threads, 1, 1, sharedBytes, nullptr,
                          arguments.data(), nullptr);
  }

  const std::string ptx = fileBytes(KERNELS_PTX);
  const std::string cubin = fileBytes(KERNELS_CUBIN);
  CUmodule module = nullptr;
};

using Launches = Modules;
using Occupancy = Modules;

TEST_F(Modules, CubinsLoadOnlyWhereHardwareRunsThem) {
  pushContext(1);
  EXPECT_EQ(attribute(kernel("add"), CU_FUNC_ATTRIBUTE_BINARY_VERSION), 80);
  pushContext(2);
  EXPECT_EQ(loadCubin(), CUDA_ERROR_NO_BINARY_FOR_GPU);
  ASSERT_OK(loadText(ptx));
  EXPECT_EQ(attribute(kernel("add"), CU_FUNC_ATTRIBUTE_BINARY_VERSION), 90);
  EXPECT_EQ(attribute(kernel("add"), CU_FUNC_ATTRIBUTE_PTX_VERSION), 80);
}

TEST_F(Modules, PtxLoadsOnlyWhereTheDriverCompilesIt) {
  EXPECT_EQ(loadText(".version 8.0\n.target sm_90\n.address_size 64\n"), CUDA_ERROR_INVALID_PTX);
  EXPECT_EQ(loadText(".version 9.1\n.target sm_80\n"), CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
  EXPECT_EQ(loadText("hello"), CUDA_ERROR_INVALID_IMAGE);
  EXPECT_EQ(loadText(""), CUDA_ERROR_INVALID_IMAGE);
}

TEST_F(Modules, BadPtxIsExplainedInTheLog) {
  char log[200] = "";
  CUjit_option options[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof(log))};
  const char *text = ".version 7.0\n.target sm_80\n.address_size 64\n.entry (";
  EXPECT_EQ(cuModuleLoadDataEx(&module, text, 2, options, values), CUDA_ERROR_INVALID_PTX);
  EXPECT_THAT(log, HasSubstr("4"));
}

TEST_F(Modules, ABareCubinSaysThatItNeedsPtx) {
  testing::internal::CaptureStderr();
  EXPECT_EQ(loadText(cubin), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_THAT(testing::internal::GetCapturedStderr(), HasSubstr("cubin sm_80 without the PTX"));
}

TEST_F(Modules, AFatbinGivesEachDeviceItsImage) {
  const image::Image images[] = {*image::readBareImage(cubin), *image::readBareImage(ptx)};
  for (const auto &[device, binary] : {std::pair{1, 80}, {2, 90}}) {
    pushContext(device);
    ASSERT_OK(loadText(image::writeFatbin(images)));
    EXPECT_EQ(attribute(kernel("add"), CU_FUNC_ATTRIBUTE_BINARY_VERSION), binary);
  }
  EXPECT_EQ(loadText(image::writeFatbin({images, 1})), CUDA_ERROR_NO_BINARY_FOR_GPU);
}

TEST_F(Modules, LoadFromFiles) {
  EXPECT_OK(cuModuleLoad(&module, KERNELS_PTX));
  EXPECT_EQ(cuModuleLoad(&module, KERNELS_PTX ".absent"), CUDA_ERROR_FILE_NOT_FOUND);
}

TEST_F(Modules, OwnTheirVariablesAndKernels) {
  CUfunction add = kernel("add");
  CUdeviceptr counter = 0;
  size_t bytes = 0;
  ASSERT_OK(cuModuleGetGlobal(&counter, &bytes, module, "counter"));
  EXPECT_EQ(bytes, 4);
  EXPECT_THAT(download(counter, 1), ElementsAre(7));
  EXPECT_EQ(cuMemFree(counter), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuModuleGetGlobal(&counter, &bytes, module, "add"), CUDA_ERROR_NOT_FOUND);
  ASSERT_OK(cuModuleUnload(module));
  EXPECT_EQ(run(add, 1, 1), CUDA_ERROR_INVALID_HANDLE);
  EXPECT_EQ(cuMemsetD32(counter, 0, 1), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Modules, DescribeTheirKernels) {
  EXPECT_EQ(attribute(kernel("tiled"), CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES), 1000);
  EXPECT_EQ(attribute(kernel("tiled"), CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES), 40);
  EXPECT_EQ(attribute(kernel("bounded"), CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK), 128);
  EXPECT_GE(attribute(kernel("hungry"), CU_FUNC_ATTRIBUTE_NUM_REGS), 96);
  size_t offset = 0;
  EXPECT_OK(cuFuncGetParamInfo(kernel("add"), 1, &offset, nullptr));
  EXPECT_EQ(offset, 8);
  EXPECT_EQ(cuFuncGetParamInfo(kernel("add"), 2, &offset, nullptr), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Launches, CopyTheirArgumentsAtOnce) {
  CUdeviceptr data = upload(std::vector(200, 1));
  int amount = 2;
  Gate gate(nullptr);
  ASSERT_OK(run(kernel("add"), 4, 50, {&amount, &data}));
  amount = 100;
  gate.open();
  EXPECT_THAT(download(data, 200), Each(3));
}

TEST_F(Launches, TakeArgumentsInOneBuffer) {
  struct {
    int amount;
    CUdeviceptr data;
  } arguments = {5, upload({1})};
  size_t bytes = sizeof(arguments);
  void *extra[] = {CU_LAUNCH_PARAM_BUFFER_POINTER, &arguments, CU_LAUNCH_PARAM_BUFFER_SIZE, &bytes,
                   CU_LAUNCH_PARAM_END};
  ASSERT_OK(cuLaunchKernel(kernel("add"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra));
  EXPECT_THAT(download(arguments.data, 1), ElementsAre(6));
  bytes = 12;
  EXPECT_EQ(cuLaunchKernel(kernel("add"), 1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, extra),
            CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(run(kernel("add"), 1, 1), CUDA_ERROR_INVALID_VALUE);
}

TEST_F(Launches, ReachPinnedManagedAndRegisteredMemory) {
  const auto registered = std::make_unique<int>();
  CUdeviceptr managed = 0;
  ASSERT_OK(cuMemAllocManaged(&managed, 4, CU_MEM_ATTACH_GLOBAL));
  ASSERT_OK(cuMemHostRegister(registered.get(), 4, 0));
  for (int *value : {pinnedInt(), reinterpret_cast<int *>(managed), registered.get()}) {
    int amount = *value = 4;
    ASSERT_OK(run(kernel("add"), 1, 1, {&amount, static_cast<void *>(&value)}));
    ASSERT_OK(cuCtxSynchronize());
    EXPECT_EQ(*value, 8);
  }
  EXPECT_OK(cuMemHostUnregister(registered.get()));
}

TEST_F(Launches, FinishBeforeAnotherContextsMemoryIsFreed) {
  CUdeviceptr managed = 0;
  int amount = 1;
  ASSERT_OK(cuMemAllocManaged(&managed, 1 << 20, CU_MEM_ATTACH_GLOBAL));
  pushContext(1);
  ASSERT_OK(run(kernel("add"), 1, 1, {&amount, &managed}));
  ASSERT_OK(cuMemFree(managed));
  EXPECT_OK(cuCtxSynchronize());
}

TEST_F(Launches, RefuseShapesThatHardwareRefuses) {
  CUfunction tiled = kernel("tiled");
  EXPECT_EQ(run(tiled, 0, 1), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(run(tiled, 1, 1025), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(run(kernel("bounded"), 1, 129), CUDA_ERROR_INVALID_VALUE);
  for (const auto &[gridY, blockX, blockZ] :
       {std::array{65536u, 1u, 1u}, {1u, 1u, 65u}, {1u, 64u, 32u}})
    EXPECT_EQ(cuLaunchKernel(tiled, 1, gridY, 1, blockX, 1, blockZ, 0, nullptr, nullptr, nullptr),
              CUDA_ERROR_INVALID_VALUE);
  EXPECT_OK(cuCtxSynchronize());
}

TEST_F(Launches, RunOutOfRegisters) {
  CUdeviceptr data = allocate(16);
  EXPECT_EQ(run(kernel("hungry"), 1, 1024, {&data}), CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES);
}

TEST_F(Launches, NeedToOptInToLargeSharedMemory) {
  CUfunction tiled = kernel("tiled");
  constexpr auto limit = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
  constexpr int most = 163 * 1024 - 1000;
  EXPECT_EQ(run(tiled, 1, 1, {}, 48 * 1024 - 999), CUDA_ERROR_INVALID_VALUE);
  EXPECT_EQ(cuFuncSetAttribute(tiled, limit, most + 1), CUDA_ERROR_INVALID_VALUE);
  ASSERT_OK(cuFuncSetAttribute(tiled, limit, most));
  EXPECT_OK(run(tiled, 1, 1, {}, most));
  EXPECT_OK(cuCtxSynchronize());
}

TEST_F(Launches, CooperativeOnesMustBeResident) {
  const auto launch = [&](unsigned blocks) {
    return cuLaunchCooperativeKernel(kernel("bounded"), blocks, 1, 1, 1, 1, 1, 0, nullptr, nullptr);
  };
  EXPECT_EQ(launch(108 * 32 + 1), CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE);
  EXPECT_OK(launch(108));
  EXPECT_OK(cuCtxSynchronize());
}

TEST_F(Launches, NeedTheKernelsOwnContext) {
  CUfunction bounded = kernel("bounded");
  pushContext(0);
  EXPECT_EQ(run(bounded, 1, 1), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Launches, PrintWhenTheHostSynchronises) {
  testing::internal::CaptureStdout();
  EXPECT_OK(run(kernel("greet"), 1, 2));
  std::fputs("host\n", stdout);
  EXPECT_OK(cuCtxSynchronize());
  EXPECT_EQ(testing::internal::GetCapturedStdout(), "host\nhello\nhello\n");
}

TEST_F(Launches, AFaultIsPrintedOnceAndSticksToItsContext) {
  CUdeviceptr data = 0;
  int amount = 1;
  int *later = pinnedInt();
  CUresult seenByCallback = CUDA_SUCCESS;
  const auto callback = [](CUstream, CUresult status, void *seen) {
    *static_cast<CUresult *>(seen) = status;
  };
  testing::internal::CaptureStderr();
  Gate gate(nullptr);
  EXPECT_OK(run(kernel("add"), 2, 2, {&amount, &data}));
  EXPECT_OK(run(kernel("abort"), 1, 1));
  EXPECT_OK(cuMemsetD32Async(asDevice(later), 1, 1, nullptr));
  EXPECT_OK(cuStreamAddCallback(nullptr, callback, &seenByCallback, 0));
  gate.open();
  // Only unloading is sure to wait for the callback: the other calls may meet the fault first.
  EXPECT_EQ(cuCtxSynchronize(), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(cuMemAlloc(&data, 4), CUDA_ERROR_ILLEGAL_ADDRESS);
  EXPECT_EQ(cuModuleUnload(module), CUDA_ERROR_ILLEGAL_ADDRESS);

  EXPECT_EQ(*later, 0);
  EXPECT_EQ(seenByCallback, CUDA_ERROR_ILLEGAL_ADDRESS);
  const std::string errors = testing::internal::GetCapturedStderr();
  EXPECT_THAT(errors, testing::AllOf(testing::StartsWith("opencuda: error: "), HasSubstr("add")));
  EXPECT_EQ(errors.rfind("opencuda: error: "), 0);
  pushContext(0);
  EXPECT_OK(cuMemAlloc(&data, 4));
}

TEST_F(Launches, AnUnsupportedInstructionFailsOnlyItsKernel) {
  ASSERT_OK(loadText(".version 7.0\n.target sm_80\n.address_size 64\n"
                     ".entry odd() { frobnicate; ret; }\n.entry plain() { ret; }"));
  testing::internal::CaptureStderr();
  EXPECT_EQ(run(kernel("odd"), 1, 1), CUDA_ERROR_NOT_SUPPORTED);
  EXPECT_EQ(run(kernel("odd"), 1, 1), CUDA_ERROR_NOT_SUPPORTED);
  const std::string errors = testing::internal::GetCapturedStderr();
  EXPECT_THAT(errors, HasSubstr("frobnicate"));
  EXPECT_EQ(errors.rfind("opencuda: error: "), 0);
  EXPECT_OK(run(kernel("plain"), 1, 1));
  EXPECT_OK(cuCtxSynchronize());
}

cudaOccDeviceProp calculatorDevice(CUdevice device) {
  const auto get = [&](CUdevice_attribute name) {
    int value = 0;
    EXPECT_OK(cuDeviceGetAttribute(&value, name, device));
    return value;
  };
  cudaOccDeviceProp described;
  described.computeMajor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
  described.computeMinor = get(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
  described.maxThreadsPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
  described.maxThreadsPerMultiprocessor = get(CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
  described.regsPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
  described.regsPerMultiprocessor = get(CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_MULTIPROCESSOR);
  described.warpSize = get(CU_DEVICE_ATTRIBUTE_WARP_SIZE);
  described.numSms = get(CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
  described.sharedMemPerBlock = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
  described.sharedMemPerMultiprocessor =
      get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_MULTIPROCESSOR);
  described.sharedMemPerBlockOptin = get(CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK_OPTIN);
  described.reservedSharedMemPerBlock = get(CU_DEVICE_ATTRIBUTE_RESERVED_SHARED_MEMORY_PER_BLOCK);
  return described;
}

void expectCalculatorAgrees(CUfunction function, const cudaOccDeviceProp &device,
                            const cudaOccFuncAttributes &kernel, size_t sharedBytes) {
  const cudaOccDeviceState state;
  for (int threads = 1; threads <= 1024; threads += 31) {
    cudaOccResult expected;
    int blocks = -1;
    ASSERT_EQ(cudaOccMaxActiveBlocksPerMultiprocessor(&expected, &device, &kernel, &state, threads,
                                                      sharedBytes),
              CUDA_OCC_SUCCESS);
    ASSERT_OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function, threads, sharedBytes));
    EXPECT_EQ(blocks, expected.activeBlocksPerMultiprocessor) << threads << " threads";
  }
  std::pair<int, int> best;
  std::pair<int, int> expected;
  ASSERT_EQ(cudaOccMaxPotentialOccupancyBlockSize(&expected.first, &expected.second, &device,
                                                  &kernel, &state, nullptr, sharedBytes),
            CUDA_OCC_SUCCESS);
  ASSERT_OK(cuOccupancyMaxPotentialBlockSize(&best.first, &best.second, function, nullptr,
                                             sharedBytes, 0));
  EXPECT_EQ(best, expected);
}

TEST_F(Occupancy, AgreesWithNvidiasCalculator) {
  for (const CUdevice device : {0, 1, 2}) {
    pushContext(device);
    ASSERT_OK(device == 2 ? loadText(ptx) : loadCubin());
    for (const char *name : {"add", "tiled", "hungry"}) {
      cudaOccFuncAttributes described;
      described.maxThreadsPerBlock = 1024;
      described.numRegs = attribute(kernel(name), CU_FUNC_ATTRIBUTE_NUM_REGS);
      described.sharedSizeBytes = attribute(kernel(name), CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES);
      for (const size_t sharedBytes : {0, 5000, 20001, 48000}) {
        SCOPED_TRACE(testing::Message() << name << " on " << device << " with " << sharedBytes);
        expectCalculatorAgrees(kernel(name), calculatorDevice(device), described, sharedBytes);
      }
    }
  }
}

TEST_F(Occupancy, AvailableSharedMemoryIsTheMostThatFits) {
  size_t bytes = 0;
  int blocks = 0;
  ASSERT_OK(cuOccupancyAvailableDynamicSMemPerBlock(&bytes, kernel("tiled"), 5, 64));
  ASSERT_OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel("tiled"), 64, bytes));
  EXPECT_EQ(blocks, 5);
  ASSERT_OK(cuOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel("tiled"), 64, bytes + 1));
  EXPECT_EQ(blocks, 4);
}

TEST_F(Modules, ALibraryHasItsOwnVariablesInEachContextAndAttributesForEachDevice) {
  CUlibrary library = nullptr;
  CUkernel tiled = nullptr;
  ASSERT_OK(cuLibraryLoadFromFile(&library, KERNELS_PTX, nullptr, nullptr, 0, nullptr, nullptr, 0));
  ASSERT_OK(cuLibraryGetKernel(&tiled, library, "tiled"));
  EXPECT_OK(cuKernelSetAttribute(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES, 60000, tiled, 1));
  CUdeviceptr first = 0, second = 0;
  EXPECT_OK(cuLibraryGetGlobal(&first, nullptr, library, "counter"));
  EXPECT_EQ(cuLibraryGetManaged(&first, nullptr, library, "counter"), CUDA_ERROR_NOT_FOUND);
  EXPECT_EQ(run(reinterpret_cast<CUfunction>(tiled), 1, 1, {}, 60000), CUDA_ERROR_INVALID_VALUE);

  pushContext(1);
  EXPECT_OK(cuLibraryGetGlobal(&second, nullptr, library, "counter"));
  EXPECT_NE(first, second);
  EXPECT_OK(run(reinterpret_cast<CUfunction>(tiled), 1, 1, {}, 60000));
  EXPECT_OK(cuLibraryUnload(library));
  EXPECT_EQ(run(reinterpret_cast<CUfunction>(tiled), 1, 1), CUDA_ERROR_INVALID_HANDLE);
}

TEST_F(Modules, ALinkLogsWhyItFailed) {
  char log[200] = {};
  CUjit_option names[] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES};
  void *values[] = {log, reinterpret_cast<void *>(sizeof log)};
  CUlinkState link = nullptr;
  ASSERT_OK(cuLinkCreate(2, names, values, &link));
  for (int copy = 0; copy < 2; ++copy)
    EXPECT_OK(cuLinkAddFile(link, CU_JIT_INPUT_PTX, KERNELS_PTX, 0, nullptr, nullptr));
  void *image = nullptr;
  EXPECT_EQ(cuLinkComplete(link, &image, nullptr), CUDA_ERROR_INVALID_PTX);
  EXPECT_THAT(log, HasSubstr("'counter' is defined twice"));
  EXPECT_OK(cuLinkDestroy(link));
}

} // namespace
} // namespace opencuda::vgpu
