// Clang: evaluates a linear step and the bounds of a reduced section inside the construct, but does
//   not capture `this` for them, or map what they read. So they crash it, or read stray memory.
// Right: a target construct evaluates them once on the host, as it does the bounds of its maps, and
//   passes the values. Any other construct captures all that they use.
// Test: tests/programs/openmp/clause_operands.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ClauseOperands.h"
#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/Attr.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/Sema/Sema.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend boundsAndSteps = {};

namespace {

/// Moves the operands of one clause into variables, which the clause declares before the launch.
class Hoister : Expressions {
public:
  Hoister(const Directive &target, OMPClauseWithPreInit &clause)
      : Expressions(target.sema.getASTContext(), target.location), target_(target),
        clause_(clause) {}

  Expr *hoist(Expr *operand) {
    if (!operand || isPlainConstant(*operand))
      return operand;
    Expr *value = valueOf(operand);
    auto *holder =
        OMPCapturedExprDecl::Create(context, target_.context, &context.Idents.get(".operand."),
                                    value->getType(), operand->getBeginLoc());
    holder->setInit(value);
    target_.context->addHiddenDecl(holder);
    declare(holder);
    return valueOf(nameOf(holder));
  }

  /// Makes a copy, because the instances of a template may share the item.
  Expr *hoistBounds(Expr *item) {
    if (auto *section = dyn_cast<ArraySectionExpr>(item->IgnoreParens())) {
      Expr *base = hoistBounds(section->getBase());
      Expr *lower = hoist(section->getLowerBound());
      return new (context)
          ArraySectionExpr(base, lower, hoist(section->getLength()), section->getStride(),
                           section->getType(), VK_LValue, OK_Ordinary, section->getColonLocFirst(),
                           section->getColonLocSecond(), section->getRBracketLoc());
    }
    if (auto *element = dyn_cast<ArraySubscriptExpr>(item->IgnoreParenImpCasts())) {
      Expr *base = hoistBounds(element->getBase());
      Expr *copy =
          new (context) ArraySubscriptExpr(base, hoist(element->getIdx()), element->getType(),
                                           VK_LValue, OK_Ordinary, element->getRBracketLoc());
      const auto *conversion = dyn_cast<ImplicitCastExpr>(item);
      return conversion
                 ? ImplicitCastExpr::Create(context, item->getType(), conversion->getCastKind(),
                                            copy, nullptr, item->getValueKind(), {})
                 : copy;
    }
    return item;
  }

private:
  bool isPlainConstant(const Expr &operand) const {
    return operand.isIntegerConstantExpr(context) &&
           !contains(&operand, llvm::IsaPred<CallExpr, MemberExpr>);
  }

  void declare(Decl *holder) {
    llvm::SmallVector<Decl *> all;
    if (auto *earlier = cast_or_null<DeclStmt>(clause_.getPreInitStmt()))
      llvm::append_range(all, earlier->decls());
    all.push_back(holder);
    clause_.setPreInitStmt(
        new (context)
            DeclStmt(DeclGroupRef::Create(context, all.data(), all.size()), location, location),
        clause_.getCaptureRegion());
  }

  const Directive &target_;
  OMPClauseWithPreInit &clause_;
};

/// Such a step has a value of its own on the device, which is the one that OpenMP asks for.
bool isDeviceVariable(const Expr &step, const Directive &target) {
  const auto *name = dyn_cast<DeclRefExpr>(step.IgnoreParenImpCasts());
  const auto *variable = name ? dyn_cast<VarDecl>(name->getDecl()) : nullptr;
  if (!variable)
    return false;
  if (!variable->hasLocalStorage()) {
    const auto declared = OMPDeclareTargetDeclAttr::isDeclareTargetDeclaration(variable);
    return declared && *declared != OMPDeclareTargetDeclAttr::MT_Link;
  }
  return llvm::any_of(target.clauses<OMPMapClause>(), [&](const OMPMapClause *clause) {
    return llvm::is_contained(llvm::map_range(clause->varlist(), variableOf), variable);
  });
}

void hoistOperands(const Directive &target, OMPClause &clause) {
  if (auto *reduction = dyn_cast<OMPReductionClause>(&clause))
    for (Expr *&item : reduction->varlist())
      item = Hoister(target, *reduction).hoistBounds(item);

  auto *linear = dyn_cast<OMPLinearClause>(&clause);
  if (!linear || !linear->getCalcStep() || isDeviceVariable(*linear->getStep(), target))
    return;
  // Clang saves the step in a variable inside the region, with this assignment.
  auto *saving = cast<BinaryOperator>(linear->getCalcStep()->IgnoreImplicit());
  linear->setStep(Hoister(target, *linear).hoist(saving->getRHS()));
  saving->setRHS(linear->getStep());
  linear->setCalcStep(saving);
}

} // namespace

void passOperands(const Directive &directive, ArrayRef<OMPClause *> clauses) {
  Sema &sema = directive.sema.SemaRef;
  if (!isOpenMPCapturingDirective(directive.kind) || directive.context->isDependentContext() ||
      !boundsAndSteps.isOn())
    return;
  for (OMPClause *clause : clauses) {
    if (!isa_and_present<OMPReductionClause, OMPInReductionClause, OMPLinearClause>(clause))
      continue;
    if (isOpenMPTargetExecutionDirective(directive.kind))
      hoistOperands(directive, *clause);
    for (Stmt *operand : operandsOf(*clause)) {
      sema.MarkDeclarationsReferencedInExpr(cast<Expr>(operand));
      if (contains(operand, llvm::IsaPred<CXXThisExpr>))
        sema.CheckCXXThisCapture(operand->getBeginLoc());
    }
  }
}

} // namespace opencuda::mend
