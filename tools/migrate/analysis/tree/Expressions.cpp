// Names, operators and conversions, and the temporaries that keep them in order.
#include "tools/migrate/analysis/Names.h"
#include "tools/migrate/analysis/tree/Body.h"

#include <clang/AST/RecordLayout.h>

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Kind = Expression::Kind;

/// The one expression that a node only wraps, or null.
const Expr *wrappedBy(const Expr &expression) {
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();
  if (const auto *argument = dyn_cast<CXXDefaultArgExpr>(&expression))
    return argument->getExpr();
  if (const auto *field = dyn_cast<CXXDefaultInitExpr>(&expression))
    return field->getExpr();
  if (const auto *property = dyn_cast<PseudoObjectExpr>(&expression))
    return property->getResultExpr();
  if (const auto *rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&expression))
    return rewritten->getSemanticForm();
  if (const auto *name = dyn_cast<PredefinedExpr>(&expression))
    return name->getFunctionName();
  if (const auto *literal = dyn_cast<CompoundLiteralExpr>(&expression))
    return literal->getInitializer();
  if (const auto *list = dyn_cast<InitListExpr>(&expression); list && list->isTransparent())
    return list->getInit(0);
  return nullptr;
}

StringRef describeKind(const Expr &expression) {
  if (isa<CXXNewExpr, CXXDeleteExpr>(expression))
    return isa<CXXNewExpr>(expression) ? "new" : "delete";
  if (isa<StmtExpr>(expression))
    return "a statement expression";
  if (isa<BinaryConditionalOperator>(expression))
    return "?: with no middle operand";
  return isa<CXXThrowExpr>(expression) ? "throw" : expression.getStmtClassName();
}

Expression reinterpret(Expression place, const Type &type) {
  return makeDereference(
      makeCast(makeAddressOf(std::move(place)), pointerTo(type), /*isImplicit=*/false));
}

/// The parts of a place that are evaluated to find it.
void addLocators(const Expression &place, std::vector<const Expression *> &parts) {
  if (place.kind == Kind::Index)
    parts.push_back(&place.operands[1]);
  if (isPart(place))
    addLocators(place.operands[0], parts);
  else if (!place.operands.empty())
    parts.push_back(place.operands.data());
}

} // namespace

Expression Body::unsupported(std::string what, const Expr &expression) {
  return makeUnsupported(std::move(what), source_.typeOf(expression.getType()),
                         source_.locate(expression.getSourceRange()));
}

Variable &Body::addTemporary(const std::string &name, Type type) {

  Variable &variable = linker_.addLocal(name, unqualified(std::move(type)));
  linker_.temporaries.insert(&variable);
  return variable;
}

void Body::perform(Steps &steps, Expression effect) {
  if (steps.canHoist)
    emit(makeEvaluate(std::move(effect)));
  else
    steps.first.push_back(std::move(effect));
}

Expression Body::keep(Steps &steps, Expression value, StringRef name) {
  if (value.kind == Kind::Unsupported)
    return value;
  if (isArray(value.type) && !steps.canHoist)
    return makeUnsupported("a temporary array", value.type, value.place);
  const Variable &variable = addTemporary(name.empty() ? "value" : name.str(), value.type);
  value.isParenthesised = false;
  if (steps.canHoist) {
    emit(makeDeclare(variable, std::move(value)));
  } else {
    emit(makeDeclare(variable));
    perform(steps, makeAssign(makeVariable(variable), std::move(value)));
  }
  return makeVariable(variable);
}

Expression Body::after(Steps &steps, Expression last) {
  if (steps.first.empty())
    return last;
  Expression all = std::move(steps.first.front());
  for (Expression &next : llvm::drop_begin(steps.first))
    all = makeBinary(",", std::move(all), std::move(next));
  return makeBinary(",", std::move(all), std::move(last));
}

void Body::keepOrder(Steps &steps, Expressions &operands) {
  if (llvm::none_of(operands, [&](const Expression &each) { return linker_.hasEffects(each); }))
    return;
  size_t ordered = 0;
  for (size_t early = 0; early < operands.size(); ++early)
    for (size_t late = early + 1; late < operands.size(); ++late)
      if (linker_.affects(operands[early], operands[late]) ||
          linker_.affects(operands[late], operands[early]))
        ordered = early + 1;
  for (Expression &operand : llvm::MutableArrayRef(operands).take_front(ordered))
    if (operand.kind != Kind::Literal && operand.kind != Kind::Constant &&
        (!isArray(operand.type) || linker_.hasEffects(operand)))
      operand = keep(steps, std::move(operand));
}

