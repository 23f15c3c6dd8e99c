#include "driver/compile/Compile.h"

int main(int argc, const char **argv) {
  return opencuda::compile::run(llvm::ArrayRef(argv, argc).drop_front());
}
