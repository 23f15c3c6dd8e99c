#include "runtime/vgpu/api/Function.h"

#include "runtime/vgpu/api/Module.h"
#include "runtime/vgpu/exec/Launch.h"

#include <algorithm>
#include <utility>

namespace opencuda::vgpu::api {
namespace {

/// Only an assembler knows the true count. This one limits no launch and no occupancy.
constexpr unsigned registersWithoutCubin = 32;

[[clang::no_destroy]] Handles<CUfunction, Function> functions("function");

std::size_t constantBytes(const Module &module) {
  std::size_t bytes = 0;
  for (const Global &global : module.globals())
    bytes += global.constant ? global.bytes : 0;
  return bytes;
}

} // namespace

void addFunctions(const std::shared_ptr<LoadedModule> &module,
                  std::span<const image::KernelResources> assembled) {
  std::unordered_map<std::string_view, const image::KernelResources *> byName;
  for (const image::KernelResources &resources : assembled)
    byName.emplace(resources.name, &resources);

  for (const Kernel &kernel : module->code->kernels()) {
    Function function = {
        .module = module,
        .kernel = &kernel,
        .registers = std::min(kernel.maxRegisters.value_or(~0u), registersWithoutCubin),
        .localBytes = kernel.localBytes,
        .maxDynamicSharedBytes =
            module->context->device.limits().sharedBytesPerBlock - kernel.staticSharedBytes};
    if (const image::KernelResources *resources = byName[kernel.name]) {
      function.registers = resources->registers;
      function.localBytes = resources->stackBytes.value_or(kernel.localBytes);
    }
    module->functions.push_back(functions.add(std::make_shared<Function>(function)));
  }
}

void removeFunctions(const LoadedModule &module) {
  for (CUfunction handle : module.functions)
    functions.remove(handle);
}

Checked<FunctionPointer> findFunction(CUfunction handle) {
  auto found = functions.find(handle);
  // Launches and queries take a library's kernel in a function's place.
  if (auto *kernel = reinterpret_cast<CUkernel>(handle); !found)
    return isKernel(kernel) ? functionOf(kernel) : found;
  TRY((*found)->module->context->status());
  return found;
}

CUresult compileOnce(Function &function) {
  if (function.compiled)
    return CUDA_SUCCESS;
  TRY(mayCompile());
  const std::optional<Fault> fault = unlocked([&] { return compile(*function.kernel); });
  function.compiled = !fault;
  if (!fault)
    return CUDA_SUCCESS;
  if (!std::exchange(function.failureReported, true))
    report(fault->message);
  return fail(statusFor(fault->kind), "the virtual GPU cannot run " + function.kernel->name);
}

CUresult statusFor(FaultKind kind) {
  switch (kind) {
  case FaultKind::InvalidPtx:
    return CUDA_ERROR_INVALID_PTX;
  case FaultKind::Unsupported:
    return CUDA_ERROR_NOT_SUPPORTED;
  case FaultKind::OutOfMemory:
    return CUDA_ERROR_OUT_OF_MEMORY;
  case FaultKind::IllegalAddress:
    return CUDA_ERROR_ILLEGAL_ADDRESS;
  case FaultKind::MisalignedAddress:
    return CUDA_ERROR_MISALIGNED_ADDRESS;
  case FaultKind::IllegalInstruction:
    return CUDA_ERROR_ILLEGAL_INSTRUCTION;
  case FaultKind::InvalidProgramCounter:
    return CUDA_ERROR_INVALID_PC;
  case FaultKind::StackOverflow:
    return CUDA_ERROR_HARDWARE_STACK_ERROR;
  case FaultKind::Assert:
    return CUDA_ERROR_ASSERT;
  case FaultKind::Deadlock:
    return CUDA_ERROR_LAUNCH_TIMEOUT;
  default:
    return CUDA_ERROR_LAUNCH_FAILED;
  }
}

extern "C" {

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction handle) {
  ENTER();
  const FunctionPointer function = TRY(findFunction(handle));
  switch (attribute) {
  case CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    return give(value, function->maxThreadsPerBlock());
  case CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES:
    return give(value, function->kernel->staticSharedBytes);
  case CU_FUNC_ATTRIBUTE_CONST_SIZE_BYTES:
    return give(value, constantBytes(*function->module->code));
  case CU_FUNC_ATTRIBUTE_LOCAL_SIZE_BYTES:
    return give(value, function->localBytes);
  case CU_FUNC_ATTRIBUTE_NUM_REGS:
    return give(value, function->registers);
  case CU_FUNC_ATTRIBUTE_PTX_VERSION:
    return give(value, function->module->code->target().sm);
  case CU_FUNC_ATTRIBUTE_BINARY_VERSION:
    return give(value, function->module->binarySm);
  case CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES:
    return give(value, function->maxDynamicSharedBytes);
  case CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return give(value, function->preferredCarveout);
  default:
    // The rest are about the L1 cache mode and clusters.
    TRY(require(attribute < CU_FUNC_ATTRIBUTE_MAX, "functions have no such attribute"));
    return give(value, 0);
  }
}

CUresult cuFuncSetAttribute(CUfunction handle, CUfunction_attribute attribute, int value) {
  ENTER();
  const FunctionPointer function = TRY(findFunction(handle));
  if (attribute == CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES) {
    const std::size_t most = function->device().limits().optInSharedBytesPerBlock() -
                             function->kernel->staticSharedBytes;
    TRY(require(value >= 0 && std::cmp_less_equal(value, most),
                "the kernel can have at most " + std::to_string(most) + " dynamic shared bytes"));
    function->maxDynamicSharedBytes = value;
    return CUDA_SUCCESS;
  }
  if (attribute >= CU_FUNC_ATTRIBUTE_REQUIRED_CLUSTER_WIDTH && attribute < CU_FUNC_ATTRIBUTE_MAX)
    return unsupported("thread block clusters");
  TRY(require(attribute == CU_FUNC_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT,
              "that attribute cannot be set"));
  TRY(require(value >= CU_SHAREDMEM_CARVEOUT_DEFAULT && value <= CU_SHAREDMEM_CARVEOUT_MAX_SHARED,
              "the carveout is a percentage, or -1"));
  function->preferredCarveout = value;
  return CUDA_SUCCESS;
}

CUresult cuFuncSetCacheConfig(CUfunction handle, CUfunc_cache config) {
  ENTER();
  TRY(findFunction(handle));
  return require(config <= CU_FUNC_CACHE_PREFER_EQUAL, "there is no such cache configuration");
}

CUresult cuFuncGetModule(CUmodule *module, CUfunction handle) {
  ENTER();
  return give(module, TRY(findFunction(handle))->module->handle);
}

CUresult cuFuncGetName(const char **name, CUfunction handle) {
  ENTER();
  return give(name, TRY(findFunction(handle))->kernel->name.c_str());
}

CUresult cuFuncGetParamInfo(CUfunction handle, size_t index, size_t *offset, size_t *bytes) {
  ENTER();
  const std::vector<Parameter> &parameters = TRY(findFunction(handle))->kernel->parameters;
  TRY(require(index < parameters.size(), "the kernel has no such parameter"));
  giveIfWanted(bytes, parameters[index].bytes);
  return give(offset, parameters[index].offset);
}

CUresult cuFuncIsLoaded(CUfunctionLoadingState *state, CUfunction handle) {
  ENTER();
  return give(state, TRY(findFunction(handle))->compiled ? CU_FUNCTION_LOADING_STATE_LOADED
                                                         : CU_FUNCTION_LOADING_STATE_UNLOADED);
}

CUresult cuFuncLoad(CUfunction handle) {
  ENTER();
  return compileOnce(*TRY(findFunction(handle)));
}
}

} // namespace opencuda::vgpu::api
