// Clang: does not have a taskloop capture most firstprivate variables. It crashes where the tasks
//   need the original: to copy an array of structures in C++, or for the bounds of a reduced
//   section.
// Right: the loop captures those.
// Test: tests/programs/openmp/taskloop_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/AST/ExprOpenMP.h>
#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend taskloopCaptures = {};

namespace {

/// Has the open region of a taskloop capture the firstprivate variables that `code` names, if
/// `isNeeded` holds for their type.
void captureOriginals(const Stmt *code, llvm::function_ref<bool(QualType)> isNeeded) {
  const Directive *directive = currentDirective();
  if (!directive || !isOpenMPTaskLoopDirective(directive->kind) ||
      directive->context->isDependentContext() || !taskloopCaptures.isOn())
    return;
  SemaOpenMP &sema = directive->sema;
  sema::CapturedRegionScopeInfo *region = sema.SemaRef.getCurCapturedRegion();
  if (!region || region->OpenMPLevel != directive->level)
    return;
  contains(code, [&](const Stmt &part) {
    const auto *name = dyn_cast<DeclRefExpr>(&part);
    if (!name || name->isNonOdrUse() || !isa<VarDecl>(name->getDecl()) ||
        !isNeeded(name->getType()))
      return false;
    auto *variable = const_cast<VarDecl *>(cast<VarDecl>(name->getDecl())->getCanonicalDecl());
    if (!region->isCaptured(variable) &&
        !region->TheCapturedDecl->Encloses(variable->getDeclContext()) &&
        (variable->hasLocalStorage() || sema.isOpenMPCapturedDecl(variable)) &&
        sema.isOpenMPPrivateDecl(variable, region->OpenMPLevel, region->OpenMPCaptureLevel) ==
            llvm::omp::OMPC_firstprivate)
      region->addCapture(variable, /*isBlock=*/false, /*isByref=*/true, /*isNested=*/false,
                         name->getLocation(), {},
                         sema.getASTContext().getLValueReferenceType(name->getType()),
                         /*Invalid=*/false);
    return false;
  });
}

} // namespace

void captureCopiedArrays(const Stmt *code) {
  captureOriginals(code, [](QualType type) {
    return type->isConstantArrayType() && type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  });
}

REPLACE_IN_CLANG(
    markUses, &Sema::MarkDeclarationsReferencedInExpr,
    "_ZN5clang4Sema32MarkDeclarationsReferencedInExprEPNS_4ExprEbN4llvm8ArrayRefIPKS1_EE");

/// Clang calls this for each private or reduced item, just before it closes the region.
void markUses(Sema &sema, Expr *item, bool skipsLocals, ArrayRef<const Expr *> stops) {
  markUsesInClang(sema, item, skipsLocals, stops);
  if (isa<ArraySectionExpr, ArraySubscriptExpr>(item))
    captureOriginals(item, [](QualType type) { return type->isScalarType(); });
  else
    captureCopiedArrays(item);
}

} // namespace opencuda::mend
