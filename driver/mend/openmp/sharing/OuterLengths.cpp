// Clang: crashes on an array of variable length that is private to an inner construct, if the
//   constructs around that one do not use the array. They do not pass its length on.
// Right: each construct between the array's declaration and its use captures the length.
// Test: tests/programs/openmp/inner_private_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend outerLengths = {};

void captureLengthsOf(const CapturedStmt &inner, const Directive &outer) {
  Sema &sema = outer.sema.SemaRef;
  sema::CapturedRegionScopeInfo *region = sema.getCurCapturedRegion();
  if (!region || !outerLengths.isOn())
    return;
  for (const FieldDecl *field : inner.getCapturedRecordDecl()->fields())
    if (const VariableArrayType *array = field->getCapturedVLAType();
        array && !region->isVLATypeCaptured(array))
      if (const SourceLocation length = array->getSizeExpr()->getExprLoc();
          length.isValid() && sema.SourceMgr.isBeforeInTranslationUnit(length, outer.location))
        region->addVLATypeCapture(length, array, sema.Context.getSizeType());
}

} // namespace opencuda::mend
