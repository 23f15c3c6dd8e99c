// Clang: accepts `groupprivate` and ignores it, so all teams share one variable.
// Right: on the device each team has its own, as with `allocate` and omp_pteam_mem_alloc.
// Test: tests/programs/openmp/team_storage.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/sharing/HostTeamCopies.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ASTMutationListener.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend groupPrivate = {};

namespace {

void giveToEachTeam(VarDecl &variable, ASTContext &context) {
  if (!variable.hasAttr<OMPAllocateDeclAttr>())
    variable.addAttr(
        OMPAllocateDeclAttr::CreateImplicit(context, OMPAllocateDeclAttr::OMPPTeamMemAlloc,
                                            /*Allocator=*/nullptr, /*Alignment=*/nullptr));
  // A region would otherwise map the host's variable, and use that.
  if (OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(&variable))
    return;
  auto *onDevice = OMPDeclareTargetDeclAttr::CreateImplicit(
      context, OMPDeclareTargetDeclAttr::MT_Enter, OMPDeclareTargetDeclAttr::DT_Any,
      /*IndirectExpr=*/nullptr, /*Indirect=*/false, /*Level=*/0);
  variable.addAttr(onDevice);
  if (ASTMutationListener *listener = context.getASTMutationListener())
    listener->DeclarationMarkedOpenMPDeclareTarget(&variable, onDevice);
}

} // namespace

REPLACE_IN_CLANG(makeGroupPrivate, &OMPGroupPrivateDecl::Create,
                 "_ZN5clang19OMPGroupPrivateDecl6CreateERNS_10ASTContextEPNS_11DeclContextENS_"
                 "14SourceLocationEN4llvm8ArrayRefIPNS_4ExprEEE");

OMPGroupPrivateDecl *makeGroupPrivate(ASTContext &context, DeclContext *owner,
                                      SourceLocation location, ArrayRef<Expr *> items) {
  if (groupPrivate.isOn())
    for (Expr *item : items) {
      auto &variable = *cast<VarDecl>(cast<DeclRefExpr>(item)->getDecl());
      giveToEachTeam(variable, context);
      giveToHostTeams(variable);
    }
  return makeGroupPrivateInClang(context, owner, location, items);
}

} // namespace opencuda::mend
