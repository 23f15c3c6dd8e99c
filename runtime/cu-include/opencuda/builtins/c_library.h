// The C and C++ libraries that kernels have.
#pragma once

extern "C" {

// The driver supplies these. Clang turns a printf into a vprintf.
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ __attribute__((malloc, nothrow)) void *malloc(size_t size);
__device__ __attribute__((nothrow)) void free(void *memory);
__device__ void __assertfail(const char *condition, const char *file, unsigned line,
                             const char *function, size_t characterSize);
__device__ __attribute__((malloc, nothrow)) void *__cuda_syscall_aligned_malloc(size_t size,
                                                                                size_t alignment);

__OPENCUDA_BUILTIN void *__nv_aligned_device_malloc(size_t size, size_t alignment) {
  return __cuda_syscall_aligned_malloc(size, alignment);
}

/// What the C library's assert() calls.
__OPENCUDA_BUILTIN void __assert_fail(const char *condition, const char *file, unsigned line,
                                      const char *function) {
  __assertfail(condition, file, line, function, 1);
}
}

__OPENCUDA_BUILTIN clock_t clock() { return clock64(); }

// <cstdlib> has copied the host's overloads already.
namespace std {
using ::free;
using ::malloc;
} // namespace std

// Clang defines the device's operator new and delete in its wrapper of this header.
#include <new>

#ifdef __cpp_aligned_new
#define __OPENCUDA_ALIGNED_OPERATORS(New, Delete)                                                  \
  __device__ inline void *operator New(size_t size, std::align_val_t alignment) {                  \
    return __nv_aligned_device_malloc(size ? size : 1, (size_t)alignment);                         \
  }                                                                                                \
  __device__ inline void operator Delete(void *memory, std::align_val_t) noexcept {                \
    free(memory);                                                                                  \
  }                                                                                                \
  __device__ inline void operator Delete(void *memory, size_t, std::align_val_t) noexcept {        \
    free(memory);                                                                                  \
  }
__OPENCUDA_ALIGNED_OPERATORS(new, delete)
__OPENCUDA_ALIGNED_OPERATORS(new[], delete[])
#endif
