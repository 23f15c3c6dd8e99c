// nvcc's __nv_atomic_* functions, which take a memory order and a scope.
#pragma once

#include <opencuda/builtins/assembly_text.h>
#include <opencuda/builtins/traits.h>

#ifndef __CUDACC_DEVICE_ATOMIC_BUILTINS__
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1
#endif

enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};

enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};

namespace __opencuda {

constexpr const char *scopeName(int scope) {
#if __OPENCUDA_HAS_SM(90)
  return scope == __NV_THREAD_SCOPE_BLOCK     ? ".cta"
         : scope == __NV_THREAD_SCOPE_CLUSTER ? ".cluster"
         : scope == __NV_THREAD_SCOPE_DEVICE  ? ".gpu"
                                              : ".sys";
#else
  return scope == __NV_THREAD_SCOPE_BLOCK    ? ".cta"
         : scope == __NV_THREAD_SCOPE_SYSTEM ? ".sys"
                                             : ".gpu";
#endif
}

constexpr const char *orderName(bool acquires, bool releases) {
  return acquires ? (releases ? ".acq_rel" : ".acquire") : releases ? ".release" : ".relaxed";
}

// Each access has one form for every order and scope. All take the address and two operands, and
// give what they read.
#define __OPENCUDA_ACCESS(...)                                                                     \
  typedef Sized<sizeof(T)> Size;                                                                   \
  typedef typename Size::Bits Bits;                                                                \
  template <bool Acquires, bool Releases, int Scope>                                               \
  static __forceinline__ __device__ Bits run(const volatile void *address, Bits a, Bits b) {       \
    Bits old;                                                                                      \
    __asm__ volatile((Text<64>(__VA_ARGS__))                                                       \
                     : (Size::out())(old)                                                          \
                     : "l"(address), (Size::in())(a), (Size::in())(b)                              \
                     : "memory");                                                                  \
    return old;                                                                                    \
  }

template <class T> struct AtomicLoad {
  __OPENCUDA_ACCESS("ld", orderName(Acquires, false), scopeName(Scope), ".b", Size::bits(),
                    " %0, [%1];")
};
template <class T> struct AtomicStore {
  __OPENCUDA_ACCESS("st", orderName(false, Releases), scopeName(Scope), ".b", Size::bits(),
                    " [%1], %2;")
};
template <class T> struct AtomicSwap {
  static_assert(sizeof(T) >= 2, "an atomic compare-and-exchange needs 2, 4, 8 or 16 bytes");
  __OPENCUDA_ACCESS("atom", orderName(Acquires, Releases), scopeName(Scope), ".cas.b", Size::bits(),
                    " %0, [%1], %2, %3;")
};

#define __OPENCUDA_UPDATE(Name, allowed, operands, ...)                                            \
  template <class T> struct Name {                                                                 \
    static_assert(allowed, "this atomic operation needs " operands);                               \
    __OPENCUDA_ACCESS("atom", orderName(Acquires, Releases), scopeName(Scope), __VA_ARGS__,        \
                      Size::bits(), " %0, [%1], %2;")                                              \
  };
#define __OPENCUDA_INTEGER_UPDATE(Name, ...)                                                       \
  __OPENCUDA_UPDATE(Name, (sizeof(T) == 4 || sizeof(T) == 8) && !__is_floating_point(T),           \
                    "an integer of 4 or 8 bytes", __VA_ARGS__)

__OPENCUDA_UPDATE(AtomicExchange, sizeof(T) >= 4, "4, 8 or 16 bytes", ".exch.b")
__OPENCUDA_UPDATE(AtomicAdd, sizeof(T) == 4 || sizeof(T) == 8, "a number of 4 or 8 bytes",
                  __is_floating_point(T) ? ".add.f" : ".add.u")
__OPENCUDA_INTEGER_UPDATE(AtomicAnd, ".and.b")
__OPENCUDA_INTEGER_UPDATE(AtomicOr, ".or.b")
__OPENCUDA_INTEGER_UPDATE(AtomicXor, ".xor.b")

/// What an operation on a T takes: an enumeration's integer, a number of bytes for a pointer.
template <class T, bool = __is_enum(T)> struct Operand {
  typedef __remove_cv(T) type;
};
template <class T> struct Operand<T, true> {
  typedef __underlying_type(T) type;
};
template <class T> struct Operand<T *, false> {
  typedef unsigned long long type;
};

__OPENCUDA_INTEGER_UPDATE(AtomicMin, __is_signed(typename Operand<T>::type) ? ".min.s" : ".min.u")
__OPENCUDA_INTEGER_UPDATE(AtomicMax, __is_signed(typename Operand<T>::type) ? ".max.s" : ".max.u")

constexpr bool acquires(int order) {
  return order != __NV_ATOMIC_RELAXED && order != __NV_ATOMIC_RELEASE;
}
constexpr bool releases(int order) {
  return order == __NV_ATOMIC_RELEASE || order == __NV_ATOMIC_ACQ_REL;
}

template <int Scope> __OPENCUDA_BUILTIN void fenceIn(bool sequential) {
  if (sequential)
    __asm__ volatile((Text<24>("fence.sc", scopeName(Scope), ";")) : : : "memory");
  else
    __asm__ volatile((Text<24>("fence.acq_rel", scopeName(Scope), ";")) : : : "memory");
}

/// A sequentially consistent access is a fence, and then one that acquires.
template <class Access, int Scope, class Bits>
__OPENCUDA_BUILTIN Bits accessIn(int order, const volatile void *address, Bits a, Bits b) {
  if (order == __NV_ATOMIC_SEQ_CST)
    fenceIn<Scope>(true);
  if (releases(order))
    return acquires(order) ? Access::template run<true, true, Scope>(address, a, b)
                           : Access::template run<false, true, Scope>(address, a, b);
  return acquires(order) ? Access::template run<true, false, Scope>(address, a, b)
                         : Access::template run<false, false, Scope>(address, a, b);
}

// PTX has no scope that is narrower than a block. The optimiser keeps only the form that is asked
// for.
#define __OPENCUDA_IN_SCOPE(CALL)                                                                  \
  scope <= __NV_THREAD_SCOPE_BLOCK     ? CALL(__NV_THREAD_SCOPE_BLOCK)                             \
  : scope == __NV_THREAD_SCOPE_CLUSTER ? CALL(__NV_THREAD_SCOPE_CLUSTER)                           \
  : scope == __NV_THREAD_SCOPE_DEVICE  ? CALL(__NV_THREAD_SCOPE_DEVICE)                            \
                                       : CALL(__NV_THREAD_SCOPE_SYSTEM)
#define __OPENCUDA_ACCESS_IN(Scope) accessIn<Access, Scope>(order, address, a, b)
#define __OPENCUDA_FENCE_IN(Scope) __opencuda::fenceIn<Scope>(order != __NV_ATOMIC_ACQ_REL)

template <class Access, class Bits = typename Access::Bits>
__OPENCUDA_BUILTIN Bits atomically(int order, int scope, const volatile void *address,
                                   typename Access::Bits a = 0, typename Access::Bits b = 0) {
  return __OPENCUDA_IN_SCOPE(__OPENCUDA_ACCESS_IN);
}

template <class T> __OPENCUDA_BUILTIN typename Sized<sizeof(T)>::Bits bitsAt(const void *address) {
  typename Sized<sizeof(T)>::Bits bits;
  __builtin_memcpy(&bits, address, sizeof(T));
  return bits;
}

template <class Bits> __OPENCUDA_BUILTIN void putBits(void *address, Bits bits) {
  __builtin_memcpy(address, &bits, sizeof bits);
}

} // namespace __opencuda

