// Workloads on PoCL, in every form that Ports.cl and Rewrites.cl have for them.
#pragma once

#include "benchmarks/kernels/Race.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <string_view>

namespace opencuda::benchmarks {

struct PoclContenders {
  /// One for each form and work-group size.
  std::vector<Contender> ports, rewrites;
};

class Pocl {
public:
  /// `folder` has the OpenCL sources.
  Pocl(const std::string &folder, int threads);

  std::string version() const;
  PoclContenders contenders(std::string_view name, const Workload &workload) const;

private:
  cl_device_id device_ = nullptr;
  cl_context context_ = nullptr;
  cl_command_queue queue_ = nullptr;
  cl_program program_ = nullptr;
};

} // namespace opencuda::benchmarks
