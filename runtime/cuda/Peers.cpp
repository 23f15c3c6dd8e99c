// One device's access to the memory of another.
#include "runtime/cuda/Entry.h"

using namespace opencuda;
using namespace opencuda::cudart;

namespace {

Status canAccess(int *answer, const loader::Device &device, int peerOrdinal) {
  loader::Device *peer = nullptr;
  TRY(findDevice(peerOrdinal, peer));
  if (!answer)
    return cudaErrorInvalidValue;
  *answer = 0;
  return peer == &device ? CUDA_SUCCESS
                         : driver().cuDeviceCanAccessPeer(answer, device.handle(), peer->handle());
}

Status reachablePeer(const Context &context, int ordinal, CUcontext &peer) {
  if (!context.isPrimary)
    return cudaErrorIncompatibleDriverContext;
  int reachable = 0;
  TRY(canAccess(&reachable, *context.device, ordinal));
  return reachable ? primaryContext(ordinal, peer) : cudaErrorInvalidDevice;
}

} // namespace

cudaError_t cudaDeviceCanAccessPeer(int *canAccessPeer, int device, int peerDevice) {
  return onDevice(device, [&](const loader::Device &found) {
    return canAccess(canAccessPeer, found, peerDevice);
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peerDevice, unsigned flags) {
  return inContext([&](const Context &context) -> Status {
    CUcontext peer = nullptr;
    TRY(reachablePeer(context, peerDevice, peer));
    return driver().cuCtxEnablePeerAccess(peer, flags);
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peerDevice) {
  return inContext([&](const Context &context) -> Status {
    CUcontext peer = nullptr;
    TRY(reachablePeer(context, peerDevice, peer));
    return driver().cuCtxDisablePeerAccess(peer);
  });
}

cudaError_t cudaDeviceGetP2PAttribute(int *value, cudaDeviceP2PAttr attr, int srcDevice,
                                      int dstDevice) {
  return onDevice(srcDevice, [&](const loader::Device &source) -> Status {
    loader::Device *destination = nullptr;
    TRY(findDevice(dstDevice, destination));
    return driver().cuDeviceGetP2PAttribute(value, CUdevice_P2PAttribute(attr), source.handle(),
                                            destination->handle());
  });
}
