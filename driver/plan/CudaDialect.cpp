#include "driver/plan/CudaDialect.h"

namespace opencuda {

void addDeviceDialect(ClangLine &line) {
  // Lanes that only receive from a shuffle commonly hand it a variable that has no value yet. Clang
  // would conclude that they never get there.
  line.add({"-no-enable-noundef-analysis"});
}

} // namespace opencuda
