#include "tools/migrate/analysis/Names.h"

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/Expr.h>
#include <clang/Basic/Builtins.h>
#include <clang/Lex/Preprocessor.h>
#include <clang/Sema/Sema.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate {
namespace {

using namespace clang;

/// The functions of std that are not the global ones of the same name.
constexpr StringRef namesakes[] = {"min", "max", "remove"};

/// The user writes no such scope: CUDA keeps its versions in namespaces like __v1.
bool isUnwritten(const DeclContext &scope) {
  const auto *space = dyn_cast<NamespaceDecl>(&scope);
  return space ? space->isInline() || space->getName().starts_with("__")
               : scope.isTransparentContext();
}

std::string ownName(const NamedDecl &declaration) {
  const auto *tag = dyn_cast<TagDecl>(&declaration);
  const NamedDecl *alias = tag ? tag->getTypedefNameForAnonDecl() : nullptr;
  return (alias ? *alias : declaration).getNameAsString();
}

/// Clang itself declares __syncthreads and its kin, where they are first used.
bool isDeviceBuiltin(const NamedDecl &declaration) {
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  return function && function->getBuiltinID() >= Builtin::FirstTSBuiltin &&
         function->getName().starts_with("__") && !function->getName().starts_with("__builtin_");
}

std::optional<Use::Kind> kindOf(const NamedDecl &declaration) {
  using enum Use::Kind;
  if (declaration.getAsFunction())
    return Function;
  if (isa<FieldDecl, IndirectFieldDecl>(declaration))
    return Field;
  if (isa<TypeDecl, ClassTemplateDecl, TypeAliasTemplateDecl>(declaration))
    return Type;
  if (isa<NamespaceDecl>(declaration))
    return Namespace;
  if (isa<VarDecl, EnumConstantDecl, VarTemplateDecl>(declaration))
    return isIndexVariable(declaration) ? Builtin : Constant;
  return std::nullopt;
}

} // namespace

bool isIndexVariable(const NamedDecl &declaration) {
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  return variable && variable->isExternC() &&
         llvm::is_contained<StringRef>({"threadIdx", "blockIdx", "blockDim", "gridDim"},
                                       variable->getName());
}

const DeclRefExpr *indexVariableOf(const MemberExpr &access) {
  const auto *base = dyn_cast<DeclRefExpr>(access.getBase()->IgnoreParenImpCasts());
  return base && isa<FieldDecl>(access.getMemberDecl()) && isIndexVariable(*base->getDecl())
             ? base
             : nullptr;
}

std::string qualifiedName(const NamedDecl &declaration) {
  std::string name = ownName(declaration);
  for (const DeclContext *scope = declaration.getDeclContext();
       scope && !scope->isFunctionOrMethod(); scope = scope->getParent())
    if (const auto *named = dyn_cast<NamedDecl>(scope);
        named && !isUnwritten(*scope) && !ownName(*named).empty())
      name.insert(0, ownName(*named) + "::");
  return name;
}

Origin Names::origin(const NamedDecl &declaration) {
  if (isDeviceBuiltin(declaration))
    return Origin::Cuda;
  // An explicit instantiation moves a declaration to the user's text.
  const Decl *written = &declaration;
  if (const auto *function = dyn_cast<FunctionDecl>(written))
    if (const Decl *pattern = function->getTemplateInstantiationPattern(/*ForDefinition=*/false))
      written = pattern;
  // A library's function stays the library's, though CUDA or the user declares it again.
  const Decl *first = nullptr;
  for (const Decl *earlier = written; earlier; earlier = earlier->getPreviousDecl())
    if (!earlier->isImplicit() || !first)
      first = earlier;
  const auto *function = dyn_cast<FunctionDecl>(first);
  if (function && function->isImplicit() && !isa<CXXMethodDecl>(function))
    return Origin::System;
  return places_.origin(first->getLocation());
}

