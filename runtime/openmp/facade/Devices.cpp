// Devices and contexts. A CUdevice is an ordinal here, and a CUcontext is a Gpu.

#include "runtime/openmp/facade/Carrier.h"
#include "runtime/openmp/facade/Facade.h"

namespace opencuda::openmp::facade {
namespace {

using loader::driver;

thread_local Gpu *current = nullptr;

CUdevice realDevice(CUdevice ordinal) { return Gpu::at(ordinal).device().handle(); }

template <typename T, typename Value> CUresult answer(T *result, Value value) {
  *result = static_cast<T>(value);
  return CUDA_SUCCESS;
}

CUresult getAttribute(int *value, CUdevice_attribute attribute, CUdevice device) {
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR)
    return answer(value, carrierArch.major());
  if (attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR)
    return answer(value, carrierArch.minor());
  return driver().cuDeviceGetAttribute(value, attribute, realDevice(device));
}

CUresult getErrorString(CUresult status, const char **text) {
  return Gpu::all().empty() ? answer(text, "no device") : driver().cuGetErrorString(status, text);
}

/// The real current context belongs to the thread's CUDA code, and is not touched.
CUresult setCurrent(CUcontext context) {
  current = &gpuOf(context);
  return CUDA_SUCCESS;
}

/// libomptarget sets limits only as it starts, from LIBOMPTARGET_STACK_SIZE and _HEAP_SIZE.
CUresult setLimit(CUlimit limit, size_t value) {
  currentGpu().presetLimit(limit, value);
  return CUDA_SUCCESS;
}

CUresult enablePeerAccess(CUcontext peer, unsigned flags) {
  CUcontext realPeer = gpuOf(peer).context();
  const loader::ContextScope scope(currentGpu().context());
  const CUresult status = driver().cuCtxEnablePeerAccess(realPeer, flags);
  return status == CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED ? CUDA_SUCCESS : status;
}

} // namespace

Gpu &currentGpu() { return *current; }

std::vector<Function> deviceFunctions() {
  return {
      PROVIDES(cuInit,
               [](unsigned) { return Gpu::all().empty() ? CUDA_ERROR_NO_DEVICE : CUDA_SUCCESS; }),
      PROVIDES(cuDriverGetVersion,
               [](int *version) { return driver().cuDriverGetVersion(version); }),
      PROVIDES(cuGetErrorString, getErrorString),
      PROVIDES(cuDeviceGetCount, [](int *count) { return answer(count, Gpu::all().size()); }),
      PROVIDES(cuDeviceGet, [](CUdevice *device, int ordinal) { return answer(device, ordinal); }),
      PROVIDES(cuDeviceGetAttribute, getAttribute),
      PROVIDES(cuDeviceGetName,
               [](char *name, int size, CUdevice device) {
                 return driver().cuDeviceGetName(name, size, realDevice(device));
               }),
      PROVIDES(cuDeviceGetUuid,
               [](CUuuid *uuid, CUdevice device) {
                 return driver().cuDeviceGetUuid(uuid, realDevice(device));
               }),
      PROVIDES(cuDeviceTotalMem,
               [](size_t *bytes, CUdevice device) {
                 return driver().cuDeviceTotalMem(bytes, realDevice(device));
               }),
      PROVIDES(cuDeviceCanAccessPeer,
               [](int *able, CUdevice device, CUdevice peer) {
                 return driver().cuDeviceCanAccessPeer(able, realDevice(device), realDevice(peer));
               }),
      // "Already active" stops libomptarget from changing how CUDA code's threads wait.
      PROVIDES(cuDevicePrimaryCtxGetState,
               [](CUdevice, unsigned *flags, int *active) {
                 *flags = CU_CTX_SCHED_BLOCKING_SYNC;
                 return answer(active, 1);
               }),
      PROVIDES(cuDevicePrimaryCtxRetain,
               [](CUcontext *context, CUdevice device) {
                 return answer(context, reinterpret_cast<CUcontext>(&Gpu::at(device)));
               }),
      PROVIDES(cuCtxSetCurrent, setCurrent),
      // It reads the limits of every device as it starts, and makes no use of them.
      PROVIDES(cuCtxGetLimit, [](size_t *value, CUlimit) { return answer(value, 0); }),
      PROVIDES(cuCtxSetLimit, setLimit),
      PROVIDES(cuCtxEnablePeerAccess, enablePeerAccess),
  };
}

} // namespace opencuda::openmp::facade
