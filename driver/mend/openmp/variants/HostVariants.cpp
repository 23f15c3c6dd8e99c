// Clang: before OpenMP 5.2, refuses a call on the host of a `device_type(nohost)` function, even if
//   the call goes to a variant for the host.
// Right: the function itself is not called, so the host needs no version of it.
// Test: tests/programs/openmp/chosen_variants.c
#include "driver/mend/Mend.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/SemaOpenMP.h>
#include <llvm/Frontend/OpenMP/OMPContext.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend hostVariants = {};

namespace {

bool hasVariantForHost(const FunctionDecl &function) {
  ASTContext &tree = function.getASTContext();
  const llvm::omp::OMPContext host(/*IsDeviceCompilation=*/false, tree.getTargetInfo().getTriple(),
                                   llvm::Triple(), /*DeviceNum=*/-1);
  for (const FunctionDecl *declaration : function.redecls())
    for (const auto *variant : declaration->specific_attrs<OMPDeclareVariantAttr>()) {
      llvm::omp::VariantMatchInfo match;
      variant->getTraitInfos()->getAsVariantMatchInfo(tree, match);
      if (isVariantApplicableInContext(match, host))
        return true;
    }
  return false;
}

} // namespace

REPLACE_IN_CLANG(checkCallee, &SemaOpenMP::finalizeOpenMPDelayedAnalysis,
                 "_ZN5clang10SemaOpenMP29finalizeOpenMPDelayedAnalysisEPKNS_12FunctionDeclES3_NS_"
                 "14SourceLocationE");

void checkCallee(SemaOpenMP &sema, const FunctionDecl *caller, const FunctionDecl *callee,
                 SourceLocation location) {
  if (sema.getLangOpts().OpenMPIsTargetDevice ||
      OMPDeclareTargetDeclAttr::getDeviceType(callee->getMostRecentDecl()) !=
          OMPDeclareTargetDeclAttr::DT_NoHost ||
      !hostVariants.isOn() || !hasVariantForHost(*callee))
    checkCalleeInClang(sema, caller, callee, location);
}

} // namespace opencuda::mend
