// atomicAdd and its kin. All are relaxed, and reach the block, the device or the system.
#pragma once

#include <opencuda/builtins/traits.h>

// The optimiser can tell the memory space for those of the device, which are Clang's. Clang's
// narrower and wider ones compare unsigned numbers as signed, so these are assembly.
#define __OPENCUDA_SCOPED_ATOMIC(name, scope, instruction, T, holder)                              \
  __OPENCUDA_BUILTIN T name(T *address, T value) {                                                 \
    __asm__ volatile("atom" scope instruction " %0, [%1], %0;"                                     \
                     : "+" holder(value)                                                           \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return value;                                                                                  \
  }
#define __OPENCUDA_ATOMIC(operation, instruction, T, prefix, holder)                               \
  __OPENCUDA_BUILTIN T atomic##operation(T *address, T value) {                                    \
    return __##prefix##Atomic##operation(address, value);                                          \
  }                                                                                                \
  __OPENCUDA_SCOPED_ATOMIC(atomic##operation##_block, ".cta", instruction, T, holder)              \
  __OPENCUDA_SCOPED_ATOMIC(atomic##operation##_system, ".sys", instruction, T, holder)

#define __OPENCUDA_INTEGER_ATOMICS(operation, ifSigned, ifUnsigned)                                \
  __OPENCUDA_ATOMIC(operation, ifSigned "32", int, i, "r")                                         \
  __OPENCUDA_ATOMIC(operation, ifUnsigned "32", unsigned, u, "r")                                  \
  __OPENCUDA_ATOMIC(operation, ifUnsigned "64", unsigned long long, ull, "l")
#define __OPENCUDA_LONG_ATOMICS(operation, ifSigned, ifUnsigned, prefix)                           \
  __OPENCUDA_INTEGER_ATOMICS(operation, ifSigned, ifUnsigned)                                      \
  __OPENCUDA_ATOMIC(operation, ifSigned "64", long long, prefix, "l")

__OPENCUDA_INTEGER_ATOMICS(Add, ".add.u", ".add.u")
__OPENCUDA_INTEGER_ATOMICS(Exch, ".exch.b", ".exch.b")
__OPENCUDA_LONG_ATOMICS(Min, ".min.s", ".min.u", ill)
__OPENCUDA_LONG_ATOMICS(Max, ".max.s", ".max.u", ill)
__OPENCUDA_LONG_ATOMICS(And, ".and.b", ".and.b", ll)
__OPENCUDA_LONG_ATOMICS(Or, ".or.b", ".or.b", ll)
__OPENCUDA_LONG_ATOMICS(Xor, ".xor.b", ".xor.b", ll)
__OPENCUDA_ATOMIC(Inc, ".inc.u32", unsigned, u, "r")
__OPENCUDA_ATOMIC(Dec, ".dec.u32", unsigned, u, "r")
__OPENCUDA_ATOMIC(Add, ".add.f32", float, f, "f")
__OPENCUDA_ATOMIC(Exch, ".exch.b32", float, f, "f")
#if __OPENCUDA_HAS_SM(60)
__OPENCUDA_ATOMIC(Add, ".add.f64", double, d, "d")
#endif

#define __OPENCUDA_SCOPED_SWAP(name, scope, T, bits, holder)                                       \
  __OPENCUDA_BUILTIN T name(T *address, T expected, T value) {                                     \
    __asm__ volatile("atom" scope ".cas" bits " %0, [%1], %2, %0;"                                 \
                     : "+" holder(value)                                                           \
                     : "l"(address), holder(expected)                                              \
                     : "memory");                                                                  \
    return value;                                                                                  \
  }
#define __OPENCUDA_SWAPS(T, prefix, bits, holder)                                                  \
  __OPENCUDA_BUILTIN T atomicCAS(T *address, T expected, T value) {                                \
    return __##prefix##AtomicCAS(address, expected, value);                                        \
  }                                                                                                \
  __OPENCUDA_SCOPED_SWAP(atomicCAS_block, ".cta", T, bits, holder)                                 \
  __OPENCUDA_SCOPED_SWAP(atomicCAS_system, ".sys", T, bits, holder)
__OPENCUDA_SWAPS(int, i, ".b32", "r")
__OPENCUDA_SWAPS(unsigned, u, ".b32", "r")
__OPENCUDA_SWAPS(unsigned long long, ull, ".b64", "l")

#define __OPENCUDA_IN_EACH_SCOPE(DEFINE) DEFINE(, "") DEFINE(_block, ".cta") DEFINE(_system, ".sys")

#define __OPENCUDA_SUBTRACTIONS(suffix, scope)                                                     \
  __OPENCUDA_BUILTIN int atomicSub##suffix(int *address, int value) {                              \
    return atomicAdd##suffix(address, (int)(0U - value));                                          \
  }                                                                                                \
  __OPENCUDA_BUILTIN unsigned atomicSub##suffix(unsigned *address, unsigned value) {               \
    return atomicAdd##suffix(address, 0U - value);                                                 \
  }