#define __OPENCUDA_ORDER_AND_SCOPE int order, int scope = __NV_THREAD_SCOPE_SYSTEM
#define __OPENCUDA_VALUE(T) typename __opencuda::Same<__remove_cv(T)>::type

template <class = void>
__OPENCUDA_BUILTIN void __nv_atomic_thread_fence(__OPENCUDA_ORDER_AND_SCOPE) {
  __OPENCUDA_IN_SCOPE(__OPENCUDA_FENCE_IN);
}

template <class T>
__OPENCUDA_BUILTIN void __nv_atomic_load(T *address, void *result, __OPENCUDA_ORDER_AND_SCOPE) {
  using namespace __opencuda;
  putBits(result, atomically<AtomicLoad<T>>(order, scope, address));
}

template <class T>
__OPENCUDA_BUILTIN void __nv_atomic_store(T *address, const void *value,
                                          __OPENCUDA_ORDER_AND_SCOPE) {
  using namespace __opencuda;
  atomically<AtomicStore<T>>(order, scope, address, bitsAt<T>(value));
}

template <class T>
__OPENCUDA_BUILTIN void __nv_atomic_exchange(T *address, const void *value, void *result,
                                             __OPENCUDA_ORDER_AND_SCOPE) {
  using namespace __opencuda;
  putBits(result, atomically<AtomicExchange<T>>(order, scope, address, bitsAt<T>(value)));
}

