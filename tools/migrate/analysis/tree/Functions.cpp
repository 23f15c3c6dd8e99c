// Functions as wholes: their names, parameters, captures, and what a constructor does first.
#include "tools/migrate/analysis/tree/Body.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Kind = Expression::Kind;

constexpr std::pair<StringRef, StringRef> operatorWords[] = {
    {"+", "add"},        {"-", "sub"},        {"*", "mul"},         {"/", "div"},
    {"%", "rem"},        {"&", "and"},        {"|", "or"},          {"^", "xor"},
    {"<<", "shl"},       {">>", "shr"},       {"==", "equal"},      {"!=", "unequal"},
    {"<", "less"},       {">", "greater"},    {"<=", "less_equal"}, {">=", "greater_equal"},
    {"!", "not"},        {"~", "complement"}, {"&&", "both"},       {"||", "either"},
    {"++", "increment"}, {"--", "decrement"}, {"=", "assign"},      {"()", "call"},
    {"[]", "at"},        {"->", "arrow"},
};

std::string wordForOperator(const FunctionDecl &function) {
  const StringRef symbol = getOperatorSpelling(function.getOverloadedOperator());
  const bool isUnary = function.getNumParams() + isa<CXXMethodDecl>(function) == 1;
  if (isUnary && (symbol == "-" || symbol == "*"))
    return symbol == "-" ? "neg" : "deref";
  for (const auto &[known, word] : operatorWords)
    if (symbol == known)
      return word.str();
  for (const auto &[known, word] : operatorWords)
    if (symbol == known.str() + "=")
      return word.str() + "_assign";
  return "operator";
}

GlobalDecl asGlobal(const FunctionDecl &function) {
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&function))
    return {constructor, Ctor_Complete};
  if (const auto *destructor = dyn_cast<CXXDestructorDecl>(&function))
    return {destructor, Dtor_Complete};
  return &function;
}

/// As it is written, with any template head.
SourceRange outerRange(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern();
  if (pattern && pattern->getDescribedFunctionTemplate())
    return pattern->getDescribedFunctionTemplate()->getSourceRange();
  return (pattern ? *pattern : function).getSourceRange();
}

template <class Root> bool mentions(const Root &root, const Variable *variable) {
  return anyExpression(root, [&](const Expression &each) { return each.variable == variable; });
}

/// The value that a constructor builds, if all that it does is set fields in their order.
std::optional<Expression> asAggregate(ArrayRef<Statement> steps, const Variable &self) {
  const Record &record = *self.type.record;
  Expression whole = makeZero(self.type);
  for (const Statement &step : steps) {
    if (step.kind != Statement::Kind::Evaluate || step.value->kind != Kind::Assign ||
        step.value->text != "=" || record.isUnion || !step.comments.before.empty())
      return std::nullopt;
    const Expression &target = step.value->operands[0], &value = step.value->operands[1];
    if (target.kind != Kind::Member || target.operands[0].variable != &self ||
        mentions(value, &self) || hasSideEffects(value))
      return std::nullopt;
    const size_t index = findField(record, target.text) - record.fields.data();
    if (index < whole.operands.size())
      return std::nullopt;
    while (whole.operands.size() < index)
      whole.operands.push_back(makeZero(record.fields[whole.operands.size()].type));
    whole.operands.push_back(value);
  }
  return whole;
}

/// Whether the object's address may be stored, here or in a function that is handed it.
bool storesAddress(const Statements &body, const Variable &self) {
  const auto takesAddress = [&](const Expression &root) {
    return anyExpression(root, [&](const Expression &each) {
      return addressedBy(each) && variableAt(*addressedBy(each)) == &self;
    });
  };
  const auto storesPointer = [](const Expression &each) {
    return each.kind == Kind::Assign && holdsPointer(each.type);
  };
  const auto storesAnyAddress = [&](const Function *function) {
    return anyExpression(function->body, [&](const Expression &each) {
      return storesPointer(each) && anyExpression(each.operands[1], addressedBy);
    });
  };
  return anyExpression(body, [&](const Expression &each) {
    if (each.function && takesAddress(each))
      return llvm::any_of(reachableFrom(*each.function), storesAnyAddress);
    return storesPointer(each) && takesAddress(each.operands[1]);
  });
}

} // namespace

