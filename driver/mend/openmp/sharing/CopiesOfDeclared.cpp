// Clang: a construct in a target region uses a `declare target` variable itself, though an outer
//   construct of the region has made that name private.
// Right: it uses the outer construct's copy. While its body is read, the variable is an ordinary
//   global.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/CapturedRegions.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/AST/Attr.h>
#include <llvm/ADT/SetVector.h>

#include <map>

namespace opencuda::mend {

using namespace clang;

namespace {

using Variables = llvm::SmallSetVector<const VarDecl *, 2>;

/// By the place of their directive, which does not keep all its clauses in an instance.
thread_local std::map<SourceLocation, Variables> copies;

struct Hidden {
  const Directive *directive;
  VarDecl *variable;
  OMPDeclareTargetDeclAttr *attribute;
};

thread_local std::vector<Hidden> hidden;

Consumer forgetEarlierParse(CompilerInstance &) {
  copies.clear();
  hidden.clear();
  return nullptr;
}

const Variables &copiesOf(const Directive &directive) {
  Variables &variables = copies[directive.location];
  for (OMPClause *clause : directive.written)
    if (isa_and_present<OMPPrivateClause, OMPFirstprivateClause, OMPLastprivateClause,
                        OMPLinearClause, OMPReductionClause>(clause))
      for (Stmt *item : clause->children())
        if (const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(cast<Expr>(item)));
            variable && variable->isFileVarDecl())
          variables.insert(variable);
  return variables;
}

} // namespace

extern const Mend copiesOfDeclared = {.watch = forgetEarlierParse};

/// The copies of the directives further out are hidden already.
void hideCopiedDeclarations(const Directive &directive) {
  if (!isInTarget(directive.parent) || !copiesOfDeclared.isOn())
    return;
  Variables variables = copiesOf(*directive.parent);
  // The reductions of a `loop` are added to its `teams` afterwards.
  if (directive.kind == llvm::omp::OMPD_loop && isOpenMPTeamsDirective(directive.parent->kind))
    variables.insert_range(copiesOf(directive));
  for (const VarDecl *copied : variables)
    for (VarDecl *variable : copied->redecls()) {
      for (auto *attribute : variable->specific_attrs<OMPDeclareTargetDeclAttr>())
        hidden.push_back({&directive, variable, attribute});
      variable->dropAttr<OMPDeclareTargetDeclAttr>();
    }
}

void restoreDeclarations(const Directive &directive) {
  const auto isOwn = [&](const Hidden &each) { return each.directive == &directive; };
  for (const Hidden &each : llvm::make_filter_range(hidden, isOwn))
    each.variable->addAttr(each.attribute);
  std::erase_if(hidden, isOwn);
}

bool isDeclaredForTarget(const ValueDecl *variable) {
  return OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable) ||
         llvm::any_of(hidden, [&](const Hidden &each) {
           return declaresSameEntity(each.variable, variable);
         });
}

} // namespace opencuda::mend
