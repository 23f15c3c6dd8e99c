// Workloads on CUDA device 0, through the Driver API.
#pragma once

#include "benchmarks/kernels/Race.h"

#include <cuda.h>

namespace opencuda::benchmarks {

/// Makes the device's primary context current, and returns its name.
std::string openCudaDevice();

CUmodule loadModule(const std::string &path);

/// A workload's arguments, with the arrays in device memory.
class CudaArguments {
public:
  explicit CudaArguments(const Workload &workload);
  CudaArguments(const CudaArguments &) = delete;
  ~CudaArguments();

  /// `launch` gets a pointer to each argument, and need not wait.
  Contender contender(const std::string &name, const std::function<void(void **)> &launch);
  Contender contender(const std::string &name, CUmodule module, const char *kernel);

private:
  const Workload &workload_;
  std::vector<CUdeviceptr> arrays_;
  std::vector<void *> pointers_;
};

} // namespace opencuda::benchmarks