bool needsDestruction(QualType type) {
  const CXXRecordDecl *record = type->getBaseElementTypeUnsafe()->getAsCXXRecordDecl();
  if (!record || !record->hasDefinition() || record->hasTrivialDestructor())
    return false;
  const CXXDestructorDecl *destructor = record->getDestructor();
  if (destructor && destructor->isUserProvided()) {
    const FunctionDecl *pattern = destructor->getTemplateInstantiationPattern();
    const Stmt *body = (pattern ? pattern : destructor)->getBody();
    if (!body || !body->children().empty())
      return true;
  }
  return llvm::any_of(record->bases(),
                      [](auto &base) { return needsDestruction(base.getType()); }) ||
         llvm::any_of(record->fields(),
                      [](auto *each) { return needsDestruction(each->getType()); });
}

std::vector<std::string> Source::functionNames(const FunctionDecl &declaration) {
  std::string own = plainName(declaration).str();
  ArrayRef<ParmVarDecl *> parameters = declaration.parameters();
  if (isa<CXXConstructorDecl>(declaration))
    own = "make";
  else if (isa<CXXConversionDecl>(declaration))
    own = "to_" + wordFor(declaration.getReturnType());
  else if (declaration.isOverloadedOperator())
    own = wordForOperator(declaration);
  else if (own.empty())
    own = "function";
  if (declaration.isOverloadedOperator() && !isa<CXXMethodDecl>(declaration)) {
    const QualType left = parameters.consume_front()->getType().getNonReferenceType();
    own = wordFor(left) + "_" + own;
    if (left->isBuiltinType())
      own += "_" + wordFor(parameters.consume_front()->getType());
  }

  const std::string name = flatName(declaration, own);
  std::vector<std::string> names = namesFor(declaration, name);
  std::string overload = name;
  for (const ParmVarDecl *parameter : parameters) {
    overload += "_" + wordFor(parameter->getType());
    names.push_back(overload);
  }
  names.push_back(namesFor(declaration, overload).back());
  if (const auto *method = dyn_cast<CXXMethodDecl>(&declaration); method && method->isConst())
    names.push_back(name + "_const");
  return names;
}

const Function &Source::functionOf(const FunctionDecl &any) {
  const FunctionDecl *definition = nullptr;
  const bool hasBody = any.getBody(definition) != nullptr;
  const FunctionDecl &declaration = hasBody ? *definition : any;
  const GlobalDecl global = asGlobal(declaration);
  Linker::Callable &entry = linker.callable(keyOf(global), any.hasAttr<CUDAGlobalAttr>());
  Function &function = *entry.function;
  if (entry.isDefined || (!hasBody && !entry.names.empty()))
    return function;
  entry.isDefined = hasBody;
  entry.names = functionNames(declaration);

  PrintingPolicy policy = context.getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  function.cxxName.clear();
  llvm::raw_string_ostream name(function.cxxName);
  declaration.getNameForDiagnostic(name, policy, /*Qualified=*/true);
  if (function.isKernel) {
    function.cxxType = context
                           .getFunctionType(context.VoidTy,
                                            declaration.getType()
                                                .getCanonicalType()
                                                ->castAs<FunctionProtoType>()
                                                ->getParamTypes(),
                                            {})
                           .getAsString(policy);
    function.mangledName = symbolOf(global);
  }
  if (const auto *bounds = declaration.getAttr<CUDALaunchBoundsAttr>())
    if (const std::optional<Expression> threads = folded(*bounds->getMaxThreads()))
      function.maxThreads = threads->integer;
  function.place = locate(declaration.getLocation());
  if (!declaration.isImplicit() && !isLambdaCallOperator(&declaration))
    function.comments = comments.around(outerRange(declaration));

  Body body(*this, declaration, function);
  body.lowerSignature();
  if (hasBody)
    body.lowerDefinition();
  return function;
}

Body::Body(Source &source, const FunctionDecl &declaration, Function &function)
    : source_(source), linker_(source.linker), declaration_(declaration), function_(function) {}

void Body::lowerSignature() {
  function_.parameters.clear();
  function_.result = unqualified(source_.typeOf(declaration_.getReturnType()));
  if (const auto *method = dyn_cast<CXXMethodDecl>(&declaration_);
      method && method->isImplicitObjectMemberFunction()) {
    Type object = source_.typeOf(method->getFunctionObjectParameterType());
    if (isa<CXXConstructorDecl>(method)) {
      function_.result = std::move(object);
    } else {
      Variable &self = linker_.addLocal("self", pointerTo(std::move(object)), function_.place);
      function_.parameters.push_back(&self);
      references_.push_back(&self);
      self_ = makeDereference(makeVariable(self));
    }
  }
  for (const ParmVarDecl *parameter : declaration_.parameters()) {
    const QualType type = parameter->getType();
    if (isErased(type))
      continue;
    // A group never changes.
    const bool isByValue = type->isReferenceType() && groupOf(type);
    Variable &variable = bind(*parameter, isByValue);
    function_.parameters.push_back(&variable);
    if (!isByValue && type->isReferenceType() &&
        (type->isRValueReferenceType() || type->getPointeeType().isConstQualified()))
      references_.push_back(&variable);
  }
}

