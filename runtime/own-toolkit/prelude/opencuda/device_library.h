// The C library that kernels have, and the intrinsics that Clang's headers leave to the toolkit.
#pragma once

extern "C" {

// The driver supplies these. Clang turns a printf into a vprintf.
__device__ int printf(const char *format, ...);
__device__ int vprintf(const char *format, const char *arguments);
__device__ __attribute__((malloc, nothrow)) void *malloc(size_t size);
__device__ __attribute__((nothrow)) void free(void *memory);
__device__ void __assertfail(const char *condition, const char *file, unsigned line,
                             const char *function, size_t characterSize);

/// What the C library's assert() calls.
__OPENCUDA_DEVICE void __assert_fail(const char *condition, const char *file, unsigned line,
                                     const char *function) {
  __assertfail(condition, file, line, function, 1);
}
}

// <cstdlib> has copied the host's overloads already.
namespace std {
using ::free;
using ::malloc;
} // namespace std

#define __OPENCUDA_ADDRESSES(name, number)                                                         \
  __OPENCUDA_DEVICE size_t __cvta_generic_to_##name(const void *address) {                         \
    return (size_t)(const __attribute__((address_space(number))) void *)address;                   \
  }                                                                                                \
  __OPENCUDA_DEVICE void *__cvta_##name##_to_generic(size_t address) {                             \
    return (void *)(__attribute__((address_space(number))) void *)address;                         \
  }

__OPENCUDA_DEVICE unsigned __isGlobal(const void *address) {
  return __nvvm_isspacep_global(address);
}
__OPENCUDA_DEVICE unsigned __isShared(const void *address) {
  return __nvvm_isspacep_shared(address);
}
__OPENCUDA_DEVICE unsigned __isConstant(const void *address) {
  return __nvvm_isspacep_const(address);
}
__OPENCUDA_DEVICE unsigned __isLocal(const void *address) { return __nvvm_isspacep_local(address); }

__OPENCUDA_ADDRESSES(global, 1)
__OPENCUDA_ADDRESSES(shared, 3)
__OPENCUDA_ADDRESSES(constant, 4)
__OPENCUDA_ADDRESSES(local, 5)

__OPENCUDA_DEVICE void __nanosleep(unsigned nanoseconds) {
  __asm__ volatile("nanosleep.u32 %0;" : : "r"(nanoseconds));
}

#define __OPENCUDA_DOT(name, instruction, T, A, B)                                                 \
  __OPENCUDA_DEVICE T name(A a, B b, T sum) {                                                      \
    __asm__(instruction " %0, %1, %2, %0;"                                                         \
            : "+r"(sum)                                                                            \
            : "r"(__builtin_bit_cast(T, a)), "r"(__builtin_bit_cast(T, b)));                       \
    return sum;                                                                                    \
  }
#define __OPENCUDA_DOTS(types, T, Shorts, Bytes)                                                   \
  __OPENCUDA_DOT(__dp4a, "dp4a" types, T, T, T)                                                    \
  __OPENCUDA_DOT(__dp4a, "dp4a" types, T, Bytes, Bytes)                                            \
  __OPENCUDA_DOT(__dp2a_lo, "dp2a.lo" types, T, T, T)                                              \
  __OPENCUDA_DOT(__dp2a_lo, "dp2a.lo" types, T, Shorts, Bytes)                                     \
  __OPENCUDA_DOT(__dp2a_hi, "dp2a.hi" types, T, T, T)                                              \
  __OPENCUDA_DOT(__dp2a_hi, "dp2a.hi" types, T, Shorts, Bytes)

__OPENCUDA_DOTS(".s32.s32", int, short2, char4)
__OPENCUDA_DOTS(".u32.u32", unsigned, ushort2, uchar4)
