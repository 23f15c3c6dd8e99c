// Clang: on a combined construct, reduces a section of a global or static array straight into that
//   variable, past the copies of the target region and of the team. A `simd` also reduces or counts
//   into a global that the construct around it has made private.
// Right: the result goes to the region's own copy of the variable.
// Test: tests/programs/openmp/global_items.c
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Statements.h"

#include <clang/AST/StmtOpenMP.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend reducedGlobals = {};

namespace {

using Outline = llvm::Function *(*)(FunctionGenerator &, const CapturedStmt &,
                                    const OMPExecutableDirective &);

/// The clauses were read before the region began, so their names do not refer to its captures.
llvm::SmallVector<DeclRefExpr *> uncapturedNames(const CapturedStmt &region,
                                                 const OMPExecutableDirective &directive) {
  llvm::SmallVector<DeclRefExpr *> names;
  const auto note = [&](const Stmt &code) {
    if (const auto *name = dyn_cast<DeclRefExpr>(&code);
        name && !name->refersToEnclosingVariableOrCapture())
      if (const auto *variable = dyn_cast<VarDecl>(name->getDecl());
          variable && variable->hasGlobalStorage() && region.capturesVariable(variable))
        names.push_back(const_cast<DeclRefExpr *>(name));
    return false;
  };
  for (const auto *clause : directive.getClausesOfKind<OMPReductionClause>())
    for (const Expr *item : clause->varlist())
      if (!isa<DeclRefExpr>(item))
        contains(item, note);
  return names;
}

template <typename Clause>
bool lists(const OMPExecutableDirective &directive, const ValueDecl *variable) {
  return llvm::any_of(directive.getClausesOfKind<Clause>(), [&](const Clause *clause) {
    return llvm::is_contained(llvm::map_range(clause->varlist(), variableOf), variable);
  });
}

/// The globals that are private to the directive, and that a directive inside it has a result for.
llvm::SmallVector<const VarDecl *> privateResults(const OMPExecutableDirective &directive) {
  llvm::SmallVector<const VarDecl *> globals;
  for (const auto *clause : directive.getClausesOfKind<OMPPrivateClause>())
    for (const Expr *item : clause->varlist()) {
      const auto *variable = dyn_cast_or_null<VarDecl>(variableOf(item));
      const auto hasResult = [&](const Stmt &code) {
        const auto *inner = dyn_cast<OMPExecutableDirective>(&code);
        return inner && (lists<OMPReductionClause>(*inner, variable) ||
                         lists<OMPLinearClause>(*inner, variable) ||
                         lists<OMPLastprivateClause>(*inner, variable));
      };
      if (variable && variable->hasLinkage() &&
          contains(directive.getInnermostCapturedStmt(), hasResult))
        llvm::append_range(globals, variable->redecls());
    }
  return globals;
}

/// A directive that is being generated, and those around it.
struct Enclosing {
  const FunctionGenerator *function;
  const OMPExecutableDirective &directive;
  const Enclosing *outer;
};

thread_local const Enclosing *innermost;

template <typename... Clauses>
llvm::SmallVector<const ValueDecl *> itemsOf(const OMPExecutableDirective &directive) {
  llvm::SmallVector<const ValueDecl *> variables;
  for (OMPClause *clause : directive.clauses())
    if (isa<Clauses...>(clause))
      for (const Stmt *item : clause->children())
        variables.push_back(variableOf(cast<Expr>(item)));
  return variables;
}

/// The globals that a directive copies in or out, and that one around it in the same function has a
/// copy of. In an orphaned construct nothing captures them.
llvm::SmallVector<const VarDecl *> copiedAgain(const Enclosing &inner) {
  const auto copiesOf =
      itemsOf<OMPFirstprivateClause, OMPLastprivateClause, OMPLinearClause, OMPReductionClause>;
  llvm::SmallVector<const VarDecl *> globals;
  for (const Enclosing *each = inner.outer;
       inner.function && each && each->function == inner.function; each = each->outer)
    for (const ValueDecl *item : copiesOf(each->directive))
      if (const auto *variable = dyn_cast_or_null<VarDecl>(item);
          variable && variable->hasLinkage() &&
          !variable->getType().isConstant(variable->getASTContext()) &&
          llvm::is_contained(copiesOf(inner.directive), variable))
        llvm::append_range(globals, variable->redecls());
  return globals;
}

} // namespace

void withPrivateGlobals(const FunctionGenerator *function, const OMPExecutableDirective &directive,
                        llvm::function_ref<void()> generate) {
  // The generator looks for a private copy only of a variable that is captured or has no linkage.
  const Enclosing here = {function, directive, innermost};
  const llvm::SaveAndRestore outer(innermost, &here);
  llvm::SmallVector<std::pair<const VarDecl *, Linkage>> linkages;
  if (reducedGlobals.isOn())
    for (const VarDecl *variable :
         llvm::concat<const VarDecl *const>(privateResults(directive), copiedAgain(here)))
      linkages.emplace_back(variable, variable->getLinkageInternal());
  for (auto [variable, linkage] : linkages)
    variable->setCachedLinkage(Linkage::None);
  generate();
  for (auto [variable, linkage] : linkages)
    variable->setCachedLinkage(linkage);
}

REPLACE_IN_CLANG(outlineRegion, Outline(),
                 "_ZN5clang7CodeGen15CodeGenFunction34GenerateOpenMPCapturedStmtFunctionERKNS_"
                 "12CapturedStmtERKNS_22OMPExecutableDirectiveE");

llvm::Function *outlineRegion(FunctionGenerator &generator, const CapturedStmt &region,
                              const OMPExecutableDirective &directive) {
  if (!reducedGlobals.isOn())
    return outlineRegionInClang(generator, region, directive);
  // Outside the region, the same expressions say what to map.
  const llvm::SmallVector<DeclRefExpr *> names = uncapturedNames(region, directive);
  for (DeclRefExpr *name : names)
    name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = true;
  llvm::Function *function = nullptr;
  const auto outline = [&] { function = outlineRegionInClang(generator, region, directive); };
  if (&region == directive.getInnermostCapturedStmt())
    withPrivateGlobals(nullptr, directive, outline);
  else
    outline();
  for (DeclRefExpr *name : names)
    name->DeclRefExprBits.RefersToEnclosingVariableOrCapture = false;
  return function;
}

} // namespace opencuda::mend