void Body::bindCaptures(const CXXRecordDecl &closure) {
  const Expression object = *std::exchange(self_, std::nullopt);
  for (const auto &[capture, field] : llvm::zip(closure.captures(), closure.fields())) {
    if (isErased(field->getType()))
      continue;
    Expression held = makeMember(object, Source::fieldName(*field));
    if (field->getType()->isReferenceType() || capture.getCaptureKind() == LCK_This)
      held = makeDereference(std::move(held));
    if (capture.capturesThis())
      self_ = std::move(held);
    else
      places_[capture.getCapturedVar()] = std::move(held);
  }
}

void Body::initialise(const CXXCtorInitializer &initialiser) {
  const Expr &given = *initialiser.getInit();
  if (needsNoInitialiser(&given))
    return;
  canHoist_ = true;
  if (isa<CXXInheritedCtorInitExpr>(given))
    return emitUnsupported("an inherited constructor", given.getSourceRange());
  Expression target = *self_;
  QualType type = given.getType();
  if (initialiser.isBaseInitializer()) {
    const std::string base =
        Source::baseName(*cast<CXXMethodDecl>(declaration_).getParent(), given.getType());
    if (base.empty()) {
      if (Expression effect = value(given); linker_.hasEffects(effect))
        emit(makeEvaluate(std::move(effect)));
      return;
    }
    target = makeMember(std::move(target), base);
  } else if (const FieldDecl *field = initialiser.getAnyMember()) {
    if (isErased(field->getType()))
      return;
    if (const IndirectFieldDecl *path = initialiser.getIndirectMember())
      for (const NamedDecl *link : path->chain().drop_back())
        target = makeMember(std::move(target), Source::fieldName(*cast<FieldDecl>(link)));
    target = makeMember(std::move(target), Source::fieldName(*field));
    type = field->getType();
  }
  emitAssignment(std::move(target), initialiserFor(type, given));
}

/// A constructor builds its object in a variable, and returns it.
void Body::construct(const CXXConstructorDecl &constructor) {
  const Variable &self = linker_.addLocal("self", function_.result, function_.place);
  self_ = makeVariable(self);
  Statements steps = collect([&] {
    for (const CXXCtorInitializer *initialiser : constructor.inits())
      initialise(*initialiser);
    addContents(*constructor.getBody());
  });
  if (std::optional<Expression> whole = asAggregate(steps, self))
    return emit(makeStatement(Statement::Kind::Return, std::move(whole)));
  if (storesAddress(steps, self))
    emitUnsupported("a constructor that stores its object's address", constructor.getLocation());
  std::optional<Expression> first;
  if (!constructor.isUserProvided()) {
    // `T()` zeroes such an object first.
    first = makeZero(self.type);
  } else if (constructor.isDelegatingConstructor() && !steps.empty() && steps[0].value &&
             steps[0].value->kind == Kind::Assign &&
             steps[0].value->operands[0].variable == &self) {
    first = std::move(steps[0].value->operands[1]);
    steps.erase(steps.begin());
  }
  emit(makeDeclare(self, std::move(first)));
  llvm::append_range(*out_, steps);
  emit(makeStatement(Statement::Kind::Return, self_));
}

void Body::lowerDefinition() {
  comments_ = source_.comments.readFrom(declaration_.getBody()->getBeginLoc());
  const auto *method = dyn_cast<CXXMethodDecl>(&declaration_);
  StringRef unknown = unknownPartOf(function_.result);
  for (const Variable *parameter : function_.parameters)
    if (unknown.empty())
      unknown = unknownPartOf(parameter->type);
  Statements body = collect([&] {
    if (!unknown.empty())
      return emitUnsupported(unknown.str(), declaration_.getLocation());
    if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&declaration_))
      return construct(*constructor);
    if (self_ && method->getParent()->isLambda())
      bindCaptures(*method->getParent());
    addContents(*declaration_.getBody());
  });
  if (!prologue_.empty() && !body.empty())
    body.front().comments.followsBlankLine = true;
  function_.body = std::move(prologue_);
  llvm::append_range(function_.body, body);

  if (function_.isKernel)
    return;
  if (method && method->isImplicitObjectMemberFunction() && !isa<CXXConstructorDecl>(method)) {
    const Variable *self = function_.parameters.front();
    const Record *record = self->type.element().record;
    if (record && record->fields.empty() && !mentions(function_.body, self))
      function_.parameters.erase(function_.parameters.begin());
  }
  linker_.settle(function_, references_);
}

} // namespace opencuda::migrate::device
