// What the virtual GPU exports besides the Driver API. Our loader is the only caller.
#pragma once

#include <cuda.h>

#include <cstddef>

#pragma GCC visibility push(default)
extern "C" {

/// Names the devices to pose as, each by 10 * major + minor. It must come before cuInit; without
/// it there is one sm_90. CUDA_VISIBLE_DEVICES then filters and orders this list.
CUresult opencudaVgpuConfigure(const unsigned *sms, int count);

/// Loads `cubin` into the current context, refusing it if the device could not run it. What
/// executes is `ptx`, the NUL-terminated text that the cubin was assembled from.
CUresult opencudaVgpuLoadCubin(CUmodule *module, const void *cubin, size_t size, const char *ptx);

/// Lets kernels reach all host memory from now on, as OpenMP's unified shared memory requires.
CUresult opencudaVgpuAllowHostMemory(void);

/// The cause of this thread's last failed call, or "". It is valid until the thread's next call.
const char *opencudaVgpuLastError(void);
}
#pragma GCC visibility pop
