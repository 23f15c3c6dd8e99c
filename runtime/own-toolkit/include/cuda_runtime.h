// The Runtime API with its conveniences: constructors for records, and overloads for C++.
#pragma once

#include <cuda_runtime_api.h>

// Helper headers ask this whether the Runtime API is there.
#define __CUDA_RUNTIME_H__

static inline struct cudaExtent make_cudaExtent(size_t width, size_t height, size_t depth) {
  struct cudaExtent extent = {width, height, depth};
  return extent;
}

static inline struct cudaPos make_cudaPos(size_t x, size_t y, size_t z) {
  struct cudaPos position = {x, y, z};
  return position;
}

static inline struct cudaPitchedPtr make_cudaPitchedPtr(void *start, size_t pitch, size_t width,
                                                        size_t height) {
  struct cudaPitchedPtr memory = {start, pitch, width, height};
  return memory;
}

#ifdef __CUDACC__
// For kernels that are launched to overlap the one before them.
__OPENCUDA_DEVICE void cudaTriggerProgrammaticLaunchCompletion() {
  __asm__ volatile("griddepcontrol.launch_dependents;");
}
__OPENCUDA_DEVICE void cudaGridDependencySynchronize() {
  __asm__ volatile("griddepcontrol.wait;" : : : "memory");
}
#endif

#ifdef __cplusplus
#include <opencuda/runtime_overloads.h>
#endif
