// The context and its devices, and errors.
#include "ocl_state.h"

#include <algorithm>

namespace ocl {
namespace {

thread_local cl_int threadError = CL_SUCCESS;
thread_local int threadDevice = 0;

struct ErrorRow {
  cl_int status;
  const char *name, *text;
};

#define ROW(status, text) {status, #status, text}
constexpr ErrorRow errorRows[] = {
    ROW(CL_SUCCESS, "no error"),
    ROW(CL_RUNNING, "device not ready"),
    ROW(CL_DEVICE_NOT_FOUND, "no OpenCL device with shared virtual memory was found"),
    ROW(CL_DEVICE_NOT_AVAILABLE, "the device is busy or unavailable"),
    ROW(CL_COMPILER_NOT_AVAILABLE, "the device has no compiler"),
    ROW(CL_MEM_OBJECT_ALLOCATION_FAILURE, "out of memory"),
    ROW(CL_OUT_OF_RESOURCES, "too many resources requested for launch"),
    ROW(CL_OUT_OF_HOST_MEMORY, "out of host memory"),
    ROW(CL_PROFILING_INFO_NOT_AVAILABLE, "the event has no times"),
    ROW(CL_MEM_COPY_OVERLAP, "the two sides of a copy overlap"),
    ROW(CL_BUILD_PROGRAM_FAILURE, "the kernels do not build"),
    ROW(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST, "an earlier command failed"),
    ROW(CL_INVALID_VALUE, "invalid argument"),
    ROW(CL_INVALID_PLATFORM, "invalid platform"),
    ROW(CL_INVALID_DEVICE, "invalid device ordinal"),
    ROW(CL_INVALID_CONTEXT, "invalid context"),
    ROW(CL_INVALID_COMMAND_QUEUE, "invalid command queue"),
    ROW(CL_INVALID_MEM_OBJECT, "invalid device symbol"),
    ROW(CL_INVALID_BUFFER_SIZE, "invalid pitch argument"),
    ROW(CL_INVALID_KERNEL_NAME, "kernels.cl has no such kernel"),
    ROW(CL_INVALID_KERNEL, "invalid device function"),
    ROW(CL_INVALID_ARG_INDEX, "the kernel has fewer parameters"),
    ROW(CL_INVALID_ARG_VALUE, "an argument does not suit its parameter"),
    ROW(CL_INVALID_ARG_SIZE, "an argument's size is not its parameter's"),
    ROW(CL_INVALID_KERNEL_ARGS, "the kernel has more parameters"),
    ROW(CL_INVALID_WORK_GROUP_SIZE, "invalid configuration argument"),
    ROW(CL_INVALID_EVENT, "invalid resource handle"),
    ROW(CL_INVALID_OPERATION, "operation not supported"),
    ROW(ocl::assertFailed, "device-side assert triggered"),
};
#undef ROW

ErrorRow errorRow(cl_int status) {
  for (const ErrorRow &row : errorRows)
    if (row.status == status)
      return row;
  return {status, "unrecognized error code", "unrecognized error code"};
}

cl_device_svm_capabilities svmOf(cl_device_id device) {
  return queryDevice<cl_device_svm_capabilities>(device, CL_DEVICE_SVM_CAPABILITIES);
}

/// Of the first platform that has any of this type with SVM.
std::vector<cl_device_id> findDevices(cl_device_type type) {
  constexpr cl_uint most = 64;
  cl_platform_id platforms[most];
  cl_uint platformCount = 0;
  clGetPlatformIDs(most, platforms, &platformCount);
  std::vector<cl_device_id> found;
  for (cl_uint p = 0; p < std::min(platformCount, most) && found.empty(); ++p) {
    cl_device_id devices[most];
    cl_uint count = 0;
    clGetDeviceIDs(platforms[p], type, most, devices, &count);
    for (cl_uint d = 0; d < std::min(count, most); ++d)
      if (svmOf(devices[d]) & CL_DEVICE_SVM_COARSE_GRAIN_BUFFER)
        found.push_back(devices[d]);
  }
  return found;
}

/// The kernels were written for work-groups and ranges within CUDA's limits, so those hold too.
void describeLimits(cl_device_id id, DeviceInfo &info) {
  size_t items[16] = {};
  clGetDeviceInfo(id, CL_DEVICE_MAX_WORK_ITEM_SIZES, sizeof items, items, nullptr);
  info.maxThreadsPerBlock = info.maxThreadsPerMultiProcessor =
      std::min<size_t>(queryDevice<size_t>(id, CL_DEVICE_MAX_WORK_GROUP_SIZE), 1024);
  info.maxThreadsDim[0] = info.maxBlockDimX = std::min<size_t>(items[0], 1024);
  info.maxThreadsDim[1] = info.maxBlockDimY = std::min<size_t>(items[1], 1024);
  info.maxThreadsDim[2] = info.maxBlockDimZ = std::min<size_t>(items[2], 64);
  info.maxGridSize[0] = info.maxGridDimX = INT_MAX;
  info.maxGridSize[1] = info.maxGridSize[2] = info.maxGridDimY = info.maxGridDimZ = 65535;
}

DeviceInfo describe(cl_device_id id) {
  DeviceInfo info{};
  clGetDeviceInfo(id, CL_DEVICE_NAME, sizeof info.name, info.name, nullptr);
  info.totalGlobalMem = queryDevice<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_SIZE);
  info.totalConstMem = queryDevice<cl_ulong>(id, CL_DEVICE_MAX_CONSTANT_BUFFER_SIZE);
  info.sharedMemPerBlock = info.sharedMemPerBlockOptin = info.sharedMemPerMultiprocessor =
      queryDevice<cl_ulong>(id, CL_DEVICE_LOCAL_MEM_SIZE);
  info.multiProcessorCount = queryDevice<cl_uint>(id, CL_DEVICE_MAX_COMPUTE_UNITS);
  info.clockRate = queryDevice<cl_uint>(id, CL_DEVICE_MAX_CLOCK_FREQUENCY) * 1000;
  info.l2CacheSize = queryDevice<cl_ulong>(id, CL_DEVICE_GLOBAL_MEM_CACHE_SIZE);
  info.integrated = queryDevice<cl_bool>(id, CL_DEVICE_HOST_UNIFIED_MEMORY);
  info.ECCEnabled = queryDevice<cl_bool>(id, CL_DEVICE_ERROR_CORRECTION_SUPPORT);
  info.managedMemory = info.canMapHostMemory = (svmOf(id) & CL_DEVICE_SVM_FINE_GRAIN_BUFFER) != 0;
  info.concurrentManagedAccess = info.managedMemory;
  describeLimits(id, info);
  return info;
}

State *makeState() {
  auto *made = new State;
  std::vector<cl_device_id> ids = findDevices(CL_DEVICE_TYPE_GPU);
  if (ids.empty())
    ids = findDevices(CL_DEVICE_TYPE_ALL);
  if (ids.empty())
    return made;
  cl_int status = CL_SUCCESS;
  made->context = clCreateContext(nullptr, ids.size(), ids.data(), nullptr, nullptr, &status);
  require(status, "clCreateContext");
  for (cl_device_id id : ids) {
    made->devices.push_back(
        {id, describe(id), makeQueue(made->context, id), makeQueue(made->context, id)});
    made->hasFineGrainedSvm = made->hasFineGrainedSvm && made->devices.back().info.managedMemory;
  }
  return made;
}

/// It is never destroyed, since the destructors of the program's globals may need it.
State &anyState() {
  static State *const only = makeState();
  return *only;
}

cl_int checkIndex(int index) {
  if (anyState().devices.empty())
    return noted(CL_DEVICE_NOT_FOUND);
  return noted(size_t(index) < anyState().devices.size() ? CL_SUCCESS : CL_INVALID_DEVICE);
}

} // namespace

