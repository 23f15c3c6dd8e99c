#include "offload/image/Cubin.h"
#include "offload/image/Image.h"

#include <cstdlib>

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  using namespace opencuda::image;
  const std::string_view cubin(data, size);
  if (const auto image = readBareImage(cubin); image && image->label().empty())
    std::abort();
  const auto kernels = readKernels(cubin);
  if (kernels && !readCubinFacts(cubin))
    std::abort();
  if (!kernels && !kernels.error().message.starts_with("the cubin is damaged at offset "))
    std::abort();
  return 0;
}
