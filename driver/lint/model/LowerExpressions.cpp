#include "driver/lint/model/Lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>

namespace opencuda::lint {
namespace {

using namespace clang;

constexpr CastKind valueKeepingCasts[] = {CK_NoOp,
                                          CK_LValueToRValue,
                                          CK_ArrayToPointerDecay,
                                          CK_FunctionToPointerDecay,
                                          CK_BitCast,
                                          CK_LValueBitCast,
                                          CK_IntegralCast,
                                          CK_ConstructorConversion,
                                          CK_DerivedToBase,
                                          CK_UncheckedDerivedToBase,
                                          CK_UserDefinedConversion,
                                          CK_BuiltinFnToFnPtr};

/// A longer one is a table of data.
constexpr unsigned longestList = 1000;

/// What an expression only wraps, or null.
const Expr *wrappedBy(const Expr &expression) {
  if (const auto *full = dyn_cast<FullExpr>(&expression))
    return full->getSubExpr();
  if (const auto *temporary = dyn_cast<MaterializeTemporaryExpr>(&expression))
    return temporary->getSubExpr();
  if (const auto *temporary = dyn_cast<CXXBindTemporaryExpr>(&expression))
    return temporary->getSubExpr();
  if (const auto *omitted = dyn_cast<CXXDefaultArgExpr>(&expression))
    return omitted->getExpr();
  if (const auto *omitted = dyn_cast<CXXDefaultInitExpr>(&expression))
    return omitted->getExpr();
  if (const auto *property = dyn_cast<PseudoObjectExpr>(&expression))
    return property->getResultExpr();
  if (const auto *opaque = dyn_cast<OpaqueValueExpr>(&expression))
    return opaque->getSourceExpr();
  if (const auto *replaced = dyn_cast<SubstNonTypeTemplateParmExpr>(&expression))
    return replaced->getReplacement();
  // In an OpenMP construct, a variable of Clang's own may stand for a member or a clause's value.
  if (const auto *name = dyn_cast<DeclRefExpr>(&expression);
      name && name->getDecl()->getKind() == Decl::OMPCapturedExpr)
    return cast<VarDecl>(name->getDecl())->getInit();
  const Expr *bare = expression.IgnoreParens();
  return bare == &expression ? nullptr : bare;
}

/// In a template that is not instantiated, a name with one meaning is taken to keep it.
const FunctionDecl *calleeOf(const CallExpr &call) {
  const auto *name = dyn_cast<UnresolvedLookupExpr>(call.getCallee()->IgnoreParenImpCasts());
  return name && name->getNumDecls() == 1
             ? name->decls_begin()->getUnderlyingDecl()->getAsFunction()
             : call.getDirectCallee();
}

bool isStandard(const CXXRecordDecl *record, StringRef name) {
  return record && record->getIdentifier() && record->getName() == name &&
         record->isInStdNamespace();
}

/// Another allocator may give managed or pinned memory.
bool isHostContainer(const CXXRecordDecl &record) {
  const auto *instance = dyn_cast<ClassTemplateSpecializationDecl>(&record);
  if (!instance || !(isStandard(instance, "vector") || isStandard(instance, "basic_string")))
    return false;
  const TemplateArgument &last = instance->getTemplateArgs().asArray().back();
  return last.getKind() == TemplateArgument::Type &&
         isStandard(last.getAsType()->getAsCXXRecordDecl(), "allocator");
}

QualType parameterType(const FunctionDecl *function, unsigned index) {
  return function && index < function->getNumParams() ? function->getParamDecl(index)->getType()
                                                      : QualType();
}

} // namespace

std::optional<int64_t> Lowering::fold(const Expr *expression) const {
  Expr::EvalResult result;
  if (!expression || expression->isValueDependent() || expression->getType().isNull() ||
      !expression->getType()->isIntegralOrEnumerationType() ||
      !expression->EvaluateAsInt(result, context_))
    return std::nullopt;
  return result.Val.getInt().tryExtValue();
}

Node *Lowering::lowerExpression(const Expr &expression) {
  if (const Expr *inner = wrappedBy(expression))
    return lower(inner);
  if (const auto known = fold(&expression)) {
    Node *constant = make(Kind::Constant, &expression);
    constant->value = *known;
    return constant;
  }
  if (const auto *conversion = dyn_cast<CastExpr>(&expression))
    return lowerCast(*conversion);
  if (const auto *call = dyn_cast<CallExpr>(&expression))
    return lowerCall(*call);
  if (const auto *construction = dyn_cast<CXXConstructExpr>(&expression))
    return lowerConstruction(*construction);
  if (const auto *list = dyn_cast<InitListExpr>(&expression))
    return lowerList(*list);
  if (const auto *choice = dyn_cast<ConditionalOperator>(&expression))
    return lowerChoice(*choice, choice->getCond(), choice->getTrueExpr(), choice->getFalseExpr());
  if (const auto *element = dyn_cast<ArraySubscriptExpr>(&expression))
    return make(Kind::Index, element, {lower(element->getBase()), lower(element->getIdx())});
  if (const auto *section = dyn_cast<ArraySectionExpr>(&expression))
    return make(Kind::Index, section, {lower(section->getBase())});
  if (const auto *allocation = dyn_cast<CXXNewExpr>(&expression);
      allocation && allocation->getNumPlacementArgs() == 0)
    return callTo(allocation->getOperatorNew(), expression,
                  {lowerChildren(Kind::Other, expression)});
  if (isa<DeclRefExpr, MemberExpr, CXXThisExpr>(expression))
    return lowerName(expression);
  if (isa<BinaryOperator, UnaryOperator>(expression))
    return lowerOperator(expression);
  if (isa<LambdaExpr>(expression))
    return lowerLambda(expression);
  if (isa<StringLiteral>(expression))
    return make(Kind::String, &expression);
  // These do not evaluate their operands.
  if (isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(expression))
    return make(Kind::Other, &expression);
  return lowerChildren(isa<CXXThrowExpr>(expression) ? Kind::Stop : Kind::Other, expression);
}

Node *Lowering::lowerName(const Expr &expression) {
  if (isa<CXXThisExpr>(expression))
    return use(thisOf(expression.getType()), &expression);
  const auto *access = dyn_cast<MemberExpr>(&expression);
  const ValueDecl *named =
      access ? access->getMemberDecl() : cast<DeclRefExpr>(expression).getDecl();
  if (isa<VarDecl>(named))
    return use(variable(*named), &expression);
  if (access && isa<FieldDecl>(named)) {
    Node *object = lower(access->getBase());
    if (access->isArrow()) {
      object = make(Kind::Deref, access, {object});
      object->shape = Shape::Record;
    }
    return member(*named, object, access);
  }
  const auto *declaration = dyn_cast<FunctionDecl>(named);
  if (!declaration)
    return lowerChildren(Kind::Other, expression);
  Node *name = make(Kind::FunctionName, &expression);
  name->callee = &function(*declaration);
  return name;
}

Node *Lowering::member(const ValueDecl &field, Node *object, const Stmt *source) {
  Node *node = make(Kind::Member, source, {object});
  node->variable = &variable(field);
  node->shape = node->variable->shape;
  return node;
}

Node *Lowering::lowerOperator(const Expr &expression) {
  if (const auto *unary = dyn_cast<UnaryOperator>(&expression)) {
    const Kind kind = unary->getOpcode() == UO_Deref    ? Kind::Deref
                      : unary->getOpcode() == UO_AddrOf ? Kind::AddressOf
                      : unary->isIncrementDecrementOp() ? Kind::Assign
                                                        : Kind::Operator;
    Node *node = make(kind, unary, {lower(unary->getSubExpr())});
    node->text = UnaryOperator::getOpcodeStr(unary->getOpcode());
    return node;
  }
  const auto &binary = cast<BinaryOperator>(expression);
  const Role right = binary.getOpcode() == BO_LAnd  ? Role::WhenTrue
                     : binary.getOpcode() == BO_LOr ? Role::WhenFalse
                                                    : Role::Always;
  Node *node = make(binary.isAssignmentOp() ? Kind::Assign : Kind::Operator, &binary,
                    {lower(binary.getLHS(), binary.isLogicalOp() ? Role::Condition : Role::Always),
                     lower(binary.getRHS(), right)});
  node->text = binary.getOpcodeStr();
  return node;
}

Node *Lowering::lowerCast(const CastExpr &cast) {
  if (cast.getCastKind() == CK_NullToPointer)
    return make(Kind::Constant, &cast);
  if (llvm::is_contained(valueKeepingCasts, cast.getCastKind()) ||
      cast.getCastKind() == CK_Dependent)
    return lower(cast.getSubExpr());
  const bool isTest = cast.getType()->isBooleanType();
  Node *node = lowerChildren(isTest ? Kind::Operator : Kind::Other, cast);
  node->text = isTest ? "!!" : "";
  return node;
}

Node *Lowering::addressOf(const Expr *object) {
  Node *address = make(Kind::AddressOf, object, {lower(object)});
  address->shape = Shape::Pointer;
  return address;
}

Node *Lowering::bind(QualType type, const Expr *value) {
  return isWritableReference(type) ? addressOf(value) : lower(value);
}

Node *Lowering::callTo(const FunctionDecl *callee, const Expr &source, Children arguments) {
  const auto *launch = dyn_cast<CUDAKernelCallExpr>(&source);
  if (launch) {
    arguments.push_back(lower(launch->getCallee()));
    const CallExpr *configuration = launch->getConfig();
    for (unsigned i = 0; i < 3; ++i)
      arguments.push_back(
          lower(i < configuration->getNumArgs() ? configuration->getArg(i) : nullptr));
  }
  Node *node = make(launch ? Kind::Launch : Kind::Call, &source, arguments);
  if (!callee)
    return node;
  noteCall(*node, *callee);
  if (callee->isNoReturn())
    return make(Kind::Stop, &source, {node});
  if (!isWritableReference(callee->getReturnType()))
    return node;
  node->shape = Shape::Pointer;
  return make(Kind::Deref, &source, {node});
}

Node *Lowering::lowerCall(const CallExpr &call) {
  const FunctionDecl *callee = calleeOf(call);
  ArrayRef<const Expr *> given(call.getArgs(), call.getNumArgs());
  Children arguments;
  if (const auto *method = dyn_cast_or_null<CXXMethodDecl>(callee);
      method && method->isImplicitObjectMemberFunction()) {
    const auto *methodCall = dyn_cast<CXXMemberCallExpr>(&call);
    if (!methodCall && !isa<CXXOperatorCallExpr>(call))
      return lowerChildren(Kind::Other, call);
    const Expr *object =
        methodCall ? methodCall->getImplicitObjectArgument() : given.consume_front();
    if (method->isTrivial() && method->getOverloadedOperator() == OO_Equal && !methodCall) {
      Node *copy = make(Kind::Assign, &call, {lower(object), lower(given.front())});
      copy->text = "=";
      return copy;
    }
    if (Node *access = lowerContainerAccess(call, *method, *object))
      return access;
    const bool onlyReads = method->isConst() && function(*method).isLibrary;
    arguments.push_back(onlyReads || object->getType()->isPointerType() ? lower(object)
                                                                        : addressOf(object));
  }
  for (const auto &[index, argument] : llvm::enumerate(given))
    arguments.push_back(bind(parameterType(callee, index), argument));
  return callTo(callee, call, std::move(arguments));
}

/// Null for any other method. In device code these stay calls, since they are the host's.
Node *Lowering::lowerContainerAccess(const CallExpr &call, const FunctionDecl &method,
                                     const Expr &object) {
  if (!isHostContainer(*cast<CXXMethodDecl>(method).getParent()) ||
      object.getType()->isPointerType() || (current_ && current_->side != Function::Side::Host))
    return nullptr;
  const std::string name = method.getNameAsString();
  const bool isElement = name == "operator[]" || name == "at";
  if (!isElement && name != "data" && name != "c_str")
    return nullptr;
  Node *contents = make(Kind::Contents, &call, {lower(&object)});
  contents->shape = Shape::Pointer;
  return isElement ? make(Kind::Index, &call, {contents, lower(call.getArg(call.getNumArgs() - 1))})
                   : contents;
}

Node *Lowering::lowerConstruction(const CXXConstructExpr &construction) {
  const CXXConstructorDecl *constructor = construction.getConstructor();
  if (constructor->isTrivial())
    return construction.getNumArgs() == 1 ? lower(construction.getArg(0))
                                          : make(Kind::Unset, &construction);
  Children arguments;
  const CXXRecordDecl *record = constructor->getParent();
  if (record->getIdentifier() && record->getName() == "dim3" && construction.getNumArgs() == 3) {
    for (const auto &[field, argument] : llvm::zip(record->fields(), construction.arguments()))
      arguments.push_back(part(field, argument));
    Node *sizes = make(Kind::Aggregate, &construction, arguments);
    sizes->text = record->getName();
    return sizes;
  }
  arguments.push_back(make(Kind::Other, &construction));
  for (const auto &[index, argument] : llvm::enumerate(construction.arguments()))
    arguments.push_back(bind(parameterType(constructor, index), argument));
  return callTo(constructor, construction, std::move(arguments));
}

Node *Lowering::part(const ValueDecl *field, const Expr *value) {
  Node *node = make(Kind::Part, value, {field ? bind(field->getType(), value) : lower(value)});
  node->variable = field ? &variable(*field) : nullptr;
  return node;
}

Node *Lowering::lowerList(const InitListExpr &list) {
  const QualType type = list.getType();
  const RecordDecl *record = type->getAsRecordDecl();
  const auto *withBases = dyn_cast_or_null<CXXRecordDecl>(record);
  if (list.getNumInits() == 1 && type->isScalarType())
    return lower(list.getInit(0));
  Children parts;
  if (type->isArrayType()) {
    if (list.getNumInits() > longestList)
      return make(Kind::Other, &list);
    for (const Expr *element : list.inits())
      parts.push_back(part(nullptr, element));
  } else if (record && !record->isUnion() && !(withBases && withBases->getNumBases() > 0)) {
    for (const auto &[field, value] : llvm::zip(record->fields(), list.inits()))
      parts.push_back(part(field, value));
  } else {
    return lowerChildren(Kind::Other, list);
  }
  return make(Kind::Aggregate, &list, parts);
}

Node *Lowering::lowerLambda(const Expr &source) {
  const auto &lambda = cast<LambdaExpr>(source);
  Children parts;
  for (const LambdaCapture &capture : lambda.captures())
    if (lambda.isInitCapture(&capture))
      parts.push_back(declare(*cast<VarDecl>(capture.getCapturedVar())));
  const auto define = [&](const FunctionDecl &body) {
    parts.push_back(make(Kind::Lambda, &lambda));
    parts.back()->callee = &function(body);
  };
  if (const FunctionTemplateDecl *generic = lambda.getDependentCallOperator())
    for (const FunctionDecl *instance : generic->specializations())
      define(*instance);
  else
    define(*lambda.getCallOperator());
  return make(Kind::Other, &lambda, parts);
}

} // namespace opencuda::lint
