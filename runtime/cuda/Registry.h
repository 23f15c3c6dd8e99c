// From the host address that stands for a kernel or a variable to the thing itself on a device.
#pragma once

#include "runtime/cuda/Context.h"

namespace opencuda::cudart {

class Module;

enum class SymbolKind { Kernel, Variable };

struct Kernel {
  CUfunction function = nullptr;
  const char *name = nullptr;
};

struct Variable {
  char *address = nullptr;
  size_t size = 0;
};

// Registration touches neither the driver nor the image.
Module &addModule(const void *fatbin);
void addSymbol(Module &module, SymbolKind kind, const void *hostAddress, const char *name);
void removeModule(Module &module);

/// A library's kernel is then known by its handle, as a registered one is by its host address.
void addLibraryKernel(CUlibrary library, CUkernel kernel, const char *name);
void removeLibraryKernels(CUlibrary library);
bool isLibraryKernel(const void *handle);

/// Null if no kernel has that address.
const char *kernelName(const void *hostAddress);

/// Loads the kernel's module if need be. A thread that asks again takes no lock.
Status findKernel(const Context &context, const void *hostAddress, Kernel &kernel);
/// Null unless findKernel() has given that function.
const void *hostAddressOf(CUfunction function);
Status findVariable(const Context &context, const void *hostAddress, Variable &variable);

/// Unloads every module from a current context that the program created.
Status unloadModules(const Context &context);

} // namespace opencuda::cudart
