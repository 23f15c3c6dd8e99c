// Clang: maps the data member of a reduction on a combined target construct apart from the other
//   members that the region uses. Copying those back then overwrites the result.
// Right: it is treated as if it were in map(tofrom:) too (OpenMP 5.2, section 17.2), and so travels
//   with the others.
// Test: tests/programs/openmp/captures.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/Directive.h"

#include <clang/AST/DeclOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend reducedMembers = {};

void mapReducedMembers(Directive &directive) {
  if (!isOpenMPTargetExecutionDirective(directive.kind) || !reducedMembers.isOn())
    return;
  llvm::SmallPtrSet<const ValueDecl *, 8> mapped;
  for (OMPMapClause *clause : directive.clauses<OMPMapClause>())
    mapped.insert_range(llvm::map_range(clause->varlist(), variableOf));
  // A map of the whole object names no variable.
  if (mapped.contains(nullptr))
    return;

  llvm::SmallVector<Expr *> members;
  for (OMPReductionClause *clause : directive.clauses<OMPReductionClause>())
    for (Expr *item : clause->varlist())
      if (auto *name = dyn_cast<DeclRefExpr>(item))
        if (auto *standIn = dyn_cast<OMPCapturedExprDecl>(name->getDecl());
            standIn && mapped.insert(variableOf(standIn->getInit())).second)
          members.push_back(standIn->getInit());
  if (!members.empty())
    directive.addMap(OMPC_MAP_tofrom, members);
}

} // namespace opencuda::mend