/// `steps` is from before `lowered` was.
Expression Body::asPlace(Expression lowered, Steps steps) {
  if (isPlace(lowered) || lowered.kind == Kind::Unsupported)
    return lowered;
  while (lowered.kind == Kind::Binary && lowered.text == ",") {
    perform(steps, std::move(lowered.operands[0]));
    lowered = Expression(std::move(lowered.operands[1]));
  }
  if (lowered.kind == Kind::Assign || lowered.kind == Kind::Prefix) {
    Expression &target = lowered.operands[0];
    if (linker_.hasEffects(target))
      target = makeDereference(keep(steps, makeAddressOf(std::move(target)), "target"));
    Expression changed = target;
    perform(steps, std::exchange(lowered, std::move(changed)));
  } else if (!isPlace(lowered)) {
    lowered = keep(steps, std::move(lowered));
  }
  return steps.first.empty() ? lowered
                             : makeDereference(after(steps, makeAddressOf(std::move(lowered))));
}

Expression Body::place(const Expr &expression) {
  Steps steps{canHoist_};
  Expression found = asPlace(lower(expression, Want::Place), std::move(steps));
  found.isParenthesised = false;
  return found;
}

Expression Body::address(const Expr &expression) {
  Expression pointer = makeAddressOf(place(expression));
  linker_.noteAddressesIn(pointer);
  return pointer;
}

Expression Body::initialiserFor(QualType type, const Expr &expression) {
  return type->isReferenceType() ? address(expression) : value(expression);
}

Expression Body::discarded(const Expr &expression) {
  Expression effect = value(expression);
  if (effect.kind == Kind::Dereference && effect.operands[0].kind == Kind::Call)
    return std::move(effect.operands[0]);
  if (isWrite(effect) && effect.kind != Kind::Assign && effect.type.kind == Type::Kind::Half)
    return makeAssign(std::move(effect.operands[0]), makeCast(makeInteger(1), halfType()),
                      effect.text == "++" ? "+=" : "-=");
  return effect;
}

std::optional<bool> Body::decided(const Expr &condition) const {
  bool result = false;
  if (declaration_.isTemplateInstantiation() &&
      condition.EvaluateAsBooleanCondition(result, source_.context) &&
      (condition.isEvaluatable(source_.context) || !condition.HasSideEffects(source_.context)))
    return result;
  return std::nullopt;
}

Expression Body::lower(const Expr &expression, Want want) {
  std::optional<Expression> constant;
  if (expression.getBeginLoc().isMacroID() && !isa<ImplicitCastExpr, FullExpr>(expression) &&
      (want == Want::Value || expression.isPRValue()))
    constant = source_.macroConstant(expression);
  Expression lowered = constant ? std::move(*constant) : lowerByKind(expression, want);
  if (const StringRef unknown = unknownPartOf(lowered.type);
      !unknown.empty() && lowered.kind != Kind::Unsupported)
    lowered = makeUnsupported(unknown.str(), lowered.type);
  if (lowered.kind != Kind::Unsupported || lowered.place.empty())
    if (const Span written = source_.locate(expression.getSourceRange()); !written.empty())
      lowered.place = written;
  canHoist_ = canHoist_ && !linker_.hasEffects(lowered);
  return lowered;
}