cl_int noted(cl_int status) {
  if (status < 0)
    threadError = status;
  return status;
}

cl_int takeLastError() {
  return threadError == assertFailed ? threadError : std::exchange(threadError, CL_SUCCESS);
}
cl_int lastError() { return threadError; }
const char *errorName(cl_int status) { return errorRow(status).name; }
const char *errorText(cl_int status) { return errorRow(status).text; }

void stop(const char *message) {
  fflush(nullptr);
  fprintf(stderr, "error: %s\n", message);
  _Exit(EXIT_FAILURE);
}

void require(cl_int status, const char *call) {
  if (status != CL_SUCCESS)
    stop((std::string(call) + " failed with status " + std::to_string(status) + ": " +
          errorText(status))
             .c_str());
}

State &state() {
  if (anyState().devices.empty())
    stop(errorText(CL_DEVICE_NOT_FOUND));
  return anyState();
}

int currentIndex() { return threadDevice; }
Device &current() { return state().devices[threadDevice]; }
cl_context context() { return state().context; }

cl_int version(int *number) {
  char text[256] = "";
  clGetDeviceInfo(current().id, CL_DEVICE_VERSION, sizeof text, text, nullptr);
  char *minor = nullptr;
  *number = 1000 * strtol(text + strlen("OpenCL "), &minor, 10);
  *number += 10 * strtol(minor + 1, nullptr, 10);
  return CL_SUCCESS;
}

cl_int deviceCount(int *count) {
  *count = anyState().devices.size();
  return checkIndex(0);
}

cl_int selectDevice(int index) {
  const cl_int status = checkIndex(index);
  if (status == CL_SUCCESS)
    threadDevice = index;
  return status;
}

cl_int currentDevice(int *index) {
  *index = threadDevice;
  return checkIndex(threadDevice);
}

cl_int deviceInfo(DeviceInfo *info, int index) {
  const cl_int status = checkIndex(index);
  if (status == CL_SUCCESS)
    *info = state().devices[index].info;
  return status;
}

cl_int resetDevice() {
  const cl_int before = threadError;
  finishAll();
  threadError = before == assertFailed ? CL_SUCCESS : before;
  std::vector<const char *> owned;
  {
    const Lock lock(state().mutex);
    current().variables.clear();
    current().assertFlag = nullptr;
    current().hasFailedAssert = false;
    for (const auto &[pointer, allocation] : state().allocations)
      if (allocation.device == threadDevice)
        owned.push_back(pointer);
  }
  for (const char *pointer : owned)
    svmFree(const_cast<char *>(pointer));
  return CL_SUCCESS;
}

cl_int sharesMemory(int *shares, int index, int other) {
  *shares = index != other;
  return checkIndex(index) != CL_SUCCESS ? lastError() : checkIndex(other);
}

cl_int suggestGroupSize(int *groups, int *groupSize, size_t localBytes, int limit) {
  const DeviceInfo &info = current().info;
  *groupSize = std::min(limit > 0 ? limit : INT_MAX, info.maxThreadsPerBlock);
  const cl_int status = groupsPerUnit(groups, *groupSize, localBytes);
  *groups *= info.multiProcessorCount;
  return status;
}

cl_int groupsPerUnit(int *groups, int groupSize, size_t localBytes) {
  const DeviceInfo &info = current().info;
  if (groupSize <= 0)
    return noted(CL_INVALID_VALUE);
  *groups = std::min<size_t>({size_t(info.maxThreadsPerMultiProcessor / groupSize),
                              info.sharedMemPerMultiprocessor / std::max<size_t>(localBytes, 1),
                              size_t(info.maxBlocksPerMultiProcessor)});
  return CL_SUCCESS;
}

} // namespace ocl
