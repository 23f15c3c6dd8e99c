// What the copies share with a graph's copy nodes.
#pragma once

#include "runtime/cuda/Context.h"

namespace opencuda::cudart {

/// Finds `count` bytes at `offset` in a variable, for a copy in the direction `kind`.
/// `hostKind` is the one direction that may involve the host.
Status locate(const Context &context, const void *symbol, size_t count, size_t offset,
              cudaMemcpyKind kind, cudaMemcpyKind hostKind, char *&address);

Status toDriverCopy(const cudaMemcpy3DParms *box, CUDA_MEMCPY3D &copy);
Status fromDriverCopy(const CUDA_MEMCPY3D &copy, cudaMemcpy3DParms &box);

} // namespace opencuda::cudart
