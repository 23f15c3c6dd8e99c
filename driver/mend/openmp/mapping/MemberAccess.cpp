#include "driver/mend/openmp/mapping/MemberAccess.h"

#include <clang/AST/ExprCXX.h>
#include <clang/AST/RecordLayout.h>

namespace opencuda::mend {

using namespace clang;

namespace {

/// Where the base class that `base` is converted to lies in its object, unless it is virtual.
std::optional<int64_t> offsetOfBase(const ASTContext &context, const Expr *base) {
  const auto *conversion = dyn_cast<ImplicitCastExpr>(base->IgnoreParens());
  if (!conversion)
    return 0;
  std::optional<int64_t> offset = offsetOfBase(context, conversion->getSubExpr());
  const QualType type = conversion->getSubExpr()->getType();
  const CXXRecordDecl *derived =
      type->isPointerType() ? type->getPointeeCXXRecordDecl() : type->getAsCXXRecordDecl();
  for (const CXXBaseSpecifier *each : conversion->path()) {
    if (!offset || each->isVirtual())
      return std::nullopt;
    const CXXRecordDecl *next = each->getType()->getAsCXXRecordDecl();
    *offset += context.getASTRecordLayout(derived).getBaseClassOffset(next).getQuantity();
    derived = next;
  }
  return offset;
}

int64_t sizeOf(const ASTContext &context, QualType type) {
  return context.getTypeSizeInChars(type).getQuantity();
}

bool staysInObject(const MemberAccess::Step &previous) {
  return previous.field && !previous.field->getType()->isReferenceType();
}

void addMember(MemberAccess &access, MemberExpr &member, const Expressions &make) {
  const ASTContext &context = make.context;
  MemberAccess::Step step{.object = baseOfAccess(&member)};
  if (member.isArrow()) {
    access.steps.emplace_back();
    step.object = make.subscript(step.object, make.number(0));
  } else if (!access.steps.empty() && staysInObject(access.steps.back())) {
    step = access.steps.back();
  }
  step.field = cast<FieldDecl>(member.getMemberDecl());
  const std::optional<int64_t> base = offsetOfBase(context, member.getBase());
  step.isExact &= base && !step.field->isBitField();
  if (base && step.isExact) {
    const auto bits = static_cast<int64_t>(context.getFieldOffset(step.field));
    step.bytes.begin += *base + context.toCharUnitsFromBits(bits).getQuantity();
    step.bytes.end = step.bytes.begin + sizeOf(context, step.field->getType());
  } else {
    step.bytes = {0, sizeOf(context, step.object->getType())};
  }
  access.steps.push_back(step);
}

} // namespace

Expr *baseOfAccess(Expr *expression) {
  Expr *base = nullptr;
  if (auto *member = dyn_cast<MemberExpr>(expression))
    base = isa<FieldDecl>(member->getMemberDecl()) ? member->getBase() : nullptr;
  else if (auto *element = dyn_cast<ArraySubscriptExpr>(expression))
    base = element->getBase();
  else if (auto *section = dyn_cast<ArraySectionExpr>(expression))
    base = section->getBase();
  else if (auto *operation = dyn_cast<UnaryOperator>(expression))
    base = operation->getOpcode() == UO_Deref ? operation->getSubExpr() : nullptr;
  return base ? base->IgnoreParenImpCasts() : nullptr;
}

std::optional<MemberAccess> MemberAccess::of(Expr *expression, const Expressions &make) {
  // The body of a generic lambda is a template.
  if (expression->isTypeDependent())
    return std::nullopt;
  if (isa<CXXThisExpr>(expression))
    return MemberAccess{expression, nullptr};
  if (const auto *name = dyn_cast<DeclRefExpr>(expression)) {
    const auto *variable = dyn_cast<VarDecl>(name->getDecl());
    if (!variable || name->isNonOdrUse() == NOUR_Unevaluated)
      return std::nullopt;
    return MemberAccess{expression, variable->getCanonicalDecl()};
  }
  Expr *base = baseOfAccess(expression);
  std::optional<MemberAccess> access = base ? of(base, make) : std::nullopt;
  if (!access)
    return std::nullopt;
  access->expression = expression;
  auto *member = dyn_cast<MemberExpr>(expression);
  if (!member)
    access->steps.emplace_back();
  else if (isa<ArraySectionExpr>(base))
    return std::nullopt;
  else
    addMember(*access, *member, make);
  return access;
}

bool MemberAccess::follows(const MemberAccess &other, size_t count) const {
  return variable == other.variable &&
         llvm::all_of(llvm::zip(ArrayRef(steps).take_front(count), other.steps),
                      [](auto pair) { return std::get<0>(pair).field == std::get<1>(pair).field; });
}

bool MemberAccess::entersObjectAt(size_t step) const {
  return step < steps.size() && steps[step].field && (step == 0 || !staysInObject(steps[step - 1]));
}

size_t MemberAccess::lastInObject(size_t step) const {
  while (step + 1 < steps.size() && steps[step + 1].field && staysInObject(steps[step]))
    ++step;
  return step;
}

} // namespace opencuda::mend
