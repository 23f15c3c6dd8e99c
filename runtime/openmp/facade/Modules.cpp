// Modules and launches: where a carrier is exchanged for the image that our rule selects.
//
// libomptarget loads every program on a device as soon as anything uses the device. A program
// that has no image for it must not stop the others, so it fails only when one of its kernels is
// launched.

#include "runtime/loader/Log.h"
#include "runtime/openmp/Construct.h"
#include "runtime/openmp/DeviceSettings.h"
#include "runtime/openmp/EndPointers.h"
#include "runtime/openmp/facade/Carrier.h"
#include "runtime/openmp/facade/Facade.h"
#include "runtime/openmp/facade/Teams.h"

#include <algorithm>
#include <cstdlib>
#include <cstring>

namespace opencuda::openmp::facade {
namespace {

using loader::driver;

// What the device runtime and code generation may put in an image.
constexpr const char *failureVariable = "__opencuda_failure";
constexpr const char *errorStreamVariable = "__opencuda_error_stream";
constexpr const char *settingsVariable = "__opencuda_omp_settings";
constexpr const char *heapVariable = "__opencuda_omp_heap_bytes";
constexpr const char *environmentVariable = "__omp_rtl_device_environment";
constexpr const char *constructorKernel = "__opencuda_construct";
constexpr const char *destructorKernel = "__opencuda_destruct";

constexpr targets::CudaVersion firstDriverToListParameters = 12040;

struct Module {
  Gpu &gpu;
  RegisteredCode &program;
  Result<CUmodule, loader::LoadFailure> real;
  unsigned generation = gpu.device().generation();
  /// By the kernels' names.
  std::map<std::string_view, KernelConfiguration> configurations;
};

struct Kernel {
  Module &module;
  /// Null if the module did not load.
  CUfunction real = nullptr;
  std::once_flag parametersChecked;
  Teams teams;
};

Kernel &kernelOf(CUfunction handle) { return *reinterpret_cast<Kernel *>(handle); }

/// 0 if the image has no such variable.
CUdeviceptr findVariable(const Module &module, const char *name, size_t *bytes = nullptr) {
  const loader::ContextScope scope(module.gpu.context());
  CUdeviceptr address = 0;
  const CUresult status = driver().cuModuleGetGlobal(&address, bytes, *module.real, name);
  if (status != CUDA_ERROR_NOT_FOUND)
    module.gpu.checked("find a variable", status);
  return status == CUDA_SUCCESS ? address : 0;
}

CUfunction findKernel(const Module &module, const char *name) {
  const loader::ContextScope scope(module.gpu.context());
  CUfunction kernel = nullptr;
  const CUresult status = driver().cuModuleGetFunction(&kernel, *module.real, name);
  if (status != CUDA_ERROR_NOT_FOUND)
    module.gpu.checked("load a kernel", status);
  return status == CUDA_SUCCESS ? kernel : nullptr;
}

[[noreturn]] void failOnMissing(const Module &module, const char *name) {
  fail("the image for " + module.gpu.device().label() + " lacks '" + name +
           "', which the host code has",
       {{"host and device must see the same target regions and 'declare target' variables: "
         "look for an #if around them"}});
}

void runAlone(const Module &module, const char *kind, CUfunction kernel) {
  const Construct construct(kind, nullptr);
  module.gpu.require("launch a kernel", driver().cuLaunchKernel, kernel, 1, 1, 1, 1, 1, 1, 0,
                     nullptr, nullptr, nullptr);
  module.gpu.require("wait for a kernel", driver().cuStreamSynchronize, nullptr);
}

void destroyGlobals(int /*exitStatus*/, void *loaded) {
  const Module &module = *static_cast<Module *>(loaded);
  if (module.generation == module.gpu.device().generation())
    runAlone(module, "destructors of 'declare target' variables",
             findKernel(module, destructorKernel));
}

void constructGlobals(Module &module) {
  if (CUfunction constructor = findKernel(module, constructorKernel))
    runAlone(module, "constructors of 'declare target' variables", constructor);
  // Registered after the driver's own exit handler, so it runs while the driver still works.
  if (findKernel(module, destructorKernel))
    on_exit(destroyGlobals, &module);
}

template <typename T> void store(const Module &module, CUdeviceptr variable, const T &value) {
  module.gpu.require("copy data in", driver().cuMemcpyHtoD, variable,
                     static_cast<const void *>(&value), sizeof(value));
}

/// An image has only those variables of the device runtime that its kernels use.
void fillRuntimeVariables(const Module &module) {
  if (const CUdeviceptr variable = findVariable(module, failureVariable))
    store(module, variable, reinterpret_cast<std::uintptr_t>(module.gpu.failureWord()));
  if (const CUdeviceptr variable = findVariable(module, errorStreamVariable))
    store(module, variable, reinterpret_cast<std::uintptr_t>(module.gpu.newErrorStream()));
  if (const CUdeviceptr variable = findVariable(module, settingsVariable))
    store(module, variable, readDeviceSettings());
  if (const CUdeviceptr variable = findVariable(module, heapVariable))
    store(module, variable, module.gpu.heapBytes());
  for (const Entry &table : module.program.virtualTables)
    if (const CUdeviceptr record = findVariable(module, table.name))
      store(module, record, reinterpret_cast<std::uintptr_t>(table.address));
  // libomptarget fills in the rest, but only after the constructors have run.
  if (const CUdeviceptr variable = findVariable(module, environmentVariable))
    store(module, variable,
          device::DeviceEnvironment{.deviceCount = static_cast<std::uint32_t>(Gpu::all().size()),
                                    .deviceNumber =
                                        static_cast<std::uint32_t>(module.gpu.device().ordinal())});
}

/// An `ompx_bare` kernel has no environment, and zeros say just that.
void fillEnvironments(Module &module, void *carrier) {
  const std::span<const Entry> entries = module.program.entries;
  for (size_t index = 0; index < entries.size(); ++index) {
    const Entry &entry = entries[index];
    if (!entry.isKernel())
      continue;
    void *environment = environmentIn(carrier, index);
    if (const CUdeviceptr source = findVariable(module, environmentName(entry).c_str()))
      module.gpu.require("copy data out", driver().cuMemcpyDtoH, environment, source,
                         kernelEnvironmentBytes);
    std::memcpy(&module.configurations[entry.name], environment, sizeof(KernelConfiguration));
  }
}

CUresult loadModule(CUmodule *handle, const void *carrier, unsigned, CUjit_option *, void **) {
  Gpu &gpu = currentGpu();
  RegisteredCode &program = *programOf(carrier);
  // Limits must be set before the first module is loaded.
  gpu.context();
  if (isHostMemoryRequired())
    gpu.requireHostMemory();
  auto *module =
      new Module{.gpu = gpu, .program = program, .real = program.fatBinary.tryModule(gpu.device())};
  if (module->real) {
    // This is libomptarget's copy of the carrier for this device, which it reads next.
    fillEnvironments(*module, const_cast<void *>(carrier));
    fillRuntimeVariables(*module);
    constructGlobals(*module);
  }
  *handle = reinterpret_cast<CUmodule>(module);
  return CUDA_SUCCESS;
}

/// A variable of a program that did not load is plain memory, for data constructs to work on.
CUdeviceptr standInFor(const Entry &variable, Gpu &gpu) {
  CUdeviceptr memory = 0;
  gpu.require("allocate a variable", driver().cuMemAlloc, &memory, variable.size);
  gpu.require("copy data in", driver().cuMemcpyHtoD, memory, variable.address, variable.size);
  return memory;
}

CUresult getGlobal(CUdeviceptr *address, size_t *bytes, CUmodule handle, const char *name) {
  const Module &module = *reinterpret_cast<Module *>(handle);
  *address = module.real ? findVariable(module, name, bytes) : 0;
  if (*address)
    return CUDA_SUCCESS;
  const std::span<const Entry> entries = module.program.entries;
  const auto entry = std::ranges::find(entries, std::string_view(name), &Entry::name);
  if (entry == entries.end())
    return CUDA_ERROR_NOT_FOUND;
  // libomptarget would go on, with the host's address in place of the device's.
  if (module.real)
    failOnMissing(module, name);
  *address = standInFor(*entry, module.gpu);
  *bytes = entry->size;
  return CUDA_SUCCESS;
}

CUresult getFunction(CUfunction *function, CUmodule handle, const char *name) {
  Module &module = *reinterpret_cast<Module *>(handle);
  auto *kernel = new Kernel{.module = module, .teams = {module.gpu, module.configurations[name]}};
  if (module.real)
    kernel->real = findKernel(module, name);
  if (module.real && !kernel->real)
    failOnMissing(module, name);
  *function = reinterpret_cast<CUfunction>(kernel);
  return CUDA_SUCCESS;
}

CUresult getAttribute(int *value, CUfunction_attribute attribute, CUfunction function) {
  const Kernel &kernel = kernelOf(function);
  if (kernel.real)
    return kernel.module.gpu.call("query a kernel", driver().cuFuncGetAttribute, value, attribute,
                                  kernel.real);
  *value = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK ? 1 : 0;
  return CUDA_SUCCESS;
}

Kernel &launchable(CUfunction function) {
  Kernel &kernel = kernelOf(function);
  if (!kernel.real)
    fail(kernel.module.real.error().message);
  return kernel;
}

CUresult setAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  const Kernel &kernel = launchable(function);
  const std::string action = "give each team " + std::to_string(value) + " bytes of shared memory";
  return kernel.module.gpu.call(action.c_str(), driver().cuFuncSetAttribute, kernel.real, attribute,
                                value);
}

/// Older drivers cannot list a kernel's parameters. libomptarget wants only their total
/// size, for a packed buffer that launch() does not pass on, so it is told that there are none.
CUresult getParameterInfo(CUfunction, size_t, size_t *, size_t *) {
  return CUDA_ERROR_INVALID_VALUE;
}

/// The two sides disagree if a variable is used under an #if that only one of them takes.
void checkParameterCount(const Kernel &kernel, size_t passed) {
  const Gpu &gpu = kernel.module.gpu;
  if (gpu.device().identity().driver < firstDriverToListParameters)
    return;
  const loader::ContextScope scope(kernel.module.gpu.context());
  const auto query = [&](size_t index) {
    size_t offset = 0;
    size_t bytes = 0;
    return driver().cuFuncGetParamInfo(kernel.real, index, &offset, &bytes);
  };
  if (query(passed - 1) == CUDA_ERROR_INVALID_VALUE || query(passed) == CUDA_SUCCESS)
    fail("the region uses different variables on the host and on the device",
         {{"use each variable on both sides of an #if that tests for the device"}});
}

CUresult launch(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                CUstream stream, void ** /*parameters*/, void **extra) {
  Kernel &kernel = launchable(function);
  Gpu &gpu = kernel.module.gpu;
  Construct *region = Construct::current();
  if (!region || !region->kernelArguments() || extra[0] != CU_LAUNCH_PARAM_BUFFER_POINTER)
    fail("a kernel was launched by code that OpenCUDA did not compile and link");
  std::vector<void *> parameters = region->keepParameters(extra[1]);
  std::call_once(kernel.parametersChecked, checkParameterCount, kernel, parameters.size());
  translateEndPointers(region->maps(), parameters, gpu.device().ordinal());
  gridX = kernel.teams.choose(kernel.real, *region->kernelArguments(), gridX, blockX);
  loader::logLaunch(
      gpu.device(),
      {region->label(), {gridX, gridY, gridZ}, {blockX, blockY, blockZ}, sharedBytes});
  return gpu.call("launch a kernel", driver().cuLaunchKernel, kernel.real, gridX, gridY, gridZ,
                  blockX, blockY, blockZ, sharedBytes, Stream::of(stream).real(), parameters.data(),
                  nullptr);
}

} // namespace

std::vector<Function> moduleFunctions() {
  return {
      PROVIDES(cuModuleLoadDataEx, loadModule),   PROVIDES(cuModuleGetGlobal, getGlobal),
      PROVIDES(cuModuleGetFunction, getFunction), PROVIDES(cuFuncGetAttribute, getAttribute),
      PROVIDES(cuFuncSetAttribute, setAttribute), PROVIDES(cuFuncGetParamInfo, getParameterInfo),
      PROVIDES(cuLaunchKernel, launch),
  };
}

} // namespace opencuda::openmp::facade
