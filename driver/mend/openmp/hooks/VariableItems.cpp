#include "driver/mend/openmp/hooks/VariableItems.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"

namespace opencuda::mend {

using namespace clang;

OMPClause *withFixedLengths(OpenMPClauseKind kind, ArrayRef<Expr *> items,
                            llvm::function_ref<OMPClause *()> makeClause) {
  const Directive *directive = currentDirective();
  const bool isInTask = directive && isOpenMPTaskingDirective(directive->kind);
  if (!(kind == llvm::omp::OMPC_private && isInTask && areTaskItemsMended()) &&
      !(kind == llvm::omp::OMPC_copyprivate && areBroadcastsMended()))
    return makeClause();
  llvm::SmallVector<std::pair<ValueDecl *, QualType>> disguised;
  for (Expr *item : items)
    if (auto *name = dyn_cast<DeclRefExpr>(item->IgnoreParens()); name && hasVariableLength(name)) {
      ValueDecl *variable = name->getDecl();
      const ASTContext &context = variable->getASTContext();
      disguised.emplace_back(variable, variable->getType());
      variable->setType(context.getConstantArrayType(context.getBaseElementType(name->getType()),
                                                     llvm::APInt(64, 1), nullptr,
                                                     ArraySizeModifier::Normal, 0));
    }
  OMPClause *clause = makeClause();
  for (auto [variable, type] : llvm::reverse(disguised))
    variable->setType(type);
  return clause;
}

REPLACE_IN_CLANG(instantiatePrivate, &SemaOpenMP::ActOnOpenMPPrivateClause,
                 "_ZN5clang10SemaOpenMP24ActOnOpenMPPrivateClauseEN4llvm8ArrayRefIPNS_4ExprEEENS_"
                 "14SourceLocationES6_S6_");
REPLACE_IN_CLANG(instantiateCopyprivate, &SemaOpenMP::ActOnOpenMPCopyprivateClause,
                 "_ZN5clang10SemaOpenMP28ActOnOpenMPCopyprivateClauseEN4llvm8ArrayRefIPNS_"
                 "4ExprEEENS_14SourceLocationES6_S6_");

OMPClause *instantiatePrivate(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                              SourceLocation b, SourceLocation c) {
  return withFixedLengths(llvm::omp::OMPC_private, items,
                          [&] { return instantiatePrivateInClang(sema, items, a, b, c); });
}

OMPClause *instantiateCopyprivate(SemaOpenMP &sema, ArrayRef<Expr *> items, SourceLocation a,
                                  SourceLocation b, SourceLocation c) {
  return withFixedLengths(llvm::omp::OMPC_copyprivate, items,
                          [&] { return instantiateCopyprivateInClang(sema, items, a, b, c); });
}

void HiddenItems::hide(Expr **start, unsigned &itemCount, unsigned listCount, Test test) {
  const Lists &lists = changed_.emplace_back(
      Lists{start, &itemCount, itemCount, {start, start + size_t{itemCount} * listCount}});
  Expr **next = start;
  for (const auto [index, expression] : llvm::enumerate(lists.full))
    if (!test(lists.full[index % lists.fullCount]))
      *next++ = expression;
  itemCount = (next - start) / listCount;
}

HiddenItems::~HiddenItems() {
  for (const Lists &lists : changed_) {
    llvm::copy(lists.full, lists.start);
    *lists.itemCount = lists.fullCount;
  }
}

Expr *firstElementOf(const Expressions &make, Expr *array) {
  return make.addressAs(make.context.getBaseElementType(array->getType()), array);
}

Stmt *copyElements(const Expressions &make, QualType array, Expr *to, Expr *from,
                   const ElementCopy &copy) {
  ASTContext &context = make.context;
  // The clause's variables become references to the elements.
  const auto variableIn = [](const Expr *name) {
    return const_cast<VarDecl *>(cast<VarDecl>(cast<DeclRefExpr>(name)->getDecl()));
  };
  VarDecl *counter = make.variable(variableIn(copy.source)->getDeclContext(), make.number(0));
  const auto bind = [&](const Expr *name, Expr *first) {
    VarDecl *element = variableIn(name);
    element->setType(context.getLValueReferenceType(name->getType()));
    element->setInit(make.subscript(first, make.nameOf(counter)));
    return make.declaration(element);
  };
  return new (context)
      ForStmt(context, make.declaration(counter),
              make.arithmetic(make.nameOf(counter), BO_LT, make.elementsOf(array)), nullptr,
              make.assignment(make.nameOf(counter),
                              make.arithmetic(make.nameOf(counter), BO_Add, make.number(1))),
              make.block({bind(copy.destination, to), bind(copy.source, from),
                          const_cast<Expr *>(copy.assignment)}),
              make.location, make.location, make.location);
}

} // namespace opencuda::mend
