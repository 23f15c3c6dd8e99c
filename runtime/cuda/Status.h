// The outcome of a step, whether it came from the driver or from the runtime itself.
#pragma once

#include <cuda.h>

// Deprecated functions are defined here too.
#define CUDA_ENABLE_DEPRECATED

// Defining a function that NVIDIA's header declares is what exports it.
#pragma GCC visibility push(default)
#include <cuda_runtime_api.h>
#pragma GCC visibility pop

/// For the entry points that compilers call, which no public header declares.
#define OPENCUDA_CUDART_API extern "C" __attribute__((visibility("default")))

namespace opencuda::cudart {

class [[nodiscard]] Status {
public:
  Status(cudaError_t code) : code_(code) {}
  /// The two APIs number their errors alike.
  Status(CUresult code) : code_(static_cast<cudaError_t>(code)) {}

  bool failed() const { return code_ != cudaSuccess; }
  cudaError_t code() const { return code_; }
  Status replacing(cudaError_t from, cudaError_t to) const { return code_ == from ? to : code_; }

private:
  cudaError_t code_;
};

} // namespace opencuda::cudart

/// Returns from the enclosing function if the step fails.
#define TRY(...)                                                                                   \
  do {                                                                                             \
    if (::opencuda::cudart::Status tried = (__VA_ARGS__); tried.failed())                          \
      return tried;                                                                                \
  } while (false)
