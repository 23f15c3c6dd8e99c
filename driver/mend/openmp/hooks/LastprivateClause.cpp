// Calls the steps of the mends of `lastprivate`, which need the same function of Clang's.
#include "driver/mend/openmp/hooks/LastprivateClause.h"

#include "driver/mend/Mend.h"

#include <clang/AST/OpenMPClause.h>

namespace opencuda::mend {

using namespace clang;

REPLACE_IN_CLANG(createLastprivate, &OMPLastprivateClause::Create,
                 "_ZN5clang20OMPLastprivateClause6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
                 "S4_N4llvm8ArrayRefIPNS_4ExprEEES9_S9_S9_NS_25OpenMPLastprivateModifierES4_S4_PNS_"
                 "4StmtES8_");

OMPLastprivateClause *createLastprivate(const ASTContext &context, SourceLocation start,
                                        SourceLocation open, SourceLocation end,
                                        ArrayRef<Expr *> items, ArrayRef<Expr *> sources,
                                        ArrayRef<Expr *> destinations, ArrayRef<Expr *> assignments,
                                        OpenMPLastprivateModifier modifier,
                                        SourceLocation modifierLocation, SourceLocation colon,
                                        Stmt *before, Expr *after) {
  llvm::SmallVector<Expr *> copies(assignments);
  for (auto [item, source, destination, copy] : llvm::zip(items, sources, destinations, copies))
    copy = assignEveryElement(*item, source, destination, copy);
  return createLastprivateInClang(context, start, open, end, items, sources, destinations, copies,
                                  modifier, modifierLocation, colon, before, after);
}

} // namespace opencuda::mend
