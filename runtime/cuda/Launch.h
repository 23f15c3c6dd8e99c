// What launches share with the occupancy queries and the per-thread stream's entry points.
#pragma once

#include "runtime/cuda/Status.h"

/// What nvcc makes of <<<>>>. Clang calls cudaLaunchKernel.
OPENCUDA_CUDART_API cudaError_t __cudaLaunchKernel(cudaKernel_t kernel, dim3 grid, dim3 block,
                                                   void **args, size_t sharedMem,
                                                   cudaStream_t stream);

namespace opencuda::cudart {

Status toDriverConfig(const cudaLaunchConfig_t *config, CUlaunchConfig &converted);

} // namespace opencuda::cudart
