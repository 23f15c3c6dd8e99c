// atomicAdd and its kin in each scope, as overloads of Clang's functions for one type each.
#pragma once

#define __OPENCUDA_ATOMIC(operation, scope, T, prefix)                                             \
  __OPENCUDA_DEVICE T atomic##operation##scope(T *address, T value) {                              \
    return __##prefix##Atomic##operation##scope(address, value);                                   \
  }

#define __OPENCUDA_COMPARE_AND_SWAP(scope, T, prefix)                                              \
  __OPENCUDA_DEVICE T atomicCAS##scope(T *address, T expected, T value) {                          \
    return __##prefix##AtomicCAS##scope(address, expected, value);                                 \
  }

#define __OPENCUDA_SUBTRACT(scope, T)                                                              \
  __OPENCUDA_DEVICE T atomicSub##scope(T *address, T value) {                                      \
    return atomicAdd##scope(address, (T)(0U - value));                                             \
  }

#define __OPENCUDA_FOR_INTEGERS(operation, scope)                                                  \
  __OPENCUDA_ATOMIC(operation, scope, int, i)                                                      \
  __OPENCUDA_ATOMIC(operation, scope, unsigned, u)                                                 \
  __OPENCUDA_ATOMIC(operation, scope, unsigned long long, ull)

#define __OPENCUDA_FOR_ALL_INTEGERS(operation, scope, longLongPrefix)                              \
  __OPENCUDA_FOR_INTEGERS(operation, scope)                                                        \
  __OPENCUDA_ATOMIC(operation, scope, long long, longLongPrefix)

#define __OPENCUDA_ATOMICS(scope)                                                                  \
  __OPENCUDA_FOR_INTEGERS(Add, scope)                                                              \
  __OPENCUDA_ATOMIC(Add, scope, float, f)                                                          \
  __OPENCUDA_ATOMIC(Add, scope, double, d)                                                         \
  __OPENCUDA_SUBTRACT(scope, int)                                                                  \
  __OPENCUDA_SUBTRACT(scope, unsigned)                                                             \
  __OPENCUDA_FOR_INTEGERS(Exch, scope)                                                             \
  __OPENCUDA_ATOMIC(Exch, scope, float, f)                                                         \
  __OPENCUDA_FOR_ALL_INTEGERS(Min, scope, ill)                                                     \
  __OPENCUDA_FOR_ALL_INTEGERS(Max, scope, ill)                                                     \
  __OPENCUDA_FOR_ALL_INTEGERS(And, scope, ll)                                                      \
  __OPENCUDA_FOR_ALL_INTEGERS(Or, scope, ll)                                                       \
  __OPENCUDA_FOR_ALL_INTEGERS(Xor, scope, ll)                                                      \
  __OPENCUDA_ATOMIC(Inc, scope, unsigned, u)                                                       \
  __OPENCUDA_ATOMIC(Dec, scope, unsigned, u)                                                       \
  __OPENCUDA_COMPARE_AND_SWAP(scope, int, i)                                                       \
  __OPENCUDA_COMPARE_AND_SWAP(scope, unsigned, u)                                                  \
  __OPENCUDA_COMPARE_AND_SWAP(scope, unsigned long long, ull)                                      \
  __OPENCUDA_COMPARE_AND_SWAP(scope, unsigned short, us)

__OPENCUDA_ATOMICS()
__OPENCUDA_ATOMICS(_block)
__OPENCUDA_ATOMICS(_system)
