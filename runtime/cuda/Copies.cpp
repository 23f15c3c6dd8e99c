// Copies of one range of bytes: by direction, between devices, and to and from variables.
#include "runtime/cuda/Copies.h"

#include "runtime/cuda/Registry.h"
#include "runtime/cuda/Submission.h"

using namespace opencuda::cudart;

namespace {

Status copy(void *dst, const void *src, size_t count, cudaMemcpyKind kind, Submission how) {
  if (unsigned(kind) > cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  if (count == 0)
    return cudaSuccess;
  if (!dst || !src)
    return cudaErrorInvalidValue;
  CUdeviceptr to = deviceAddress(dst), from = deviceAddress(src);
  switch (kind) {
  case cudaMemcpyHostToDevice:
    return submit(how, &Driver::cuMemcpyHtoD, &Driver::cuMemcpyHtoDAsync, to, src, count);
  case cudaMemcpyDeviceToHost:
    return submit(how, &Driver::cuMemcpyDtoH, &Driver::cuMemcpyDtoHAsync, dst, from, count);
  case cudaMemcpyDeviceToDevice:
    return submit(how, &Driver::cuMemcpyDtoD, &Driver::cuMemcpyDtoDAsync, to, from, count);
  default:
    return submit(how, &Driver::cuMemcpy, &Driver::cuMemcpyAsync, to, from, count);
  }
}

Status copyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count,
                Submission how) {
  CUcontext to = nullptr, from = nullptr;
  TRY(primaryContext(dstDevice, to));
  TRY(primaryContext(srcDevice, from));
  if (count == 0)
    return cudaSuccess;
  return submit(how, &Driver::cuMemcpyPeer, &Driver::cuMemcpyPeerAsync, deviceAddress(dst), to,
                deviceAddress(src), from, count);
}

cudaError_t copyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                         cudaMemcpyKind kind, Submission how) {
  return inContext([&](const Context &context) {
    char *dst = nullptr;
    TRY(locate(context, symbol, count, offset, kind, cudaMemcpyHostToDevice, dst));
    return copy(dst, src, count, kind, how);
  });
}

cudaError_t copyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                           cudaMemcpyKind kind, Submission how) {
  return inContext([&](const Context &context) {
    char *src = nullptr;
    TRY(locate(context, symbol, count, offset, kind, cudaMemcpyDeviceToHost, src));
    return copy(dst, src, count, kind, how);
  });
}

template <typename T, typename Field>
cudaError_t describeSymbol(T *answer, const void *symbol, Field Variable::*field) {
  return inContext([&](const Context &context) -> Status {
    if (!answer)
      return cudaErrorInvalidValue;
    Variable variable;
    TRY(findVariable(context, symbol, variable));
    *answer = variable.*field;
    return cudaSuccess;
  });
}

} // namespace

Status opencuda::cudart::locate(const Context &context, const void *symbol, size_t count,
                                size_t offset, cudaMemcpyKind kind, cudaMemcpyKind hostKind,
                                char *&address) {
  Variable variable;
  TRY(findVariable(context, symbol, variable));
  if (offset > variable.size || count > variable.size - offset)
    return cudaErrorInvalidValue;
  if (kind != hostKind && kind != cudaMemcpyDeviceToDevice && kind != cudaMemcpyDefault)
    return cudaErrorInvalidMemcpyDirection;
  address = variable.address + offset;
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void *dst, const void *src, size_t count, cudaMemcpyKind kind) {
  return inContext([&] { return copy(dst, src, count, kind, blocking); });
}

cudaError_t cudaMemcpyAsync(void *dst, const void *src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t stream) {
  return inContext([&] { return copy(dst, src, count, kind, stream); });
}

cudaError_t cudaMemcpyPeer(void *dst, int dstDevice, const void *src, int srcDevice, size_t count) {
  return inContext([&] { return copyPeer(dst, dstDevice, src, srcDevice, count, blocking); });
}

cudaError_t cudaMemcpyPeerAsync(void *dst, int dstDevice, const void *src, int srcDevice,
                                size_t count, cudaStream_t stream) {
  return inContext([&] { return copyPeer(dst, dstDevice, src, srcDevice, count, stream); });
}

cudaError_t cudaMemcpyToSymbol(const void *symbol, const void *src, size_t count, size_t offset,
                               cudaMemcpyKind kind) {
  return copyToSymbol(symbol, src, count, offset, kind, blocking);
}

cudaError_t cudaMemcpyToSymbolAsync(const void *symbol, const void *src, size_t count,
                                    size_t offset, cudaMemcpyKind kind, cudaStream_t stream) {
  return copyToSymbol(symbol, src, count, offset, kind, stream);
}

cudaError_t cudaMemcpyFromSymbol(void *dst, const void *symbol, size_t count, size_t offset,
                                 cudaMemcpyKind kind) {
  return copyFromSymbol(dst, symbol, count, offset, kind, blocking);
}

cudaError_t cudaMemcpyFromSymbolAsync(void *dst, const void *symbol, size_t count, size_t offset,
                                      cudaMemcpyKind kind, cudaStream_t stream) {
  return copyFromSymbol(dst, symbol, count, offset, kind, stream);
}

cudaError_t cudaGetSymbolAddress(void **devPtr, const void *symbol) {
  return describeSymbol(devPtr, symbol, &Variable::address);
}

cudaError_t cudaGetSymbolSize(size_t *size, const void *symbol) {
  return describeSymbol(size, symbol, &Variable::size);
}
