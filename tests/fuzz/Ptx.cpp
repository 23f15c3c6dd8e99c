#include "runtime/vgpu/ptx/Parse.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  const auto module = opencuda::vgpu::ptx::parse({data, size});
  if (!module && !module.error().message.starts_with("PTX line "))
    std::abort();
  return 0;
}
