// Clang: if a construct reduces a section of a data member, the constructs inside it use the member
//   itself. It crashes if one of them reduces the section too.
// Right: they use the private copy. That is not done, so such a use is refused. Until the body has
//   been read, the reference that stands for the member is made opaque, which averts the crash.
// Test: tests/cli/openmp-device/nested-member-sections-are-refused.sh
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/DeclOpenMP.h>

#include <set>

namespace opencuda::mend {

using namespace clang;

namespace {

/// Each name with the place of its directive, which does not keep all its clauses in an instance.
thread_local std::set<std::pair<const IdentifierInfo *, SourceLocation>> sections;

Consumer forgetEarlierParse(CompilerInstance &) {
  sections.clear();
  return nullptr;
}

llvm::SmallVector<OMPCapturedExprDecl *> standInsOfSections(const Directive &directive) {
  for (OMPReductionClause *clause : directive.clauses<OMPReductionClause>())
    for (const Expr *item : clause->varlist())
      if (const ValueDecl *base = variableOf(item);
          isa_and_present<FieldDecl, OMPCapturedExprDecl>(base) &&
          isa<ArraySectionExpr, ArraySubscriptExpr>(item))
        sections.emplace(base->getIdentifier(), directive.location);
  llvm::SmallVector<OMPCapturedExprDecl *> standIns;
  if (sections.empty())
    return standIns;
  for (Decl *declaration : directive.context->decls())
    if (auto *standIn = dyn_cast<OMPCapturedExprDecl>(declaration);
        standIn && sections.contains({standIn->getIdentifier(), directive.location}))
      standIns.push_back(standIn);
  return standIns;
}

/// Directly, or through a stand-in other than `own`.
const ValueDecl *memberNamedBy(const Expr &use, const OMPCapturedExprDecl &own) {
  if (const auto *name = dyn_cast<DeclRefExpr>(&use))
    if (const auto *other = dyn_cast<OMPCapturedExprDecl>(name->getDecl()); other && other != &own)
      return variableOf(other->getInit());
  return isa<MemberExpr>(use) ? variableOf(&use) : nullptr;
}

} // namespace

extern const Mend nestedMemberSections = {.watch = forgetEarlierParse};

void hideReducedMembers(const Directive &directive) {
  for (OMPCapturedExprDecl *standIn : standInsOfSections(directive))
    if (Expr *member = standIn->getInit(); isa<MemberExpr>(member) && nestedMemberSections.isOn())
      standIn->setInit(new (standIn->getASTContext()) OpaqueValueExpr(
          member->getExprLoc(), member->getType(), VK_LValue, OK_Ordinary, member));
}

void refuseNestedMembers(const Directive &directive, const Stmt *body) {
  for (OMPCapturedExprDecl *standIn : standInsOfSections(directive)) {
    const auto *opaque = dyn_cast<OpaqueValueExpr>(standIn->getInit());
    if (!opaque)
      continue;
    standIn->setInit(opaque->getSourceExpr());
    const auto refuse = [&](const Stmt &code) {
      const auto *use = dyn_cast<Expr>(&code);
      if (!use || memberNamedBy(*use, *standIn) != variableOf(standIn->getInit()))
        return false;
      DiagnosticsEngine &diagnostics = standIn->getASTContext().getDiagnostics();
      reportError(diagnostics, use->getExprLoc(),
                  "a nested construct cannot use the data member %0 while a section of "
                  "it is reduced; reduce through a local pointer instead")
          << standIn;
      return true;
    };
    contains(body, [&](const Stmt &code) {
      return isa<OMPExecutableDirective>(code) && contains(&code, refuse);
    });
  }
}

} // namespace opencuda::mend
