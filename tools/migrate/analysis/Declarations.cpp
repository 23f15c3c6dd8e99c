#include "tools/migrate/analysis/Declarations.h"

#include <clang/AST/ASTLambda.h>
#include <clang/AST/Attr.h>
#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>
#include <clang/Index/USRGeneration.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::migrate {
namespace {

using namespace clang;
using Side = Function::Side;

/// See __opencuda_language.h.
constexpr StringRef managedSection = ".opencuda.managed";

template <typename Attribute> bool says(const Decl &declaration) {
  return llvm::any_of(declaration.specific_attrs<Attribute>(),
                      [](const Attr *attribute) { return !attribute->isImplicit(); });
}

std::optional<device::Space> spaceOf(const VarDecl &variable) {
  using enum device::Space;
  if (says<CUDASharedAttr>(variable))
    return variable.getType()->isIncompleteArrayType() ? DynamicShared : Shared;
  if (says<CUDAConstantAttr>(variable))
    return Constant;
  if (!says<CUDADeviceAttr>(variable))
    return std::nullopt;
  const auto *section = variable.getAttr<SectionAttr>();
  return section && section->getName() == managedSection ? Managed : Global;
}

bool isSpecialisation(const FunctionDecl &function) {
  return function.getTemplateSpecializationKind() == TSK_ExplicitSpecialization;
}

/// Clang declares an explicit specialisation once itself, while it looks for the template.
bool isWritten(const FunctionDecl &declaration) {
  return !declaration.isImplicit() &&
         (!isSpecialisation(declaration) || declaration.getNumTemplateParameterLists() > 0 ||
          declaration.getPreviousDecl());
}

std::string ownTemplateArguments(const FunctionDecl &function) {
  const FunctionTemplateDecl *head = function.getDescribedFunctionTemplate();
  if (!head)
    return "";
  const auto spell = [](const NamedDecl *parameter) {
    return parameter->getNameAsString() + (parameter->isParameterPack() ? "..." : "");
  };
  // Those that have no name are left to their defaults.
  const auto named =
      head->getTemplateParameters()->asArray().take_while([](const NamedDecl *parameter) {
        return parameter->getIdentifier() && !parameter->isImplicit();
      });
  return "<" + llvm::join(llvm::map_range(named, spell), ", ") + ">";
}

/// A macro that expands to nothing in one source makes a declaration shorter there.
template <typename Declaration> void addOrWiden(std::vector<Declaration> &all, Declaration added) {
  for (Declaration &known : all)
    if (known.name == added.name &&
        (known.span.contains(added.span) || added.span.contains(known.span))) {
      if (!known.span.contains(added.span))
        known = std::move(added);
      return;
    }
  all.push_back(std::move(added));
}

} // namespace

std::string Declarations::keyOf(const NamedDecl &declaration) {
  // Each `extern __shared__` in a function is a variable of its own.
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const bool isLocal = function ? isLambdaCallOperator(function)
                                : declaration.getLexicalDeclContext()->isFunctionOrMethod();
  llvm::SmallString<128> key;
  if (!isLocal && declaration.isExternallyVisible() &&
      !index::generateUSRForDecl(&declaration, key))
    return std::string(key);
  const bool standsAlone = isLocal || (function && isSpecialisation(*function));
  key = declaration.getNameAsString();
  for (const Reading &place : pass_.places.readings(
           (standsAlone ? declaration : *declaration.getCanonicalDecl()).getLocation()))
    key += llvm::formatv(" {0}:{1}", place.span.file, place.span.begin).str();
  return std::string(key);
}

/// With the template's head, and an `extern "C"` that has no braces.
SourceRange Declarations::fullRange(const DeclaratorDecl &declaration) {
  SourceRange range(declaration.getOuterLocStart(), declaration.getEndLoc());
  if (const TemplateDecl *head = declaration.getDescribedTemplate();
      head && declaration.getNumTemplateParameterLists() == 0 &&
      head->getTemplateParameters()->getTemplateLoc().isValid())
    range.setBegin(head->getTemplateParameters()->getTemplateLoc());
  const auto *linkage = dyn_cast<LinkageSpecDecl>(declaration.getLexicalDeclContext());
  if (!linkage || linkage->hasBraces())
    return range;
  // It may stand in an #ifdef of its own.
  const Span before = pass_.places.nearest({linkage->getExternLoc(), range.getBegin()}).span;
  if (!pass_.places.text(before).contains('#'))
    range.setBegin(linkage->getExternLoc());
  return range;
}