__OPENCUDA_IN_EACH_SCOPE(__OPENCUDA_SUBTRACTIONS)

#if __OPENCUDA_HAS_SM(70)
#define __OPENCUDA_SHORT_SWAP(suffix, scope)                                                       \
  __OPENCUDA_SCOPED_SWAP(atomicCAS##suffix, scope, unsigned short, ".b16", "h")
__OPENCUDA_IN_EACH_SCOPE(__OPENCUDA_SHORT_SWAP)
#endif

#if __OPENCUDA_HAS_SM(90)
#define __OPENCUDA_VECTOR_ADDITIONS(suffix, scope)                                                 \
  __OPENCUDA_BUILTIN float2 atomicAdd##suffix(float2 *address, float2 v) {                         \
    __asm__ volatile("atom" scope ".add.v2.f32 {%0, %1}, [%2], {%0, %1};"                          \
                     : "+f"(v.x), "+f"(v.y)                                                        \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return v;                                                                                      \
  }                                                                                                \
  __OPENCUDA_BUILTIN float4 atomicAdd##suffix(float4 *address, float4 v) {                         \
    __asm__ volatile("atom" scope ".add.v4.f32 {%0, %1, %2, %3}, [%4], {%0, %1, %2, %3};"          \
                     : "+f"(v.x), "+f"(v.y), "+f"(v.z), "+f"(v.w)                                  \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return v;                                                                                      \
  }
__OPENCUDA_IN_EACH_SCOPE(__OPENCUDA_VECTOR_ADDITIONS)

namespace __opencuda {
template <class T>
struct IfWide : If<sizeof(T) == 16 && __alignof(T) >= 16 && __is_trivially_copyable(T), T> {};
} // namespace __opencuda

#define __OPENCUDA_WIDE_ATOMICS(suffix, scope)                                                     \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN typename __opencuda::IfWide<T>::type atomicExch##suffix(T *address,           \
                                                                             T value) {            \
    __int128 bits = __builtin_bit_cast(__int128, value);                                           \
    __asm__ volatile("atom" scope ".exch.b128 %0, [%1], %0;"                                       \
                     : "+q"(bits)                                                                  \
                     : "l"(address)                                                                \
                     : "memory");                                                                  \
    return __builtin_bit_cast(T, bits);                                                            \
  }                                                                                                \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN typename __opencuda::IfWide<T>::type atomicCAS##suffix(T *address,            \
                                                                            T expected, T value) { \
    __int128 bits = __builtin_bit_cast(__int128, value);                                           \
    __asm__ volatile("atom" scope ".cas.b128 %0, [%1], %2, %0;"                                    \
                     : "+q"(bits)                                                                  \
                     : "l"(address), "q"(__builtin_bit_cast(__int128, expected))                   \
                     : "memory");                                                                  \
    return __builtin_bit_cast(T, bits);                                                            \
  }
#ifndef __NV_DISABLE_128_ATOMICS
__OPENCUDA_IN_EACH_SCOPE(__OPENCUDA_WIDE_ATOMICS)
#endif
#endif