Expression Body::lowerByKind(const Expr &expression, Want want) {
  if (isErased(expression.getType())) {
    const bool isPlain = !contains(&expression, [&](const Stmt &each) {
      const auto *call = dyn_cast<CallExpr>(&each);
      return call && (!call->getDirectCallee() || !source_.isLibrary(*call->getDirectCallee()));
    });
    return isPlain ? makeNothing() : unsupported("a function that returns a group", expression);
  }
  if (const Expr *inner = wrappedBy(expression))
    return lower(*inner, want);
  if (const auto *cast = dyn_cast<CastExpr>(&expression))
    return conversion(*cast, want);
  if (const auto *operation = dyn_cast<BinaryOperator>(&expression))
    return binary(*operation, want);
  if (const auto *called = dyn_cast<CallExpr>(&expression))
    return call(*called);
  if (const auto *made = dyn_cast<CXXConstructExpr>(&expression))
    return construction(*made);

  switch (expression.getStmtClass()) {
  case Stmt::ParenExprClass: {
    Expression inner = lower(*cast<ParenExpr>(expression).getSubExpr(), want);
    // Those in a macro's body only guard its arguments.
    inner.isParenthesised |= expression.getBeginLoc().isFileID();
    return inner;
  }
  case Stmt::DeclRefExprClass:
    return named(*cast<DeclRefExpr>(expression).getDecl(), expression);
  case Stmt::SubstNonTypeTemplateParmExprClass: {
    const auto &parameter = cast<SubstNonTypeTemplateParmExpr>(expression);
    std::optional<Expression> number =
        expression.isPRValue() ? source_.folded(expression) : std::nullopt;
    if (!number || parameter.getPackIndex() || plainName(*parameter.getParameter()).empty())
      return lower(*parameter.getReplacement(), want);
    return localConstant(*parameter.getParameter(), std::move(*number));
  }
  case Stmt::CXXThisExprClass:
    return self_ ? makeAddressOf(*self_) : unsupported("this", expression);
  case Stmt::MemberExprClass:
    return member(cast<MemberExpr>(expression), want);
  case Stmt::UnaryOperatorClass:
    return unary(cast<UnaryOperator>(expression));
  case Stmt::ConditionalOperatorClass:
    return conditional(cast<ConditionalOperator>(expression), want);
  case Stmt::ArraySubscriptExprClass:
    return subscript(cast<ArraySubscriptExpr>(expression));
  case Stmt::MaterializeTemporaryExprClass: {
    Steps steps{canHoist_};
    Expression held = value(*cast<MaterializeTemporaryExpr>(expression).getSubExpr());
    if (want == Want::Value)
      return held;
    canHoist_ = steps.canHoist;
    held = keep(steps, std::move(held), temporaryName_);
    return makeDereference(after(steps, makeAddressOf(std::move(held))));
  }
  case Stmt::CXXBindTemporaryExprClass:
    if (needsDestruction(expression.getType()))
      return unsupported("a destructor", expression);
    return lower(*cast<CXXBindTemporaryExpr>(expression).getSubExpr(), want);
  case Stmt::InitListExprClass:
    return list(cast<InitListExpr>(expression));
  case Stmt::LambdaExprClass:
    return closure(cast<LambdaExpr>(expression));
  case Stmt::ArrayInitLoopExprClass:
    return arrayCopy(cast<ArrayInitLoopExpr>(expression));
  case Stmt::StringLiteralClass:
    return source_.characters(cast<clang::StringLiteral>(expression));
  case Stmt::ImplicitValueInitExprClass:
  case Stmt::CXXScalarValueInitExprClass:
  case Stmt::CXXNullPtrLiteralExprClass:
  case Stmt::GNUNullExprClass: {
    const Type type = source_.typeOf(expression.getType());
    return unknownPartOf(type).empty() ? makeZero(type) : Expression{.type = type};
  }
  default:
    // Literals, sizeof and type traits.
    if (std::optional<Expression> number = source_.folded(expression))
      return std::move(*number);
    return unsupported(describeKind(expression).str(), expression);
  }
}

/// A template's parameter, or a constant of the function around a lambda.
Expression Body::localConstant(const NamedDecl &declaration, Expression number) {
  if (const auto known = places_.find(&declaration); known != places_.end())
    for (const Statement &made : prologue_)
      if (made.variable == known->second.variable && made.value->text == number.text)
        return known->second;
  Type type = number.type;
  type.isConst = true;
  const Variable &variable = linker_.addLocal(declaration.getNameAsString(), std::move(type));
  prologue_.push_back(makeDeclare(variable, std::move(number)));
  return places_[&declaration] = makeVariable(variable);
}

