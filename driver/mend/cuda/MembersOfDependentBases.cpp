// Clang: `f(x)` in a template never calls a member of a base class that depends on a parameter.
// Right: in device code nvcc looks there too, if an argument is dependent and nothing else fits.
// Test: tests/cli/nvcc/device-templates.sh
#include "driver/mend/Mend.h"

#include <clang/Sema/Lookup.h>
#include <clang/Sema/Overload.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend membersOfDependentBases = {};

namespace {

bool findInEnclosingClasses(Sema &sema, LookupResult &members) {
  for (DeclContext *context = sema.CurContext; context; context = context->getParent()) {
    if (context->isRecord() && sema.LookupQualifiedName(members, context))
      return !members.isAmbiguous();
    members.clear();
  }
  return false;
}

bool fitsNoFunction(Sema &sema, UnresolvedLookupExpr &name, ArrayRef<Expr *> arguments) {
  OverloadCandidateSet candidates(name.getNameLoc(), OverloadCandidateSet::CSK_Normal);
  sema.AddOverloadedCallCandidates(&name, arguments, candidates);
  OverloadCandidateSet::iterator best = nullptr;
  return candidates.BestViableFunction(sema, name.getNameLoc(), best) == OR_No_Viable_Function;
}

/// The member that an otherwise undeclared `name` stands for in this call, or an unset result.
ExprResult memberFor(Sema &sema, UnresolvedLookupExpr &name, ArrayRef<Expr *> arguments) {
  LookupResult members(sema, name.getNameInfo(), Sema::LookupOrdinaryName);
  members.suppressDiagnostics();
  if (!findInEnclosingClasses(sema, members) || !fitsNoFunction(sema, name, arguments))
    return {};
  TemplateArgumentListInfo templateArguments;
  name.copyTemplateArgumentsInto(templateArguments);
  return sema.BuildPossibleImplicitMemberExpr(
      CXXScopeSpec(), name.getTemplateKeywordLoc(), members,
      name.hasExplicitTemplateArgs() ? &templateArguments : nullptr, /*S=*/nullptr);
}

} // namespace

REPLACE_IN_CLANG(
    buildCall, &Sema::BuildOverloadedCallExpr,
    "_ZN5clang4Sema23BuildOverloadedCallExprEPNS_5ScopeEPNS_4ExprEPNS_"
    "20UnresolvedLookupExprENS_14SourceLocationEN4llvm15MutableArrayRefIS4_EES7_S4_bb");

ExprResult buildCall(Sema &sema, Scope *scope, Expr *callee, UnresolvedLookupExpr *name,
                     SourceLocation open, MultiExprArg arguments, SourceLocation close,
                     Expr *launch, bool mayCorrectTypo, bool isAddressTaken) {
  if (sema.getLangOpts().CUDA && !launch && name->requiresADL() && name->getNumDecls() == 0 &&
      sema.inTemplateInstantiation() && !sema.isSFINAEContext() && membersOfDependentBases.isOn()) {
    const ExprResult member = memberFor(sema, *name, arguments);
    if (member.isInvalid())
      return member;
    if (member.isUsable())
      return sema.BuildCallExpr(scope, member.get(), open, arguments, close);
  }
  return buildCallInClang(sema, scope, callee, name, open, arguments, close, launch, mayCorrectTypo,
                          isAddressTaken);
}

} // namespace opencuda::mend
