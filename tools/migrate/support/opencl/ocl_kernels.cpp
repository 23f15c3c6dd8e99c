// Building kernels.cl, and enqueueing its kernels.
#include "ocl_state.h"

#include <cxxabi.h>

namespace ocl {

/// The text of kernels.cl, which the Makefile embeds.
extern const unsigned char kernelSource[];

namespace {

struct Kernel {
  cl_kernel handle = nullptr;
  /// Of the allocations that it was last told of.
  size_t allocationsVersion = 0;
};

bool hasEnqueuedKernels = false;

/// The main thread's objects are destroyed before the globals that a driver needs for its work.
struct FinishAtExit {
  ~FinishAtExit() {
    for (int index = 0; hasEnqueuedKernels && size_t(index) < state().devices.size(); ++index) {
      selectDevice(index);
      finishAll();
    }
  }
};
thread_local FinishAtExit finishAtExit;
[[maybe_unused]] FinishAtExit *volatile ofMainThread = &finishAtExit;

void printBuildLog(cl_program program, cl_device_id device) {
  size_t bytes = 0;
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, 0, nullptr, &bytes);
  std::string log(bytes, '\0');
  clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, bytes, log.data(), nullptr);
  fprintf(stderr, "%s\n", log.c_str());
}

bool isPocl() {
  const auto platform = queryDevice<cl_platform_id>(state().devices[0].id, CL_DEVICE_PLATFORM);
  char name[64] = "";
  clGetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name, name, nullptr);
  return strcmp(name, "Portable Computing Language") == 0;
}

cl_program buildProgram() {
  const char *source = reinterpret_cast<const char *>(kernelSource);
  cl_int status = CL_SUCCESS;
  cl_program program = clCreateProgramWithSource(context(), 1, &source, nullptr, &status);
  require(status, "clCreateProgramWithSource");
  cl_device_fp_config config = CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
  for (const Device &device : state().devices)
    config &= queryDevice<cl_device_fp_config>(device.id, CL_DEVICE_SINGLE_FP_CONFIG);
  std::string options =
      std::string("-cl-std=CL1.2 -w") + (config ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
  if (strstr(source, "#define UNOPTIMISED_ON_POCL") && isPocl())
    options += " -cl-opt-disable";
  status = clBuildProgram(program, 0, nullptr, options.c_str(), nullptr, nullptr);
  if (status != CL_SUCCESS)
    for (const Device &device : state().devices)
      printBuildLog(program, device.id);
  require(status, "clBuildProgram");
  return program;
}

Kernel &findKernel(const char *name) {
  static cl_program program = buildProgram();
  static auto *const kernels = new std::map<std::string, Kernel>;
  Kernel &kernel = (*kernels)[name];
  if (!kernel.handle) {
    cl_int status = CL_SUCCESS;
    kernel.handle = clCreateKernel(program, name, &status);
    require(status, ("clCreateKernel of " + std::string(name)).c_str());
  }
  return kernel;
}

cl_int setArgument(cl_kernel kernel, cl_uint index, const Argument &argument) {
  if (argument.kind == Argument::localMemory)
    return clSetKernelArg(kernel, index, argument.bytes ? argument.bytes : 1, nullptr);
  if (argument.kind == Argument::byValue)
    return clSetKernelArg(kernel, index, argument.bytes, argument.data);
  if (allocationAt(argument.data))
    requireVisible(argument.data);
  return clSetKernelArgSVMPointer(kernel, index, argument.data);
}

/// A kernel may reach any allocation, through a pointer in a struct or in memory.
cl_int declareAllocations(Kernel &kernel) {
  if (std::exchange(kernel.allocationsVersion, state().allocationsVersion) ==
      state().allocationsVersion)
    return CL_SUCCESS;
  std::vector<const void *> pointers;
  for (const auto &[pointer, allocation] : state().allocations)
    if (allocation.isSvm)
      pointers.push_back(pointer);
  if (pointers.empty())
    return CL_SUCCESS;
  return clSetKernelExecInfo(kernel.handle, CL_KERNEL_EXEC_INFO_SVM_PTRS,
                             pointers.size() * sizeof(void *), pointers.data());
}

bool isWithin(Range range, const int (&limits)[3]) {
  return range.x - 1 < unsigned(limits[0]) && range.y - 1 < unsigned(limits[1]) &&
         range.z - 1 < unsigned(limits[2]);
}

cl_int checkShape(const Launch &launch, const DeviceInfo &info) {
  const Range size = launch.groupSize;
  if (!isWithin(launch.groups, info.maxGridSize) || !isWithin(size, info.maxThreadsDim) ||
      size.x * size.y * size.z > unsigned(info.maxThreadsPerBlock))
    return CL_INVALID_WORK_GROUP_SIZE;
  return launch.localBytes > info.sharedMemPerBlock ? CL_INVALID_VALUE : CL_SUCCESS;
}

std::string demangled(const char *mangled) {
  char *text = abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr);
  std::string result = text ? text : mangled;
  free(text);
  return result;
}

/// Demanglers differ in these.
bool isPunctuation(char letter) { return letter && strchr(" ()&", letter); }

/// Whether `text` starts with the function `name` and its parameters.
bool startsWithFunction(const char *text, const char *name) {
  for (; *name; ++name) {
    if (isPunctuation(*name))
      continue;
    while (isPunctuation(*text))
      ++text;
    if (*name != '?' && *text++ != *name)
      return false;
    for (int depth = 0; *name == '?' && *text && (depth > 0 || !strchr(",>", *text)); ++text)
      depth += (strchr("<(", *text) != nullptr) - (strchr(">)", *text) != nullptr);
  }
  return *text == '(';
}

} // namespace

cl_int enqueueKernel(const char *name, const Launch &launch,
                     std::initializer_list<Argument> arguments) {
  // Kernels print past stdout's buffer.
  fflush(stdout);
  return submit(launch.queue, [&](cl_command_queue queue) {
    if (const cl_int status = checkShape(launch, deviceOf(launch.queue)->info))
      return status;
    Kernel &kernel = findKernel(name);
    cl_uint index = 0;
    for (const Argument &argument : arguments)
      if (const cl_int status = setArgument(kernel.handle, index++, argument))
        require(status, ("setting argument " + std::to_string(index) + " of " + name).c_str());
    require(declareAllocations(kernel), "clSetKernelExecInfo");
    const Range groups = launch.groups;
    const size_t local[] = {launch.groupSize.x, launch.groupSize.y, launch.groupSize.z};
    const size_t global[] = {groups.x * local[0], groups.y * local[1], groups.z * local[2]};
    hasEnqueuedKernels = true;
    const cl_int status = clEnqueueNDRangeKernel(queue, kernel.handle, 3, nullptr, global, local, 0,
                                                 nullptr, nullptr);
    // The program cannot have expected this, so it may not look.
    if (status != CL_SUCCESS)
      fprintf(stderr, "the device refused the kernel %s: %s\n", name, errorName(status));
    return status;
  });
}

bool Instance::is(const char *name) const {
  const std::string text = demangled(mangled_);
  for (size_t at = 0; at < text.size(); ++at)
    if ((at == 0 || strchr(" :", text[at - 1])) && startsWithFunction(&text[at], name))
      return true;
  return false;
}

bool Instance::takesClosure(int number) const {
  return demangled(mangled_).find("ocl::Closure<" + std::to_string(number) + ",") !=
         std::string::npos;
}

void noKernelFor(const char *function) {
  stop((std::string("kernels.cl has no kernel for ") + function).c_str());
}

} // namespace ocl
