// Clang: an instance keeps the template's expression for a global variable, though its clauses may
//   only now make that variable private. A `declare target` variable in a reduction is then updated
//   in place, by all threads at once.
// Right: the expression names the private copy.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend globalsInInstances = {};

REPLACE_IN_CLANG(markKeptName, &Sema::MarkDeclRefReferenced,
                 "_ZN5clang4Sema21MarkDeclRefReferencedEPNS_11DeclRefExprEPKNS_4ExprE");

/// All instances share the expression, and they also have the same clauses.
void markKeptName(Sema &sema, DeclRefExpr *name, const Expr *base) {
  auto *variable = dyn_cast<VarDecl>(name->getDecl());
  if (variable && variable->hasGlobalStorage() && !name->isNonOdrUse() && currentDirective() &&
      sema.inTemplateInstantiation() && globalsInInstances.isOn() &&
      sema.NeedToCaptureVariable(variable, name->getLocation()))
    name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = true;
  markKeptNameInClang(sema, name, base);
}

} // namespace opencuda::mend
