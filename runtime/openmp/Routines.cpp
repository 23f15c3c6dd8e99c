// OpenMP's device routines. Counting devices needs only the loader; the others check their
// device numbers and pass on to libomptarget.

#include "runtime/openmp/Binding.h"
#include "runtime/openmp/Construct.h"
#include "runtime/openmp/Gpu.h"
#include "runtime/openmp/Libomptarget.h"
#include "runtime/openmp/MappedRanges.h"
#include "runtime/openmp/RegisteredCode.h"
#include "runtime/openmp/Tools.h"

#include <omp.h>

namespace opencuda::openmp {
namespace {

int deviceCount() { return static_cast<int>(Gpu::all().size()); }

/// libomptarget knows the host by one number only.
int checked(int device) { return Gpu::numbered(device) ? device : deviceCount(); }

/// The same, for a routine that gives the program device memory, which it may hand to MPI.
int withContext(int device) {
  if (const Gpu *gpu = Gpu::numbered(device))
    lendContext(gpu->device());
  return checked(device);
}

} // namespace

#define FORWARD(name, ...)                                                                         \
  const CallSite site(__builtin_return_address(0));                                                \
  const auto entered = enterLibomptarget();                                                        \
  return IN_LIBOMPTARGET(name)(__VA_ARGS__)

OPENCUDA_EXPORT int omp_get_num_devices() { return deviceCount(); }
OPENCUDA_EXPORT int omp_get_initial_device() { return deviceCount(); }
OPENCUDA_EXPORT int omp_get_device_num() { return deviceCount(); }
/// How libomp's own versions of those three ask.
OPENCUDA_EXPORT int __tgt_get_num_devices() { return deviceCount(); }

OPENCUDA_EXPORT const char *omp_get_uid_from_device(int device) {
  if (device == omp_invalid_device)
    return nullptr;
  FORWARD(omp_get_uid_from_device, checked(device));
}

OPENCUDA_EXPORT int omp_get_device_from_uid(const char *uid) {
  FORWARD(omp_get_device_from_uid, uid);
}

OPENCUDA_EXPORT void *omp_target_alloc(size_t bytes, int device) {
  FORWARD(omp_target_alloc, bytes, withContext(device));
}

OPENCUDA_EXPORT void omp_target_free(void *memory, int device) {
  // It has no result to fail with.
  const Construct construct("call of omp_target_free", nullptr);
  FORWARD(omp_target_free, memory, checked(device));
}

OPENCUDA_EXPORT int omp_target_is_present(const void *host, int device) {
  FORWARD(omp_target_is_present, host, checked(device));
}

OPENCUDA_EXPORT void *omp_get_mapped_ptr(const void *host, int device) {
  FORWARD(omp_get_mapped_ptr, host, withContext(device));
}

OPENCUDA_EXPORT int omp_target_is_accessible(const void *host, size_t bytes, int device) {
  Gpu *gpu = Gpu::numbered(device);
  if (!gpu)
    return 1;
  if (!host)
    return 0;
  if (isHostMemoryRequired()) {
    gpu->requireHostMemory();
    return 1;
  }
  const auto *first = static_cast<const char *>(host);
  return gpu->canReach(first) && gpu->canReach(first + (bytes ? bytes - 1 : 0));
}

OPENCUDA_EXPORT int omp_target_associate_ptr(const void *host, const void *onDevice, size_t bytes,
                                             size_t offset, int device) {
  noteMapped(checked(device), host, bytes);
  FORWARD(omp_target_associate_ptr, host, onDevice, bytes, offset, checked(device));
}

OPENCUDA_EXPORT int omp_target_disassociate_ptr(const void *host, int device) {
  FORWARD(omp_target_disassociate_ptr, host, checked(device));
}

OPENCUDA_EXPORT int omp_target_memcpy(void *to, const void *from, size_t bytes, size_t toOffset,
                                      size_t fromOffset, int toDevice, int fromDevice) {
  FORWARD(omp_target_memcpy, to, from, bytes, toOffset, fromOffset, checked(toDevice),
          checked(fromDevice));
}

OPENCUDA_EXPORT int omp_target_memcpy_async(void *to, const void *from, size_t bytes,
                                            size_t toOffset, size_t fromOffset, int toDevice,
                                            int fromDevice, int dependenceCount,
                                            omp_depend_t *dependences) {
  FORWARD(omp_target_memcpy_async, to, from, bytes, toOffset, fromOffset, checked(toDevice),
          checked(fromDevice), dependenceCount, dependences);
}

OPENCUDA_EXPORT int omp_target_memcpy_rect(void *to, const void *from, size_t elementBytes,
                                           int rank, const size_t *volume, const size_t *toOffsets,
                                           const size_t *fromOffsets, const size_t *toShape,
                                           const size_t *fromShape, int toDevice, int fromDevice) {
  FORWARD(omp_target_memcpy_rect, to, from, elementBytes, rank, volume, toOffsets, fromOffsets,
          toShape, fromShape, checked(toDevice), checked(fromDevice));
}

OPENCUDA_EXPORT int omp_target_memcpy_rect_async(void *to, const void *from, size_t elementBytes,
                                                 int rank, const size_t *volume,
                                                 const size_t *toOffsets, const size_t *fromOffsets,
                                                 const size_t *toShape, const size_t *fromShape,
                                                 int toDevice, int fromDevice, int dependenceCount,
                                                 omp_depend_t *dependences) {
  FORWARD(omp_target_memcpy_rect_async, to, from, elementBytes, rank, volume, toOffsets,
          fromOffsets, toShape, fromShape, checked(toDevice), checked(fromDevice), dependenceCount,
          dependences);
}

OPENCUDA_EXPORT void *omp_target_memset(void *memory, int value, size_t bytes, int device) {
  FORWARD(omp_target_memset, memory, value, bytes, checked(device));
}

OPENCUDA_EXPORT void *omp_target_memset_async(void *memory, int value, size_t bytes, int device,
                                              int dependenceCount, omp_depend_t *dependences) {
  FORWARD(omp_target_memset_async, memory, value, bytes, checked(device), dependenceCount,
          dependences);
}

// LLVM's extensions, on which libomp builds its llvm_omp_target_*_mem_alloc allocators.
OPENCUDA_EXPORT void *llvm_omp_target_alloc_device(size_t bytes, int device) {
  FORWARD(llvm_omp_target_alloc_device, bytes, withContext(device));
}

OPENCUDA_EXPORT void llvm_omp_target_free_device(void *memory, int device) {
  FORWARD(llvm_omp_target_free_device, memory, checked(device));
}

OPENCUDA_EXPORT void *llvm_omp_target_alloc_host(size_t bytes, int device) {
  FORWARD(llvm_omp_target_alloc_host, bytes, checked(device));
}

OPENCUDA_EXPORT void llvm_omp_target_free_host(void *memory, int device) {
  FORWARD(llvm_omp_target_free_host, memory, checked(device));
}

OPENCUDA_EXPORT void *llvm_omp_target_alloc_shared(size_t bytes, int device) {
  FORWARD(llvm_omp_target_alloc_shared, bytes, withContext(device));
}

OPENCUDA_EXPORT void llvm_omp_target_free_shared(void *memory, int device) {
  FORWARD(llvm_omp_target_free_shared, memory, checked(device));
}

OPENCUDA_EXPORT void *llvm_omp_target_lock_mem(void *memory, size_t bytes, int device) {
  FORWARD(llvm_omp_target_lock_mem, memory, bytes, checked(device));
}

OPENCUDA_EXPORT void llvm_omp_target_unlock_mem(void *memory, int device) {
  FORWARD(llvm_omp_target_unlock_mem, memory, checked(device));
}

OPENCUDA_EXPORT void ompx_dump_mapping_tables() { FORWARD(ompx_dump_mapping_tables); }

} // namespace opencuda::openmp
