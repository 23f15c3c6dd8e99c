// Clang: passes small scalars to a region by value, also where that cannot work. A `float _Complex`
//   or a reference to a pointer gives invalid code for a GPU's parallel region. A `declare target`
//   variable that a clause names is parted from its copy on the device. Of a reference to a scalar
//   of 16 bytes, only half is passed.
// Right: these are passed by reference, as larger types are.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend referenceCaptures = {};

static bool isParallelRegion(unsigned level, unsigned captureLevel) {
  const Directive *directive = currentDirective();
  while (directive && directive->level > level)
    directive = directive->parent;
  llvm::SmallVector<OpenMPDirectiveKind> regions;
  if (directive)
    getOpenMPCaptureRegions(regions, directive->kind);
  return captureLevel < regions.size() && regions[captureLevel] == llvm::omp::OMPD_parallel;
}

REPLACE_IN_CLANG(isCapturedByReference, &SemaOpenMP::isOpenMPCapturedByRef,
                 "_ZNK5clang10SemaOpenMP21isOpenMPCapturedByRefEPKNS_9ValueDeclEjj");

bool isCapturedByReference(const SemaOpenMP &sema, const ValueDecl *variable, unsigned level,
                           unsigned captureLevel) {
  const QualType type = variable->getType().getNonReferenceType();
  const ASTContext &context = variable->getASTContext();
  const bool isWide = type->isScalarType() && !type->isDependentType() &&
                      !type->isIncompleteType() &&
                      context.getTypeSize(type) > context.getTypeSize(context.VoidPtrTy);
  const bool needsReference =
      type->isPointerType()
          ? variable->getType()->isReferenceType() && isParallelRegion(level, captureLevel)
          : isWide || type->isAnyComplexType() || isDeclaredForTarget(variable);
  return isCapturedByReferenceInClang(sema, variable, level, captureLevel) ||
         (needsReference && referenceCaptures.isOn());
}

} // namespace opencuda::mend
