// Clang: refuses a member of a call's result or of a temporary in a target region, as in at(i).x.
//   It tries each member access as an item of an implicit map clause, and reports the failure.
// Right: such an access is no list item, and Clang goes on correctly after the failure. It is not
//   reported.
// Test: tests/programs/openmp/host_members_of_results.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/cuda/Hooks.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/Basic/DiagnosticSema.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend membersOfResults = {};

using Report = SemaBase::SemaDiagnosticBuilder;

REPLACE_IN_CLANG(startReport,
                 static_cast<Report (SemaBase::*)(SourceLocation, unsigned)>(&SemaBase::Diag),
                 "_ZN5clang8SemaBase4DiagENS_14SourceLocationEj");

Report startReport(SemaBase &sema, SourceLocation location, unsigned id) {
  // The second is the wording for OpenMP 4.5.
  if ((id == diag::err_omp_non_lvalue_in_map_or_motion_clauses ||
       id == diag::err_omp_expected_named_var_member_or_array_expression) &&
      currentClause() == llvm::omp::OMPC_unknown && currentDirective() && membersOfResults.isOn())
    return {Report::K_Nop, location, id, nullptr, sema.SemaRef};
  if (isNeedlessWarning(sema.SemaRef, id))
    return {Report::K_Nop, location, id, nullptr, sema.SemaRef};
  return startReportInClang(sema, location, id);
}

} // namespace opencuda::mend
