// What libraries and the linker share with the loading of modules.
#pragma once

#include "runtime/vgpu/api/Function.h"

namespace opencuda::vgpu::api {

using ModulePointer = std::shared_ptr<LoadedModule>;

/// The API passes no size, so each format tells its own.
std::string_view imageAt(const void *data);
Checked<std::string> readImageFile(const char *path);

CUresult requireCompilable(const Device &device, std::string_view ptx);
/// The PTX in `fatbin` that the device would compile.
Checked<std::string> ptxFor(const Device &device, std::string_view fatbin);

/// Loads a fat binary, a cubin or PTX.
Checked<ModulePointer> loadModule(const ContextPointer &context, std::string_view bytes);
/// Does not wait for the module's kernels, and does nothing the second time.
void removeModule(const LoadedModule &module);

Checked<CUfunction> functionNamed(const LoadedModule &module, const char *name);
Checked<const Global *> findGlobal(const LoadedModule &module, const char *name);
/// Stores whichever of the two is asked for.
CUresult giveGlobal(CUdeviceptr *pointer, size_t *bytes, const Global &global);

/// The options of a call that compiles. Only the logs have any effect here.
struct JitOptions {
  std::span<const CUjit_option> names;
  void **values = nullptr;

  /// Fills the logs, with the cause of this thread's last failure if there is one. Gives `status`.
  CUresult log(CUresult status) const;
};

Checked<JitOptions> readJitOptions(unsigned count, const CUjit_option *names, void **values);

/// A library's kernel in the current context, where it is loaded if need be.
Checked<FunctionPointer> functionOf(CUkernel kernel);
bool isKernel(CUkernel kernel);

} // namespace opencuda::vgpu::api
