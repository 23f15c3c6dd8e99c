// Clang: passes a pointer that is one past the end of mapped data with its host value, so a loop
//   from `begin` to `end` runs away.
// Right: it points past the device's copy. The address may as well be that of an unmapped
// neighbour,
//   which must be kept, so the runtime does this only for the pointers that are marked here.
// Test: tests/programs/openmp/indirect_data.cpp
#include "offload/abi/EndPointers.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Launches.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend endPointers = {};

namespace {

/// Whether the code compares the pointer, steps back from it, or gives it to a function that may.
bool usesAsEnd(const Stmt &code, const VarDecl *pointer) {
  const auto isPointer = [&](const Stmt *operand) {
    const auto *name = dyn_cast<DeclRefExpr>(cast<Expr>(operand)->IgnoreParenImpCasts());
    return name && name->getDecl()->getCanonicalDecl() == pointer;
  };
  if (const auto *operation = dyn_cast<BinaryOperator>(&code))
    return (operation->isComparisonOp() ||
            llvm::is_contained({BO_Sub, BO_SubAssign}, operation->getOpcode())) &&
           llvm::any_of(code.children(), isPointer);
  if (const auto *operation = dyn_cast<UnaryOperator>(&code))
    return operation->isDecrementOp() && isPointer(operation->getSubExpr());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&code)) {
    const auto *sign = dyn_cast<UnaryOperator>(element->getIdx()->IgnoreParenImpCasts());
    return sign && sign->getOpcode() == UO_Minus && isPointer(element->getBase());
  }
  // A variadic function most likely prints it.
  const auto *call = dyn_cast<CallExpr>(&code);
  return call && !(call->getDirectCallee() && call->getDirectCallee()->isVariadic()) &&
         llvm::any_of(call->arguments(), isPointer);
}

} // namespace

void markEndPointers(Launch &launch) {
  const CapturedStmt &region = *launch.target.getCapturedStmt(llvm::omp::OMPD_target);
  for (const auto [number, capture] : llvm::enumerate(region.captures())) {
    const VarDecl *pointer = capture.capturesVariableByCopy() ? capture.getCapturedVar() : nullptr;
    if (pointer && pointer->getType().getNonReferenceType()->isPointerType() &&
        contains(&region, [&](const Stmt &code) { return usesAsEnd(code, pointer); }) &&
        endPointers.isOn())
      launch.entries.Types[launch.placeOfCapture(number)] |=
          llvm::omp::OpenMPOffloadMappingFlags(device::mayBeEndFlag);
  }
}

} // namespace opencuda::mend
