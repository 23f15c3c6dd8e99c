// Libraries: an image that belongs to no context, and is loaded into each that uses it.
#include "runtime/vgpu/api/Module.h"
#include "runtime/vgpu/api/Stream.h"

#include <algorithm>

namespace opencuda::vgpu::api {
namespace {

struct Library {
  CUlibrary handle = newHandle<CUlibrary>();
  std::string image;
  /// For each device, a module that never runs. It answers what is asked without a context, and
  /// holds the attributes that the others start with.
  std::map<CUdevice, ModulePointer> models;
  std::vector<ModulePointer> modules;
  std::map<std::string, CUkernel, std::less<>> kernels;
};

struct LibraryKernel {
  Library *library = nullptr;
  std::string name;
};

[[clang::no_destroy]] Handles<CUlibrary, Library> libraries("library");
[[clang::no_destroy]] Handles<CUkernel, LibraryKernel> kernels("kernel");

Checked<ModulePointer> modelFor(Library &library, Device &device) {
  if (const auto found = library.models.find(device.ordinal); found != library.models.end())
    return found->second;
  const auto apart = std::make_shared<Context>(device, newHandle<CUcontext>(), 0);
  ModulePointer model = TRY(loadModule(apart, library.image));
  return library.models[device.ordinal] = std::move(model);
}

/// Of the first device that can run the image.
Checked<ModulePointer> anyModel(Library &library) {
  if (!library.models.empty())
    return library.models.begin()->second;
  Checked<ModulePointer> model = modelFor(library, *TRY(findDevice(0)));
  const std::string cause = thisThread().lastError;
  for (CUdevice ordinal = 1; !model && findDevice(ordinal); ++ordinal)
    if (auto other = modelFor(library, **findDevice(ordinal)))
      return other;
  return model ? model : fail(model.error(), cause);
}

Checked<ModulePointer> currentModule(Library &library) {
  const ContextPointer context = TRY(currentContext());
  std::erase_if(library.modules, [](const auto &module) { return module->context->destroyed; });
  if (const auto found = std::ranges::find(library.modules, context, &LoadedModule::context);
      found != library.modules.end())
    return *found;

  const ModulePointer model = TRY(modelFor(library, context->device));
  if (!library.modules.empty() && std::ranges::any_of(model->code->globals(), &Global::managed))
    return unsupported("using a library's managed variables in a second context");
  ModulePointer module = TRY(loadModule(context, library.image));
  for (std::size_t index = 0; index < module->functions.size(); ++index) {
    const FunctionPointer from = TRY(findFunction(model->functions[index]));
    const FunctionPointer to = TRY(findFunction(module->functions[index]));
    to->maxDynamicSharedBytes = from->maxDynamicSharedBytes;
    to->preferredCarveout = from->preferredCarveout;
  }
  return library.modules.emplace_back(std::move(module));
}

/// The kernel's function in the device's model.
Checked<CUfunction> modelFunction(CUkernel handle, CUdevice ordinal) {
  ENTER();
  const auto kernel = TRY(kernels.find(handle));
  Device *device = TRY(findDevice(ordinal));
  return functionNamed(*TRY(modelFor(*kernel->library, *device)), kernel->name.c_str());
}

Checked<CUfunction> anyModelFunction(CUkernel handle) {
  ENTER();
  const auto kernel = TRY(kernels.find(handle));
  return functionNamed(*TRY(anyModel(*kernel->library)), kernel->name.c_str());
}

Checked<std::vector<CUfunction>> loadedFunctions(CUkernel handle, CUdevice ordinal) {
  ENTER();
  const auto kernel = TRY(kernels.find(handle));
  std::vector<CUfunction> functions;
  for (const ModulePointer &module : kernel->library->modules)
    if (!module->context->destroyed && module->context->device.ordinal == ordinal)
      functions.push_back(TRY(functionNamed(*module, kernel->name.c_str())));
  return functions;
}

CUresult load(CUlibrary *handle, std::string image) {
  TRY(requireOutput(handle));
  const auto library = std::make_shared<Library>(Library{.image = std::move(image)});
  const ModulePointer model = TRY(anyModel(*library));
  for (const Kernel &kernel : model->code->kernels())
    library->kernels[kernel.name] =
        kernels.add(std::make_shared<LibraryKernel>(library.get(), kernel.name));
  return give(handle, libraries.add(library, library->handle));
}

CUresult requireLibraryOptions(const CUlibraryOption *names, void **values, unsigned count) {
  TRY(require(!count || (names && values), "the library's options are null"));
  for (const CUlibraryOption name : std::span(names, count)) {
    TRY(require(name < CU_LIBRARY_NUM_OPTIONS, "libraries have no such option"));
    if (name != CU_LIBRARY_BINARY_IS_PRESERVED)
      return unsupported("unified function tables");
  }
  return CUDA_SUCCESS;
}

} // namespace

bool isKernel(CUkernel kernel) { return kernels.contains(kernel); }

Checked<FunctionPointer> functionOf(CUkernel handle) {
  const auto kernel = TRY(kernels.find(handle));
  const ModulePointer module = TRY(currentModule(*kernel->library));
  return findFunction(TRY(functionNamed(*module, kernel->name.c_str())));
}

extern "C" {

CUresult cuLibraryLoadData(CUlibrary *library, const void *data, CUjit_option *jitNames,
                           void **jitValues, unsigned jitCount, CUlibraryOption *names,
                           void **values, unsigned count) {
  ENTER();
  const JitOptions options = TRY(readJitOptions(jitCount, jitNames, jitValues));
  TRY(requireLibraryOptions(names, values, count));
  TRY(require(data, "the image is null"));
  return options.log(load(library, std::string(imageAt(data))));
}

CUresult cuLibraryLoadFromFile(CUlibrary *library, const char *path, CUjit_option *jitNames,
                               void **jitValues, unsigned jitCount, CUlibraryOption *names,
                               void **values, unsigned count) {
  ENTER();
  const JitOptions options = TRY(readJitOptions(jitCount, jitNames, jitValues));
  TRY(requireLibraryOptions(names, values, count));
  return options.log(load(library, TRY(readImageFile(path))));
}

CUresult cuLibraryUnload(CUlibrary handle) {
  ENTER();
  const auto library = TRY(libraries.find(handle));
  libraries.remove(handle);
  for (const auto &[name, kernel] : library->kernels)
    kernels.remove(kernel);
  for (const ModulePointer &module : library->modules) {
    synchronize(*module->context);
    removeModule(*module);
  }
  for (const auto &[ordinal, model] : library->models)
    removeModule(*model);
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetKernel(CUkernel *kernel, CUlibrary handle, const char *name) {
  ENTER();
  const auto library = TRY(libraries.find(handle));
  TRY(functionNamed(*TRY(anyModel(*library)), name));
  const auto found = library->kernels.find(name);
  return found == library->kernels.end() ? fail(CUDA_ERROR_NOT_FOUND, "there is no such kernel")
                                         : give(kernel, found->second);
}

CUresult cuLibraryGetKernelCount(unsigned *count, CUlibrary handle) {
  ENTER();
  return give(count, TRY(libraries.find(handle))->kernels.size());
}

CUresult cuLibraryEnumerateKernels(CUkernel *list, unsigned most, CUlibrary handle) {
  ENTER();
  const auto library = TRY(libraries.find(handle));
  TRY(requireOutput(list));
  for (unsigned index = 0; const auto &[name, kernel] : library->kernels)
    if (index < most)
      list[index++] = kernel;
  return CUDA_SUCCESS;
}

CUresult cuLibraryGetModule(CUmodule *module, CUlibrary handle) {
  ENTER();
  return give(module, TRY(currentModule(*TRY(libraries.find(handle))))->handle);
}

CUresult cuLibraryGetGlobal(CUdeviceptr *pointer, size_t *bytes, CUlibrary handle,
                            const char *name) {
  ENTER();
  const ModulePointer module = TRY(currentModule(*TRY(libraries.find(handle))));
  return giveGlobal(pointer, bytes, *TRY(findGlobal(*module, name)));
}

CUresult cuLibraryGetManaged(CUdeviceptr *pointer, size_t *bytes, CUlibrary handle,
                             const char *name) {
  ENTER();
  const ModulePointer module = TRY(currentModule(*TRY(libraries.find(handle))));
  const Global *global = TRY(findGlobal(*module, name));
  return global->managed ? giveGlobal(pointer, bytes, *global)
                         : fail(CUDA_ERROR_NOT_FOUND, "the variable is not managed");
}

CUresult cuKernelGetFunction(CUfunction *function, CUkernel handle) {
  ENTER();
  const FunctionPointer loaded = TRY(functionOf(handle));
  return give(function, TRY(functionNamed(*loaded->module, loaded->kernel->name.c_str())));
}

CUresult cuKernelGetLibrary(CUlibrary *library, CUkernel handle) {
  ENTER();
  return give(library, TRY(kernels.find(handle))->library->handle);
}

CUresult cuKernelGetName(const char **name, CUkernel handle) {
  ENTER();
  return give(name, TRY(kernels.find(handle))->name.c_str());
}

CUresult cuKernelGetParamInfo(CUkernel handle, size_t index, size_t *offset, size_t *bytes) {
  return cuFuncGetParamInfo(TRY(anyModelFunction(handle)), index, offset, bytes);
}

CUresult cuKernelGetAttribute(int *value, CUfunction_attribute attribute, CUkernel handle,
                              CUdevice device) {
  return cuFuncGetAttribute(value, attribute, TRY(modelFunction(handle, device)));
}

CUresult cuKernelSetAttribute(CUfunction_attribute attribute, int value, CUkernel handle,
                              CUdevice device) {
  TRY(cuFuncSetAttribute(TRY(modelFunction(handle, device)), attribute, value));
  for (CUfunction function : TRY(loadedFunctions(handle, device)))
    TRY(cuFuncSetAttribute(function, attribute, value));
  return CUDA_SUCCESS;
}

CUresult cuKernelSetCacheConfig(CUkernel handle, CUfunc_cache config, CUdevice device) {
  return cuFuncSetCacheConfig(TRY(modelFunction(handle, device)), config);
}
}

} // namespace opencuda::vgpu::api
