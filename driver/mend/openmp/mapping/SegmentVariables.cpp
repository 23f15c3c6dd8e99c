// Clang: generates invalid code for a target region that uses a variable in a named address space,
//   such as __seg_fs.
// Right: such a variable has no address that could be mapped, so this is an error.
// Test: tests/cli/openmp-host/refused-list-items.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend segmentVariables = {};

void refuseSegmentVariables(const OMPExecutableDirective &made) {
  if (!isOpenMPTargetExecutionDirective(made.getDirectiveKind()) || !segmentVariables.isOn())
    return;
  for (const auto &capture : made.getCapturedStmt(llvm::omp::OMPD_target)->captures()) {
    const VarDecl *variable = capture.capturesVariable() ? capture.getCapturedVar() : nullptr;
    if (!variable || !isTargetAddressSpace(variable->getType().getAddressSpace()) ||
        toTargetAddressSpace(variable->getType().getAddressSpace()) == 0)
      continue;
    DiagnosticsEngine &diagnostics = variable->getASTContext().getDiagnostics();
    reportError(diagnostics, capture.getLocation(),
                "cannot map %0, which is in a named address space; use a copy of it")
        << variable;
  }
}

} // namespace opencuda::mend
