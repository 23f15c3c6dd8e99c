// The thread's last error, and the name and meaning of each code.
#include "runtime/cuda/Entry.h"

#include <utility>

namespace {

constinit thread_local cudaError_t lastError = cudaSuccess;

constexpr const char *unrecognized = "unrecognized error code";

} // namespace

cudaError_t opencuda::cudart::record(Status status) {
  // "Not ready" is the answer to a query, not a failure.
  if (status.failed() && status.code() != cudaErrorNotReady)
    lastError = status.code();
  return status.code();
}

cudaError_t cudaGetLastError() { return std::exchange(lastError, cudaSuccess); }

cudaError_t cudaPeekAtLastError() { return lastError; }

const char *cudaGetErrorName(cudaError_t error) {
  switch (error) {
#define ERROR(code, text)                                                                          \
  case code:                                                                                       \
    return #code;
#include "runtime/cuda/Errors.def"
  default:
    return unrecognized;
  }
}

const char *cudaGetErrorString(cudaError_t error) {
  switch (error) {
#define ERROR(code, text)                                                                          \
  case code:                                                                                       \
    return text;
#include "runtime/cuda/Errors.def"
  default:
    return unrecognized;
  }
}