Expression Body::named(const ValueDecl &declaration, const Expr &use) {
  if (const auto known = places_.find(&declaration); known != places_.end())
    return known->second;
  if (const auto *binding = dyn_cast<BindingDecl>(&declaration);
      binding && binding->getBinding() && !binding->getHoldingVar())
    return place(*binding->getBinding());
  if (plainName(declaration) == "warpSize" && source_.isLibrary(declaration))
    return makeBuiltin("warpSize");
  if (isIndexVariable(declaration)) {
    const std::string name = declaration.getNameAsString();
    return makeExpression(Kind::Aggregate, unqualified(source_.typeOf(use.getType())), "",
                          makeBuiltin(name + ".x"), makeBuiltin(name + ".y"),
                          makeBuiltin(name + ".z"));
  }
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (std::optional<Expression> number = source_.namedConstant(declaration))
    return variable && variable->isLocalVarDecl() ? localConstant(declaration, std::move(*number))
                                                  : std::move(*number);
  if (const Type type = source_.typeOf(use.getType()); !unknownPartOf(type).empty())
    return unsupported(unknownPartOf(type).str(), use);
  if (!variable || source_.isLibrary(*variable) || variable->getType()->isReferenceType() ||
      (variable->hasLocalStorage() && !variable->isConstexpr()))
    return unsupported(declaration.getQualifiedNameAsString(), use);
  return makeVariable(source_.globalOf(*variable));
}

Expression Body::member(const MemberExpr &access, Want want) {
  const auto *field = dyn_cast<FieldDecl>(access.getMemberDecl());
  const Expr &base = *access.getBase();
  if (!field)
    return base.HasSideEffects(source_.context)
               ? unsupported("a static member of an object that is computed", access)
               : named(*access.getMemberDecl(), access);
  if (const DeclRefExpr *variable = indexVariableOf(access))
    return makeBuiltin((variable->getDecl()->getName() + "." + field->getName()).str());
  Expression object = access.isArrow()      ? makeDereference(value(base))
                      : want == Want::Place ? place(base)
                                            : value(base);
  if (object.kind == Kind::Unsupported)
    return unsupported(object.text, access);
  if (!object.type.record && object.type.kind != Type::Kind::Vector)
    return unsupported(object.type.alias.empty() ? field->getNameAsString() : object.type.alias,
                       access);
  if (object.kind == Kind::Aggregate && !object.type.record && !hasSideEffects(object) &&
      field->getFieldIndex() < object.operands.size())
    return std::move(object.operands[field->getFieldIndex()]);
  Expression part = makeMember(std::move(object), Source::fieldName(*field));
  if (field->getType()->isReferenceType())
    return makeDereference(std::move(part));
  auto &element = const_cast<Type &>(innermostElement(part.type));
  const Type qualified = source_.typeOf(source_.context.getBaseElementType(access.getType()));
  element.isConst = qualified.isConst;
  element.isVolatile = qualified.isVolatile;
  return part;
}

Expression Body::toBase(const CastExpr &cast, Want want) {
  const Expr &operand = *cast.getSubExpr();
  if (groupOf(cast.getType()))
    return dynamicGroup(operand);
  const bool isIndirect = operand.getType()->isPointerType();
  const QualType wanted = isIndirect ? cast.getType()->getPointeeType() : cast.getType();
  const Type type = source_.typeOf(wanted);
  const bool isEmpty = wanted->getAsCXXRecordDecl()->isEmpty();
  Expression object = isIndirect            ? makeDereference(value(operand))
                      : want == Want::Place ? place(operand)
                                            : value(operand);
  if (!object.type.record)
    return unsupported(object.kind == Kind::Unsupported ? object.text : object.type.alias, cast);
  if (isEmpty && !isIndirect && want == Want::Value)
    return linker_.hasEffects(object) ? makeBinary(",", std::move(object), makeZero(type))
                                      : makeZero(type);
  if (isEmpty) {
    object = reinterpret(std::move(object), type);
  } else {
    QualType derived = isIndirect ? operand.getType()->getPointeeType() : operand.getType();
    for (const CXXBaseSpecifier *base : cast.path()) {
      object = makeMember(std::move(object),
                          Source::baseName(*derived->getAsCXXRecordDecl(), base->getType()));
      derived = base->getType();
    }
    object.type = type;
  }
  return isIndirect ? makeAddressOf(std::move(object)) : object;
}

