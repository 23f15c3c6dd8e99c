#include "driver/lint/model/Lowering.h"

#include <clang/AST/ASTContext.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclFriend.h>
#include <clang/AST/DeclOpenMP.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/Basic/SourceManager.h>

namespace opencuda::lint {
namespace {

using namespace clang;
using Side = Function::Side;
using Space = Variable::Space;
using Storage = Variable::Storage;

/// Their bodies are many and deep, and the rules know what they need of them by name.
constexpr StringRef closedLibraries[] = {"std",   "cuda", "cub", "thrust", "cooperative_groups",
                                         "nvcuda"};

std::string nameOf(const FunctionDecl &function) {
  if (const auto *method = dyn_cast<CXXMethodDecl>(&function);
      method && method->getParent()->isLambda())
    return "(lambda)";
  std::string name = function.getNameAsString();
  // The runtime's header renames functions for per-thread default streams.
  if (StringRef base = name; base.consume_back("_ptds") || base.consume_back("_ptsz"))
    return base.str();
  for (const DeclContext *scope = function.getDeclContext(); scope; scope = scope->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(scope); named && named->getIdentifier())
      if (!scope->isInlineNamespace() &&
          !(scope->isNamespace() && named->getName().starts_with("__")))
        name.insert(0, named->getName().str() + "::");
  return name;
}

template <typename Attribute> bool isWritten(const Decl &declaration) {
  const auto *attribute = declaration.getAttr<Attribute>();
  return attribute && !attribute->isImplicit();
}

Side sideOf(const FunctionDecl &function) {
  if (function.hasAttr<CUDAGlobalAttr>())
    return Side::Kernel;
  const bool host = function.hasAttr<CUDAHostAttr>();
  if (function.hasAttr<CUDADeviceAttr>())
    return host ? Side::Both : Side::Device;
  return !host && (function.isImplicit() || !function.isUserProvided()) ? Side::Both : Side::Host;
}

bool hasDeviceOverload(const FunctionDecl &function) {
  const DeclContext *file = function.getTranslationUnitDecl();
  for (const DeclContext *scope : {function.getDeclContext()->getRedeclContext(), file})
    for (const NamedDecl *found : scope->lookup(function.getDeclName()))
      if (const FunctionDecl *other = found->getUnderlyingDecl()->getAsFunction();
          other && other->hasAttr<CUDADeviceAttr>())
        return true;
  return false;
}

Space spaceOf(const VarDecl &variable) {
  if (variable.hasAttr<CUDASharedAttr>())
    return variable.getType()->isIncompleteArrayType() ? Space::DynamicShared : Space::Shared;
  if (isWritten<CUDADeviceAttr>(variable) || isWritten<CUDAConstantAttr>(variable))
    return variable.hasAttr<SectionAttr>() ? Space::Managed : Space::Device;
  if (variable.hasAttr<OMPThreadPrivateDeclAttr>() || variable.getTLSKind() != VarDecl::TLS_None)
    return Space::PerThread;
  return variable.hasAttr<OMPDeclareTargetDeclAttr>() ? Space::DeclareTarget : Space::Host;
}

} // namespace

Shape Lowering::shapeOf(QualType type) {
  if (type.isNull())
    return Shape::Other;
  if (type->isBooleanType() || type->isEnumeralType())
    return Shape::Flag;
  if (type->isIntegerType())
    return Shape::Integer;
  if (type->isFloatingType())
    return Shape::Real;
  if (type->isPointerType() || type->isNullPtrType())
    return Shape::Pointer;
  if (type->isArrayType())
    return Shape::Array;
  return type->isRecordType() ? Shape::Record : Shape::Other;
}

bool Lowering::isWritableReference(QualType type) {
  return !type.isNull() && type->isLValueReferenceType() &&
         !type.getNonReferenceType().isConstQualified();
}

void Lowering::lowerFile() {
  program_.hasUnifiedMemory = context_.getLangOpts().OpenMPForceUSM;
  for (const Decl *declaration : context_.getTranslationUnitDecl()->noload_decls())
    search(*declaration);
  for (; !waiting_.empty(); waiting_.pop_front())
    lowerBody(*waiting_.front().first, *waiting_.front().second);
}

void Lowering::search(const Decl &declaration) {
  if (declaration.isInvalidDecl() || declaration.isImplicit() ||
      context_.getSourceManager().isInSystemHeader(declaration.getLocation()))
    return;
  const auto searchTemplate = [&](const auto &generic) {
    if (generic.specializations().empty())
      search(*generic.getTemplatedDecl());
    else if (generic.isCanonicalDecl())
      for (const Decl *instance : generic.specializations())
        search(*instance);
  };
  if (const auto *plain = dyn_cast<FunctionDecl>(&declaration)) {
    if (plain->hasBody())
      function(*plain);
  } else if (const auto *generic = dyn_cast<FunctionTemplateDecl>(&declaration)) {
    searchTemplate(*generic);
  } else if (const auto *genericClass = dyn_cast<ClassTemplateDecl>(&declaration)) {
    searchTemplate(*genericClass);
  } else if (const auto *befriended = dyn_cast<FriendDecl>(&declaration)) {
    if (const auto *inner = dyn_cast_or_null<FunctionDecl>(befriended->getFriendDecl()))
      search(*inner);
  } else if (const auto *requirement = dyn_cast<OMPRequiresDecl>(&declaration)) {
    program_.hasUnifiedMemory |=
        llvm::any_of(requirement->clauselists(), llvm::IsaPred<OMPUnifiedSharedMemoryClause>);
  } else if (isa<OMPDeclareMapperDecl>(declaration)) {
    program_.hasMappers = true;
  } else if (const auto *scope = dyn_cast<DeclContext>(&declaration)) {
    for (const Decl *member : scope->noload_decls())
      search(*member);
  }
}

Function &Lowering::function(const FunctionDecl &declaration) {
  Function *&known = functions_[declaration.getCanonicalDecl()];
  if (known)
    return *known;
  Function &function = *(known = &program_.functions.emplace_back());
  const FunctionDecl *definition = nullptr;
  const bool hasBody = declaration.hasBody(definition);
  describe(function, hasBody ? *definition : *declaration.getMostRecentDecl());
  const StringRef outermost = StringRef(function.name).split("::").first;
  if (hasBody && !definition->isInvalidDecl() &&
      !(function.isLibrary && llvm::is_contained(closedLibraries, outermost)))
    waiting_.emplace_back(&function, definition);
  return function;
}

void Lowering::describe(Function &function, const FunctionDecl &declaration) {
  function.name = nameOf(declaration);
  function.location = declaration.getLocation();
  function.side = sideOf(declaration);
  function.isLibrary = declaration.getBuiltinID() != 0 ||
                       context_.getSourceManager().isInSystemHeader(function.location);
  function.isPattern = declaration.isDependentContext();
  if (function.isLibrary && function.side != Side::Host)
    function.signature = declaration.getType().getCanonicalType().getAsString();
  const bool alwaysCompiled = !declaration.isInlined() && declaration.isExternallyVisible() &&
                              !declaration.isTemplateInstantiation() && !function.isPattern;
  function.isDeviceRoot =
      !function.isLibrary && function.side != Side::Host &&
      (function.side != Side::Both || (alwaysCompiled && isWritten<CUDADeviceAttr>(declaration)));
  function.hasClusterDimensions =
      llvm::any_of(declaration.specific_attrs<AnnotateAttr>(), [](const AnnotateAttr *qualifier) {
        return qualifier->getAnnotation() == "opencuda:__cluster_dims__";
      });
  if (const auto *bounds = declaration.getAttr<CUDALaunchBoundsAttr>())
    function.launchBound = fold(bounds->getMaxThreads());

  if (const auto *method = dyn_cast<CXXMethodDecl>(&declaration);
      method && method->isImplicitObjectMemberFunction()) {
    function.isVirtual = method->isVirtual();
    function.parameters.push_back(&thisOf(method->getThisType()));
  }
  for (const ParmVarDecl *declared : declaration.parameters()) {
    Variable &parameter = variable(*declared);
    parameter.owner = &function;
    parameter.index = function.parameters.size();
    function.parameters.push_back(&parameter);
  }
}

void Lowering::lowerBody(Function &function, const FunctionDecl &definition) {
  current_ = &function;
  currentDefinition_ = &definition;
  Children parts;
  if (const auto *constructor = dyn_cast<CXXConstructorDecl>(&definition))
    for (const CXXCtorInitializer *initializer : constructor->inits()) {
      const Expr *value = initializer->getInit();
      Node *part = lower(value);
      if (const FieldDecl *field = initializer->getMember()) {
        Node *object = make(Kind::Deref, value, {use(thisOf(constructor->getThisType()), value)});
        part = make(Kind::Assign, value, {member(*field, object, value), part});
        part->text = "=";
      }
      parts.push_back(part);
    }
  parts.push_back(lower(definition.getBody()));
  function.body = make(Kind::Block, definition.getBody(), parts);
}

void Lowering::noteCall(Node &call, const FunctionDecl &callee) {
  Function &called = function(callee);
  call.callee = &called;
  called.calls.push_back(&call);
  if (current_ && current_->side == Side::Both && called.side == Side::Host)
    called.hasDeviceOverload = hasDeviceOverload(callee);
}

Variable &Lowering::thisOf(QualType pointer) {
  Variable *&known = variables_[pointer->getPointeeCXXRecordDecl()];
  if (!known)
    known = &program_.variables.emplace_back(
        Variable{.name = "this", .shape = Shape::Pointer, .storage = Storage::This});
  return *known;
}

Variable &Lowering::variable(const ValueDecl &declaration) {
  Variable *&known = variables_[declaration.getCanonicalDecl()];
  if (known)
    return *known;
  Variable &variable = *(known = &program_.variables.emplace_back());
  const QualType type = declaration.getType().getNonReferenceType();
  variable.name = declaration.getNameAsString();
  variable.shape = shapeOf(type);
  const auto *object = dyn_cast<VarDecl>(&declaration);
  if (!object) {
    variable.storage = Storage::Field;
    return variable;
  }

  variable.isReference = isWritableReference(declaration.getType());
  if (variable.isReference)
    variable.shape = Shape::Pointer;
  else if (type->isPointerType())
    variable.pointsToConstant = type->getPointeeType().isConstQualified();
  variable.storage = isa<ParmVarDecl>(object)    ? Storage::Parameter
                     : object->hasLocalStorage() ? Storage::Local
                                                 : Storage::Static;
  variable.space = spaceOf(*object->getMostRecentDecl());
  if (variable.space == Space::Shared && !type->isDependentType() && !type->isIncompleteType())
    variable.bytes = context_.getTypeSizeInChars(type).getQuantity();

  const VarDecl *defined = nullptr;
  if (!object->isLocalVarDeclOrParm() && object->getAnyInitializer(defined)) {
    // A zero in a global that other files can set is only a placeholder.
    const bool isPlaceholder =
        object->isExternallyVisible() && !type.isConstQualified() && fold(defined->getInit()) == 0;
    Function *const user = std::exchange(current_, nullptr);
    if (!isPlaceholder)
      declare(*defined);
    current_ = user;
  }
  return variable;
}

Node *Lowering::declare(const VarDecl &declaration) {
  Variable &declared = variable(declaration);
  const Expr *value = declaration.getInit();
  Node *node = value ? make(Kind::Declare, value, {bind(declaration.getType(), value)})
                     : make(Kind::Declare, nullptr);
  node->variable = &declared;
  node->location = declaration.getLocation();
  declared.uses.push_back(node);
  return node;
}

Node *Lowering::use(Variable &variable, const Stmt *source) {
  Node *node = make(Kind::Ref, source);
  node->variable = &variable;
  node->shape = variable.shape;
  if (!inClause_)
    variable.uses.push_back(node);
  return variable.isReference ? make(Kind::Deref, source, {node}) : node;
}

} // namespace opencuda::lint
