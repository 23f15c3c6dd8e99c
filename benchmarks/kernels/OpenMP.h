// The kernels of Kernels.cu as OpenMP target regions, on the same arguments.
#pragma once

#include <string_view>

namespace opencuda::benchmarks {

/// Takes a pointer to each argument, and returns when the work is done.
using OpenMPKernel = void (*)(void **arguments, int size);

/// Null for an unknown name.
OpenMPKernel findOpenMPKernel(std::string_view name);

} // namespace opencuda::benchmarks
