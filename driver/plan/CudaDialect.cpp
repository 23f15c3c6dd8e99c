#include "driver/plan/CudaDialect.h"

#include <llvm/TargetParser/Triple.h>

namespace opencuda {
namespace {

void addCommonDialect(ClangLine &line) {
  // Memory may be read as any type, and a function may end without returning its value.
  line.add({"-relaxed-aliasing", "-fno-strict-return"});
  // Lanes that only receive from a shuffle commonly hand it a variable that has no value yet. Clang
  // would conclude that they never get there.
  line.remove("-enable-noundef-analysis").add({"-no-enable-noundef-analysis"});
}

/// No test for null is dropped, not even after `new`, and a store through null faults.
constexpr const char *keepsNull = "-fno-delete-null-pointer-checks";

} // namespace

void addHostDialect(ClangLine &line, const Invocation &invocation) {
  addCommonDialect(line);
  line.add({keepsNull});
  // driver/mend/cuda/OwnSymbols.cpp reads these. With -rdc, all files share one device program.
  if (invocation.ownTemplateStubs && !invocation.relocatableDeviceCode)
    line.add({"-plugin-arg-opencuda", "own-template-stubs"});
  if (invocation.ownDeviceSymbols)
    line.add({"-plugin-arg-opencuda", "own-device-symbols"});
}

void addDeviceDialect(ClangLine &line, image::Model model) {
  addCommonDialect(line);
  // With that flag, a region's code could not be inlined into OpenMP's runtime.
  if (model == image::Model::OpenMP)
    return;
  line.add({keepsNull, "-fno-finite-loops"});
  // Structures have the host's layout, also where they hold a long double.
  for (const std::string &host : line.valuesOf("-aux-triple"))
    if (llvm::Triple(host).isX86() && line.lastSuffixOf("-mlong-double-").empty())
      line.add({"-mlong-double-80"});
}

} // namespace opencuda
