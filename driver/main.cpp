#include "driver/compile/Compile.h"
#include "driver/inspect/Inspect.h"
#include "driver/nvcc/Nvcc.h"

#include <llvm/Support/Path.h>

#include <string_view>

int main(int argc, const char **argv) {
  const auto args = llvm::ArrayRef(argv, argc).drop_front();
  // A link named nvcc works too.
  if (llvm::sys::path::filename(argv[0]).ends_with("nvcc"))
    return opencuda::nvcc::run(args);
  if (!args.empty() && args.front() == std::string_view("inspect"))
    return opencuda::inspect::run(args.drop_front());
  return opencuda::compile::run(args);
}
