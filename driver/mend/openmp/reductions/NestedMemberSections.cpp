// Clang: if a construct reduces a section of a data member, the constructs inside it use the member
//   itself. It crashes if one of them reduces the section too.
// Right: they use the private copy. Until the body has been read, the reference that stands for the
//   member hides what it refers to, and so is an ordinary variable.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"
#include "driver/mend/openmp/hooks/Mapping.h"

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

} // namespace

extern const Mend nestedMemberSections = {.watch = forgetEarlierParse};

void hideReducedMembers(const Directive &directive) {
  for (OMPCapturedExprDecl *standIn : standInsOfSections(directive))
    if (Expr *member = standIn->getInit(); isa<MemberExpr>(member) && nestedMemberSections.isOn())
      standIn->setInit(new (standIn->getASTContext()) OpaqueValueExpr(
          member->getExprLoc(), member->getType(), VK_LValue, OK_Ordinary, member));
}

VarDecl *copyOfReducedMember(const ValueDecl *member) {
  if (!isa<FieldDecl>(member))
    return nullptr;
  for (const Directive *directive = currentDirective(); directive; directive = directive->parent) {
    // Earlier directives in the same place may have left theirs.
    const auto standIns = standInsOfSections(*directive);
    for (OMPCapturedExprDecl *standIn : llvm::reverse(standIns))
      if (const auto *opaque = dyn_cast<OpaqueValueExpr>(standIn->getInit());
          opaque && variableOf(opaque->getSourceExpr()) == member)
        return standIn;
  }
  return nullptr;
}

void restoreReducedMembers(const Directive &directive) {
  for (OMPCapturedExprDecl *standIn : standInsOfSections(directive))
    if (const auto *opaque = dyn_cast<OpaqueValueExpr>(standIn->getInit()))
      standIn->setInit(opaque->getSourceExpr());
}

} // namespace opencuda::mend
