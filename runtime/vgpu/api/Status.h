// How calls fail: a CUresult for the caller, and a sentence for opencudaVgpuLastError.
#pragma once

#include "base/Result.h"

#include <cuda.h>

#include <string>
#include <string_view>

namespace opencuda::vgpu::api {

template <typename T> using Checked = Result<T, CUresult>;

/// Records `why` for this thread and returns `status`.
CUresult fail(CUresult status, std::string_view why);

/// Writes one error to stderr.
void report(std::string_view message);

/// For what hardware has and the virtual GPU lacks. Says so on stderr, once for each `feature`.
CUresult unsupported(const std::string &feature);

inline CUresult require(bool holds, std::string_view otherwise) {
  return holds ? CUDA_SUCCESS : fail(CUDA_ERROR_INVALID_VALUE, otherwise);
}

inline CUresult requireOutput(const void *output) {
  return require(output, "the pointer for the result is null");
}

inline CUresult requireFlags(unsigned flags, unsigned known) {
  return require(!(flags & ~known), "an unknown flag is set");
}

/// Stores a call's result.
template <typename T, typename Value> CUresult give(T *output, const Value &value) {
  if (output)
    *output = static_cast<T>(value);
  return requireOutput(output);
}

template <typename T, typename Value> void giveIfWanted(T *output, const Value &value) {
  if (output)
    *output = static_cast<T>(value);
}

inline CUresult statusOf(CUresult status) { return status; }
template <typename T> CUresult statusOf(const Checked<T> &result) {
  return result ? CUDA_SUCCESS : result.error();
}

inline void valueOf(CUresult) {}
template <typename T> T valueOf(Checked<T> &result) { return std::move(*result); }

/// Gives the value of a CUresult or a Checked, or returns its error from the enclosing function.
#define TRY(...)                                                                                   \
  ({                                                                                               \
    auto outcome = (__VA_ARGS__);                                                                  \
    if (const CUresult failure = statusOf(outcome))                                                \
      return failure;                                                                              \
    valueOf(outcome);                                                                              \
  })

} // namespace opencuda::vgpu::api
