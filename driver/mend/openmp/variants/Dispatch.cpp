// Clang: checks `dispatch`, but cannot generate code for it.
// Right: it waits for its dependences, sets the default device, and calls the variant that matches
//   with `dispatch` in the context. That is ordinary code, which `scope nowait` can hold.
// Test: tests/programs/openmp/dispatch.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/ReportError.h"
#include "driver/mend/openmp/hooks/Directive.h"
#include "driver/mend/openmp/hooks/Expressions.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/TargetInfo.h>
#include <clang/Sema/ScopeInfo.h>
#include <clang/Sema/Sema.h>
#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Frontend/OpenMP/OMPContext.h>

namespace opencuda::mend {

using namespace clang;
using namespace llvm::omp;

extern const Mend dispatch = {};

namespace {

/// The place in `statement` that holds the dispatched call, if the statement has the right form.
Stmt *&findCall(Stmt *&statement) {
  auto *overloaded = dyn_cast<CXXOperatorCallExpr>(statement);
  if (isa<BinaryOperator>(statement) || (overloaded && overloaded->getOperator() == OO_Equal))
    return findCall(*std::next(statement->child_begin(), overloaded ? 2 : 1));
  if (isa<ParenExpr, CastExpr, FullExpr, MaterializeTemporaryExpr, CXXBindTemporaryExpr>(statement))
    return findCall(*statement->child_begin());
  return statement;
}

class Lowering {
public:
  explicit Lowering(const Directive &directive)
      : directive_(directive), sema_(directive.sema.SemaRef), tree_(sema_.Context),
        at_(directive.location), build_(tree_, at_) {}

  Stmt *lower(Stmt *statement) {
    Stmt *&call = findCall(statement);
    call = chooseAmongCalls(*cast<CallExpr>(call));

    llvm::SmallVector<Stmt *> steps;
    if (const llvm::SmallVector<OMPClause *> waits(directive_.clauses<OMPDependClause>());
        !waits.empty())
      steps.push_back(OMPTaskwaitDirective::Create(tree_, at_, at_, waits));
    steps.push_back(statement);
    for (OMPDeviceClause *clause : directive_.clauses<OMPDeviceClause>())
      steps.back() = onDevice(clause->getDevice(), statement);
    return block(steps);
  }

private:
  Stmt *block(ArrayRef<Stmt *> steps) const {
    return CompoundStmt::Create(tree_, steps, {}, at_, at_);
  }

  /// The program need not have included <omp.h>.
  Expr *callRuntime(StringRef name, QualType result, ArrayRef<QualType> parameters,
                    MultiExprArg arguments) const {
    const QualType type = tree_.getFunctionType(result, parameters, {});
    auto *function = FunctionDecl::Create(tree_, tree_.getTranslationUnitDecl(), at_, at_,
                                          &tree_.Idents.get(name), type, nullptr, SC_Extern);
    function->addAttr(AsmLabelAttr::CreateImplicit(tree_, name));
    function->setParams(llvm::map_to_vector(parameters, [&](QualType parameter) {
      return ParmVarDecl::Create(tree_, function, at_, at_, nullptr, parameter, nullptr, SC_None,
                                 nullptr);
    }));
    return CallExpr::Create(tree_, pointerTo(function), arguments, result, VK_PRValue, at_, {});
  }

  Expr *convert(Expr *value, QualType type, CastKind kind) const {
    return ImplicitCastExpr::Create(tree_, type, kind, value, nullptr, VK_PRValue, {});
  }

  Expr *pointerTo(FunctionDecl *function) const {
    return convert(build_.nameOf(function), tree_.getPointerType(function->getType()),
                   CK_FunctionToPointerDecay);
  }

  Expr *defaultDevice() const { return callRuntime("omp_get_default_device", tree_.IntTy, {}, {}); }

  Stmt *onDevice(Expr *device, Stmt *statement) const {
    auto *former =
        VarDecl::Create(tree_, sema_.CurContext, at_, at_, &tree_.Idents.get(".former_device"),
                        tree_.IntTy, nullptr, SC_None);
    former->setInit(defaultDevice());
    former->setIsUsed();
    const auto select = [&](Expr *number) {
      number = convert(build_.valueOf(number), tree_.IntTy, CK_IntegralCast);
      return callRuntime("omp_set_default_device", tree_.VoidTy, {tree_.IntTy}, number);
    };
    return block({new (tree_) DeclStmt(DeclGroupRef(former), at_, at_), select(device), statement,
                  select(build_.nameOf(former))});
  }

