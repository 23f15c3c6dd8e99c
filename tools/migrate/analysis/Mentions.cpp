#include "tools/migrate/analysis/Mentions.h"

#include <clang/AST/ExprCXX.h>

namespace opencuda::migrate {

using namespace clang;

Mention Mentions::of(const NamedDecl &declaration, SourceLocation name,
                     NestedNameSpecifierLoc qualifier) {
  return declaration.getIdentifier() ? Mention{pass_.names.classify(declaration), name, qualifier}
                                     : Mention();
}

/// A member goes by the class that the user knows, not by the base that declares it.
std::optional<CudaName> Mentions::memberOf(QualType object, Use::Kind kind,
                                           DeclarationName member) {
  if (object->isPointerType())
    object = object->getPointeeType();
  const NamedDecl *type = object->getAsRecordDecl();
  if (const auto *instance = object->getAs<TemplateSpecializationType>(); instance && !type)
    type = instance->getTemplateName().getAsTemplateDecl();
  if (!type || !type->getIdentifier() || !member.isIdentifier() ||
      pass_.names.origin(*type) != Origin::Cuda)
    return std::nullopt;
  return CudaName{kind, qualifiedName(*type) + "::" + member.getAsString()};
}

Mention Mentions::in(const Expr &expression, bool isCallee) {
  if (const auto *reference = dyn_cast<DeclRefExpr>(&expression))
    return of(*reference->getDecl(), reference->getLocation(), reference->getQualifierLoc());
  if (const auto *member = dyn_cast<MemberExpr>(&expression)) {
    Mention mention =
        of(*member->getMemberDecl(), member->getMemberLoc(), member->getQualifierLoc());
    if (mention.meaning)
      mention.meaning = memberOf(member->getBase()->IgnoreParenImpCasts()->getType(),
                                 mention.meaning->kind, member->getMemberNameInfo().getName())
                            .value_or(*mention.meaning);
    return mention;
  }
  if (const auto *set = dyn_cast<OverloadExpr>(&expression)) {
    const std::vector<const NamedDecl *> candidates(set->decls_begin(), set->decls_end());
    return {pass_.names.classify(candidates), set->getNameLoc(), set->getQualifierLoc(),
            /*isGuess=*/true};
  }
  if (const auto *member = dyn_cast<CXXDependentScopeMemberExpr>(&expression))
    return {memberOf(member->getBaseType(), isCallee ? Use::Kind::Function : Use::Kind::Field,
                     member->getMember()),
            member->getMemberLoc(), member->getQualifierLoc(), /*isGuess=*/true};
  return {};
}

template <typename Location> Mention Mentions::ofTemplate(Location type) {
  const TemplateDecl *declaration = type.getTypePtr()->getTemplateName().getAsTemplateDecl();
  return declaration ? of(*declaration, type.getTemplateNameLoc(), type.getQualifierLoc())
                     : Mention();
}

Mention Mentions::in(TypeLoc given) {
  const TypeLoc type = given.getUnqualifiedLoc();
  if (const auto tag = type.getAs<TagTypeLoc>())
    return of(*tag.getDecl(), tag.getNameLoc(), tag.getQualifierLoc());
  if (const auto alias = type.getAs<TypedefTypeLoc>())
    return of(*alias.getDecl(), alias.getNameLoc(), alias.getQualifierLoc());
  if (const auto used = type.getAs<UsingTypeLoc>())
    return of(*used.getDecl(), used.getNameLoc(), used.getQualifierLoc());
  if (const auto instance = type.getAs<TemplateSpecializationTypeLoc>())
    return ofTemplate(instance);
  if (const auto deduced = type.getAs<DeducedTemplateSpecializationTypeLoc>())
    return ofTemplate(deduced);
  return {};
}

/// The name that the user wrote for it, which may be a macro of CUDA's: cuMemAlloc stands for
/// cuMemAlloc_v2. Nothing, if Clang made the mention up.
std::optional<std::string> Mentions::nameAt(Span token, const Mention &mention) {
  const StringRef text = pass_.places.text(token);
  const StringRef name = mention.meaning->name;
  if (name == text || name.ends_with(("::" + text).str()) || text.contains("##") ||
      mention.meaning->kind == Use::Kind::Namespace)
    return name.str();
  const bool isAlias = pass_.places.spellingOrigin(mention.name) != Origin::User &&
                       !mention.meaning->needsDevice && isValidAsciiIdentifier(text);
  return isAlias ? std::optional(text.str()) : std::nullopt;
}

void Mentions::add(const Mention &mention, const Setting &setting, Use use) {
  const bool mayVary = mention.name.isMacroID() || setting.form == Setting::Form::Instance;
  // Empty if a macro of CUDA's gives it among other tokens. That macro is the Use.
  const Span token = mention.meaning || mayVary ? pass_.places.exact(mention.name).span : Span();
  if (token.empty())
    return;
  if (!mention.meaning) {
    if (!mention.isGuess)
      pass_.findings.markForeign(token);
    return;
  }
  std::optional<std::string> name = nameAt(token, mention);
  if (!name)
    return;
  const Span qualified = pass_.places.exact({mention.qualifier.getBeginLoc(), mention.name}).span;
  use.kind = mention.meaning->kind;
  use.name = std::move(*name);
  use.span = qualified.contains(token) ? qualified : token;
  pass_.findings.addUse({std::move(use), setting, mention.meaning->needsDevice, mention.isGuess});
}

} // namespace opencuda::migrate
