#include "driver/compile/Compile.h"
#include "driver/inspect/Inspect.h"

#include <string_view>

int main(int argc, const char **argv) {
  const auto args = llvm::ArrayRef(argv, argc).drop_front();
  if (!args.empty() && args.front() == std::string_view("inspect"))
    return opencuda::inspect::run(args.drop_front());
  return opencuda::compile::run(args);
}
