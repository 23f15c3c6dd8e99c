// Images that the program loads itself. Libraries and their kernels are the driver's handles.
#include "runtime/cuda/Entry.h"
#include "runtime/cuda/Registry.h"

using namespace opencuda;
using namespace opencuda::cudart;

cudaError_t cudaLibraryLoadData(cudaLibrary_t *library, const void *code, cudaJitOption *jitNames,
                                void **jitValues, unsigned jitCount, cudaLibraryOption *names,
                                void **values, unsigned count) {
  return callDriver(&Driver::cuLibraryLoadData, library, code, twin<CUjit_option>(jitNames),
                    jitValues, jitCount, twin<CUlibraryOption>(names), values, count);
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t *library, const char *path,
                                    cudaJitOption *jitNames, void **jitValues, unsigned jitCount,
                                    cudaLibraryOption *names, void **values, unsigned count) {
  return callDriver(&Driver::cuLibraryLoadFromFile, library, path, twin<CUjit_option>(jitNames),
                    jitValues, jitCount, twin<CUlibraryOption>(names), values, count);
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  removeLibraryKernels(library);
  return callDriver(&Driver::cuLibraryUnload, library);
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t *kernel, cudaLibrary_t library, const char *name) {
  return inContext([&]() -> Status {
    TRY(driver().cuLibraryGetKernel(kernel, library, name));
    addLibraryKernel(library, *kernel, name);
    return cudaSuccess;
  });
}

cudaError_t cudaLibraryGetKernelCount(unsigned *count, cudaLibrary_t library) {
  return callDriver(&Driver::cuLibraryGetKernelCount, count, library);
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t *kernels, unsigned most,
                                        cudaLibrary_t library) {
  return inContext([&]() -> Status {
    unsigned count = 0;
    TRY(driver().cuLibraryGetKernelCount(&count, library));
    TRY(driver().cuLibraryEnumerateKernels(kernels, most, library));
    for (cudaKernel_t kernel : std::span(kernels, std::min(most, count))) {
      const char *name = nullptr;
      TRY(driver().cuKernelGetName(&name, kernel));
      addLibraryKernel(library, kernel, name);
    }
    return cudaSuccess;
  });
}

cudaError_t cudaLibraryGetGlobal(void **pointer, size_t *bytes, cudaLibrary_t library,
                                 const char *name) {
  return callDriver(&Driver::cuLibraryGetGlobal, twin<CUdeviceptr>(pointer), bytes, library, name);
}

cudaError_t cudaLibraryGetManaged(void **pointer, size_t *bytes, cudaLibrary_t library,
                                  const char *name) {
  return callDriver(&Driver::cuLibraryGetManaged, twin<CUdeviceptr>(pointer), bytes, library, name);
}
