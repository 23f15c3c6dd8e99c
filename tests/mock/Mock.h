// A stand-in for NVIDIA's libcuda.so.1, to test the path that real GPUs take. It has only
// what its version had, runs no kernel, prints "mock: ..." on stderr for each call worth noting,
// and aborts on a call that the Driver API reference forbids. It shares no code with the product.
//
//   MOCK_DEVICES       capabilities, such as "80 120" (default "90")
//   MOCK_VERSION       what cuDriverGetVersion reports (default 13000)
//   MOCK_INIT_STATUS   what cuInit returns
//   MOCK_JIT_LOG       PTX fails to compile, with this log
//   MOCK_LAUNCH_STATUS what cuLaunchKernel returns
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include <string>

struct CUctx_st {
  int device = 0;
  int sm = 0;
  int retained = 0;
  bool active = false;
};

struct CUfunc_st {
  CUcontext context;
};

namespace mock {

int setting(const char *name, int otherwise);
void record(const std::string &call);
void demand(bool holds, const char *rule);

/// Demands that there is one.
CUcontext currentContext();

} // namespace mock
