// Kernel launches: checked against the device's and the kernel's limits, then queued.
#include "runtime/vgpu/exec/Launch.h"

#include "runtime/vgpu/api/Checking.h"
#include "runtime/vgpu/api/Function.h"
#include "runtime/vgpu/api/Stream.h"
#include "runtime/vgpu/api/graph/Capture.h"
#include "runtime/vgpu/api/graph/Operation.h"

#include <cstdio>
#include <cstring>

namespace opencuda::vgpu::api {
namespace {

using Arguments = std::vector<std::byte>;

std::string shapeText(const Dim3 &shape) {
  return std::to_string(shape[0]) + "x" + std::to_string(shape[1]) + "x" + std::to_string(shape[2]);
}

std::uint64_t volume(const Dim3 &shape) { return std::uint64_t{shape[0]} * shape[1] * shape[2]; }

CUresult requireWithin(const char *what, const Dim3 &shape, const unsigned (&limit)[3]) {
  for (size_t axis = 0; axis < shape.size(); ++axis)
    if (!shape[axis] || shape[axis] > limit[axis])
      return fail(CUDA_ERROR_INVALID_VALUE, std::string("the ") + what + " is " + shapeText(shape) +
                                                ", and must be from 1x1x1 to " +
                                                shapeText(std::to_array(limit)));
  return CUDA_SUCCESS;
}

CUresult requireBlock(const Function &function, const Dim3 &block) {
  const Kernel &kernel = *function.kernel;
  const targets::Limits &limits = function.device().limits();
  TRY(requireWithin("block", block, limits.blockDim));
  if (kernel.requiredBlock && block != *kernel.requiredBlock)
    return fail(CUDA_ERROR_INVALID_VALUE,
                kernel.name + " requires blocks of " + shapeText(*kernel.requiredBlock));
  if (volume(block) <= function.maxThreadsPerBlock())
    return CUDA_SUCCESS;
  const bool onlyRegistersLack =
      volume(block) <= std::min(limits.threadsPerBlock, kernel.maxThreadsPerBlock.value_or(~0u));
  return fail(onlyRegistersLack ? CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES : CUDA_ERROR_INVALID_VALUE,
              "the block has " + std::to_string(volume(block)) + " threads, and " + kernel.name +
                  " allows " + std::to_string(function.maxThreadsPerBlock()));
}

CUresult requireLaunchable(const Function &function, const Launch &config) {
  const Device &device = function.device();
  TRY(requireWithin("grid", config.grid, device.limits().gridDim));
  TRY(requireBlock(function, config.block));
  if (config.dynamicSharedBytes > function.maxDynamicSharedBytes)
    return fail(CUDA_ERROR_INVALID_VALUE, std::to_string(config.dynamicSharedBytes) +
                                              " dynamic shared bytes are wanted, and " +
                                              function.kernel->name + " is set to allow " +
                                              std::to_string(function.maxDynamicSharedBytes));
  TRY(require(function.localBytes <= device.limits().localBytesPerThread,
              "the kernel needs more local memory than a thread can have"));
  if (!config.cooperative)
    return CUDA_SUCCESS;
  const unsigned resident =
      device.processor->product.multiprocessors *
      residentBlocks(function, volume(config.block), config.dynamicSharedBytes);
  if (volume(config.grid) > resident)
    return fail(CUDA_ERROR_COOPERATIVE_LAUNCH_TOO_LARGE,
                "only " + std::to_string(resident) + " such blocks can be resident at once");
  return CUDA_SUCCESS;
}

Checked<Arguments> gatherArguments(const Kernel &kernel, void **pointers) {
  Arguments arguments(kernel.parameterBytes);
  for (size_t index = 0; const Parameter &parameter : kernel.parameters) {
    TRY(require(pointers && pointers[index], "an argument is missing"));
    std::memcpy(arguments.data() + parameter.offset, pointers[index++], parameter.bytes);
  }
  return arguments;
}

Checked<Arguments> unpackArguments(const Kernel &kernel, void **extra) {
  const std::byte *buffer = nullptr;
  const size_t *size = nullptr;
  for (; *extra != CU_LAUNCH_PARAM_END; extra += 2) {
    if (extra[0] == CU_LAUNCH_PARAM_BUFFER_POINTER)
      buffer = static_cast<const std::byte *>(extra[1]);
    else if (extra[0] == CU_LAUNCH_PARAM_BUFFER_SIZE)
      size = static_cast<const size_t *>(extra[1]);
    else
      return fail(CUDA_ERROR_INVALID_VALUE, "`extra` has an unknown entry");
  }
  const size_t bytes = buffer && size ? *size : 0;
  if (bytes < kernel.parameterBytes)
    return fail(CUDA_ERROR_INVALID_VALUE, kernel.name + " takes " +
                                              std::to_string(kernel.parameterBytes) +
                                              " bytes of arguments, not " + std::to_string(bytes));
  return Arguments(buffer, buffer + kernel.parameterBytes);
}

/// A fault is reported at once, since the program may never synchronise.
void conclude(Context &context, const LaunchResult &result) {
  if (result.output.empty() && !result.fault)
    return;
  const std::lock_guard lock(driverMutex());
  context.output += result.output;
  context.hasPrinted |= !result.output.empty();
  if (!result.fault || context.fault)
    return;
  context.flushOutput();
  if (!result.assertions.empty())
    std::fputs(result.assertions.c_str(), stderr);
  else if (!result.fault->message.empty())
    report(result.fault->message);
  context.fault = statusFor(result.fault->kind);
}

/// Also gives `config` the block that the kernel implies.
Checked<Arguments> checkLaunch(Function &function, Launch &config, void **pointers, void **extra) {
  if (function.kernel->impliesBlock && volume(config.block) == 1)
    config.block = function.kernel->requiredBlock.value_or(config.block);
  TRY(requireLaunchable(function, config));
  TRY(require(!pointers || !extra, "arguments are given both one by one and in `extra`"));
  Arguments arguments = TRY(extra ? unpackArguments(*function.kernel, extra)
                                  : gatherArguments(*function.kernel, pointers));
  TRY(compileOnce(function));
  // Here and not on the stream, which may run while the process exits. The launch reports a
  // failure.
  if (!isPrepared(*function.kernel, config)) {
    TRY(mayCompile());
    unlocked([&] { return prepare(*function.kernel, config); });
  }
  return arguments;
}

std::function<void()> launchWork(const FunctionPointer &function, Launch config,
                                 Arguments arguments) {
  Context &context = *function->module->context;
  context.stackBytes = std::max(context.stackBytes, function->localBytes);
  config.stackBytes = context.stackBytes;
  config.multiprocessors = context.device.processor->product.multiprocessors;
  config.heap = &context.heap;
  return [function, config, arguments = std::move(arguments)]() mutable {
    config.parameters = arguments;
    Context &context = *function->module->context;
    conclude(context, check::launch(*function->kernel, config, reachOf(context)));
  };
}

CUresult launchKernel(CUfunction handle, Launch config, CUstream streamHandle, void **pointers,
                      void **extra) {
  ENTER();
  const ContextPointer context = TRY(currentContext());
  const FunctionPointer function = TRY(findFunction(handle));
  const StreamPointer stream = TRY(findStream(streamHandle, StreamUse::Capturable));
  if (function->module->context != context || stream->context != context)
    return fail(CUDA_ERROR_INVALID_HANDLE, "the kernel or the stream is of another context");
  if (stream->capture) {
    const auto &grid = config.grid, &block = config.block;
    CUgraphNodeParams node = {.type = CU_GRAPH_NODE_TYPE_KERNEL,
                              .kernel = {handle, grid[0], grid[1], grid[2], block[0], block[1],
                                         block[2], unsigned(config.dynamicSharedBytes), pointers,
                                         extra, nullptr, nullptr}};
    return captureNode(*stream, node, config.cooperative);
  }
  Arguments arguments = TRY(checkLaunch(*function, config, pointers, extra));
  context->flushOutput();
  enqueue(*stream, launchWork(function, config, std::move(arguments)));
  return CUDA_SUCCESS;
}

CUresult applyAttribute(Launch &config, const CUlaunchAttribute &attribute) {
  switch (attribute.id) {
  case CU_LAUNCH_ATTRIBUTE_COOPERATIVE:
    config.cooperative = attribute.value.cooperative;
    return CUDA_SUCCESS;
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_DIMENSION: {
    const auto &cluster = attribute.value.clusterDim;
    return volume({cluster.x, cluster.y, cluster.z}) <= 1 ? CUDA_SUCCESS
                                                          : unsupported("thread block clusters");
  }
  // Hints, and overlap that a kernel may not rely on.
  case CU_LAUNCH_ATTRIBUTE_IGNORE:
  case CU_LAUNCH_ATTRIBUTE_ACCESS_POLICY_WINDOW:
  case CU_LAUNCH_ATTRIBUTE_CLUSTER_SCHEDULING_POLICY_PREFERENCE:
  case CU_LAUNCH_ATTRIBUTE_PROGRAMMATIC_STREAM_SERIALIZATION:
  case CU_LAUNCH_ATTRIBUTE_PRIORITY:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP:
  case CU_LAUNCH_ATTRIBUTE_MEM_SYNC_DOMAIN:
  case CU_LAUNCH_ATTRIBUTE_PREFERRED_SHARED_MEMORY_CARVEOUT:
    return CUDA_SUCCESS;
  default:
    return unsupported("launch attribute " + std::to_string(attribute.id));
  }
}

} // namespace

Checked<Operation> kernelOperation(const CUgraphNodeParams &given, bool cooperative) {
  const CUDA_KERNEL_NODE_PARAMS_v3 &node = given.kernel;
  TRY(require(node.func, "the kernel is null"));
  const FunctionPointer function = TRY(findFunction(node.func));
  Launch config = {.grid = {node.gridDimX, node.gridDimY, node.gridDimZ},
                   .block = {node.blockDimX, node.blockDimY, node.blockDimZ},
                   .dynamicSharedBytes = node.sharedMemBytes,
                   .cooperative = cooperative};
  // The program may ask for the node's arguments, one by one.
  const auto kept = std::make_shared<std::pair<Arguments, std::vector<void *>>>();
  auto &[arguments, pointers] = *kept;
  arguments = TRY(checkLaunch(*function, config, node.kernelParams, node.extra));
  for (const Parameter &parameter : function->kernel->parameters)
    pointers.push_back(arguments.data() + parameter.offset);
  Operation operation = {.given = given,
                         .work = launchWork(function, config, arguments),
                         .context = function->module->context,
                         .cooperative = cooperative,
                         .storage = kept};
  operation.given.kernel.kernelParams = pointers.data();
  operation.given.kernel.extra = nullptr;
  return operation;
}

extern "C" {

CUresult cuLaunchKernel(CUfunction function, unsigned gridX, unsigned gridY, unsigned gridZ,
                        unsigned blockX, unsigned blockY, unsigned blockZ, unsigned sharedBytes,
                        CUstream stream, void **arguments, void **extra) {
  Launch config = {.grid = {gridX, gridY, gridZ},
                   .block = {blockX, blockY, blockZ},
                   .dynamicSharedBytes = sharedBytes};
  return launchKernel(function, config, stream, arguments, extra);
}

CUresult cuLaunchKernelEx(const CUlaunchConfig *given, CUfunction function, void **arguments,
                          void **extra) {
  TRY(require(given && (given->attrs || !given->numAttrs), "the configuration is null"));
  Launch config = {.grid = {given->gridDimX, given->gridDimY, given->gridDimZ},
                   .block = {given->blockDimX, given->blockDimY, given->blockDimZ},
                   .dynamicSharedBytes = given->sharedMemBytes};
  for (const CUlaunchAttribute &attribute : std::span(given->attrs, given->numAttrs))
    TRY(applyAttribute(config, attribute));
  return launchKernel(function, config, given->hStream, arguments, extra);
}

CUresult cuLaunchCooperativeKernel(CUfunction function, unsigned gridX, unsigned gridY,
                                   unsigned gridZ, unsigned blockX, unsigned blockY,
                                   unsigned blockZ, unsigned sharedBytes, CUstream stream,
                                   void **arguments) {
  Launch config = {.grid = {gridX, gridY, gridZ},
                   .block = {blockX, blockY, blockZ},
                   .dynamicSharedBytes = sharedBytes,
                   .cooperative = true};
  return launchKernel(function, config, stream, arguments, nullptr);
}
}

} // namespace opencuda::vgpu::api
