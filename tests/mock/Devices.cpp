#include "tests/mock/Mock.h"

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <map>
#include <sstream>
#include <vector>

namespace mock {
namespace {

std::vector<CUctx_st> *primaryContexts = nullptr;
bool hasShutDown = false;
thread_local CUcontext stack[8];
thread_local int depth = 0;

CUctx_st &primaryContext(CUdevice device) {
  demand(primaryContexts, "cuInit comes first");
  demand(device >= 0 && device < std::ssize(*primaryContexts), "the device exists");
  return (*primaryContexts)[device];
}

} // namespace

int setting(const char *name, int otherwise) {
  const char *value = std::getenv(name);
  return value ? std::stoi(value) : otherwise;
}

void record(const std::string &call) { std::fprintf(stderr, "mock: %s\n", call.c_str()); }

void demand(bool holds, const char *rule) {
  if (holds)
    return;
  record(std::string("broken rule: ") + rule);
  std::abort();
}

CUcontext currentContext() {
  demand(!hasShutDown && depth > 0 && stack[depth - 1]->active, "a live context is current");
  return stack[depth - 1];
}

} // namespace mock

using namespace mock;

CUresult cuDriverGetVersion(int *version) {
  *version = setting("MOCK_VERSION", 13000);
  return CUDA_SUCCESS;
}

CUresult cuInit(unsigned flags) {
  record("cuInit");
  demand(flags == 0, "cuInit's flags are 0");
  if (const int status = setting("MOCK_INIT_STATUS", 0))
    return static_cast<CUresult>(status);
  if (!primaryContexts) {
    const char *list = std::getenv("MOCK_DEVICES");
    std::istringstream capabilities(list ? list : "90");
    primaryContexts = new std::vector<CUctx_st>;
    std::atexit([] { hasShutDown = true; });
    for (int sm = 0; capabilities >> sm;)
      primaryContexts->push_back({.device = static_cast<int>(primaryContexts->size()), .sm = sm});
  }
  return primaryContexts->empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS;
}

CUresult cuGetErrorName(CUresult status, const char **name) {
  thread_local char text[32];
  std::snprintf(text, sizeof(text), "MOCK_ERROR_%d", status);
  *name = text;
  return CUDA_SUCCESS;
}

CUresult cuGetErrorString(CUresult, const char **text) {
  *text = "as the test asked";
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetCount(int *count) {
  demand(primaryContexts, "cuInit comes first");
  *count = static_cast<int>(primaryContexts->size());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGet(CUdevice *device, int ordinal) {
  *device = primaryContext(ordinal).device;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device) {
  std::snprintf(name, size, "Mock GPU %d", primaryContext(device).device);
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetUuid(CUuuid *uuid, CUdevice device) {
  std::memset(uuid, primaryContext(device).device + 1, sizeof(*uuid));
  return CUDA_SUCCESS;
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice) {
  *bytes = size_t{1} << 30;
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  std::map<CUdevice_attribute, int> values{
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR, primaryContext(device).sm / 10},
      {CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR, primaryContext(device).sm % 10},
      {CU_DEVICE_ATTRIBUTE_WARP_SIZE, 32},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X, 1024},
      {CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X, 0x7fffffff},
      {CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK, 49152},
      {CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT, 4},
      {CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR, 2048}};
  *value = values[attribute];
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device) {
  record("context on device " + std::to_string(device));
  *context = &primaryContext(device);
  ++(*context)->retained;
  (*context)->active = true;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device) {
  CUctx_st &context = primaryContext(device);
  demand(context.retained-- > 0, "only a retained context is released");
  context.active = context.active && context.retained > 0;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice device) {
  primaryContext(device).active = false;
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext context) {
  if (hasShutDown)
    return CUDA_ERROR_DEINITIALIZED;
  demand(context && depth < std::ssize(stack), "a context is pushed, and later popped");
  stack[depth++] = context;
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *context) {
  demand(depth > 0, "only a pushed context is popped");
  *context = stack[--depth];
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext context) {
  depth -= depth > 0;
  return context ? cuCtxPushCurrent(context) : CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *context) {
  *context = depth > 0 ? stack[depth - 1] : nullptr;
  return CUDA_SUCCESS;
}

CUresult cuCtxGetDevice(CUdevice *device) {
  *device = currentContext()->device;
  return CUDA_SUCCESS;
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  record("limit " + std::to_string(limit) + " of device " +
         std::to_string(currentContext()->device) + " is " + std::to_string(value));
  return CUDA_SUCCESS;
}

CUresult cuCtxGetLimit(size_t *value, CUlimit) {
  *value = 8 << 20;
  return CUDA_SUCCESS;
}

CUresult cuDeviceCanAccessPeer(int *canAccess, CUdevice device, CUdevice peer) {
  *canAccess = device != peer && primaryContext(device).sm == primaryContext(peer).sm;
  return CUDA_SUCCESS;
}
