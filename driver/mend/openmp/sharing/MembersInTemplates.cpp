// Clang: in a member template or generic lambda, takes `this->member` for finished if the class is
//   no template. Many clauses crash on it, and an instance's body uses the member itself, and not
//   its private copy.
// Right: as in a class template, such an item waits for the instance, where each use inside a
//   directive is looked at again.
// Test: tests/programs/openmp/captures.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/AST/ExprCXX.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend membersInTemplates = {};

REPLACE_IN_CLANG(mustRebuildMember, &SemaOpenMP::isOpenMPRebuildMemberExpr,
                 "_ZN5clang10SemaOpenMP25isOpenMPRebuildMemberExprEPNS_9ValueDeclE");

bool mustRebuildMember(SemaOpenMP &sema, ValueDecl *member) {
  return (isa<FieldDecl>(member) && currentDirective() && membersInTemplates.isOn()) ||
         mustRebuildMemberInClang(sema, member);
}

REPLACE_IN_CLANG(makeMember, &MemberExpr::Create,
                 "_ZN5clang10MemberExpr6CreateERKNS_10ASTContextEPNS_4ExprEbNS_14SourceLocationENS_"
                 "22NestedNameSpecifierLocES6_PNS_9ValueDeclENS_14DeclAccessPairENS_"
                 "19DeclarationNameInfoEPKNS_24TemplateArgumentListInfoENS_8QualTypeENS_"
                 "13ExprValueKindENS_14ExprObjectKindENS_15NonOdrUseReasonE");

MemberExpr *makeMember(const ASTContext &context, Expr *base, bool isArrow, SourceLocation dot,
                       NestedNameSpecifierLoc qualifier, SourceLocation keyword, ValueDecl *member,
                       DeclAccessPair found, DeclarationNameInfo name,
                       const TemplateArgumentListInfo *arguments, QualType type,
                       ExprValueKind valueKind, ExprObjectKind objectKind, NonOdrUseReason use) {
  MemberExpr *made = makeMemberInClang(context, base, isArrow, dot, qualifier, keyword, member,
                                       found, name, arguments, type, valueKind, objectKind, use);
  const Directive *directive =
      currentClause() == llvm::omp::OMPC_unknown ? nullptr : currentDirective();
  if (directive && directive->context->isDependentContext() && isa<FieldDecl>(member) &&
      isa<CXXThisExpr>(base->IgnoreParenImpCasts()) && membersInTemplates.isOn())
    made->setDependence(made->getDependence() | ExprDependence::ValueInstantiation);
  return made;
}

} // namespace opencuda::mend
