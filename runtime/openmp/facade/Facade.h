// The Driver API as libomptarget alone sees it. Every device has the capability of the carriers,
// so all are kept, in CUDA's order. Contexts, streams and events are stand-ins until they are
// given work, so a device that the program leaves alone is left alone.
#pragma once

#include "runtime/openmp/Gpu.h"

#include <vector>

namespace opencuda::openmp::facade {

/// What dlsym would give.
void *find(const char *name);

struct Function {
  std::string_view name;
  void *address;
};

/// A row that gives `function` the name, without a version, and checks its type against cuda.h.
#define PROVIDES(name, function)                                                                   \
  Function { #name, reinterpret_cast<void *>(static_cast<decltype(&::name)>(function)) }

std::vector<Function> deviceFunctions();
std::vector<Function> memoryFunctions();
std::vector<Function> moduleFunctions();
std::vector<Function> streamFunctions();

/// The device whose stand-in context libomptarget made current on this thread.
Gpu &currentGpu();
inline Gpu &gpuOf(CUcontext context) { return *reinterpret_cast<Gpu *>(context); }

/// What libomptarget holds as a CUstream. Its pool lends each to one thread at a time.
class Stream {
public:
  explicit Stream(Gpu &gpu) : gpu_(gpu) {}
  static Stream &of(CUstream handle) { return *reinterpret_cast<Stream *>(handle); }

  Gpu &gpu() const { return gpu_; }
  CUstream real();

private:
  Gpu &gpu_;
  CUstream real_ = nullptr;
};

} // namespace opencuda::openmp::facade
