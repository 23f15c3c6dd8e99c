// A context's limits, and the hints that have nothing to act on here.
#include "runtime/vgpu/api/Function.h"
#include "runtime/vgpu/api/Stream.h"

namespace opencuda::vgpu::api {
namespace {

constexpr std::size_t stackGranularity = 16;
constexpr std::size_t maxL2FetchBytes = 128;
constexpr std::size_t maxDeviceSyncDepth = 24;

CUresult requireLimit(const Context &context, CUlimit limit) {
  TRY(require(limit >= 0 && limit < CU_LIMIT_MAX, "there is no such limit"));
  if (limit > CU_LIMIT_PERSISTING_L2_CACHE_SIZE ||
      (limit == CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH && context.device.arch().major() >= 9))
    return fail(CUDA_ERROR_UNSUPPORTED_LIMIT, "this device has no such limit");
  return CUDA_SUCCESS;
}

CUresult setAtMost(std::size_t &setting, std::size_t value, std::size_t most) {
  TRY(require(value <= most, "the limit can be at most " + std::to_string(most)));
  setting = value;
  return CUDA_SUCCESS;
}

CUresult requireRoom(const Context &context, std::size_t bytes) {
  return bytes <= context.device.totalBytes() - context.device.usedBytes
             ? CUDA_SUCCESS
             : fail(CUDA_ERROR_OUT_OF_MEMORY, "the limit exceeds the device's free memory");
}

CUresult setStackBytes(Context &context, std::size_t bytes) {
  TRY(setAtMost(context.stackBytes, bytes, context.device.limits().localBytesPerThread));
  context.stackBytes = (bytes + stackGranularity - 1) / stackGranularity * stackGranularity;
  return CUDA_SUCCESS;
}

CUresult requireBankSize(CUsharedconfig config) {
  return require(config <= CU_SHARED_MEM_CONFIG_EIGHT_BYTE_BANK_SIZE, "there is no such bank size");
}

CUresult acceptHint() {
  ENTER();
  return statusOf(currentContext());
}

} // namespace

extern "C" {

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireLimit(*context, limit));
  // Whether a kernel has used the heap or printf must not depend on how far the streams are.
  TRY(synchronize(*context));
  switch (limit) {
  case CU_LIMIT_STACK_SIZE:
    return setStackBytes(*context, value);
  case CU_LIMIT_PRINTF_FIFO_SIZE:
    TRY(require(!context->hasPrinted, "a kernel has already called printf"));
    TRY(requireRoom(*context, value));
    context->printfBytes = value;
    return CUDA_SUCCESS;
  case CU_LIMIT_MALLOC_HEAP_SIZE:
    TRY(requireRoom(*context, value));
    return require(context->heap.resize(value), "a kernel has already called malloc");
  case CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH:
    return setAtMost(context->deviceSyncDepth, value, maxDeviceSyncDepth);
  case CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT:
    context->pendingDeviceLaunches = value;
    return CUDA_SUCCESS;
  case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
    return setAtMost(context->l2FetchBytes, value, maxL2FetchBytes);
  default:
    context->persistingL2Bytes = std::min<size_t>(
        value, attributeOf(context->device, CU_DEVICE_ATTRIBUTE_MAX_PERSISTING_L2_CACHE_SIZE));
    return CUDA_SUCCESS;
  }
}

CUresult cuCtxGetLimit(size_t *value, CUlimit limit) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  TRY(requireLimit(*context, limit));
  switch (limit) {
  case CU_LIMIT_STACK_SIZE:
    return give(value, context->stackBytes);
  case CU_LIMIT_PRINTF_FIFO_SIZE:
    return give(value, context->printfBytes);
  case CU_LIMIT_MALLOC_HEAP_SIZE:
    return give(value, context->heap.size());
  case CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH:
    return give(value, context->deviceSyncDepth);
  case CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT:
    return give(value, context->pendingDeviceLaunches);
  case CU_LIMIT_MAX_L2_FETCH_GRANULARITY:
    return give(value, context->l2FetchBytes);
  default:
    return give(value, context->persistingL2Bytes);
  }
}

CUresult cuCtxGetCacheConfig(CUfunc_cache *config) {
  ENTER();
  return give(config, TRY(currentContext())->cacheConfig);
}

CUresult cuCtxSetCacheConfig(CUfunc_cache config) {
  ENTER();
  TRY(require(config <= CU_FUNC_CACHE_PREFER_EQUAL, "there is no such cache configuration"));
  TRY(currentContext())->cacheConfig = config;
  return CUDA_SUCCESS;
}

// Every GPU that can be posed has banks of four bytes, and no way to change them.
CUresult cuCtxGetSharedMemConfig(CUsharedconfig *config) {
  TRY(acceptHint());
  return give(config, CU_SHARED_MEM_CONFIG_FOUR_BYTE_BANK_SIZE);
}

CUresult cuCtxSetSharedMemConfig(CUsharedconfig config) {
  TRY(acceptHint());
  return requireBankSize(config);
}

CUresult cuFuncSetSharedMemConfig(CUfunction function, CUsharedconfig config) {
  ENTER();
  TRY(findFunction(function));
  return requireBankSize(config);
}

CUresult cuCtxGetStreamPriorityRange(int *least, int *greatest) {
  ENTER();
  TRY(currentContext());
  giveIfWanted(least, leastPriority);
  giveIfWanted(greatest, greatestPriority);
  return CUDA_SUCCESS;
}

CUresult cuCtxResetPersistingL2Cache() { return acceptHint(); }

// These do nothing on hardware either, unless a profiler is attached.
[[gnu::visibility("default")]] CUresult cuProfilerStart() { return acceptHint(); }
[[gnu::visibility("default")]] CUresult cuProfilerStop() { return acceptHint(); }
}

} // namespace opencuda::vgpu::api
