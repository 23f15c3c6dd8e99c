// Calls of the user's functions, and the making of objects.
#include "tools/migrate/analysis/tree/Body.h"

#include <clang/AST/Attr.h>
#include <llvm/Support/SaveAndRestore.h>

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Kind = Expression::Kind;

/// An array is made element by element, up to this many.
constexpr uint64_t mostElements = 4096;

/// Fills the rest of an array, of any depth.
Expression filled(Expression array, const Expression &element) {
  if (isZero(element))
    return array;
  if (sizeOf(array.type) / sizeOf(element.type) > mostElements)
    return makeUnsupported("a large array of objects with constructors", array.type);
  const Type &part = array.type.element();
  array.operands.resize(array.type.length,
                        isSameType(part, element.type) ? element : filled(makeZero(part), element));
  return array;
}

/// A constructor that only hands its parameters to the fields, in order, needs no call.
std::optional<Expression> inlined(const Function &constructor, const Expressions &arguments) {
  if (constructor.body.size() != 1 || constructor.body[0].kind != Statement::Kind::Return ||
      constructor.body[0].value->kind != Kind::Aggregate)
    return std::nullopt;
  Expression whole = *constructor.body[0].value;
  size_t next = 0;
  for (Expression &field : whole.operands) {
    if (next < arguments.size() && field.variable == constructor.parameters[next])
      field = arguments[next++];
    else if (anyExpression(field, [](const Expression &each) { return each.variable; }))
      return std::nullopt;
  }
  return next == arguments.size() ? std::optional(std::move(whole)) : std::nullopt;
}

bool isOrdered(const CXXOperatorCallExpr &operation) {
  return llvm::is_contained({OO_LessLess, OO_GreaterGreater, OO_AmpAmp, OO_PipePipe, OO_Comma},
                            operation.getOperator());
}

bool usesThis(const Expr *initialiser) {
  const auto *given = dyn_cast_or_null<CXXDefaultInitExpr>(initialiser);
  return given && contains(given->getExpr(), llvm::IsaPred<CXXThisExpr>);
}

} // namespace

Expression Body::call(const CallExpr &call) {
  const FunctionDecl *callee = call.getDirectCallee();
  if (!callee)
    return unsupported("a call through a function pointer", call);
  if (isa<CXXDestructorDecl>(callee))
    return unsupported("a destructor", call);
  CallSite site{call, *callee, nullptr, {call.getArgs(), call.getNumArgs()}};
  const auto *method = dyn_cast<CXXMethodDecl>(callee);
  if (method && isa<CXXOperatorCallExpr>(call) && !method->isExplicitObjectMemberFunction())
    site.object = site.arguments.consume_front();
  else if (const auto *access = dyn_cast<MemberExpr>(call.getCallee()->IgnoreParenImpCasts()))
    site.object = access->getBase();

  if (method && method->isVirtual())
    return unsupported("a virtual call", call);
  if (method && method->isTrivial() && !groupOf(call.getType()) && site.object->isGLValue() &&
      (method->isCopyAssignmentOperator() || method->isMoveAssignmentOperator()))
    return assignment(*site.object, *site.arguments[0], "=");
  const FunctionDecl *definition = callee->getDefinition();
  if (source_.isLibrary(definition ? *definition : *callee->getFirstDecl()) ||
      (!definition && callee->getBuiltinID()))
    return libraryCall(site);
  if (callee->isConsteval())
    if (std::optional<Expression> number = source_.folded(call))
      return std::move(*number);
  if (std::optional<Expression> memory = dynamicSharedMemory(site))
    return std::move(*memory);
  return userCall(site);
}

/// A function that only casts `extern __shared__` memory to its type is written out in its caller.
std::optional<Expression> Body::dynamicSharedMemory(const CallSite &site) {
  const auto *body = dyn_cast_or_null<CompoundStmt>(site.callee.getBody());
  if (!body || body->size() != 2 || !site.arguments.empty() ||
      !site.whole.getType()->isPointerType() || !site.whole.isPRValue())
    return std::nullopt;
  const auto *first = dyn_cast<DeclStmt>(body->body_front());
  const auto *memory = first ? dyn_cast<VarDecl>(*first->decl_begin()) : nullptr;
  const auto *last = dyn_cast<ReturnStmt>(body->body_back());
  if (!memory || !last || !memory->hasAttr<CUDASharedAttr>() || !memory->hasExternalStorage())
    return std::nullopt;
  const auto *returned = dyn_cast<DeclRefExpr>(last->getRetValue()->IgnoreParenCasts());
  if (!returned || returned->getDecl() != memory ||
      (site.object && contains(site.object, llvm::IsaPred<CallExpr>)))
    return std::nullopt;
  if (!places_.contains(memory))
    prologue_.push_back(makeDeclare(bind(*memory)));
  return value(*last->getRetValue());
}

