#include "benchmarks/kernels/Cuda.h"

namespace opencuda::benchmarks {
namespace {

void check(CUresult status, const std::string &doing) {
  if (status == CUDA_SUCCESS)
    return;
  const char *name = "an unknown error";
  cuGetErrorName(status, &name);
  fail(doing + ": " + name);
}

void upload(CUdeviceptr array, const Bytes &bytes) {
  check(cuMemcpyHtoD(array, bytes.data(), bytes.size()), "copying to the device");
  // OpenMP's streams do not wait for this one.
  check(cuCtxSynchronize(), "copying to the device");
}

} // namespace

std::string openCudaDevice() {
  CUdevice device = 0;
  CUcontext context = nullptr;
  char name[256] = "";
  check(cuInit(0), "starting the driver");
  check(cuDeviceGet(&device, 0), "finding a device");
  check(cuDeviceGetName(name, sizeof name, device), "asking the device's name");
  check(cuDevicePrimaryCtxRetain(&context, device), "making a context");
  check(cuCtxSetCurrent(context), "entering the context");
  return name;
}

CUmodule loadModule(const std::string &path) {
  CUmodule module = nullptr;
  check(cuModuleLoad(&module, path.c_str()), "loading " + path);
  return module;
}

CudaArguments::CudaArguments(const Workload &workload)
    : workload_(workload), arrays_(workload.arguments.size()) {
  for (const Argument &argument : workload.arguments) {
    CUdeviceptr &array = arrays_[pointers_.size()];
    if (!argument.isArray) {
      pointers_.push_back(const_cast<std::byte *>(argument.bytes.data()));
      continue;
    }
    check(cuMemAlloc(&array, argument.bytes.size()), "allocating");
    upload(array, argument.bytes);
    pointers_.push_back(&array);
  }
}

CudaArguments::~CudaArguments() {
  for (CUdeviceptr array : arrays_)
    if (array)
      cuMemFree(array);
}

Contender CudaArguments::contender(const std::string &name,
                                   const std::function<void(void **)> &launch) {
  auto repeat = [=, this](int launches) {
    for (int i = 0; i < launches; ++i)
      launch(pointers_.data());
    check(cuCtxSynchronize(), name);
  };
  auto compute = [=, this] {
    Bytes result = workload_.arguments[0].bytes;
    upload(arrays_[0], result);
    repeat(1);
    check(cuMemcpyDtoH(result.data(), arrays_[0], result.size()), "copying to the host");
    return result;
  };
  return {name, compute, repeat};
}

Contender CudaArguments::contender(const std::string &name, CUmodule module, const char *kernel) {
  CUfunction function = nullptr;
  check(cuModuleGetFunction(&function, module, kernel), kernel);
  const Extent blocks = workload_.blocks, threads = workload_.threads;
  return contender(name, [=](void **arguments) {
    check(cuLaunchKernel(function, blocks.x, blocks.y, 1, threads.x, threads.y, 1, 0, nullptr,
                         arguments, nullptr),
          name);
  });
}

} // namespace opencuda::benchmarks