/// The instruction has one order, so it gets the stronger of the two.
template <class T>
__OPENCUDA_BUILTIN bool __nv_atomic_compare_exchange(T *address, void *expected, const void *value,
                                                     bool, int success,
                                                     __OPENCUDA_ORDER_AND_SCOPE) {
  using namespace __opencuda;
  if (order != __NV_ATOMIC_SEQ_CST)
    order = success == __NV_ATOMIC_RELEASE && acquires(order) ? __NV_ATOMIC_ACQ_REL
            : success > order                                 ? success
                                                              : order;
  const auto wanted = bitsAt<T>(expected);
  const auto found = atomically<AtomicSwap<T>>(order, scope, address, wanted, bitsAt<T>(value));
  if (found != wanted)
    putBits(expected, found);
  return found == wanted;
}

template <class T>
__OPENCUDA_BUILTIN __remove_cv(T) __nv_atomic_load_n(T *address, __OPENCUDA_ORDER_AND_SCOPE) {
  __remove_cv(T) result;
  __nv_atomic_load(address, &result, order, scope);
  return result;
}

template <class T>
__OPENCUDA_BUILTIN void __nv_atomic_store_n(T *address, __OPENCUDA_VALUE(T) value,
                                            __OPENCUDA_ORDER_AND_SCOPE) {
  __nv_atomic_store(address, &value, order, scope);
}

template <class T>
__OPENCUDA_BUILTIN __remove_cv(T) __nv_atomic_exchange_n(T *address, __OPENCUDA_VALUE(T) value,
                                                         __OPENCUDA_ORDER_AND_SCOPE) {
  __nv_atomic_exchange(address, &value, &value, order, scope);
  return value;
}

template <class T>
__OPENCUDA_BUILTIN bool __nv_atomic_compare_exchange_n(T *address, void *expected,
                                                       __OPENCUDA_VALUE(T) value, bool weak,
                                                       int success, __OPENCUDA_ORDER_AND_SCOPE) {
  return __nv_atomic_compare_exchange(address, expected, &value, weak, success, order, scope);
}

#define __OPENCUDA_FETCH(name, Access, sign)                                                       \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN __remove_cv(T) __nv_atomic_fetch_##name(                                      \
      T *address, typename __opencuda::Operand<T>::type value, __OPENCUDA_ORDER_AND_SCOPE) {       \
    using namespace __opencuda;                                                                    \
    value = sign value;                                                                            \
    return __builtin_bit_cast(__remove_cv(T),                                                      \
                              atomically<Access<T>>(order, scope, address, bitsAt<T>(&value)));    \
  }                                                                                                \
  template <class T>                                                                               \
  __OPENCUDA_BUILTIN void __nv_atomic_##name(                                                      \
      T *address, typename __opencuda::Operand<T>::type value, __OPENCUDA_ORDER_AND_SCOPE) {       \
    __nv_atomic_fetch_##name(address, value, order, scope);                                        \
  }
__OPENCUDA_FETCH(add, AtomicAdd, +)
__OPENCUDA_FETCH(sub, AtomicAdd, -)
__OPENCUDA_FETCH(and, AtomicAnd, +)
__OPENCUDA_FETCH(or, AtomicOr, +)
__OPENCUDA_FETCH(xor, AtomicXor, +)
__OPENCUDA_FETCH(min, AtomicMin, +)
__OPENCUDA_FETCH(max, AtomicMax, +)
