#include "tools/migrate/opencl/host/Names.h"

#include "tools/migrate/mappings/Mappings.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::opencl {
namespace {

using llvm::StringRef;

constexpr StringRef madeUp = "has no counterpart in OpenCL, so its value is made up";
constexpr StringRef estimated = "is estimated from the device's limits, not from the kernel";
constexpr StringRef ignored = "has no counterpart in OpenCL, and is left out";
constexpr StringRef unpinned = "is left out: OpenCL cannot pin memory that is already allocated";

constexpr HostName functions[] = {
    {"cudaGetLastError", "ocl::takeLastError"},
    {"cudaPeekAtLastError", "ocl::lastError"},
    {"cudaGetErrorString", "ocl::errorText"},
    {"cudaGetErrorName", "ocl::errorName", "", "now gives the names of OpenCL's codes"},

    {"cudaRuntimeGetVersion", "ocl::version", "", "now gives OpenCL's version"},
    {"cudaDriverGetVersion", "ocl::version", "", "now gives OpenCL's version"},
    {"cudaGetDeviceCount", "ocl::deviceCount"},
    {"cudaSetDevice", "ocl::selectDevice"},
    {"cudaGetDevice", "ocl::currentDevice"},
    {"cudaGetDeviceProperties", "ocl::deviceInfo"},
    {"cudaDeviceGetAttribute", "ocl::deviceInfoField"},
    {"cudaDeviceSynchronize", "ocl::finishAll"},
    {"cudaThreadSynchronize", "ocl::finishAll"},
    {"cudaDeviceReset", "ocl::resetDevice"},
    {"cudaThreadExit", "ocl::resetDevice"},
    {"cudaDeviceCanAccessPeer", "ocl::sharesMemory"},
    {"cudaDeviceGetStreamPriorityRange", "ocl::queuePriorities"},
    {"cudaOccupancyMaxPotentialBlockSize", "ocl::suggestGroupSize", "2", estimated},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor", "ocl::groupsPerUnit", "1", estimated},
    {"cudaLaunchKernel", "ocl::launchFromArray"},

    {"cudaStreamCreate", "ocl::createQueue"},
    {"cudaStreamCreateWithFlags", "ocl::createQueueWith"},
    {"cudaStreamCreateWithPriority", "ocl::createQueueWith", "2"},
    {"cudaStreamDestroy", "ocl::releaseQueue"},
    {"cudaStreamSynchronize", "ocl::finish"},
    {"cudaStreamQuery", "ocl::queueStatus"},
    {"cudaStreamWaitEvent", "ocl::enqueueBarrier", "2"},
    {"cudaStreamAddCallback", "ocl::enqueueCallback", "3"},
    {"cudaLaunchHostFunc", "ocl::enqueueHostFunction"},
    {"cudaEventCreate", "ocl::createEvent", "1"},
    {"cudaEventCreateWithFlags", "ocl::createEvent", "1"},
    {"cudaEventDestroy", "ocl::releaseEvent"},
    {"cudaEventRecord", "ocl::enqueueMarker"},
    {"cudaEventRecordWithFlags", "ocl::enqueueMarker", "2"},
    {"cudaEventSynchronize", "ocl::wait"},
    {"cudaEventQuery", "ocl::eventStatus"},
    {"cudaEventElapsedTime", "ocl::elapsedMilliseconds"},

    {"cudaMalloc", "ocl::svmAlloc"},
    {"cudaMallocAsync", "ocl::svmAlloc", "2"},
    {"cudaMallocManaged", "ocl::svmAllocShared", "2"},
    {"cudaMallocHost", "ocl::svmAllocHost", "2"},
    {"cudaHostAlloc", "ocl::svmAllocHost", "2"},
    {"cudaMallocPitch", "ocl::svmAllocRect"},
    {"cudaMalloc3D", "ocl::svmAllocBox"},
    {"cudaFree", "ocl::svmFree"},
    {"cudaFreeAsync", "ocl::svmFree", "1"},
    {"cudaFreeHost", "ocl::svmFree"},
    {"cudaHostGetDevicePointer", "ocl::kernelPointer", "2"},
    {"cudaMemGetInfo", "ocl::memoryInfo", "", "counts only this program's memory as used"},
    {"cudaPointerGetAttributes", "ocl::pointerInfo"},
    {"cudaMemcpy", "ocl::copy", "3"},
    {"cudaMemcpyAsync", "ocl::enqueueCopy", "3"},
    {"cudaMemcpyPeer", "ocl::copy", "13"},
    {"cudaMemcpyPeerAsync", "ocl::enqueueCopy", "13"},
    {"cudaMemcpy2D", "ocl::copyRect", "6"},
    {"cudaMemcpy2DAsync", "ocl::enqueueCopyRect", "6"},
    {"cudaMemcpy3D", "ocl::copyBox"},
    {"cudaMemcpy3DAsync", "ocl::enqueueCopyBox"},
    {"cudaMemset", "ocl::fill"},
    {"cudaMemsetAsync", "ocl::enqueueFill"},
    {"cudaMemset2D", "ocl::fillRect"},
    {"cudaMemset2DAsync", "ocl::enqueueFillRect"},
    {"cudaMemset3D", "ocl::fillBox"},
    {"cudaMemset3DAsync", "ocl::enqueueFillBox"},
    {"make_cudaExtent", "ocl::extent"},
    {"make_cudaPos", "ocl::position"},
    {"make_cudaPitchedPtr", "ocl::pitchedPointer"},

    {"cudaMemcpyToSymbol", "ocl::writeVariable", "4"},
    {"cudaMemcpyFromSymbol", "ocl::readVariable", "4"},
    {"cudaMemcpyToSymbolAsync", "ocl::enqueueWriteVariable", "4"},
    {"cudaMemcpyFromSymbolAsync", "ocl::enqueueReadVariable", "4"},
    {"cudaGetSymbolAddress", "ocl::variableAddress"},
    {"cudaGetSymbolSize", "ocl::variableSize"},

    {"cudaSetDeviceFlags", hint},
    {"cudaDeviceSetCacheConfig", hint},
    {"cudaDeviceSetSharedMemConfig", hint},
    {"cudaDeviceSetLimit", hint, "", ignored},
    {"cudaDeviceEnablePeerAccess", hint},
    {"cudaDeviceDisablePeerAccess", hint},
    {"cudaFuncSetAttribute", hint},
    {"cudaFuncSetCacheConfig", hint},
    {"cudaFuncSetSharedMemConfig", hint},
    {"cudaMemAdvise", hint},
    {"cudaMemPrefetchAsync", hint},
    {"cudaStreamAttachMemAsync", hint},
    {"cudaHostRegister", hint, "", unpinned},
    {"cudaHostUnregister", hint},
    {"cudaProfilerStart", hint},
    {"cudaProfilerStop", hint},
};

constexpr HostName types[] = {
    {"cudaError_t", "cl_int"},
    {"cudaError", "cl_int"},
    {"cudaStream_t", "cl_command_queue"},
    {"CUstream_st", "_cl_command_queue"},
    {"cudaEvent_t", "ocl::Event"},
    {"CUevent_st", "ocl::Marker"},
    {"cudaHostFn_t", "ocl::HostFunction"},
    {"cudaStreamCallback_t", "ocl::QueueCallback"},
    {"dim3", "ocl::Range"},
    {"cudaDeviceProp", "ocl::DeviceInfo"},
    {"cudaMemcpyKind", "ocl::Direction"},
    {"cudaMemoryType", "ocl::MemoryKind"},
    {"cudaPointerAttributes", "ocl::PointerInfo"},
    {"cudaMemLocation", "ocl::Location"},
    {"cudaExtent", "ocl::Extent"},
    {"cudaPos", "ocl::Position"},
    {"cudaPitchedPtr", "ocl::PitchedPointer"},
    {"cudaMemcpy3DParms", "ocl::BoxCopy"},
};

constexpr HostName constants[] = {
    {"cudaSuccess", "CL_SUCCESS"},
    {"cudaErrorNotReady", "CL_RUNNING"},
    {"cudaErrorInvalidValue", "CL_INVALID_VALUE"},
    {"cudaErrorMemoryAllocation", "CL_MEM_OBJECT_ALLOCATION_FAILURE"},
    {"cudaErrorInitializationError", "CL_INVALID_CONTEXT"},
    {"cudaErrorInvalidConfiguration", "CL_INVALID_WORK_GROUP_SIZE"},
    {"cudaErrorInvalidPitchValue", "CL_INVALID_BUFFER_SIZE"},
    {"cudaErrorInvalidSymbol", "CL_INVALID_MEM_OBJECT"},
    {"cudaErrorInvalidDevicePointer", "CL_INVALID_ARG_VALUE"},
    {"cudaErrorInvalidDeviceFunction", "CL_INVALID_KERNEL"},
    {"cudaErrorInvalidDevice", "CL_INVALID_DEVICE"},
    {"cudaErrorInvalidResourceHandle", "CL_INVALID_EVENT"},
    {"cudaErrorNoDevice", "CL_DEVICE_NOT_FOUND"},
    {"cudaErrorDevicesUnavailable", "CL_DEVICE_NOT_AVAILABLE"},
    {"cudaErrorInsufficientDriver", "CL_INVALID_PLATFORM"},
    {"cudaErrorNoKernelImageForDevice", "CL_BUILD_PROGRAM_FAILURE"},
    {"cudaErrorLaunchOutOfResources", "CL_OUT_OF_RESOURCES"},
    {"cudaErrorLaunchFailure", "CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST"},
    {"cudaErrorNotSupported", "CL_INVALID_OPERATION"},
    {"cudaErrorIllegalAddress", "ocl::illegalAddress"},
    {"cudaErrorCudartUnloading", "ocl::unloading"},
    {"cudaErrorPeerAccessAlreadyEnabled", "ocl::alreadyShared"},
    {"cudaErrorUnknown", "ocl::unknownError"},
    {"cudaErrorAssert", "ocl::assertFailed"},

    {"cudaMemcpyHostToHost", "ocl::hostToHost"},
    {"cudaMemcpyHostToDevice", "ocl::hostToDevice"},
    {"cudaMemcpyDeviceToHost", "ocl::deviceToHost"},
    {"cudaMemcpyDeviceToDevice", "ocl::deviceToDevice"},
    {"cudaMemcpyDefault", "ocl::anyDirection"},
    {"cudaMemoryTypeUnregistered", "ocl::ordinaryMemory"},
    {"cudaMemoryTypeHost", "ocl::hostMemory"},
    {"cudaMemoryTypeDevice", "ocl::deviceMemory"},
    {"cudaMemoryTypeManaged", "ocl::sharedMemory"},
    {"cudaMemLocationTypeHost", "ocl::hostMemory"},
    {"cudaMemLocationTypeDevice", "ocl::deviceMemory"},
    {"cudaStreamDefault", "0"},
    {"cudaStreamNonBlocking", "ocl::independentQueue"},
    {"cudaStreamLegacy", "cl_command_queue()"},
    {"cudaStreamPerThread", "ocl::threadQueue()"},

    {"CUDART_CB", "CL_CALLBACK"},
    {"CUDART_PI", "CL_M_PI"},
    {"CUDART_PI_F", "CL_M_PI_F"},
    {"CUDART_INF", "HUGE_VAL"},
    {"CUDART_INF_F", "INFINITY"},
    {"CUDART_NAN_F", "NAN"},
    {"CUDART_VERSION", versionMacro},
    {"CUDA_VERSION", versionMacro},
    {"__CUDA_RUNTIME_H__", "OCL_H"},
    {"__CUDA_RUNTIME_API_H__", "OCL_H"},
    {"__DRIVER_TYPES_H__", "OCL_H"},
    {"__CUDACC__", sourceMacro},
    {"__NVCC__", sourceMacro},
    {"__CUDA__", sourceMacro},
    {"__CUDA_ARCH__"},

    {"__forceinline__", "inline"},
    {"__noinline__", "__attribute__((noinline))"},
    {"__align__", "alignas"},
    {"__restrict__"},
    {"__inline__"},
};

constexpr HostName halfNames[] = {
    {"half", "ocl::Half"},
    {"__half", "ocl::Half"},
    {"half2", "ocl::Half2"},
    {"__half2", "ocl::Half2"},
    {"__float2half", "ocl::toHalf"},
    {"__float2half_rn", "ocl::toHalf"},
    {"__double2half", "ocl::toHalf"},
    {"__int2half_rn", "ocl::toHalf"},
    {"__half2float", "ocl::toFloat"},
    {"make_half2", "ocl::toHalf2"},
    {"__halves2half2", "ocl::toHalf2"},
    {"__floats2half2_rn", "ocl::toHalf2"},
    {"__float2half2_rn", "ocl::bothHalves"},
    {"__half2half2", "ocl::bothHalves"},
    {"__half22float2", "ocl::toFloat2"},
    {"__low2float", "ocl::lowFloat"},
    {"__high2float", "ocl::highFloat"},
};

constexpr HostName mathNames[] = {
    {"min"},
    {"max"},
    {"rsqrt", "ocl::rsqrt"},
    {"rsqrtf", "ocl::rsqrt<float>"},
    {"rcbrt", "ocl::rcbrt"},
    {"rcbrtf", "ocl::rcbrt<float>"},
    {"sinpi", "ocl::sinpi"},
    {"sinpif", "ocl::sinpi<float>"},
    {"cospi", "ocl::cospi"},
    {"cospif", "ocl::cospi<float>"},
    {"normcdf", "ocl::normcdf"},
    {"normcdff", "ocl::normcdf<float>"},
};

/// A field of ocl::DeviceInfo, which has the name of cudaDeviceProp's.
struct Property {
  StringRef field;
  /// After "cudaDevAttr".
  StringRef attribute = {};
  StringRef caveat = {};
};

constexpr Property properties[] = {
    {"name"},
    {"totalGlobalMem"},
    {"totalConstMem", "TotalConstantMemory"},
    {"sharedMemPerBlock", "MaxSharedMemoryPerBlock"},
    {"sharedMemPerBlockOptin", "MaxSharedMemoryPerBlockOptin"},
    {"sharedMemPerMultiprocessor", "MaxSharedMemoryPerMultiprocessor"},
    {"multiProcessorCount", "MultiProcessorCount"},
    {"clockRate", "ClockRate"},
    {"l2CacheSize", "L2CacheSize"},
    {"maxThreadsPerBlock", "MaxThreadsPerBlock"},
    {"maxThreadsPerMultiProcessor", "MaxThreadsPerMultiProcessor", madeUp},
    {"maxThreadsDim"},
    {"maxGridSize"},
    {"maxBlockDimX", "MaxBlockDimX"},
    {"maxBlockDimY", "MaxBlockDimY"},
    {"maxBlockDimZ", "MaxBlockDimZ"},
    {"maxGridDimX", "MaxGridDimX"},
    {"maxGridDimY", "MaxGridDimY"},
    {"maxGridDimZ", "MaxGridDimZ"},
    {"integrated", "Integrated"},
    {"ECCEnabled", "EccEnabled"},
    {"managedMemory", "ManagedMemory"},
    {"concurrentManagedAccess", "ConcurrentManagedAccess"},
    {"canMapHostMemory", "CanMapHostMemory"},
    {"warpSize", "WarpSize"},
    {"unifiedAddressing", "UnifiedAddressing"},
    {"computeMode", "ComputeMode"},
    {"cooperativeLaunch", "CooperativeLaunch"},
    {"pageableMemoryAccess", "PageableMemoryAccess"},
    {"major", "ComputeCapabilityMajor", madeUp},
    {"minor", "ComputeCapabilityMinor", madeUp},
    {"memPitch", "MaxPitch", madeUp},
    {"textureAlignment", "TextureAlignment", madeUp},
    {"regsPerBlock", "MaxRegistersPerBlock", madeUp},
    {"regsPerMultiprocessor", "MaxRegistersPerMultiprocessor", madeUp},
    {"maxBlocksPerMultiProcessor", "MaxBlocksPerMultiprocessor", madeUp},
    {"concurrentKernels", "ConcurrentKernels", madeUp},
    {"asyncEngineCount", "AsyncEngineCount", madeUp},
    {"deviceOverlap", "GpuOverlap", madeUp},
    {"kernelExecTimeoutEnabled", "KernelExecTimeout", madeUp},
    {"memoryClockRate", "MemoryClockRate", madeUp},
    {"memoryBusWidth", "GlobalMemoryBusWidth", madeUp},
    {"pciBusID", "PciBusId", madeUp},
    {"pciDeviceID", "PciDeviceId", madeUp},
    {"pciDomainID", "PciDomainId", madeUp},
};

/// Flags and modes that nothing reads any more, but that a program may store and compare.
constexpr std::pair<StringRef, int> flags[] = {
    {"cudaEventDefault", 0},
    {"cudaEventBlockingSync", 1},
    {"cudaEventDisableTiming", 2},
    {"cudaHostAllocDefault", 0},
    {"cudaHostAllocPortable", 1},
    {"cudaHostAllocMapped", 2},
    {"cudaHostAllocWriteCombined", 4},
    {"cudaMemAttachGlobal", 1},
    {"cudaMemAttachHost", 2},
    {"cudaDeviceScheduleAuto", 0},
    {"cudaDeviceScheduleSpin", 1},
    {"cudaDeviceScheduleYield", 2},
    {"cudaDeviceBlockingSync", 4},
    {"cudaDeviceScheduleBlockingSync", 4},
    {"cudaDeviceMapHost", 8},
    {"cudaComputeModeDefault", 0},
    {"cudaComputeModeExclusive", 1},
    {"cudaComputeModeProhibited", 2},
    {"cudaComputeModeExclusiveProcess", 3},
    {"cudaCpuDeviceId", -1},
};

constexpr StringRef deviceAttributes = "__global__ __device__ __host__ __constant__ __managed__ "
                                       "__launch_bounds__ __grid_constant__ __maxnreg__";
constexpr StringRef vectorElements =
    "char uchar short ushort int uint long ulong longlong ulonglong float double";

/// Owns the names that are put together.
class Table {
public:
  Table() {
    add(functions);
    add(types);
    add(constants);
    add(halfNames, "ocl_half.h");
    add(mathNames, mathHeader);
    for (const StringRef attribute : llvm::split(deviceAttributes, ' '))
      add({{attribute, hint}});
    for (const auto &[flag, value] : flags)
      add({{flag, keep(llvm::Twine(value) + " /* " + flag + " */")}});
    for (const Property &each : properties) {
      add({{keep("cudaDeviceProp::" + each.field), "", "", each.caveat}});
      if (!each.attribute.empty())
        add({{keep("cudaDevAttr" + each.attribute), keep("&ocl::DeviceInfo::" + each.field), "",
              each.caveat}});
    }
    for (const StringRef element : llvm::split(vectorElements, ' '))
      for (const int length : {1, 2, 3, 4})
        addVector(element + llvm::Twine(length));
    addVector("double4_16a");
  }