  const OMPDeclareVariantAttr *bestVariant(const FunctionDecl &base, bool isDispatched) const {
    TargetOMPContext context(tree_, [](StringRef) {}, sema_.getCurFunctionDecl(), {}, -1);
    // Unlike a metadirective, a call in the host's version of a region chooses for the host.
    context.ActiveTraits = OMPContext(tree_.getLangOpts().OpenMPIsTargetDevice != 0,
                                      tree_.getTargetInfo().getTriple(), llvm::Triple(), -1)
                               .ActiveTraits;
    for (const TraitProperty construct : std::exchange(context.ConstructTraits, {}))
      context.addTrait(construct);
    if (isDispatched)
      context.addTrait(TraitProperty::construct_dispatch_dispatch);

    llvm::SmallVector<const OMPDeclareVariantAttr *> variants;
    llvm::SmallVector<VariantMatchInfo, 1> matches;
    for (const FunctionDecl *declaration : base.redecls())
      for (const auto *variant : declaration->specific_attrs<OMPDeclareVariantAttr>()) {
        variants.push_back(variant);
        variant->getTraitInfos()->getAsVariantMatchInfo(tree_, matches.emplace_back());
      }
    const int best = getBestVariantMatchForContext(matches, context);
    return best < 0 ? nullptr : variants[best];
  }

  bool isDevicePointer(const Expr *argument) const {
    const auto *name = dyn_cast<DeclRefExpr>(argument->IgnoreParenCasts());
    return name && llvm::any_of(directive_.clauses<OMPIsDevicePtrClause>(), [&](auto *clause) {
             return llvm::is_contained(llvm::map_range(clause->varlist(), variableOf),
                                       variableOf(name));
           });
  }

  void refuse(StringRef what) const {
    reportError(sema_.getDiagnostics(), at_, "dispatch to a variant with %0 is not supported")
        << what;
  }

  llvm::SmallVector<Expr *> adjustArguments(CallExpr &call,
                                            const OMPDeclareVariantAttr &variant) const {
    if (variant.appendArgs_size() != 0)
      refuse("'append_args'");
    if (variant.adjustArgsNeedDeviceAddr_size() != 0)
      refuse("'need_device_addr'");
    llvm::SmallVector<Expr *> arguments(call.arguments());
    for (const Expr *item : variant.adjustArgsNeedDevicePtr()) {
      Expr *&pointer = arguments[cast<ParmVarDecl>(variableOf(item))->getFunctionScopeIndex()];
      if (!pointer->isPRValue() || !pointer->getType()->isPointerType())
        refuse("'need_device_ptr' on anything but a pointer");
      else if (!isDevicePointer(pointer)) {
        Expr *operands[] = {convert(pointer, tree_.VoidPtrTy, CK_BitCast), defaultDevice()};
        pointer = convert(callRuntime("omp_get_mapped_ptr", tree_.VoidPtrTy,
                                      {tree_.VoidPtrTy, tree_.IntTy}, operands),
                          pointer->getType(), CK_BitCast);
      }
    }
    return arguments;
  }

  Expr *callVariant(CallExpr &call, bool isDispatched) const {
    const OMPDeclareVariantAttr *variant = bestVariant(*call.getDirectCallee(), isDispatched);
    if (!variant)
      return &call;
    auto *function = cast<FunctionDecl>(
        cast<DeclRefExpr>(variant->getVariantFuncRef()->IgnoreParenImpCasts())->getDecl());
    sema_.MarkFunctionReferenced(at_, function);
    if (isa<CXXOperatorCallExpr>(call)) {
      refuse("an operator's name");
      return &call;
    }
    const llvm::SmallVector<Expr *> arguments = adjustArguments(call, *variant);
    if (!isa<CXXMemberCallExpr>(call))
      return CallExpr::Create(tree_, pointerTo(function), arguments, call.getType(),
                              call.getValueKind(), call.getRParenLoc(), call.getFPFeatures());
    const auto *member = cast<MemberExpr>(call.getCallee()->IgnoreParens());
    return CXXMemberCallExpr::Create(
        tree_,
        MemberExpr::CreateImplicit(tree_, member->getBase(), member->isArrow(), function,
                                   tree_.BoundMemberTy, VK_PRValue, OK_Ordinary),
        arguments, call.getType(), call.getValueKind(), call.getRParenLoc(), call.getFPFeatures());
  }

