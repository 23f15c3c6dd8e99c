// Clang: crashes on a lastprivate data member in a member template or generic lambda, if the class
//   is no template. It takes the item for one that is finished.
// Right: the item waits for the instance, as one of a dependent type does.
// Test: tests/programs/openmp/member_items.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/LastprivateClause.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend lastprivateMembers = {};

void deferMember(Expr &item) {
  // Outside templates, a reference of Clang's has taken the member's place by now.
  if (isa<MemberExpr>(item) && lastprivateMembers.isOn())
    item.setDependence(item.getDependence() | ExprDependence::ValueInstantiation);
}

} // namespace opencuda::mend
