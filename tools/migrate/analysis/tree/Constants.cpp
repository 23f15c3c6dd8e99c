// Literals, named constants, and the variables that outlive a function.
#include "tools/migrate/analysis/tree/Source.h"

#include <clang/AST/Attr.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <clang/Sema/Sema.h>
#include <clang/Sema/SemaCUDA.h>

#include <charconv>
#include <cmath>

namespace opencuda::migrate::device {
namespace {

using namespace clang;
using Kind = Expression::Kind;

/// The shortest that reads back as the same number.
std::string spellReal(double value, unsigned bits) {
  if (!std::isfinite(value))
    return std::isnan(value) ? "NAN" : value < 0 ? "-INFINITY" : "INFINITY";
  char digits[32];
  std::string text(digits, bits == 64 ? std::to_chars(digits, std::end(digits), value).ptr
                                      : std::to_chars(digits, std::end(digits), float(value)).ptr);
  return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::optional<Expression> numberOf(const APValue &value, Type type) {
  type = unqualified(std::move(type));
  if (value.isInt() && type.kind == Type::Kind::Bool)
    return makeBool(!value.getInt().isZero());
  if (value.isInt() && type.kind == Type::Kind::Integer)
    return makeInteger(value.getInt().isSigned() ? value.getInt().getSExtValue()
                                                 : value.getInt().getZExtValue(),
                       std::move(type));
  if (!value.isFloat() || type.kind != Type::Kind::Float)
    return std::nullopt;
  llvm::APFloat wide = value.getFloat();
  bool isInexact = false;
  wide.convert(llvm::APFloat::IEEEdouble(), llvm::APFloat::rmNearestTiesToEven, &isInexact);
  const double real = wide.convertToDouble();
  std::string text = spellReal(real, type.bits);
  return Expression{.type = std::move(type), .text = std::move(text), .real = real};
}

/// Gives a number the spelling of the literal that it came from, if that means the same.
void respell(Expression &number, const Expr &written, const ASTContext &context) {
  const Expr &bare = *written.IgnoreParenImpCasts();
  if (!isa<IntegerLiteral, FloatingLiteral, CharacterLiteral>(bare) ||
      bare.getBeginLoc().isInvalid())
    return;
  const SourceManager &sources = context.getSourceManager();
  llvm::SmallString<32> buffer;
  const StringRef token = Lexer::getSpelling(sources.getSpellingLoc(bare.getBeginLoc()), buffer,
                                             sources, context.getLangOpts());
  std::string digits = token.rtrim(isa<FloatingLiteral>(bare) ? "fFlL" : "uUlLzZ").str();
  std::erase(digits, '\'');
  uint64_t integer = 0;
  double real = 0;
  if (number.type.kind == Type::Kind::Float) {
    if (isa<FloatingLiteral>(bare) && llvm::to_float(digits, real) &&
        (number.type.bits == 32 ? std::strtof(digits.c_str(), nullptr) : real) == number.real)
      number.text = digits;
  } else if (number.type.kind == Type::Kind::Integer && number.integer >= 0) {
    if (token.starts_with("'") && token.size() <= 4)
      number.text = token;
    else if (llvm::to_integer(digits, integer) && integer == uint64_t(number.integer) &&
             !token.starts_with_insensitive("0b"))
      number.text = digits;
  }
}

/// The uses of the macros whose expansions begin, or end, with a token; the innermost first.
std::vector<SourceLocation> macrosAtEdge(SourceLocation token, bool isEnd,
                                         const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  std::vector<SourceLocation> uses;
  while (token.isMacroID() && !sources.isMacroArgExpansion(token)) {
    const unsigned length =
        Lexer::MeasureTokenLength(sources.getSpellingLoc(token), sources, context.getLangOpts());
    if (isEnd ? !sources.isAtEndOfImmediateMacroExpansion(token.getLocWithOffset(length))
              : !sources.isAtStartOfImmediateMacroExpansion(token))
      break;
    const CharSourceRange use = sources.getImmediateExpansionRange(token);
    if (use.getBegin() == use.getEnd())
      uses.push_back(token);
    token = isEnd ? use.getEnd() : use.getBegin();
  }
  return uses;
}

/// The body of the outermost object-like macro that expands to just that range.
SourceRange expandedMacro(SourceRange range, const ASTContext &context) {
  const SourceManager &sources = context.getSourceManager();
  SourceLocation first = range.getBegin(), last = range.getEnd();
  for (SourceLocation one, other; sources.isMacroArgExpansion(first, &one) &&
                                  sources.isMacroArgExpansion(last, &other) && one == other;) {
    first = sources.getImmediateSpellingLoc(first);
    last = sources.getImmediateSpellingLoc(last);
  }
  const std::vector<SourceLocation> starts = macrosAtEdge(first, /*isEnd=*/false, context);
  const std::vector<SourceLocation> ends = macrosAtEdge(last, /*isEnd=*/true, context);
  for (const SourceLocation start : llvm::reverse(starts))
    for (const SourceLocation end : ends)
      if (sources.getFileID(start) == sources.getFileID(end))
        return {start, end};
  return {};
}

bool isMarkedForDevice(const VarDecl &variable) {
  return llvm::any_of(variable.attrs(), [](const Attr *attribute) {
    return isa<CUDADeviceAttr, CUDAConstantAttr, CUDASharedAttr>(attribute) &&
           !attribute->isImplicit();
  });
}

Space spaceOf(const VarDecl &variable) {
  if (variable.hasAttr<CUDASharedAttr>())
    return variable.hasExternalStorage() && variable.getType()->isIncompleteArrayType()
               ? Space::DynamicShared
               : Space::Shared;
  if (const auto *section = variable.getAttr<SectionAttr>();
      section && section->getName().ends_with(".managed"))
    return Space::Managed;
  if (variable.hasLocalStorage())
    return Space::Private;
  if (variable.hasAttr<CUDADeviceAttr>() && isMarkedForDevice(variable) &&
      llvm::all_of(variable.specific_attrs<CUDAConstantAttr>(), std::mem_fn(&Attr::isImplicit)))
    return Space::Global;
  const bool isConstant = variable.hasAttr<CUDAConstantAttr>() ||
                          variable.getType().isConstant(variable.getASTContext());
  return isConstant ? Space::Constant : Space::Global;
}

const Expr *elementOf(const Expr *written, unsigned index) {
  const auto *list = written ? dyn_cast<InitListExpr>(written->IgnoreImplicit()) : nullptr;
  return list && !list->isTransparent() && index < list->getNumInits() ? list->getInit(index)
                                                                       : nullptr;
}

} // namespace

std::optional<Expression> Source::folded(const Expr &expression) {
  Expr::EvalResult result;
  if (!expression.getType()->isScalarType() || expression.isValueDependent() ||
      !expression.EvaluateAsRValue(result, context) || result.HasSideEffects)
    return std::nullopt;
  std::optional<Expression> number = numberOf(result.Val, typeOf(expression.getType()));
  if (number)
    respell(*number, expression, context);
  return number;
}

std::optional<Expression> Source::macroConstant(const Expr &expression) {
  const SourceRange body = expandedMacro(expression.getSourceRange(), context);
  std::optional<Expression> number = body.isValid() ? folded(expression) : std::nullopt;
  if (!number)
    return std::nullopt;
  const SourceManager &sources = context.getSourceManager();
  llvm::SmallString<32> buffer;
  const StringRef name = Lexer::getSpelling(
      sources.getSpellingLoc(sources.getImmediateExpansionRange(body.getBegin()).getBegin()),
      buffer, sources, context.getLangOpts());
  const SourceRange definition(sources.getSpellingLoc(body.getBegin()),
                               sources.getSpellingLoc(body.getEnd()));
  const Span place = locate(definition);
  // What ## pastes together looks like a macro too.
  if (sources.isWrittenInScratchSpace(definition.getBegin()) || name == number->text ||
      (place.empty() && (name.starts_with("_") || !std::isfinite(number->real))))
    return number;
  return linker.constant({name.str(), std::move(*number),
                          place.empty() ? Comments() : comments.around(definition), place});
}

std::optional<Expression> Source::constantValue(const ValueDecl &declaration) {
  if (const auto *enumerator = dyn_cast<EnumConstantDecl>(&declaration))
    return numberOf(APValue(enumerator->getInitVal()), typeOf(enumerator->getType()));
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (!variable || isa<ParmVarDecl>(variable) || !variable->getType().isConstQualified() ||
      variable->getType().isVolatileQualified() ||
      (isMarkedForDevice(*variable) && !variable->isConstexpr()))
    return std::nullopt;
  const Expr *initialiser = variable->getAnyInitializer();
  return initialiser ? folded(*initialiser) : std::nullopt;
}

std::optional<Expression> Source::namedConstant(const ValueDecl &declaration) {
  std::optional<Expression> number = constantValue(declaration);
  const auto *variable = dyn_cast<VarDecl>(&declaration);
  if (!number || (variable && variable->isLocalVarDecl()) || isLibrary(declaration))
    return number;
  return linker.constant({flatName(declaration), std::move(*number),
                          comments.around(declaration.getSourceRange()),
                          locate(declaration.getLocation())});
}

Expression Source::characters(const clang::StringLiteral &string) {
  Expression array = makeZero(typeOf(string.getType()));
  const Type element = unqualified(array.type.element());
  for (unsigned i = 0; i < string.getLength() && i < array.type.length; ++i) {
    const uint32_t unit = string.getCodeUnit(i);
    Expression &added = array.operands.emplace_back(
        makeInteger(element.isSigned ? llvm::SignExtend64(unit, element.bits) : unit, element));
    if (unit < 128 && llvm::isPrint(unit) && unit != '\'' && unit != '\\')
      added.text = {'\'', char(unit), '\''};
  }
  return array;
}

Expression Source::recordValueOf(const APValue &value, QualType type, const Expr *written) {
  const CXXRecordDecl &record = *type->getAsCXXRecordDecl();
  Expression whole = makeZero(typeOf(type));
  if (value.isUnion()) {
    const FieldDecl *field = value.getUnionField();
    Expression part = field ? valueOf(value.getUnionValue(), field->getType(), nullptr) : whole;
    if (isZero(part))
      return whole;
    if (field->getFieldIndex() > 0)
      return makeUnsupported("a union that starts with a later field set", whole.type);
    whole.operands.push_back(std::move(part));
    return whole;
  }
  if (whole.type.kind == Type::Kind::Half) {
    const APValue &bits = value.getStructField(0);
    const llvm::APFloat real(llvm::APFloat::IEEEhalf(),
                             llvm::APInt(16, bits.isInt() ? bits.getInt().getZExtValue() : 0));
    return makeCast(*numberOf(APValue(real), floatType()), whole.type);
  }
  for (const auto &[index, base] : llvm::enumerate(record.bases()))
    if (!baseName(record, base.getType()).empty())
      whole.operands.push_back(valueOf(value.getStructBase(index), base.getType(), nullptr));
  for (const FieldDecl *field : record.fields())
    whole.operands.push_back(
        valueOf(value.getStructField(field->getFieldIndex()), field->getType(),
                elementOf(written, record.getNumBases() + field->getFieldIndex())));
  return whole;
}

Expression Source::valueOf(const APValue &value, QualType type, const Expr *written) {
  Type lowered = typeOf(type);
  if (!value.hasValue() || (value.isLValue() && value.isNullPointer()))
    return makeZero(lowered);
  if (value.isStruct() || value.isUnion())
    return recordValueOf(value, type, written);
  if (const auto *string = dyn_cast_or_null<clang::StringLiteral>(written);
      string && isArray(lowered))
    return characters(*string);
  if (value.isArray()) {
    const QualType element = context.getAsArrayType(type)->getElementType();
    Expression array = makeZero(lowered);
    for (unsigned i = 0; i < value.getArrayInitializedElts(); ++i)
      array.operands.push_back(
          valueOf(value.getArrayInitializedElt(i), element, elementOf(written, i)));
    if (value.hasArrayFiller())
      if (const Expression filler = valueOf(value.getArrayFiller(), element, nullptr);
          !isZero(filler))
        array.operands.resize(value.getArraySize(), filler);
    return array;
  }
  std::optional<Expression> number = numberOf(value, lowered);
  if (!number)
    return makeUnsupported("an address as the first value of a variable", std::move(lowered));
  if (written)
    respell(*number, *written, context);
  return *number;
}

void Source::describe(const VarDecl &declaration, Variable &variable) {
  variable.type = declaredType(declaration);
  variable.space = spaceOf(declaration);
  variable.isRestrict = declaration.getType().isRestrictQualified();
  variable.place = locate(declaration.getLocation());
  if (const unsigned wanted = declaration.getMaxAlignment() / 8;
      wanted > alignmentOf(variable.type))
    variable.alignment = wanted;
  variables[&declaration] = &variable;
}

const Variable &Source::globalOf(const VarDecl &any) {
  const VarDecl *definition = any.getDefinition();
  // A static member may have its value in the class, and no definition.
  if (!definition)
    any.getAnyInitializer(definition);
  const VarDecl &declaration = definition ? *definition : any;
  if (const Variable *known = variables.lookup(&declaration);
      known && known->space != Space::Private)
    return *known;
  const Expr *initialiser = declaration.getInit();
  const APValue *value =
      initialiser && !initialiser->isValueDependent() ? declaration.evaluateValue() : nullptr;
  // The sources that include a header share its tables.
  const bool isTable =
      value && !isMarkedForDevice(declaration) && declaration.getType().isConstant(context);
  Variable *&variable =
      linker.globals[isTable ? declaration.getQualifiedNameAsString() +
                                   declaration.getType().getCanonicalType().getAsString() +
                                   value->getAsString(context, declaration.getType())
                             : keyOf(&declaration)];
  const bool isNew = !variable;
  if (isNew)
    variable = &linker.module.globals.emplace_back(
        Variable{.name = linker.claimName(namesFor(declaration, flatName(declaration)))});
  else if (!definition)
    return *variable;

  describe(declaration, *variable);
  if (isTable)
    variable->space = Space::Constant;
  variable->comments = comments.around(declaration.getSourceRange());
  variable->initialiser.reset();
  const auto refuse = [&](const std::string &what) {
    variable->initialiser = makeUnsupported(what, variable->type, variable->place);
  };
  const auto *construction = dyn_cast_or_null<CXXConstructExpr>(initialiser);
  if (variable->space == Space::Shared || variable->space == Space::DynamicShared)
    return *variable;
  if (!unknownPartOf(innermostElement(variable->type)).empty())
    refuse(unknownPartOf(variable->type).str());
  else if (!definition)
    refuse(declaration.getQualifiedNameAsString() + " (which no source defines)");
  else if (!isTable && !isMarkedForDevice(declaration) && !declaration.isStaticLocal())
    refuse("the host's variable " + declaration.getQualifiedNameAsString());
  else if (construction &&
           sema.CUDA().isEmptyConstructor(declaration.getLocation(),
                                          construction->getConstructor()) &&
           construction->getNumArgs() == 0)
    return *variable;
  else if (value)
    variable->initialiser = valueOf(*value, declaration.getType(), initialiser);
  else if (initialiser)
    refuse("a static variable that is initialised at run time");
  if (variable->initialiser)
    forEachExpression(*variable->initialiser, [&](auto &each) { each.place = variable->place; });
  return *variable;
}

} // namespace opencuda::migrate::device
