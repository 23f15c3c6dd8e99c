// Clang: passes small scalars to a region by value, also where that cannot work. A `float _Complex`
//   gives invalid code for a GPU's parallel region, and a `declare target` variable that a clause
//   names is parted from its copy on the device.
// Right: these are passed by reference, as larger types are.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"

#include <clang/AST/Attr.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend referenceCaptures = {};

REPLACE_IN_CLANG(isCapturedByReference, &SemaOpenMP::isOpenMPCapturedByRef,
                 "_ZNK5clang10SemaOpenMP21isOpenMPCapturedByRefEPKNS_9ValueDeclEjj");

bool isCapturedByReference(const SemaOpenMP &sema, const ValueDecl *variable, unsigned level,
                           unsigned captureLevel) {
  const QualType type = variable->getType().getNonReferenceType();
  const bool isOnDevice =
      OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable).has_value();
  return isCapturedByReferenceInClang(sema, variable, level, captureLevel) ||
         (referenceCaptures.isOn() &&
          (type->isAnyComplexType() || (isOnDevice && !type->isPointerType())));
}

} // namespace opencuda::mend