Span Declarations::part(SourceRange range, const Reading &whole) {
  const Reading inside = pass_.places.within(range, whole);
  return (inside.isExact ? inside : pass_.places.exact(range)).span;
}

std::optional<FunctionId> Declarations::functionAround(const Decl &declaration) {
  for (const DeclContext *scope = declaration.getLexicalDeclContext(); scope;
       scope = scope->getLexicalParent())
    if (const auto *function = dyn_cast<FunctionDecl>(scope))
      return functionOf(*function);
  return std::nullopt;
}

Side Declarations::sideOf(const FunctionDecl &function) {
  const FunctionDecl &latest = *function.getMostRecentDecl();
  if (latest.hasAttr<CUDAGlobalAttr>())
    return Side::Kernel;
  if (says<CUDADeviceAttr>(latest))
    return says<CUDAHostAttr>(latest) ? Side::HostDevice : Side::Device;
  const std::optional<FunctionId> outer = functionAround(function);
  if (!outer || says<CUDAHostAttr>(latest))
    return Side::Host;
  const Side side = pass_.program().functions[*outer].side;
  return side == Side::Kernel ? Side::Device : side;
}

void Declarations::declare(FunctionId id, const FunctionDecl &function, SourceRange range) {
  const Reading whole = pass_.places.nearest(range);
  if (whole.span.empty())
    return;
  Function::Declaration declaration{.span = whole.span,
                                    .templateArguments = ownTemplateArguments(function)};
  if (!isLambdaCallOperator(&function))
    declaration.name = part(function.getNameInfo().getSourceRange(), whole);
  // A lambda may have no parentheses.
  if (const FunctionTypeLoc type = function.getFunctionTypeLoc();
      type && type.getLParenLoc() != type.getRParenLoc())
    declaration.parameterList = part(type.getParensRange(), whole);
  for (const ParmVarDecl *parameter : function.parameters()) {
    declaration.parameters.push_back(part(parameter->getSourceRange(), whole));
    declaration.parameterNames.push_back(
        parameter->getIdentifier() ? part(parameter->getLocation(), whole) : Span());
  }
  if (const auto *written = function.getTemplateSpecializationArgsAsWritten())
    declaration.templateArguments =
        pass_.places.text(part({written->getLAngleLoc(), written->getRAngleLoc()}, whole));
  if (function.doesThisDeclarationHaveABody() && !function.isDefaulted() && function.getBody())
    declaration.body = part(function.getBody()->getSourceRange(), whole);
  else
    declaration.span = pass_.places.tokens(whole.span.file).withSemicolon(whole.span);
  addOrWiden(pass_.program().functions[id].declarations, std::move(declaration));
}

FunctionId Declarations::enter(const FunctionDecl &written) {
  const FunctionId id = pass_.findings.functionFor(keyOf(written));
  for (const FunctionDecl *declaration : written.redecls())
    if (isWritten(*declaration) || declaration == &written)
      functions_[declaration->getLocation()] = id;
  const FunctionDecl *pattern = written.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const std::optional<FunctionId> primary =
      pattern && isSpecialisation(written) ? functionOf(*pattern) : std::nullopt;
  const Side side = sideOf(written);
  Function &function = pass_.program().functions[id];
  function.isLambda = isLambdaCallOperator(&written);
  function.name = function.isLambda ? "lambda" : qualifiedName(written);
  // A C++ source sees no __device__.
  if (function.side == Side::Host)
    function.side = side;
  function.isTemplate = written.isTemplated();
  function.primary = primary;
  function.isLocalToSource = function.isTemplate || !written.isExternallyVisible() ||
                             written.getMostRecentDecl()->isInlined();
  if (written.hasAttr<CUDADeviceAttr>())
    pass_.findings.markImplicitlyDevice(id);
  if (written.isMain() && written.isDefined())
    pass_.program().hasMain = true;
  if (!function.isLambda)
    for (const FunctionDecl *declaration :
         llvm::reverse(llvm::to_vector(written.getMostRecentDecl()->redecls())))
      if (isWritten(*declaration))
        declare(id, *declaration, fullRange(*declaration));
  return id;
}

