// What a CUDA compiler offers to host code, and a C++ compiler does not.
#pragma once

#include <assert.h>
#include <cmath>
#include <cstdlib>
#include <cuda_runtime.h>
#include <math.h>
#include <new>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <type_traits>

namespace rust {
template <typename A, typename B>
using Common = typename std::enable_if<std::is_scalar<A>::value && std::is_scalar<B>::value,
                                       decltype(A() * B())>::type;
} // namespace rust

// As fmin and fmax do, they ignore a NaN.
template <typename A, typename B> rust::Common<A, B> min(A a, B b) {
  return b < a || std::isnan(double(a)) ? b : a;
}
template <typename A, typename B> rust::Common<A, B> max(A a, B b) {
  return b > a || std::isnan(double(a)) ? b : a;
}
extern "C" inline float rsqrtf(float x) noexcept { return 1 / sqrtf(x); }
extern "C" inline double rsqrt(double x) noexcept { return 1 / sqrt(x); }

// NVIDIA's header has these for CUDA sources only. OpenCUDA's own always has them.
#if !__has_include(<opencuda/runtime_overloads.h>)
template <typename T>
cudaError_t cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                               cudaMemcpyKind kind = cudaMemcpyHostToDevice) {
  return cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind);
}
template <typename T>
cudaError_t cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes,
                                    size_t offset = 0, cudaMemcpyKind kind = cudaMemcpyHostToDevice,
                                    cudaStream_t stream = nullptr) {
  return cudaMemcpyToSymbolAsync((const void *)&symbol, from, bytes, offset, kind, stream);
}
template <typename T>
cudaError_t cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                 cudaMemcpyKind kind = cudaMemcpyDeviceToHost) {
  return cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind);
}
template <typename T>
cudaError_t cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost,
                                      cudaStream_t stream = nullptr) {
  return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, bytes, offset, kind, stream);
}
template <typename T> cudaError_t cudaGetSymbolAddress(void **address, const T &symbol) {
  return cudaGetSymbolAddress(address, (const void *)&symbol);
}
template <typename T> cudaError_t cudaGetSymbolSize(size_t *bytes, const T &symbol) {
  return cudaGetSymbolSize(bytes, (const void *)&symbol);
}
template <typename T> cudaError_t cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference) {
  return cudaFuncSetCacheConfig((const void *)kernel, preference);
}
template <typename T> cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel) {
  return cudaFuncGetAttributes(attributes, (const void *)kernel);
}
template <typename T>
cudaError_t cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value) {
  return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}
template <typename T> cudaError_t cudaFuncGetName(const char **name, T *kernel) {
  return cudaFuncGetName(name, (const void *)kernel);
}
template <typename T> cudaError_t cudaGetKernel(cudaKernel_t *handle, T *kernel) {
  return cudaGetKernel(handle, (const void *)kernel);
}
#endif
