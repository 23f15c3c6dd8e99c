// Clang: refuses a section with no length, such as a[2:], as the outermost one in `target update`.
// Right: it reaches to the end of the array, as in any other clause. It gets that length.
// Test: tests/programs/openmp/host_strided_update.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Expressions.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/mapping/ShapedSections.h"

#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaOpenMP.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend updateLengths = {};

REPLACE_IN_CLANG(makeSection, &SemaOpenMP::ActOnOMPArraySectionExpr,
                 "_ZN5clang10SemaOpenMP24ActOnOMPArraySectionExprEPNS_4ExprENS_14SourceLocationES2_"
                 "S3_S3_S2_S2_S3_");

ExprResult makeSection(SemaOpenMP &sema, Expr *base, SourceLocation open, Expr *lower,
                       SourceLocation colon, SourceLocation secondColon, Expr *length, Expr *step,
                       SourceLocation close) {
  base = shapeAsArray(sema.getASTContext(), base);
  const ExprResult result =
      makeSectionInClang(sema, base, open, lower, colon, secondColon, length, step, close);
  auto *section = dyn_cast_or_null<ArraySectionExpr>(result.get());
  if (!section || length || colon.isInvalid() || section->isInstantiationDependent() ||
      (currentClause() != llvm::omp::OMPC_to && currentClause() != llvm::omp::OMPC_from) ||
      isa<ArraySectionExpr>(base->IgnoreParenImpCasts()) || !updateLengths.isOn())
    return result;
  length = Expressions(sema.getASTContext(), colon).defaultLength(*section);
  return makeSectionInClang(sema, base, open, lower, colon, secondColon, length, step, close);
}

} // namespace opencuda::mend