  Expr *either(Expr *condition, Expr *ifTrue, Expr *ifFalse) const {
    return new (tree_) ConditionalOperator(build_.valueOf(condition), at_, ifTrue, at_, ifFalse,
                                           ifTrue->getType(), ifTrue->getValueKind(), OK_Ordinary);
  }

  Expr *chooseAmongCalls(CallExpr &base) const {
    Expr *chosen = callVariant(base, /*isDispatched=*/true);
    for (OMPNocontextClause *clause : directive_.clauses<OMPNocontextClause>())
      chosen = either(clause->getCondition(), callVariant(base, /*isDispatched=*/false), chosen);
    for (OMPNovariantsClause *clause : directive_.clauses<OMPNovariantsClause>())
      chosen = either(clause->getCondition(), &base, chosen);
    return chosen;
  }

  const Directive &directive_;
  Sema &sema_;
  ASTContext &tree_;
  SourceLocation at_;
  Expressions build_;
};

} // namespace

REPLACE_IN_CLANG(makeStatement, &Sema::ActOnExprStmt,
                 "_ZN5clang4Sema13ActOnExprStmtENS_12ActionResultIPNS_4ExprELb1EEEb");

/// Takes back Clang's own choice of a variant, which it would then refuse as no direct call.
StmtResult makeStatement(Sema &sema, ExprResult expression, bool isDiscarded) {
  if (const Directive *directive = currentDirective();
      directive && directive->kind == OMPD_dispatch && expression.isUsable() &&
      isa<CapturedDecl>(sema.CurContext) && !sema.getCurCompoundScope().IsStmtExpr &&
      dispatch.isOn()) {
    Stmt *statement = expression.get();
    Stmt *&call = findCall(statement);
    if (auto *replaced = dyn_cast<PseudoObjectExpr>(call))
      call = replaced->getSyntacticForm();
    expression = cast<Expr>(statement);
  }
  return makeStatementInClang(sema, expression, isDiscarded);
}

REPLACE_IN_CLANG(makeDispatch, &OMPDispatchDirective::Create,
                 "_ZN5clang20OMPDispatchDirective6CreateERKNS_10ASTContextENS_14SourceLocationES4_"
                 "N4llvm8ArrayRefIPNS_9OMPClauseEEEPNS_4StmtES4_");

OMPDispatchDirective *makeDispatch(const ASTContext &tree, SourceLocation start, SourceLocation end,
                                   ArrayRef<OMPClause *> clauses, Stmt *body, SourceLocation call) {
  const Directive *directive = currentDirective();
  if (directive->context->isDependentContext() || !dispatch.isOn())
    return makeDispatchInClang(tree, start, end, clauses, body, call);

  auto *region = cast<CapturedStmt>(body);
  Stmt *code = Lowering(*directive).lower(region->getCapturedStmt());
  region->getCapturedDecl()->setBody(code);
  region = CapturedStmt::Create(
      tree, code, region->getCapturedRegionKind(), {region->capture_begin(), region->capture_end()},
      {region->capture_init_begin(), region->capture_init_end()}, region->getCapturedDecl(),
      const_cast<RecordDecl *>(region->getCapturedRecordDecl()));

  // These clauses declare the variables that hold their expressions' values.
  llvm::SmallVector<OMPClause *> kept(llvm::make_filter_range(
      clauses, llvm::IsaPred<OMPDeviceClause, OMPNocontextClause, OMPNovariantsClause>));
  kept.push_back(new (tree) OMPNowaitClause());
  // The caller takes the result for a statement of any kind.
  return reinterpret_cast<OMPDispatchDirective *>(
      OMPScopeDirective::Create(tree, start, end, kept, region));
}

} // namespace opencuda::mend
