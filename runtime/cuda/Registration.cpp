// What the constructors and destructors that Clang and nvcc generate call.
#include "runtime/cuda/Entry.h"
#include "runtime/cuda/Module.h"
#include "runtime/cuda/Registry.h"

#include <cstdlib>
#include <string_view>

using namespace opencuda::cudart;

namespace {

struct FatbinWrapper {
  int magic;
  int version;
  const void *fatbin;
};

constexpr int wrapperMagic = 0x466243b1;

Module &moduleOf(void **handle) { return *reinterpret_cast<Module *>(handle); }

} // namespace

OPENCUDA_CUDART_API void **__cudaRegisterFatBinary(void *data) {
  // Anything else goes to the loader as it is, which says what is wrong with it when it is used.
  const auto *wrapper = static_cast<const FatbinWrapper *>(data);
  const void *fatbin = wrapper->magic == wrapperMagic ? wrapper->fatbin : data;
  return reinterpret_cast<void **>(&addModule(fatbin));
}

OPENCUDA_CUDART_API void __cudaUnregisterFatBinary(void **handle) {
  removeModule(moduleOf(handle));
}

OPENCUDA_CUDART_API void __cudaRegisterFunction(void **handle, const char *hostFunction, char *,
                                                const char *name, int, uint3 *, uint3 *, dim3 *,
                                                dim3 *, int *) {
  addSymbol(moduleOf(handle), SymbolKind::Kernel, hostFunction, name);
}

OPENCUDA_CUDART_API void __cudaRegisterVar(void **handle, char *hostVariable, char *,
                                           const char *name, int, size_t, int, int) {
  addSymbol(moduleOf(handle), SymbolKind::Variable, hostVariable, name);
}

OPENCUDA_CUDART_API void __cudaRegisterManagedVar(void **handle, void **hostPointer, char *,
                                                  const char *name, int, size_t, int, int) {
  moduleOf(handle).addManagedVariable(hostPointer, name);
}

/// nvcc calls this before the host first touches a managed variable. Returns whether it worked.
OPENCUDA_CUDART_API char __cudaInitModule(void **handle) {
  return inContext([&](const Context &context) {
           CUmodule module = nullptr;
           return moduleOf(handle).load(context, module);
         }) == cudaSuccess;
}

/// Nothing is loaded until it is used, except for gdb: it would move a breakpoint in code that it
/// has not seen to the next line of host code.
OPENCUDA_CUDART_API void __cudaRegisterFatBinaryEnd(void **handle) {
  if (const std::string_view debug = std::getenv("OPENCUDA_DEBUG") ?: "";
      !debug.empty() && debug != "0")
    __cudaInitModule(handle);
}