Expression Body::conversion(const CastExpr &cast, Want want) {
  const Expr &operand = *cast.getSubExpr();
  const Type type = source_.typeOf(cast.getType());
  const auto *implicit = dyn_cast<ImplicitCastExpr>(&cast);
  const bool isImplicit = implicit && !implicit->isPartOfExplicitCast();
  const auto convert = [&](Expression from) {
    Expression to = makeExpression(Kind::Cast, unqualified(type), "", std::move(from));
    to.isImplicit = isImplicit;
    return to;
  };
  switch (cast.getCastKind()) {
  case CK_LValueToRValue:
  case CK_ConstructorConversion:
  case CK_UserDefinedConversion:
    return lower(operand, cast.isPRValue() ? Want::Value : want);
  case CK_NoOp: {
    // Only a cast that the source spells may drop const or add volatile to any effect.
    const bool isIndirect = cast.getType()->isPointerType();
    const auto qualifiers = [&](QualType of) {
      return (isIndirect ? of->getPointeeType() : of).getCVRQualifiers();
    };
    if (isIndirect != operand.getType()->isPointerType() || (!isIndirect && cast.isPRValue()))
      return lower(operand, want);
    const unsigned from = qualifiers(operand.getType()), to = qualifiers(cast.getType());
    if (to == from || to == (from | Qualifiers::Const))
      return lower(operand, want);
    if (isIndirect)
      return convert(value(operand));
    return makeDereference(makeExpression(Kind::Cast, pointerTo(type), "", address(operand)));
  }
  case CK_ArrayToPointerDecay: {
    const Expr *bare = operand.IgnoreParens();
    if (const auto *string =
            dyn_cast<clang::StringLiteral>(isa<PredefinedExpr>(bare) ? wrappedBy(*bare) : bare);
        string && string->getCharByteWidth() == 1)
      return makeExpression(Kind::String, type, string->getBytes().str());
    Expression pointer = convert(place(operand));
    linker_.noteAddressesIn(pointer);
    return pointer;
  }
  case CK_NullToPointer:
    return makeZero(type);
  case CK_ToVoid: {
    Expression effect = discarded(operand);
    return effect.type.kind == Type::Kind::Void ? effect : convert(std::move(effect));
  }
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    return toBase(cast, want);
  case CK_BaseToDerived: {
    const CXXRecordDecl *derived =
        (cast.isPRValue() ? cast.getType()->getPointeeType() : cast.getType())
            ->getAsCXXRecordDecl();
    for (const CXXBaseSpecifier *step : cast.path()) {
      const CXXRecordDecl *base = step->getType()->getAsCXXRecordDecl();
      if (!source_.context.getASTRecordLayout(derived).getBaseClassOffset(base).isZero())
        return unsupported("a cast from a second base to its derived class", cast);
      derived = base;
    }
    return cast.isPRValue() ? convert(value(operand)) : reinterpret(place(operand), type);
  }
  case CK_LValueBitCast:
    return reinterpret(place(operand), type);
  case CK_BitCast:
    return convert(value(operand));
  default:
    if (!unknownPartOf(type).empty())
      return unsupported(unknownPartOf(type).str(), cast);
    if (!isScalar(type) || cast.getCastKind() == CK_LValueToRValueBitCast)
      return unsupported(std::string("a conversion of the kind ") + cast.getCastKindName(), cast);
    return makeCast(value(operand), type, isImplicit);
  }
}

Expression Body::unary(const UnaryOperator &operation) {
  const Expr &operand = *operation.getSubExpr();
  const std::string symbol = UnaryOperator::getOpcodeStr(operation.getOpcode()).str();
  Type type = unqualified(source_.typeOf(operation.getType()));
  if (operation.isIncrementDecrementOp())
    return makeExpression(operation.isPrefix() ? Kind::Prefix : Kind::Postfix, std::move(type),
                          symbol, place(operand));
  switch (operation.getOpcode()) {
  case UO_AddrOf:
    return address(operand);
  case UO_Deref:
    return makeDereference(value(operand));
  case UO_Extension:
  case UO_Plus:
    return value(operand);
  case UO_Minus:
  case UO_Not:
  case UO_LNot:
    return makeExpression(Kind::Unary, std::move(type), symbol, value(operand));
  default:
    return unsupported(symbol, operation);
  }
}

