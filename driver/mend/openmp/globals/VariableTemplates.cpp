// Clang: passes over a variable template between `declare target` and its end, so the device has no
//   copy of its instances.
// Right: the directive holds for every declaration there, and an instance inherits it.
// Test: tests/programs/openmp/private_variables.cpp
#include "driver/mend/Mend.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend variableTemplates = {};

REPLACE_IN_CLANG(markDeclaration, &SemaOpenMP::checkDeclIsAllowedInOpenMPTarget,
                 "_ZN5clang10SemaOpenMP32checkDeclIsAllowedInOpenMPTargetEPNS_4ExprEPNS_4DeclENS_"
                 "14SourceLocationE");

void markDeclaration(SemaOpenMP &sema, Expr *use, Decl *declaration, SourceLocation location) {
  if (auto *pattern = dyn_cast_or_null<VarTemplateDecl>(declaration);
      pattern && !use && variableTemplates.isOn())
    declaration = pattern->getTemplatedDecl();
  markDeclarationInClang(sema, use, declaration, location);
}

} // namespace opencuda::mend
