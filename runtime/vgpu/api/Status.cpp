#include "runtime/vgpu/api/Status.h"

#include "runtime/loader/VirtualDriver.h"
#include "runtime/vgpu/api/Driver.h"

#include <cstdio>
#include <set>

namespace opencuda::vgpu::api {

CUresult fail(CUresult status, std::string_view why) {
  thisThread().lastError = why;
  return status;
}

void report(std::string_view message) {
  std::fprintf(stderr, "opencuda: error: %.*s\n", static_cast<int>(message.size()), message.data());
}

CUresult unsupported(const std::string &feature) {
  [[clang::no_destroy]] static std::mutex mutex;
  [[clang::no_destroy]] static std::set<std::string> reported;
  const std::string message = "the virtual GPU does not support " + feature;
  if (const std::lock_guard lock(mutex); reported.insert(feature).second)
    report(message);
  return fail(CUDA_ERROR_NOT_SUPPORTED, message);
}

extern "C" const char *opencudaVgpuLastError() { return thisThread().lastError.c_str(); }

} // namespace opencuda::vgpu::api