/// C++17 evaluates the right side first.
Expression Body::assignment(const Expr &left, const Expr &right, std::string symbol) {
  Steps steps{canHoist_};
  Expression given = value(right);
  Expression target = place(left);
  std::vector<const Expression *> early;
  addLocators(target, early);
  const bool isChangedTwice = anyExpression(given, [&](const Expression &each) {
    return isWrite(each) && target.variable && each.operands[0].variable == target.variable;
  });
  if (isChangedTwice || (symbol != "=" && linker_.affects(given, target)) ||
      llvm::any_of(early, [&](const Expression *part) {
        return linker_.affects(given, *part) || linker_.affects(*part, given);
      }))
    given = keep(steps, std::move(given));
  return after(steps, makeAssign(std::move(target), std::move(given), std::move(symbol)));
}

Expression Body::binary(const BinaryOperator &operation, Want want) {
  const Expr &left = *operation.getLHS(), &right = *operation.getRHS();
  const std::string symbol = operation.getOpcodeStr().str();
  if (operation.isAssignmentOp())
    return assignment(left, right, symbol);
  if (operation.isPtrMemOp() || operation.getOpcode() == BO_Cmp)
    return unsupported("the operator " + symbol, operation);
  if (operation.isCommaOp()) {
    Expression first = discarded(left);
    Expression last = want == Want::Place ? place(right) : value(right);
    return isNothing(first) ? last : makeBinary(symbol, std::move(first), std::move(last));
  }
  if (operation.isLogicalOp())
    if (const std::optional<bool> known = decided(left))
      return *known == (symbol == "&&") ? value(right) : makeBool(*known);

  Steps steps{canHoist_};
  Expressions sides;
  sides.push_back(value(left));
  if (operation.isLogicalOp() || operation.isShiftOp())
    canHoist_ = false;
  sides.push_back(value(right));
  if (operation.isShiftOp())
    keepOrder(steps, sides);
  if (isPointer(sides[1].type) && !isPointer(sides[0].type))
    std::swap(sides[0], sides[1]);
  return after(steps, {.kind = Kind::Binary,
                       .type = source_.typeOf(operation.getType()),
                       .text = symbol,
                       .operands = std::move(sides)});
}

Expression Body::conditional(const ConditionalOperator &choice, Want want) {
  if (std::optional<Expression> check = assertion(choice))
    return std::move(*check);
  if (const std::optional<bool> known = decided(*choice.getCond()))
    return lower(*known ? *choice.getTrueExpr() : *choice.getFalseExpr(), want);
  Expression condition = value(*choice.getCond());
  canHoist_ = false;
  const bool byAddress = want == Want::Place && choice.isGLValue();
  const auto arm = [&](const Expr *each) { return byAddress ? address(*each) : value(*each); };
  Expression ifTrue = arm(choice.getTrueExpr());
  Expression chosen =
      makeConditional(std::move(condition), std::move(ifTrue), arm(choice.getFalseExpr()));
  const Type type = source_.typeOf(choice.getType());
  chosen.type = byAddress ? pointerTo(type) : unqualified(type);
  return byAddress ? makeDereference(std::move(chosen)) : chosen;
}

Expression Body::subscript(const ArraySubscriptExpr &access) {
  Steps steps{canHoist_};
  const auto *decay = dyn_cast<ImplicitCastExpr>(access.getBase());
  const bool isOfArray = decay && decay->getCastKind() == CK_ArrayToPointerDecay &&
                         !isa<clang::StringLiteral>(decay->IgnoreParenImpCasts());
  Expressions sides;
  sides.push_back(isOfArray ? place(*decay->getSubExpr()) : value(*access.getBase()));
  if (sides[0].type.inner.empty())
    return unsupported(sides[0].type.alias, access);
  Expression index = value(*access.getIdx());
  if (index.type.kind == Type::Kind::Bool)
    index = makeCast(std::move(index), integerType());
  sides.push_back(std::move(index));
  if (!isOfArray)
    keepOrder(steps, sides);
  Expression element = makeIndex(std::move(sides[0]), std::move(sides[1]));
  return steps.first.empty() ? element
                             : makeDereference(after(steps, makeAddressOf(std::move(element))));
}

} // namespace opencuda::migrate::device
