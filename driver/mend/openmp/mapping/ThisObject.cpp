// Clang: in a member function, maps only the data members that a target region names, although the
//   functions that it calls reach the others. A member that is a pointer keeps the host's address.
// Right: `this[:1]` is mapped, and such a pointer is also a section of length zero (OpenMP 5.1,
//   section 2.21.7). A region that can reach no other members still copies only those it names.
// Test: tests/programs/openmp/this_object.cpp
#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ClauseOperands.h"
#include "driver/mend/openmp/hooks/ImplicitMaps.h"

#include <clang/AST/ExprCXX.h>

namespace opencuda::mend {

using namespace clang;

extern const Mend thisObject = {};

namespace {

/// A copy of `path`, which leads from `this` to a data member, that starts from `object`; or null.
Expr *startedFrom(Expr *object, const Expr *path, const Expressions &make) {
  path = path->IgnoreParens();
  if (isa<CXXThisExpr>(path))
    return object;
  if (path->isInstantiationDependent() || !isa<MemberExpr, CastExpr, UnaryOperator>(path))
    return nullptr;
  Expr *base = startedFrom(object, cast<Expr>(*path->child_begin()), make);
  if (!base)
    return nullptr;
  if (const auto *member = dyn_cast<MemberExpr>(path)) {
    const auto *outer = dyn_cast<MemberExpr>(base->IgnoreImpCasts());
    const bool isOwn = base->IgnoreImpCasts() == object->IgnoreImpCasts() || !outer ||
                       cast<FieldDecl>(outer->getMemberDecl())->isAnonymousStructOrUnion();
    if (!isOwn || !isa<FieldDecl>(member->getMemberDecl()))
      return nullptr;
    return MemberExpr::CreateImplicit(make.context, base, member->isArrow(),
                                      member->getMemberDecl(), member->getType(), VK_LValue,
                                      member->getObjectKind());
  }
  if (const auto *operation = dyn_cast<UnaryOperator>(path))
    return operation->getOpcode() == UO_Deref && base->isPRValue()
               ? make.subscript(base, make.number(0))
               : nullptr;
  const auto *conversion = cast<CastExpr>(path);
  if (!llvm::is_contained({CK_NoOp, CK_DerivedToBase, CK_UncheckedDerivedToBase},
                          conversion->getCastKind()))
    return nullptr;
  CXXCastPath bases;
  for (const CXXBaseSpecifier *each : conversion->path())
    bases.push_back(const_cast<CXXBaseSpecifier *>(each));
  return ImplicitCastExpr::Create(make.context, path->getType(), conversion->getCastKind(), base,
                                  &bases, path->getValueKind(), {});
}

/// Such a member is found through the object's pointer to its virtual table.
bool isInVirtualBase(const MemberExpr &member) {
  const auto *conversion = dyn_cast<CastExpr>(member.getBase()->IgnoreParens());
  return conversion && llvm::any_of(conversion->path(), std::mem_fn(&CXXBaseSpecifier::isVirtual));
}

/// Whether `code` may reach a part of the object that Clang has not mapped.
bool reachesOtherMembers(const Stmt *code) {
  llvm::SmallPtrSet<const Stmt *, 8> basesOfMembers;
  return contains(code, [&](const Stmt &statement) {
    if (const auto *member = dyn_cast<MemberExpr>(&statement))
      if (const auto *field = dyn_cast<FieldDecl>(member->getMemberDecl());
          field && !field->isBitField() && !isInVirtualBase(*member))
        basesOfMembers.insert(member->getBase()->IgnoreParenImpCasts());
    if (const auto *name = dyn_cast<DeclRefExpr>(&statement))
      if (const auto *closure = name->getType()->getAsCXXRecordDecl();
          closure && closure->isLambda())
        return llvm::any_of(closure->captures(), [](const LambdaCapture &capture) {
          return capture.getCaptureKind() == LCK_This;
        });
    return isa<CXXThisExpr>(statement) && !basesOfMembers.contains(&statement);
  });
}

/// Calls `visit` for what the clauses of the constructs in `code` evaluate.
void forEachInnerOperand(const Stmt *code,
                         llvm::function_ref<void(const OMPClause &, const Stmt *)> visit) {
  contains(code, [&](const Stmt &statement) {
    if (const auto *inner = dyn_cast<OMPExecutableDirective>(&statement))
      for (OMPClause *clause : inner->clauses())
        for (const Stmt *operand : operandsOf(*clause))
          visit(*clause, operand);
    return false;
  });
}

/// How to map the rest of the object. There is nothing to map if Clang maps all of it, or if the
/// program has its own plan for a member, which a copy of the whole would override.
std::optional<OpenMPMapClauseKind> typeForRest(const OMPExecutableDirective &directive) {
  std::optional<OpenMPMapClauseKind> type;
  for (const auto *clause : directive.getClausesOfKind<OMPMapClause>())
    for (const auto [variable, components, mapper] : clause->component_lists()) {
      if (variable)
        continue;
      if (!isa<MemberExpr>(components.back().getAssociatedExpression()))
        return std::nullopt;
      const bool isPointee = llvm::any_of(llvm::drop_begin(components), [](const auto &each) {
        return each.getAssociatedExpression()->getType()->isPointerType();
      });
      const bool isPlain = clause->getMapType() == OMPC_MAP_tofrom &&
                           llvm::all_of(clause->getMapTypeModifiers(), [](auto modifier) {
                             return modifier == OMPC_MAP_MODIFIER_unknown;
                           });
      if (!clause->isImplicit() && !isPointee && !isPlain)
        return std::nullopt;
      type = clause->isImplicit() ? clause->getMapType() : type.value_or(OMPC_MAP_tofrom);
    }
  return type;
}

template <typename Clause>
void collectNamed(const OMPExecutableDirective &directive,
                  llvm::SmallPtrSetImpl<const ValueDecl *> &named) {
  for (const Clause *clause : directive.getClausesOfKind<Clause>())
    for (const auto [variable, components, mapper] : clause->component_lists())
      if (!clause->isImplicit() && !components.empty())
        named.insert(components.back().getAssociatedDeclaration());
}

} // namespace

void attachMemberPointers(ImplicitMaps &maps, const Stmt *code, Expr *object) {
  llvm::SmallPtrSet<const ValueDecl *, 8> settled;
  collectNamed<OMPMapClause>(maps.directive, settled);
  collectNamed<OMPIsDevicePtrClause>(maps.directive, settled);
  // An attached pointer is not copied back, so one that is only assigned is left alone.
  llvm::SmallPtrSet<const Stmt *, 8> assigned;
  contains(code, [&](const Stmt &statement) {
    if (const auto *operation = dyn_cast<BinaryOperator>(&statement);
        operation && operation->getOpcode() == BO_Assign)
      assigned.insert(operation->getLHS()->IgnoreParens());
    const auto *member = dyn_cast<MemberExpr>(&statement);
    if (member && member->getType()->isPointerType() && !assigned.contains(member))
      if (Expr *pointer = startedFrom(object, member, maps.make);
          pointer && settled.insert(member->getMemberDecl()).second)
        maps.attachPointerAt(maps.make.addressOf(pointer));
    return false;
  });
}

void mapThisObject(ImplicitMaps &maps) {
  const auto inits = maps.region.capture_inits();
  const auto *object = llvm::find_if(inits, llvm::IsaAndPresentPred<CXXThisExpr>);
  if (object == inits.end() || !thisObject.isOn())
    return;
  bool needsRest = reachesOtherMembers(&maps.region);
  llvm::SmallVector<Stmt *> evaluated = {const_cast<CapturedStmt *>(&maps.region)};
  forEachInnerOperand(&maps.region, [&](const OMPClause &clause, const Stmt *operand) {
    evaluated.push_back(const_cast<Stmt *>(operand));
    // Clang does not look for members in a step.
    needsRest |= isa<OMPLinearClause>(clause) ? contains(operand, llvm::IsaPred<CXXThisExpr>)
                                              : reachesOtherMembers(operand);
  });
  if (const auto type = typeForRest(maps.directive); type && needsRest)
    maps.mapObjectAt(*object, *type);
  attachMemberPointers(maps, maps.make.block(evaluated), *object);
}

} // namespace opencuda::mend
