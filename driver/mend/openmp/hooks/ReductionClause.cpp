// Follows the parser through the clauses of reductions and scans, item by item.
#include "driver/mend/openmp/hooks/ReductionClause.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Mapping.h"

#include <clang/Parse/Parser.h>

namespace opencuda::mend {

using namespace clang;

REPLACE_IN_CLANG(parseItem, &Parser::ParseAssignmentExpression,
                 "_ZN5clang6Parser25ParseAssignmentExpressionENS_26TypoCorrectionTypeBehaviorE");

ExprResult parseItem(Parser &parser, TypoCorrectionTypeBehavior typos) {
  const ExprResult item = parseItemInClang(parser, typos);
  const Directive *directive = item.isUsable() ? currentDirective() : nullptr;
  switch (directive ? currentClause() : llvm::omp::OMPC_unknown) {
  case llvm::omp::OMPC_reduction:
  case llvm::omp::OMPC_in_reduction:
  case llvm::omp::OMPC_task_reduction:
    putMemberBack(item.get());
    return completeRows(*directive, item.get());
  case llvm::omp::OMPC_inclusive:
  case llvm::omp::OMPC_exclusive:
    putMemberBack(item.get());
    return directive->context->isDependentContext()
               ? deferScanItem(directive->sema.getASTContext(), item.get())
               : item;
  default:
    return item;
  }
}

} // namespace opencuda::mend
