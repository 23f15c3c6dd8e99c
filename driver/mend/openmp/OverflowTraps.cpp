// Clang: with -ftrapv, gives all checks of a function one block that traps. On the device it writes
//   a reduction's helpers in the middle of their parent, so they branch to the parent's block.
// Right: a branch stays in its function. Each check on the device gets a block of its own.
// Test: tests/cli/openmp-device/host-flags-leave-regions-alone.sh
#include "driver/mend/Mend.h"

#include <clang/Frontend/CompilerInstance.h>

namespace opencuda::mend {
namespace {

bool isDevicePass = false;

void notePass(const Pass &pass) { isDevicePass = pass.compiler.getLangOpts().OpenMPIsTargetDevice; }

} // namespace

extern const Mend overflowTraps = {.prepare = notePass};

/// Clang does not install the headers of its code generator.
struct FunctionGenerator;
struct TrapReason;
using EmitTrapCheck = void (*)(FunctionGenerator &, llvm::Value *, int, bool, const TrapReason *);

REPLACE_IN_CLANG(
    emitTrapCheck, EmitTrapCheck(),
    "_ZN5clang7CodeGen15CodeGenFunction13EmitTrapCheckEPN4llvm5ValueE16SanitizerHandler"
    "bPKNS0_10TrapReasonE");

void emitTrapCheck(FunctionGenerator &generator, llvm::Value *holds, int kind, bool ownBlock,
                   const TrapReason *reason) {
  emitTrapCheckInClang(generator, holds, kind, ownBlock || isDevicePass, reason);
}

} // namespace opencuda::mend
