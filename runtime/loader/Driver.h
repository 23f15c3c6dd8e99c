// The Driver API as a table of pointers, into NVIDIA's driver or the virtual GPU.
#pragma once

#include "runtime/loader/Export.h"

#include <cuda.h>
#include <cudaTypedefs.h>

#include <string>

namespace opencuda::loader {

/// cuda.h's macros rename members as they rename functions, so `driver().cuMemAlloc(...)` calls
/// cuMemAlloc_v2.
struct Driver {
#define FUNCTION(name) VERSIONED(name, name, decltype(&::name))
#define RENAMED(name, older) FUNCTION(name)
#define VERSIONED(member, symbol, type) type member;
#include "runtime/loader/DriverFunctions.def"
};

/// Usable once initialize() has succeeded. No member is null.
OPENCUDA_LOADER_API const Driver &driver();

/// Any symbol of the driver that platform() opened. Null if it has none such, or none was opened.
OPENCUDA_LOADER_API void *driverSymbol(const std::string &name);

/// "CUDA_ERROR_ILLEGAL_ADDRESS (an illegal memory access was encountered)"
OPENCUDA_LOADER_API std::string describe(CUresult status);

/// Lets kernels of the current context reach ordinary host memory. The virtual GPU does so on
/// request. A real one does or does not: if not, the status is CUDA_ERROR_NOT_SUPPORTED.
OPENCUDA_LOADER_API CUresult allowHostMemory(CUdevice device);

} // namespace opencuda::loader
