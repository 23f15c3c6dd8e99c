// Clang: crashes on `(*this).member` in a target region, where it looks for the variable that the
//   member is a part of.
// Right: it is the same as `this->member`, and is read as that.
// Test: tests/programs/openmp/this_object.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend dereferencedThis = {};

REPLACE_IN_CLANG(
    accessMember, &Sema::ActOnMemberAccessExpr,
    "_ZN5clang4Sema21ActOnMemberAccessExprEPNS_5ScopeEPNS_4ExprENS_14SourceLocationENS_"
    "3tok9TokenKindERNS_12CXXScopeSpecES5_RNS_13UnqualifiedIdEPNS_4DeclE");

ExprResult accessMember(Sema &sema, Scope *scope, Expr *base, SourceLocation location,
                        tok::TokenKind access, CXXScopeSpec &qualifier,
                        SourceLocation templateKeyword, UnqualifiedId &member, Decl *objectiveC) {
  if (auto *object = dyn_cast<UnaryOperator>(base->IgnoreParens());
      object && object->getOpcode() == UO_Deref && access == tok::period &&
      isa<CXXThisExpr>(object->getSubExpr()->IgnoreParens()) && currentDirective() &&
      dereferencedThis.isOn()) {
    base = object->getSubExpr();
    access = tok::arrow;
  }
  return accessMemberInClang(sema, scope, base, location, access, qualifier, templateKeyword,
                             member, objectiveC);
}

} // namespace opencuda::mend