std::optional<FunctionId> Declarations::functionOf(const FunctionDecl &function) {
  const FunctionDecl *pattern = function.getTemplateInstantiationPattern(/*ForDefinition=*/false);
  const FunctionDecl &written = pattern && !isSpecialisation(function) ? *pattern : function;
  if ((written.isImplicit() && !isLambdaCallOperator(&written)) ||
      isa<CXXDeductionGuideDecl>(written) ||
      pass_.places.origin(written.getLocation()) != Origin::User ||
      (!written.isDefined() && pass_.names.origin(written) != Origin::User))
    return std::nullopt;
  const auto known = functions_.find(written.getLocation());
  const FunctionId id = known == functions_.end() ? enter(written) : known->second;
  if (pass_.tree && function.hasAttr<CUDAGlobalAttr>() && !function.isTemplated())
    if (const device::Function *instance = pass_.tree->kernelOf(function))
      addOnce(pass_.program().functions[id].instances, instance);
  return id;
}

std::optional<FunctionId> Declarations::functionOf(const LambdaExpr &lambda) {
  const std::optional<FunctionId> id = functionOf(*lambda.getCallOperator());
  if (id && pass_.program().functions[*id].declarations.empty())
    declare(*id, *lambda.getCallOperator(), lambda.getSourceRange());
  return id;
}

Variable::Declaration Declarations::describe(const VarDecl &variable) {
  const Reading whole = pass_.places.nearest(fullRange(variable));
  Variable::Declaration declaration{
      .span = pass_.places.tokens(whole.span.file).withSemicolon(whole.span),
      .name = part(variable.getLocation(), whole),
      .isDefinition = variable.isLocalVarDecl() || variable.hasAttr<CUDASharedAttr>() ||
                      variable.isThisDeclarationADefinition() != VarDecl::DeclarationOnly};
  const Tokens &tokens = pass_.places.tokens(declaration.name.file);
  const size_t first = tokens.at(declaration.name.end);
  for (size_t open = first; tokens.text(open) == "[" && tokens.closing(open);
       open = *tokens.closing(open) + 1)
    declaration.extents = tokens.span(first, *tokens.closing(open));
  if (const Expr *value = variable.getInit()) {
    const auto *construction = dyn_cast<CXXConstructExpr>(value->IgnoreImplicit());
    declaration.initialiser = part(construction && variable.getInitStyle() != VarDecl::CInit
                                       ? construction->getParenOrBraceRange()
                                       : value->getSourceRange(),
                                   whole);
  }
  return declaration;
}

std::string Declarations::elementTypeOf(const VarDecl &variable) {
  QualType element = variable.getType();
  while (const auto *array = dyn_cast<ArrayType>(element.getTypePtr()))
    element = array->getElementType().withCVRQualifiers(element.getLocalCVRQualifiers());
  // A parameter of the macro that declares it may stand for the type.
  const SourceLocation start = variable.getTypeSpecStartLoc();
  const Span seen = pass_.places.within(start, pass_.places.nearest(fullRange(variable))).span;
  if (!variable.getLocation().isMacroID() || element->isPointerType() || seen.empty() ||
      seen == pass_.places.spelling(start))
    return pass_.names.spell(element);
  const std::string qualifiers = element.getLocalQualifiers().getAsString();
  return qualifiers + (qualifiers.empty() ? "" : " ") + pass_.places.text(seen).str();
}

VariableId Declarations::enter(const VarDecl &written, device::Space space) {
  const VariableId id = pass_.findings.variableFor(keyOf(written));
  const std::optional<FunctionId> function = functionAround(written);
  variables_[written.getLocation()] = id;
  Variable &variable = pass_.program().variables[id];
  if (variable.declarations.empty() || written.isTemplated()) {
    variable.name =
        written.isLocalVarDeclOrParm() ? written.getNameAsString() : qualifiedName(written);
    variable.space = space;
    variable.elementType = elementTypeOf(written);
    variable.function = function;
  }
  addOrWiden(variable.declarations, describe(written));
  return id;
}

std::optional<VariableId> Declarations::variableOf(const VarDecl &variable) {
  const std::optional<device::Space> space = spaceOf(variable);
  if (!space || pass_.places.origin(variable.getLocation()) != Origin::User)
    return std::nullopt;
  const VarDecl *pattern = variable.getTemplateInstantiationPattern();
  const VarDecl &written = pattern ? *pattern : variable;
  const auto known = variables_.find(written.getLocation());
  // A template's own form may come after those of its instantiations.
  const VariableId id =
      known == variables_.end() || written.isTemplated() ? enter(written, *space) : known->second;
  if (pass_.tree && !variable.isTemplated())
    if (const device::Variable *instance = pass_.tree->variableOf(variable))
      addOnce(pass_.program().variables[id].instances, instance);
  return id;
}

} // namespace opencuda::migrate
