// Clang: if a region's clauses name members of a structure, as in map(s.d[:n]) or map(p->a), maps
//   only those. The region and its callees find the other members outside what was mapped.
// Right: those are mapped implicitly, as they are with no clause. One more item spans the members
//   that the region lists or may use, and runtime/openmp/MemberSpans.h maps what the others omit.
// Test: tests/programs/openmp/other_members.cpp
#include "driver/mend/openmp/mapping/OtherMembers.h"

#include "driver/mend/Mend.h"
#include "driver/mend/openmp/hooks/ClauseOperands.h"
#include "driver/mend/openmp/hooks/Mapping.h"
#include "driver/mend/openmp/mapping/MemberAccess.h"

namespace opencuda::mend {

using namespace clang;

extern const Mend otherMembers = {};

namespace {

using Accesses = llvm::SmallVector<MemberAccess, 0>;

/// Finds the longest accesses in code, in its constructs' clauses, and in the lambdas it names.
struct UseFinder {
  const Expressions &make;
  Accesses uses = {};
  llvm::SmallPtrSet<const Stmt *, 32> seen = {};

  void search(const Stmt *code) {
    contains(code, [&](const Stmt &statement) {
      if (const auto *inner = dyn_cast<OMPExecutableDirective>(&statement))
        for (OMPClause *clause : inner->clauses())
          for (const Stmt *operand : operandsOf(*clause))
            search(operand);
      if (const auto *expression = dyn_cast<Expr>(&statement))
        note(const_cast<Expr *>(expression));
      return false;
    });
  }

  void note(Expr *expression) {
    if (seen.contains(expression))
      return;
    std::optional<MemberAccess> use = MemberAccess::of(expression, make);
    if (!use)
      return;
    uses.push_back(std::move(*use));
    for (Expr *part = expression; part; part = baseOfAccess(part))
      seen.insert(part);
    if (const auto *closure = expression->getType()->getAsCXXRecordDecl();
        closure && closure->isLambda())
      if (const Stmt *body = closure->getLambdaCallOperator()->getBody(); seen.insert(body).second)
        search(body);
  }
};

bool isSame(const ASTContext &context, const Expr *first, const Expr *second) {
  llvm::FoldingSetNodeID one, other;
  first->Profile(one, context, /*Canonical=*/true);
  second->Profile(other, context, /*Canonical=*/true);
  return one == other;
}

/// The bytes to map of the object that `item` enters at `step`; nothing if the items are enough.
std::optional<ByteRange> spanToMap(const ASTContext &context, const MemberAccess &item, size_t step,
                                   const Accesses &items, const Accesses &uses) {
  const Expr *object = item.steps[step].object;
  llvm::SmallVector<ByteRange> listed;
  bool holdsItem = false;
  for (const MemberAccess &other : items) {
    if (!other.follows(item, step))
      continue;
    if (other.steps.size() == step &&
        (!isa<ArraySubscriptExpr>(other.expression) || isSame(context, other.expression, object)))
      return std::nullopt;
    if (!other.entersObjectAt(step) || !isSame(context, other.steps[step].object, object))
      continue;
    const size_t last = other.lastInObject(step);
    listed.push_back(other.steps[last].bytes);
    holdsItem |=
        last + 1 == other.steps.size() || other.steps[last].field->getType()->isArrayType();
  }

  const TypeInfoChars layout = context.getTypeInfoInChars(object->getType());
  std::optional<ByteRange> span;
  for (const MemberAccess &use : uses) {
    if (!use.follows(item, step))
      continue;
    // Whoever gets the object, or something that leads to it, may use all of it.
    const ByteRange used = use.entersObjectAt(step) ? use.steps[use.lastInObject(step)].bytes
                                                    : ByteRange{0, layout.Width.getQuantity()};
    if (llvm::none_of(listed, [&](ByteRange each) { return each.holds(used); }))
      span = used.joinedWith(span.value_or(used));
  }
  if (!span)
    return std::nullopt;
  for (const ByteRange each : listed)
    span = span->joinedWith(each);
  // A pointer to the object, or an item past its end, is matched with the span by its start.
  const bool needsStart =
      (step > 0 && !holdsItem) || object->getType()->getAsRecordDecl()->hasFlexibleArrayMember();
  span->begin -= needsStart ? span->begin : span->begin % layout.Align.getQuantity();
  return span;
}

OpenMPMapClauseKind defaultType(const OMPExecutableDirective &target) {
  for (const auto *clause : target.getClausesOfKind<OMPDefaultmapClause>())
    if (!llvm::is_contained({OMPC_DEFAULTMAP_scalar, OMPC_DEFAULTMAP_pointer},
                            clause->getDefaultmapKind()) &&
        llvm::is_contained({OMPC_DEFAULTMAP_MODIFIER_alloc, OMPC_DEFAULTMAP_MODIFIER_to,
                            OMPC_DEFAULTMAP_MODIFIER_firstprivate},
                           clause->getDefaultmapModifier()))
      return OMPC_MAP_to;
  return OMPC_MAP_tofrom;
}

/// The runtime knows a span by its being both implicit and `close`, which no other item is.
OMPClause *mapOfSpan(const Expressions &make, Expr *object, ByteRange span,
                     OpenMPMapClauseKind type) {
  ASTContext &context = make.context;
  const auto count = [&](int64_t bytes) { return context.MakeIntValue(bytes, context.LongTy); };
  Expr *first = make.subscript(
      make.addressAs(context.CharTy, object),
      IntegerLiteral::Create(context, count(span.begin), context.LongTy, make.location));
  const QualType bytes = context.getConstantArrayType(context.CharTy, count(span.end - span.begin),
                                                      nullptr, ArraySizeModifier::Normal, 0);
  OMPClause *clause =
      mapOfExpression(context, make.subscript(make.addressAs(bytes, first), make.number(0)),
                      nullptr, type, OMPC_MAP_MODIFIER_close);
  clause->setLocStart({});
  return clause;
}

} // namespace

void mapOtherMembers(const OMPExecutableDirective &target) {
  const CapturedStmt &region = *target.getCapturedStmt(llvm::omp::OMPD_target);
  const Expressions make(region.getCapturedDecl()->getASTContext(), target.getBeginLoc());
  Accesses items, written;
  for (const auto *clause : target.getClausesOfKind<OMPMapClause>())
    for (const Expr *listed : clause->varlist())
      if (const auto item = MemberAccess::of(const_cast<Expr *>(listed)->IgnoreParens(), make)) {
        items.push_back(*item);
        if (!clause->isImplicit() &&
            llvm::any_of(item->steps, [](auto step) { return step.field; }))
          written.push_back(*item);
      }
  if (written.empty() || !otherMembers.isOn())
    return;

  UseFinder finder{make};
  finder.search(&region);
  llvm::SmallVector<OMPClause *> clauses(target.clauses());
  llvm::SmallVector<const Expr *> settled;
  for (const MemberAccess &item : written)
    for (const auto [index, step] : llvm::enumerate(item.steps)) {
      Expr *object = step.object;
      if (!item.entersObjectAt(index) || llvm::any_of(settled, [&](const Expr *other) {
            return isSame(make.context, other, object);
          }))
        continue;
      settled.push_back(object);
      if (const auto span = spanToMap(make.context, item, index, items, finder.uses))
        clauses.push_back(mapOfSpan(make, object, *span, defaultType(target)));
    }
  if (clauses.size() > target.getNumClauses())
    setClauses(make.context, target, clauses);
}

} // namespace opencuda::mend