bool Names::isInCLibrary(const NamedDecl &function) {
  const DeclContext *scope = function.getDeclContext()->getRedeclContext();
  const StringRef name = function.getName();
  if ((!scope->isTranslationUnit() && !scope->isStdNamespace()) || name.starts_with("__builtin_") ||
      llvm::is_contained(namesakes, name))
    return false;
  const auto declares = [&](const DeclContext *where, Origin who) {
    return where && llvm::any_of(declaredIn(*where, name), [&](const NamedDecl *other) {
             return other->getAsFunction() && origin(*other) == who;
           });
  };
  // The second is for isfinite and its kin, which are macros in C.
  const DeclContext *global = function.getTranslationUnitDecl();
  return declares(global, Origin::System) ||
         (declares(global, Origin::Cuda) && declares(sema_.getStdNamespace(), Origin::System));
}

std::optional<CudaName> Names::classify(const NamedDecl &found) {
  const NamedDecl &declaration = *found.getUnderlyingDecl();
  const std::optional<Use::Kind> kind =
      declaration.getIdentifier() ? kindOf(declaration) : std::nullopt;
  const Origin from = kind ? origin(declaration) : Origin::User;
  if (from == Origin::User)
    return std::nullopt;
  if (kind == Use::Kind::Function && isInCLibrary(declaration))
    return CudaName{*kind, declaration.getNameAsString(), /*needsDevice=*/true};
  const auto *scope = dyn_cast<NamespaceDecl>(&declaration);
  if (from != Origin::Cuda || (scope && scope->isStdNamespace()))
    return std::nullopt;
  return CudaName{*kind, qualifiedName(declaration)};
}

std::optional<CudaName> Names::classify(llvm::ArrayRef<const NamedDecl *> declarations) {
  std::optional<CudaName> result;
  for (const NamedDecl *declaration : declarations) {
    if (origin(*declaration->getUnderlyingDecl()) == Origin::User)
      return std::nullopt;
    if (!result)
      result = classify(*declaration);
  }
  return result;
}

std::vector<const NamedDecl *> Names::declaredIn(const DeclContext &scope, StringRef name) {
  const IdentifierInfo *identifier = sema_.getPreprocessor().getIdentifierInfo(name);
  if (!sema_.getLangOpts().CPlusPlus)
    return {sema_.IdResolver.begin(identifier), sema_.IdResolver.end()};
  const DeclContext::lookup_result found = scope.lookup(identifier);
  return {found.begin(), found.end()};
}

std::vector<const NamedDecl *> Names::lookUp(StringRef name, const NamedDecl *scope) {
  llvm::SetVector<const DeclContext *> scopes;
  if (!scope)
    scopes.insert(sema_.getASTContext().getTranslationUnitDecl());
  else if (const auto *space = dyn_cast<NamespaceDecl>(scope->getUnderlyingDecl()))
    scopes.insert(space->getFirstDecl());
  for (size_t index = 0; index < scopes.size(); ++index) {
    if (auto found = declaredIn(*scopes[index], name); !found.empty())
      return found;
    for (const UsingDirectiveDecl *directive : scopes[index]->using_directives())
      scopes.insert(directive->getNominatedNamespace()->getFirstDecl());
  }
  return {};
}

std::string Names::spell(QualType type) const {
  PrintingPolicy policy = sema_.getASTContext().getPrintingPolicy();
  policy.SuppressUnwrittenScope = true;
  policy.AnonymousTagLocations = false;
  // The type of a sizeof has a name that only Clang knows.
  if (const auto *predefined = dyn_cast<PredefinedSugarType>(type.getTypePtr()))
    return predefined->getIdentifier()->getName().ltrim('_').str();
  std::string spelling = type.getAsString(policy);
  static const llvm::Regex madeUp(
      "\\((lambda|unnamed|anonymous)|-parameter-| type>|(^| |<)auto($| |>)");
  return madeUp.match(spelling) ? "" : spelling;
}

} // namespace opencuda::migrate
