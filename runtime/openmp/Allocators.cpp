// Debian's libomp.so.5 may be older than Clang's omp.h, and number the default memory space
// differently: LLVM 19's has 0 where the header has 99.

#include "runtime/openmp/Abi.h"

#include <dlfcn.h>
#include <omp.h>

namespace opencuda::openmp {

extern "C" {
omp_allocator_handle_t __kmpc_init_allocator(std::int32_t thread, omp_memspace_handle_t,
                                             int traitCount, omp_alloctrait_t *traits);
}

OPENCUDA_EXPORT omp_allocator_handle_t omp_init_allocator(omp_memspace_handle_t space,
                                                          int traitCount,
                                                          omp_alloctrait_t *traits) {
  // The header has the name as an enumerator, so the library's own value cannot be linked to.
  static const auto defaultSpace =
      *static_cast<const omp_memspace_handle_t *>(dlsym(RTLD_DEFAULT, "omp_default_mem_space"));
  return __kmpc_init_allocator(__kmpc_global_thread_num(nullptr),
                               space == omp_default_mem_space ? defaultSpace : space, traitCount,
                               traits);
}

} // namespace opencuda::openmp
