// Loaded modules and their kernels.
#pragma once

#include "offload/image/Cubin.h"
#include "runtime/vgpu/api/Allocation.h"
#include "runtime/vgpu/exec/Module.h"

namespace opencuda::vgpu::api {

struct LoadedModule {
  ContextPointer context;
  CUmodule handle = newHandle<CUmodule>();
  /// Before `code`, so that the variables outlive it.
  std::vector<AllocationPointer> variables;
  std::unique_ptr<Module> code;
  /// Of the cubin, or of the device where PTX was loaded.
  unsigned binarySm = 0;
  /// One for each of code->kernels().
  std::vector<CUfunction> functions;
};

struct Function {
  std::shared_ptr<LoadedModule> module;
  const Kernel *kernel = nullptr;
  unsigned registers = 0;
  std::size_t localBytes = 0;
  std::size_t maxDynamicSharedBytes = 0;
  int preferredCarveout = CU_SHAREDMEM_CARVEOUT_DEFAULT;
  bool compiled = false;
  bool failureReported = false;

  const Device &device() const { return module->context->device; }
  /// The largest block that its registers and its launch bounds allow.
  unsigned maxThreadsPerBlock() const;
};

using FunctionPointer = std::shared_ptr<Function>;

/// Gives each of the module's kernels a handle. `assembled` is empty where there is no cubin.
void addFunctions(const std::shared_ptr<LoadedModule> &module,
                  std::span<const image::KernelResources> assembled);
void removeFunctions(const LoadedModule &module);
Checked<FunctionPointer> findFunction(CUfunction handle);

/// Compiles the kernel on this thread, without the lock, unless that has been done.
CUresult compileOnce(Function &function);

/// How many blocks of this shape one multiprocessor holds at a time.
unsigned residentBlocks(const Function &function, unsigned threads, std::size_t dynamicSharedBytes);

CUresult statusFor(FaultKind kind);

void removeModules(const Context &context);

} // namespace opencuda::vgpu::api
