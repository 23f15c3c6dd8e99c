// Unified shared memory, where a CUDA program counts on more than SYCL promises.
#pragma once

#include "sycl_queues.h"

#include <cstring>

namespace opencuda {
namespace detail {

inline constexpr size_t alignment = 256;

template <typename T> T *allocate(size_t count, sycl::usm::alloc kind) {
  size_t bytes = count;
  if constexpr (!std::is_void_v<T>)
    bytes *= sizeof(T);
  void *memory = sycl::aligned_alloc(alignment, bytes, queue(), kind);
  if (!memory && bytes > 0)
    throw sycl::exception(sycl::errc::memory_allocation, "out of memory");
  return static_cast<T *>(memory);
}

inline bool is_pageable(const void *memory) {
  return sycl::get_pointer_type(memory, platform().context) == sycl::usm::alloc::unknown;
}

template <typename T> T &variable(const T &value, sycl::usm::alloc kind) {
  void *memory = allocate<void>(sizeof(T), kind);
  queue().memcpy(memory, &value, sizeof(T)).wait();
  return *static_cast<T *>(memory);
}

template <typename T> T &zeroed_variable(sycl::usm::alloc kind) {
  void *memory = allocate<void>(sizeof(T), kind);
  queue().memset(memory, 0, sizeof(T)).wait();
  return *static_cast<T *>(memory);
}

} // namespace detail

// As SYCL's own, but they throw where those give a null pointer.
template <typename T = void> T *malloc_device(size_t count) {
  return detail::allocate<T>(count, sycl::usm::alloc::device);
}
template <typename T = void> T *malloc_shared(size_t count) {
  return detail::allocate<T>(count, sycl::usm::alloc::shared);
}
template <typename T = void> T *malloc_host(size_t count) {
  return detail::allocate<T>(count, sycl::usm::alloc::host);
}

template <typename T> void assign(T *&pointer, void *memory) { pointer = static_cast<T *>(memory); }

template <typename T> void malloc_pitched(T **memory, size_t *pitch, size_t width, size_t height) {
  *pitch = (width + detail::alignment - 1) / detail::alignment * detail::alignment;
  *memory = static_cast<T *>(malloc_device(*pitch * height));
}

/// sycl::free does not wait for the commands that use the memory.
inline status free(const void *memory) {
  if (!memory)
    return success;
  if (detail::is_pageable(memory))
    return detail::fail(invalid_value);
  const status result = wait_for_device();
  sycl::free(const_cast<void *>(memory), detail::platform().context);
  return result;
}

/// Waits if either side is ordinary host memory, which the program may touch at once.
inline void copy_async(void *to, const void *from, size_t bytes, queue_ptr stream = nullptr) {
  sycl::event copied = queue(stream).memcpy(to, from, bytes);
  if (detail::is_pageable(to) || detail::is_pageable(from))
    copied.wait();
}

inline void copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch, size_t width,
                      size_t height, queue_ptr stream = nullptr) {
  sycl::queue &copier = queue(stream);
  for (size_t row = 0; row < height; ++row)
    copier.memcpy(static_cast<char *>(to) + row * to_pitch,
                  static_cast<const char *>(from) + row * from_pitch, width);
  copier.wait();
}

inline void set_rows(void *to, size_t pitch, int value, size_t width, size_t height,
                     queue_ptr stream = nullptr) {
  sycl::queue &setter = queue(stream);
  for (size_t row = 0; row < height; ++row)
    setter.memset(static_cast<char *>(to) + row * pitch, value, width);
  setter.wait();
}

/// SYCL finds a copy's direction from its pointers; this is for code that passes one around.
enum copy_direction {
  host_to_host,
  host_to_device,
  device_to_host,
  device_to_device,
  any_direction
};

// A global that kernels use, for the life of the program. The host may only take the address and
// size of one on the device.
template <typename T> T &device_variable() {
  return detail::zeroed_variable<T>(sycl::usm::alloc::device);
}
template <typename T> T &device_variable(const T &value) {
  return detail::variable<T>(value, sycl::usm::alloc::device);
}
template <typename T> T &managed_variable() {
  return detail::zeroed_variable<T>(sycl::usm::alloc::shared);
}
template <typename T> T &managed_variable(const T &value) {
  return detail::variable<T>(value, sycl::usm::alloc::shared);
}

} // namespace opencuda
