// Translates the pointers that lie one past the end of mapped data, which libomptarget leaves
// alone.
#pragma once

#include "runtime/openmp/Abi.h"

#include <span>

namespace opencuda::openmp {

/// `parameters` are the addresses of the kernel's parameters, once all its data is mapped.
void translateEndPointers(const MapList &maps, std::span<void *const> parameters, int device);

} // namespace opencuda::openmp
