// The memory spaces: which one an address is in, its form there, and copies between them.
#pragma once

#define __OPENCUDA_IN_SPACE(number, pointer)                                                       \
  ((__attribute__((address_space(number))) void *)(pointer))

// The tests are marked as constant, or __builtin_assume would ignore them.
#define __OPENCUDA_SPACE(test, name, clangName, number)                                            \
  __OPENCUDA_BUILTIN __attribute__((const)) unsigned test(const void *address) {                   \
    return __nvvm_isspacep_##clangName(address);                                                   \
  }                                                                                                \
  __OPENCUDA_BUILTIN size_t __cvta_generic_to_##name(const void *address) {                        \
    return (size_t)__OPENCUDA_IN_SPACE(number, address);                                           \
  }                                                                                                \
  __OPENCUDA_BUILTIN void *__cvta_##name##_to_generic(size_t address) {                            \
    return (void *)__OPENCUDA_IN_SPACE(number, address);                                           \
  }
__OPENCUDA_SPACE(__isGlobal, global, global, 1)
__OPENCUDA_SPACE(__isShared, shared, shared, 3)
__OPENCUDA_SPACE(__isConstant, constant, const, 4)
__OPENCUDA_SPACE(__isLocal, local, local, 5)

// Libraries declare this themselves.
extern "C" __forceinline__ __device__ unsigned __nvvm_get_smem_pointer(void *address) {
  return __cvta_generic_to_shared(address);
}

#if __OPENCUDA_HAS_SM(70)
__OPENCUDA_BUILTIN __attribute__((const)) unsigned __isGridConstant(const void *address) {
  unsigned answer;
  __asm__("{ .reg .pred inside; isspacep.param inside, %1; selp.u32 %0, 1, 0, inside; }"
          : "=r"(answer)
          : "l"(address));
  return answer;
}
__OPENCUDA_BUILTIN size_t __cvta_generic_to_grid_constant(const void *address) {
  size_t offset;
  __asm__("cvta.to.param.u64 %0, %1;" : "=l"(offset) : "l"(address));
  return offset;
}
__OPENCUDA_BUILTIN void *__cvta_grid_constant_to_generic(size_t offset) {
  void *address;
  __asm__("cvta.param.u64 %0, %1;" : "=l"(address) : "l"(offset));
  return address;
}
#endif

#if __OPENCUDA_HAS_SM(80)
#define __OPENCUDA_ASYNCHRONOUS_COPY(bytes)                                                        \
  __forceinline__ __device__ void __nv_memcpy_async_shared_global_##bytes(                         \
      void *to, const void *from, unsigned available) {                                            \
    __nvvm_cp_async_ca_shared_global_##bytes(__OPENCUDA_IN_SPACE(3, to),                           \
                                             __OPENCUDA_IN_SPACE(1, from), available);             \
  }
extern "C" {
__OPENCUDA_ASYNCHRONOUS_COPY(4)
__OPENCUDA_ASYNCHRONOUS_COPY(8)
__OPENCUDA_ASYNCHRONOUS_COPY(16)

/// The property only advises the cache, and LLVM cannot carry it to the accesses.
__forceinline__ __device__ void *__nv_associate_access_property(const void *address,
                                                                unsigned long long) {
  return const_cast<void *>(address);
}
}
#endif

#if __OPENCUDA_HAS_SM(90)
__OPENCUDA_BUILTIN unsigned __isCtaShared(const void *address) { return __isShared(address); }
__OPENCUDA_BUILTIN unsigned __isClusterShared(const void *address) {
  return __nvvm_isspacep_shared_cluster(address);
}
__OPENCUDA_BUILTIN void *__cluster_map_shared_rank(const void *address, unsigned rank) {
  return __nvvm_mapa(const_cast<void *>(address), rank);
}
__OPENCUDA_BUILTIN unsigned __cluster_query_shared_rank(const void *address) {
  return __nvvm_getctarank(const_cast<void *>(address));
}
__OPENCUDA_BUILTIN uint2 __cluster_map_shared_multicast(const void *address, unsigned blocks) {
  return make_uint2(__cvta_generic_to_shared(address), blocks);
}
#endif
