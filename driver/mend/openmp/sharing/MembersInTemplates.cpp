// Clang: in an instance of a member template or generic lambda, keeps `this->member` as it was if
//   the class is no template. The body then uses the member itself, and not its private copy.
// Right: inside a directive each use is looked at again, as it is in a class template.
// Test: tests/programs/openmp/captures.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend membersInTemplates = {};

REPLACE_IN_CLANG(mustRebuildMember, &SemaOpenMP::isOpenMPRebuildMemberExpr,
                 "_ZN5clang10SemaOpenMP25isOpenMPRebuildMemberExprEPNS_9ValueDeclE");

bool mustRebuildMember(SemaOpenMP &sema, ValueDecl *member) {
  return (isa<FieldDecl>(member) && currentDirective() && membersInTemplates.isOn()) ||
         mustRebuildMemberInClang(sema, member);
}

} // namespace opencuda::mend