Expression Body::objectOf(const CallSite &site, Want want) {
  if (site.object->getType()->isPointerType())
    return makeDereference(value(*site.object));
  return want == Want::Place ? place(*site.object) : value(*site.object);
}

Expression Body::userCall(const CallSite &site) {
  if (site.callee.isVariadic() || site.callee.hasAttr<CUDAGlobalAttr>())
    return unsupported(site.callee.isVariadic() ? "a function with C's variable arguments"
                                                : "a launch from device code",
                       site.whole);
  const Function &function = source_.functionOf(site.callee);
  for (const Variable *parameter : function.parameters)
    if (const StringRef unknown = unknownPartOf(parameter->type); !unknown.empty())
      return unsupported(unknown.str(), site.whole);
  const size_t written = llvm::count_if(
      site.callee.parameters(), [](const auto *each) { return !isErased(each->getType()); });
  Steps steps{canHoist_};
  Expressions arguments;
  // Where a reference has become a copy, it must see what the other arguments do.
  std::vector<size_t> copies;
  const auto takesPointer = [&](const Type &referent) {
    if (!isSameType(function.parameters[arguments.size()]->type, referent))
      return true;
    copies.push_back(arguments.size());
    return false;
  };

  if (function.parameters.size() > written) {
    const auto &method = cast<CXXMethodDecl>(site.callee);
    if (takesPointer(source_.typeOf(method.getFunctionObjectParameterType())))
      arguments.push_back(makeAddressOf(objectOf(site, Want::Place)));
    else
      arguments.push_back(objectOf(site, Want::Value));
    linker_.noteAddressesIn(arguments[0]);
  } else if (site.object && site.object->HasSideEffects(source_.context)) {
    if (Expression effect = discarded(*site.object); linker_.hasEffects(effect))
      perform(steps, std::move(effect));
  }
  for (const auto &[argument, parameter] : llvm::zip(site.arguments, site.callee.parameters())) {
    const QualType type = parameter->getType();
    if (isErased(type))
      continue;
    const llvm::SaveAndRestore named(temporaryName_, plainName(*parameter));
    const bool byAddress =
        type->isReferenceType() && takesPointer(source_.typeOf(type->getPointeeType()));
    arguments.push_back(byAddress ? address(*argument) : value(*argument));
  }

  const auto *made = dyn_cast<CXXConstructExpr>(&site.whole);
  const auto *operation = dyn_cast<CXXOperatorCallExpr>(&site.whole);
  const bool isChangedLater = llvm::any_of(copies, [&](size_t copy) {
    return isPlace(arguments[copy]) && llvm::any_of(arguments, [&](const Expression &other) {
             return &other != &arguments[copy] && linker_.affects(other, arguments[copy]);
           });
  });
  if (isChangedLater) {
    for (const auto &[index, argument] : llvm::enumerate(arguments))
      if (linker_.hasEffects(argument) || !llvm::is_contained(copies, index))
        argument = keep(steps, std::move(argument));
  } else if (operation && operation->isAssignmentOp()) {
    std::ranges::reverse(arguments);
    keepOrder(steps, arguments);
    std::ranges::reverse(arguments);
  } else if ((made && made->isListInitialization()) || (operation && isOrdered(*operation)) ||
             (function.parameters.size() > written && linker_.hasEffects(arguments[0]))) {
    keepOrder(steps, arguments);
  }
  if (made)
    if (std::optional<Expression> whole = inlined(function, arguments))
      return after(steps, std::move(*whole));
  Expression result = after(steps, makeCall(function, std::move(arguments)));
  return site.callee.getReturnType()->isReferenceType() ? makeDereference(std::move(result))
                                                        : result;
}

Expression Body::construction(const CXXConstructExpr &construction) {
  const CXXConstructorDecl &constructor = *construction.getConstructor();
  const Type type = unqualified(source_.typeOf(construction.getType()));
  if (!unknownPartOf(type).empty())
    return unsupported(unknownPartOf(type).str(), construction);
  const CallSite site{
      construction, constructor, nullptr, {construction.getArgs(), construction.getNumArgs()}};
  if (constructor.isCopyOrMoveConstructor() &&
      (constructor.isTrivial() || construction.isElidable() || source_.isLibrary(constructor)))
    return value(*site.arguments[0]);
  if (constructor.isTrivial() || needsNoInitialiser(&construction))
    return makeZero(type);
  if (isArray(type))
    canHoist_ = false;
  Expression object = source_.isLibrary(constructor)
                          ? libraryConstruction(site, unqualified(innermostElement(type)))
                          : userCall(site);
  return isArray(type) && !isArray(object.type) ? filled(makeZero(type), object) : object;
}

