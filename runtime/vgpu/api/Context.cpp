#include "runtime/vgpu/api/Context.h"

#include "runtime/vgpu/api/Array.h"
#include "runtime/vgpu/api/Function.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Capture.h"

#include <bit>
#include <cstdio>

namespace opencuda::vgpu::api {
namespace {

/// A primary context stays here when it is reset, marked as destroyed.
[[clang::no_destroy]] Handles<CUcontext, Context> contexts("context", CUDA_ERROR_INVALID_CONTEXT);

CUresult requireContextFlags(unsigned flags) {
  TRY(requireFlags(flags, CU_CTX_FLAGS_MASK));
  return require(std::popcount(flags & CU_CTX_SCHED_MASK) <= 1, "two scheduling flags are set");
}

void create(Device &device, CUcontext handle, unsigned flags) {
  contexts.add(std::make_shared<Context>(device, handle, flags), handle);
}

void destroy(const ContextPointer &context) {
  // A fault is among the things that destroying a context clears.
  synchronize(*context);
  context->destroyed = true;
  removeStreams(*context);
  removeEvents(*context);
  removeModules(*context);
  removeTextures(*context);
  removeArrays(*context);
  removeAllocations(*context);
}

ContextPointer activePrimary(const Device &device) {
  if (!device.primaryUsers)
    return nullptr;
  const auto context = contexts.find(device.primaryContext);
  return context && !(*context)->destroyed ? *context : nullptr;
}

void resetPrimary(Device &device) {
  if (const ContextPointer context = activePrimary(device))
    destroy(context);
  device.primaryFlags = 0;
}

Checked<ContextPointer> givenOrCurrent(CUcontext handle, Faulted faulted) {
  return handle ? findContext(handle, faulted) : currentContext(faulted);
}

Checked<std::pair<ContextPointer, ContextPointer>> currentAndPeer(CUcontext peerHandle) {
  const ContextPointer context = TRY(currentContext());
  const ContextPointer peer = TRY(findContext(peerHandle, Faulted::Accept));
  if (peer == context)
    return fail(CUDA_ERROR_INVALID_CONTEXT, "a context is not its own peer");
  return std::pair(context, peer);
}

} // namespace

CUresult Context::status() const {
  if (destroyed)
    return fail(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the context has been destroyed or reset");
  return fault ? fail(fault, "a kernel has faulted in this context") : CUDA_SUCCESS;
}

void Context::flushOutput() {
  if (output.empty())
    return;
  std::fwrite(output.data(), 1, output.size(), stdout);
  std::fflush(stdout);
  output.clear();
}

Checked<ContextPointer> findContext(CUcontext handle, Faulted faulted) {
  ContextPointer context = TRY(contexts.find(handle));
  if (context->destroyed || faulted == Faulted::Refuse)
    TRY(context->status());
  return context;
}

Checked<ContextPointer> currentContext(Faulted faulted) {
  const auto &stack = thisThread().contextStack;
  if (stack.empty())
    return fail(CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread");
  if (!contexts.find(stack.back()))
    return fail(CUDA_ERROR_CONTEXT_IS_DESTROYED, "the current context has been destroyed");
  return findContext(stack.back(), faulted);
}

extern "C" {

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice ordinal) {
  ENTER();
  Device *device = TRY(findDevice(ordinal));
  TRY(give(context, device->primaryContext));
  if (!activePrimary(*device))
    create(*device, device->primaryContext, device->primaryFlags);
  ++device->primaryUsers;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRelease(CUdevice ordinal) {
  ENTER();
  Device *device = TRY(findDevice(ordinal));
  // Waiting drops the lock, so the last user is known only afterwards.
  if (const ContextPointer context = activePrimary(*device); context && device->primaryUsers == 1)
    synchronize(*context);
  if (!device->primaryUsers)
    return fail(CUDA_ERROR_INVALID_CONTEXT, "the primary context is not retained");
  if (device->primaryUsers == 1)
    resetPrimary(*device);
  --device->primaryUsers;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxReset(CUdevice ordinal) {
  ENTER();
  resetPrimary(*TRY(findDevice(ordinal)));
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxSetFlags(CUdevice ordinal, unsigned flags) {
  ENTER();
  Device *device = TRY(findDevice(ordinal));
  TRY(requireContextFlags(flags));
  device->primaryFlags = flags;
  if (const ContextPointer context = activePrimary(*device))
    context->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxGetState(CUdevice ordinal, unsigned *flags, int *active) {
  ENTER();
  const Device *device = TRY(findDevice(ordinal));
  const ContextPointer context = activePrimary(*device);
  TRY(give(flags, context ? context->flags : device->primaryFlags));
  return give(active, context != nullptr);
}

CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *parameters, unsigned flags,
                     CUdevice ordinal) {
  ENTER();
  Device *device = TRY(findDevice(ordinal));
  TRY(requireContextFlags(flags));
  if (parameters && (parameters->numExecAffinityParams || parameters->cigParams))
    return unsupported("cuCtxCreate with execution affinity or graphics sharing");
  TRY(give(context, newHandle<CUcontext>()));
  create(*device, *context, flags);
  thisThread().contextStack.push_back(*context);
  return CUDA_SUCCESS;
}

[[gnu::visibility("default")]] CUresult cuCtxCreate_v2(CUcontext *context, unsigned flags,
                                                       CUdevice ordinal) {
  return cuCtxCreate(context, nullptr, flags, ordinal);
}

CUresult cuCtxDestroy(CUcontext handle) {
  ENTER();
  TRY(require(handle, "the context is null"));
  const ContextPointer context = TRY(contexts.find(handle));
  if (handle == context->device.primaryContext)
    return fail(CUDA_ERROR_INVALID_CONTEXT, "a primary context is released, not destroyed");
  destroy(context);
  contexts.remove(handle);
  if (auto &stack = thisThread().contextStack; !stack.empty() && stack.back() == handle)
    stack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuCtxPushCurrent(CUcontext handle) {
  ENTER();
  TRY(require(handle, "the context is null"));
  TRY(contexts.find(handle));
  thisThread().contextStack.push_back(handle);
  return CUDA_SUCCESS;
}

CUresult cuCtxPopCurrent(CUcontext *handle) {
  ENTER();
  auto &stack = thisThread().contextStack;
  if (stack.empty())
    return fail(CUDA_ERROR_INVALID_CONTEXT, "no context is current on this thread");
  giveIfWanted(handle, stack.back());
  stack.pop_back();
  return CUDA_SUCCESS;
}

CUresult cuCtxSetCurrent(CUcontext handle) {
  ENTER();
  if (handle)
    TRY(contexts.find(handle));
  auto &stack = thisThread().contextStack;
  if (!stack.empty())
    stack.pop_back();
  if (handle)
    stack.push_back(handle);
  return CUDA_SUCCESS;
}

CUresult cuCtxGetCurrent(CUcontext *handle) {
  ENTER();
  const auto &stack = thisThread().contextStack;
  return give(handle, stack.empty() ? nullptr : stack.back());
}

CUresult cuCtxGetDevice_v2(CUdevice *device, CUcontext handle) {
  ENTER();
  return give(device, TRY(givenOrCurrent(handle, Faulted::Accept))->device.ordinal);
}

CUresult cuCtxGetDevice(CUdevice *device) { return cuCtxGetDevice_v2(device, nullptr); }

CUresult cuCtxGetId(CUcontext handle, unsigned long long *id) {
  ENTER();
  return give(id, TRY(givenOrCurrent(handle, Faulted::Accept))->id);
}

CUresult cuCtxGetApiVersion(CUcontext handle, unsigned *version) {
  constexpr unsigned firstWith64BitSizes = 3020;
  ENTER();
  TRY(givenOrCurrent(handle, Faulted::Accept));
  return give(version, firstWith64BitSizes);
}

CUresult cuCtxGetFlags(unsigned *flags) {
  ENTER();
  return give(flags, TRY(currentContext(Faulted::Accept))->flags);
}

CUresult cuCtxSetFlags(unsigned flags) {
  ENTER();
  TRY(requireContextFlags(flags));
  TRY(currentContext())->flags = flags;
  return CUDA_SUCCESS;
}

CUresult cuCtxSynchronize_v2(CUcontext handle) {
  ENTER();
  const ContextPointer context = TRY(givenOrCurrent(handle, Faulted::Refuse));
  TRY(maySynchronize(*context));
  return synchronize(*context);
}

CUresult cuCtxSynchronize() { return cuCtxSynchronize_v2(nullptr); }

CUresult cuCtxEnablePeerAccess(CUcontext peerHandle, unsigned flags) {
  ENTER();
  const auto [context, peer] = TRY(currentAndPeer(peerHandle));
  TRY(requireFlags(flags, 0));
  if (!context->device.canAccess(peer->device))
    return fail(CUDA_ERROR_PEER_ACCESS_UNSUPPORTED,
                "peers must be two discrete devices of one major compute capability");
  if (!context->peers.insert(peer->id).second)
    return fail(CUDA_ERROR_PEER_ACCESS_ALREADY_ENABLED, "access to that peer is already enabled");
  return CUDA_SUCCESS;
}

CUresult cuCtxDisablePeerAccess(CUcontext peerHandle) {
  ENTER();
  const auto [context, peer] = TRY(currentAndPeer(peerHandle));
  if (!context->peers.erase(peer->id))
    return fail(CUDA_ERROR_PEER_ACCESS_NOT_ENABLED, "access to that peer is not enabled");
  return CUDA_SUCCESS;
}
}

} // namespace opencuda::vgpu::api