  llvm::StringMap<HostName> rows;

private:
  StringRef keep(const llvm::Twine &text) { return texts_.emplace_back(text.str()); }

  void add(llvm::ArrayRef<HostName> some, StringRef header = {}) {
    for (const HostName &row : some)
      (rows[row.cuda] = row).header = header;
  }

  void addVector(const llvm::Twine &name) {
    add({HostName{keep(name)}, HostName{keep("make_" + name)}}, "ocl_vectors.h");
  }

  std::deque<std::string> texts_;
};

const llvm::StringMap<HostName> &allRows() {
  static const Table table;
  return table.rows;
}

/// What device code takes from C's library, which the host has too.
bool isOfCLibrary(StringRef name) {
  static const llvm::Regex others("^(printf|assert|__assert_fail|mem(cpy|set)|malloc|free|"
                                  "clock|l?l?abs|is(nan|inf|finite)|signbit|"
                                  "(l?l?(rint|round)|nearbyint|scalbl?n|nan|[jy][01n])f?)$");
  return others.match(name) ||
         (findMathFunction(name) && !name.starts_with("__") && !name.contains("min") &&
          !name.contains("max")) ||
         name.starts_with("fmin") || name.starts_with("fmax");
}

} // namespace

std::optional<HostName> findHostName(StringRef cuda) {
  const auto found = allRows().find(cuda);
  return found == allRows().end() ? std::nullopt : std::optional(found->second);
}

std::optional<HostName> findHostName(const Use &use) {
  if (const auto row = findHostName(use.name))
    return row;
  const auto [owner, member] = StringRef(use.name).split("::");
  const bool isMemberOfOurs = !member.empty() && findHostName(owner) && owner != "cudaDeviceProp" &&
                              !member.ends_with("Array");
  if (isMemberOfOurs || isOfCLibrary(use.name))
    return HostName{use.name};
  return std::nullopt;
}

std::vector<std::pair<std::string, std::string>> listHostNames() {
  std::vector<std::pair<std::string, std::string>> all;
  for (const auto &[cuda, row] : allRows())
    all.emplace_back(cuda, row.to.empty() ? cuda : row.to);
  llvm::sort(all);
  return all;
}

} // namespace opencuda::migrate::opencl