/// For what a list cannot say: a union's later field, or a default that reads other fields.
Expression Body::fieldByField(const InitListExpr &list) {
  const auto &record = *list.getType()->getAsCXXRecordDecl();
  if (record.getNumBases() > 0)
    return unsupported("a default of a derived class that reads other fields", list);
  Steps steps{canHoist_};
  const Expression whole = keep(steps, makeZero(source_.typeOf(list.getType())));
  llvm::SmallVector<const FieldDecl *> fields(record.fields());
  if (record.isUnion())
    fields = {list.getInitializedFieldInUnion()};
  for (const auto &[field, initialiser] : llvm::zip(fields, list.inits())) {
    if (isa<ImplicitValueInitExpr>(initialiser))
      continue;
    const llvm::SaveAndRestore self(self_, usesThis(initialiser) ? whole : self_);
    canHoist_ = steps.canHoist;
    Expression target = makeMember(whole, Source::fieldName(*field));
    Expression given = initialiserFor(field->getType(), *initialiser);
    if (steps.canHoist)
      emitAssignment(std::move(target), std::move(given));
    else if (isArray(target.type))
      return unsupported("a temporary array", list);
    else
      perform(steps, makeAssign(std::move(target), std::move(given)));
  }
  return after(steps, whole);
}

Expression Body::list(const InitListExpr &list) {
  const Type type = source_.typeOf(list.getType());
  if (!unknownPartOf(type).empty())
    return unsupported(unknownPartOf(type).str(), list);
  Expression whole = makeZero(type);
  if (list.isStringLiteralInit() || (isScalar(type) && list.getNumInits() == 1))
    return value(*list.getInit(0));
  if (whole.kind != Kind::Aggregate)
    return whole;

  // What each initialiser is for; null if that is not in the tree.
  std::vector<QualType> parts;
  if (const CXXRecordDecl *record = list.getType()->getAsCXXRecordDecl()) {
    const FieldDecl *chosen = list.getInitializedFieldInUnion();
    if ((chosen && chosen->getFieldIndex() > 0) || llvm::any_of(list.inits(), usesThis))
      return fieldByField(list);
    for (const CXXBaseSpecifier &base : record->bases())
      parts.push_back(Source::baseName(*record, base.getType()).empty() ? QualType()
                                                                        : base.getType());
    for (const FieldDecl *field : record->fields())
      parts.push_back(isErased(field->getType()) ? QualType() : field->getType());
  } else {
    parts.assign(list.getNumInits(),
                 source_.context.getAsArrayType(list.getType())->getElementType());
  }

  Steps steps{canHoist_};
  if (list.HasSideEffects(source_.context))
    canHoist_ = false;
  ArrayRef<Expr *> given = list.inits();
  while (!given.empty() && isa<ImplicitValueInitExpr>(given.back()))
    given = given.drop_back();
  for (const auto &[part, initialiser] : llvm::zip(parts, given))
    if (!part.isNull())
      whole.operands.push_back(initialiserFor(part, *initialiser));
  if (list.hasArrayFiller())
    whole = filled(std::move(whole), value(*list.getArrayFiller()));
  keepOrder(steps, whole.operands);
  return after(steps, std::move(whole));
}

Expression Body::closure(const LambdaExpr &lambda) {
  const Type type = source_.typeOf(lambda.getType());
  if (!type.record)
    return unsupported(type.alias, lambda);
  // The comments in its body are its function's.
  comments_.takeBefore(lambda.getEndLoc());
  Expression whole = makeZero(type);
  for (const auto &[field, given] :
       llvm::zip(lambda.getLambdaClass()->fields(), lambda.capture_inits()))
    if (!isErased(field->getType()))
      whole.operands.push_back(initialiserFor(field->getType(), *given));
  return whole;
}

Expression Body::arrayCopy(const ArrayInitLoopExpr &copy) {
  const Expression from = place(*copy.getCommonExpr()->getSourceExpr());
  if (hasSideEffects(from) || !copy.getType().isTriviallyCopyableType(source_.context) ||
      sizeOf(from.type) / sizeOf(innermostElement(from.type)) > mostElements)
    return unsupported("a copy of an array", copy);
  const auto elements = [](const auto &self, const Expression &array) -> Expression {
    if (!isArray(array.type))
      return array;
    Expression whole = makeZero(array.type);
    for (uint64_t i = 0; i < array.type.length; ++i)
      whole.operands.push_back(self(self, makeIndex(array, makeInteger(i))));
    return whole;
  };
  return elements(elements, from);
}

} // namespace opencuda::migrate::device
