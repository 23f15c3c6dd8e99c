// The start of a kernel, and what Clang's code asks about the hardware.
// Codegen replaces `__kmpc_target_init` by the entry point for the kernel's mode; the one for
// generic mode is in Parallel.cpp.
#include "runtime/device/Failure.h"

namespace opencuda::device {

Thread self;

extern "C" {

// The host finds these by name.
[[gnu::visibility("protected")]] DeviceEnvironment __omp_rtl_device_environment;
[[gnu::visibility("protected")]] Settings __opencuda_omp_settings;
[[gnu::visibility("protected")]] volatile FailureCode *__opencuda_failure;

int32_t __opencuda_omp_start_spmd(LaunchEnvironment *launch) {
  self.launch = launch;
  self.isSpmd = true;
  return runsRegionCode;
}

int32_t __opencuda_omp_start_serial(LaunchEnvironment *launch) {
  self.launch = launch;
  return gpu::threadIndex() == 0 ? runsRegionCode : 0;
}

/// Every thread of the block comes here first, for each static variable of which teams have a copy.
void __opencuda_omp_start_team_variable(char *copy, const char *original, size_t bytes) {
  if (gpu::threadIndex(1) == 0 && gpu::threadIndex(2) == 0)
    for (size_t index = gpu::threadIndex(); index < bytes; index += gpu::blockSize())
      copy[index] = original[index];
  gpu::blockBarrier();
}

int32_t __kmpc_global_thread_num(void *) { return gpu::threadIndex(); }
int32_t __kmpc_get_hardware_thread_id_in_block() { return gpu::threadIndex(); }
int32_t __kmpc_get_hardware_num_threads_in_block() { return gpu::blockSize(); }
int32_t __kmpc_get_warp_size() { return gpu::warpSize; }

/// The device's version of a `declare target indirect` function; any other address is unchanged.
void *__opencuda_omp_device_function(void *function) {
  const auto *table = __omp_rtl_device_environment.indirectFunctions;
  auto wanted = reinterpret_cast<uintptr_t>(function);
  for (uint64_t low = 0, high = __omp_rtl_device_environment.indirectFunctionCount; low < high;) {
    uint64_t middle = (low + high) / 2;
    if (table[middle].host == wanted)
      return table[middle].device;
    if (table[middle].host < wanted)
      low = middle + 1;
    else
      high = middle;
  }
  return function;
}
}

} // namespace opencuda::device
