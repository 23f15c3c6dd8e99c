// Types, records, and the flat names that stand for C++'s nested ones.
#include "tools/migrate/analysis/tree/Source.h"

#include <clang/AST/RecordLayout.h>
#include <clang/AST/TypeLoc.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::migrate::device {
namespace {

using namespace clang;

/// The structs of CUDA's that kernels take as plain data.
constexpr StringRef plainLibraryRecords[] = {"cudaPitchedPtr", "cudaExtent", "cudaPos"};

constexpr StringRef vectorElements[] = {"char", "uchar",    "short",     "ushort", "int",
                                        "uint", "long",     "ulong",     "float",  "double",
                                        "dim",  "longlong", "ulonglong", "__half"};

Type unknownType(std::string what) { return {.alias = std::move(what)}; }

/// A plain enumeration is an int, as in C, though Clang stores it as unsigned.
QualType integerOf(const EnumDecl &enumeration) {
  const ASTContext &context = enumeration.getASTContext();
  const QualType stored = enumeration.getIntegerType(), promoted = enumeration.getPromotionType();
  const bool isPlain =
      !enumeration.isFixed() && context.getTypeSize(stored) == context.getTypeSize(promoted);
  return isPlain ? promoted : stored;
}

StringRef tagName(const TagDecl &tag) {
  const TypedefNameDecl *alias = tag.getTypedefNameForAnonDecl();
  return alias ? alias->getName() : plainName(tag);
}

/// Of float4, dim3 and their kin; 0 for any other.
unsigned vectorLength(StringRef name) {
  name.consume_back("_16a");
  const bool isVector = !name.empty() && name.back() >= '1' && name.back() <= '4' &&
                        llvm::is_contained(vectorElements, name.drop_back());
  return isVector ? name.back() - '0' : 0;
}

std::string wordForNumber(const Type &type) {
  if (type.kind == Type::Kind::Float)
    return type.bits == 32 ? "float" : "double";
  if (type.kind != Type::Kind::Integer)
    return type.kind == Type::Kind::Bool ? "bool" : type.kind == Type::Kind::Half ? "half" : "void";
  constexpr const char *bySize[] = {"char", "short", "int", "long"};
  return std::string(type.isSigned ? "" : "u") + bySize[llvm::Log2_32(type.bits / 8)];
}

ArrayRef<TemplateArgument> templateArguments(const NamedDecl &declaration) {
  if (const auto *record = dyn_cast<ClassTemplateSpecializationDecl>(&declaration))
    return record->getTemplateArgs().asArray();
  if (const auto *variable = dyn_cast<VarTemplateSpecializationDecl>(&declaration))
    return variable->getTemplateArgs().asArray();
  const auto *function = dyn_cast<FunctionDecl>(&declaration);
  const auto *list = function ? function->getTemplateSpecializationArgs() : nullptr;
  return list ? list->asArray() : ArrayRef<TemplateArgument>();
}

/// After the variable that holds it, or else the function that it stands in.
std::string closureName(const CXXRecordDecl &closure) {
  const DeclContext *scope = closure.getDeclContext();
  for (const Decl *sibling : scope->noload_decls())
    if (const auto *variable = dyn_cast<VarDecl>(sibling);
        variable && variable->getType()->getAsCXXRecordDecl() == &closure)
      return variable->getNameAsString() + "_lambda";
  const auto *function = dyn_cast<FunctionDecl>(scope);
  return function && function->getIdentifier() ? function->getNameAsString() + "_lambda" : "lambda";
}

/// Where the comments above it end: at any template head.
SourceRange outerRange(const CXXRecordDecl &record) {
  const CXXRecordDecl *pattern = record.getTemplateInstantiationPattern();
  if (pattern && pattern->getDescribedClassTemplate())
    return pattern->getDescribedClassTemplate()->getSourceRange();
  return (pattern ? *pattern : record).getSourceRange();
}

} // namespace

std::string wordForType(const Type &type) {
  switch (type.kind) {
  case Type::Kind::Pointer:
    return wordForType(type.element()) + "_ptr";
  case Type::Kind::Array:
    return wordForType(type.element()) + "_" + std::to_string(type.length);
  case Type::Kind::Vector:
    return wordForType(type.element()) + std::to_string(type.length);
  case Type::Kind::Record:
    return type.record->name;
  default:
    return wordForNumber(type);
  }
}

Type Source::typeOf(QualType type) {
  const QualType canonical = type.getCanonicalType();
  Type lowered;
  if (const auto *array = context.getAsArrayType(type); array && !isa<VariableArrayType>(array)) {
    const auto *sized = dyn_cast<ConstantArrayType>(array);
    return arrayOf(typeOf(array->getElementType()), sized ? sized->getZExtSize() : 0);
  }
  if (canonical->isVoidType() || isErased(canonical))
    lowered = voidType();
  else if (canonical->isBooleanType())
    lowered = boolType();
  else if (const EnumDecl *enumeration = canonical->getAsEnumDecl())
    lowered = typeOf(integerOf(*enumeration));
  else if (canonical->isIntegerType() && !canonical->isBitIntType() &&
           context.getTypeSize(canonical) <= 64)
    lowered = integerType(context.getTypeSize(canonical), canonical->isSignedIntegerType());
  else if (canonical->isFloat16Type())
    lowered = halfType();
  else if (canonical->isRealFloatingType() && context.getTypeSize(canonical) >= 32)
    lowered = floatType(std::min<unsigned>(context.getTypeSize(canonical), 64));
  else if (canonical->isNullPtrType())
    lowered = pointerTo(voidType());
  else if (canonical->isFunctionType() || canonical->isMemberPointerType())
    lowered =
        unknownType(canonical->isFunctionType() ? "pointer to function" : "pointer to member");
  else if (canonical->isPointerOrReferenceType())
    lowered = pointerTo(typeOf(type->getPointeeType()));
  else if (const CXXRecordDecl *record = canonical->getAsCXXRecordDecl())
    lowered = recordTypeOf(*record);
  else
    lowered = unknownType(canonical.getAsString(context.getPrintingPolicy()));

  // C has no mutable fields.
  const bool isMutable = lowered.record && canonical->getAsCXXRecordDecl()->hasMutableFields();
  lowered.isConst = canonical.isConstQualified() && !isMutable;
  lowered.isVolatile = canonical.isVolatileQualified();
  if (const auto *alias = type->getAs<TypedefType>();
      alias && lowered.kind != Type::Kind::Void &&
      alias->getDecl()->getDeclContext()->getRedeclContext()->isFileContext())
    lowered.alias = alias->getDecl()->getName();
  return lowered;
}

std::string Source::spellLength(const Expr &length, bool &isNamed) {
  const Expr &bare = *length.IgnoreImpCasts();
  const auto *reference = dyn_cast<DeclRefExpr>(&bare);
  std::optional<Expression> constant = macroConstant(bare);
  if (!constant && reference)
    constant = namedConstant(*reference->getDecl());
  if (constant && constant->kind == Expression::Kind::Constant) {
    isNamed = true;
    return constant->text;
  }
  if (const auto *inner = dyn_cast<ParenExpr>(&bare))
    return "(" + spellLength(*inner->getSubExpr(), isNamed) + ")";
  if (const auto *operation = dyn_cast<BinaryOperator>(&bare);
      operation && (operation->isAdditiveOp() || operation->isMultiplicativeOp())) {
    const std::string left = spellLength(*operation->getLHS(), isNamed);
    return left + " " + operation->getOpcodeStr().str() + " " +
           spellLength(*operation->getRHS(), isNamed);
  }
  const std::optional<Expression> number = folded(bare);
  return number ? std::to_string(number->integer) : "?";
}

Type Source::declaredType(const DeclaratorDecl &declaration) {
  Type type = typeOf(declaration.getType());
  if (!declaration.getTypeSourceInfo())
    return type;
  TypeLoc written = declaration.getTypeSourceInfo()->getTypeLoc();
  for (Type *part = &type; isArray(*part); part = part->inner.data()) {
    const auto array = written.getUnqualifiedLoc().getAsAdjusted<ConstantArrayTypeLoc>();
    if (!array || !array.getSizeExpr() || array.getSizeExpr()->isValueDependent())
      break;
    bool isNamed = false;
    if (std::string spelling = spellLength(*array.getSizeExpr(), isNamed);
        isNamed && !StringRef(spelling).contains('?'))
      part->lengthSpelling = std::move(spelling);
    written = array.getElementLoc();
  }
  return type;
}

/// Lowers the types that it holds, which so come first in the module.
std::string Source::whyUnsupported(const CXXRecordDecl &record) {
  const PrintingPolicy &policy = context.getPrintingPolicy();
  std::string name = QualType(context.getCanonicalTagType(&record)).getAsString(policy);
  if (!record.hasDefinition() || record.isInvalidDecl())
    return name + " (which is not defined)";
  if (isLibrary(record) && !llvm::is_contained(plainLibraryRecords, tagName(record)) &&
      (!record.isEmpty() || plainName(record).ends_with("_group")))
    return name;
  if (record.isDynamicClass())
    return name + " (which has virtual functions or bases)";

  const ASTRecordLayout &layout = context.getASTRecordLayout(&record);
  std::vector<std::pair<QualType, CharUnits>> parts;
  for (const CXXBaseSpecifier &base : record.bases())
    if (!baseName(record, base.getType()).empty())
      parts.emplace_back(base.getType(),
                         layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()));
  for (const FieldDecl *field : record.fields()) {
    if (field->isBitField())
      return name + " (which has bit-fields)";
    if (!isErased(field->getType()))
      parts.emplace_back(field->getType(), context.toCharUnitsFromBits(
                                               layout.getFieldOffset(field->getFieldIndex())));
  }
  CharUnits end;
  for (const auto &[type, offset] : parts) {
    const bool isIndirect = context.getBaseElementType(type)->isPointerOrReferenceType();
    if (!isIndirect)
      if (const Type held = typeOf(type); !unknownPartOf(held).empty())
        return name + " (which holds " + unknownPartOf(held).str() + ")";
    const TypeInfoChars measures =
        context.getTypeInfoInChars(type->isReferenceType() ? context.VoidPtrTy : type);
    if (!offset.isMultipleOf(measures.Align) || layout.getAlignment() < measures.Align)
      return name + " (which is packed)";
    if (offset < end && !record.isUnion())
      return name + " (whose fields lie in the padding of its base)";
    end = offset + measures.Width;
  }
  return "";
}

void Source::addFields(const CXXRecordDecl &declaration, Record &record) {
  const ASTRecordLayout &layout = context.getASTRecordLayout(&declaration);
  for (const CXXBaseSpecifier &base : declaration.bases())
    if (std::string name = baseName(declaration, base.getType()); !name.empty())
      record.fields.push_back(
          {.name = std::move(name),
           .type = typeOf(base.getType()),
           .offset = uint64_t(
               layout.getBaseClassOffset(base.getType()->getAsCXXRecordDecl()).getQuantity())});
  for (const FieldDecl *field : declaration.fields()) {
    if (isErased(field->getType()))
      continue;
    Type type = declaredType(*field);
    // A constructor assigns to it.
    const_cast<Type &>(innermostElement(type)).isConst = false;
    record.fields.push_back(
        {fieldName(*field), std::move(type), layout.getFieldOffset(field->getFieldIndex()) / 8,
         declaration.isLambda() ? Comments() : comments.around(field->getSourceRange())});
  }
}

Type Source::recordTypeOf(const CXXRecordDecl &any) {
  const CXXRecordDecl &record = any.hasDefinition() ? *any.getDefinition() : any;
  if (const auto known = records_.find(&record); known != records_.end())
    return known->second;
  const QualType type = context.getCanonicalTagType(&record);
  if (groupOf(type))
    return unsignedType();
  if (isLibrary(record) && outermostNamespace(record).empty()) {
    if (tagName(record) == "__half")
      return records_[&record] = halfType();
    if (const unsigned length = vectorLength(tagName(record))) {
      Type vector = vectorOf(typeOf(record.field_begin()->getType()), length);
      return records_[&record] = std::move(vector);
    }
  }
  if (std::string reason = whyUnsupported(record); !reason.empty())
    return records_[&record] = unknownType(std::move(reason));

  const std::string name = recordName(record);
  const Span place = locate(record.getLocation());
  const uint64_t size = context.getTypeSizeInChars(type).getQuantity();
  std::string key = llvm::formatv("{0} {1} {2} ", place.file, place.begin, size);
  llvm::raw_string_ostream out(key);
  mangler_->mangleCanonicalTypeName(type, out);
  if (const Record *known = linker.records.lookup(key))
    return records_[&record] = recordType(*known);

  Record &made = linker.module.records.emplace_back(
      Record{.name = linker.claimName(namesFor(record, name)),
             .isUnion = record.isUnion(),
             .size = size,
             .alignment = uint64_t(context.getTypeAlignInChars(type).getQuantity()),
             .place = place});
  if (!place.empty() && !record.isLambda())
    made.comments = comments.around(outerRange(record));
  linker.records[key] = &made;
  records_[&record] = recordType(made);
  addFields(record, made);
  return recordType(made);
}

std::string Source::wordFor(QualType type) {
  type = type.getNonReferenceType();
  const Type lowered = typeOf(type);
  const TagDecl *tag = type->getAsTagDecl();
  if (tag && (tag->isEnum() || lowered.kind == Type::Kind::Void) && tag->getIdentifier())
    return tag->getNameAsString();
  return wordForType(lowered);
}

std::string Source::argumentWords(ArrayRef<TemplateArgument> arguments) {
  std::string words;
  for (const TemplateArgument &argument : arguments) {
    switch (argument.getKind()) {
    case TemplateArgument::Type:
      words += "_" + wordFor(argument.getAsType());
      break;
    case TemplateArgument::Integral:
      if (const llvm::APSInt number = argument.getAsIntegral();
          argument.getIntegralType()->isBooleanType())
        words += number.isZero() ? "_false" : "_true";
      else
        words += (number.isNegative() ? "_minus" : "_") +
                 llvm::toString(number.isNegative() ? -number : number, 10, false);
      break;
    case TemplateArgument::Declaration:
      words += "_" + plainName(*argument.getAsDecl()).str();
      break;
    case TemplateArgument::Pack:
      words += argumentWords(argument.getPackAsArray());
      break;
    default:
      break;
    }
  }
  return words;
}

std::string Source::recordName(const CXXRecordDecl &record) {
  if (record.isLambda())
    return closureName(record);
  return flatName(record, tagName(record).empty() ? "Unnamed" : tagName(record).str());
}

std::string Source::flatName(const NamedDecl &declaration, std::string own) {
  if (own.empty())
    own = plainName(declaration);
  const DeclContext *scope = declaration.getDeclContext()->getRedeclContext();
  if (const auto *enumeration = dyn_cast<EnumDecl>(scope))
    own = flatName(*enumeration) + "_" + own;
  else if (const auto *record = dyn_cast<CXXRecordDecl>(scope))
    own = recordName(*record) + "_" + own;
  // An argument may lead back to the record that is being named, as a base's does in CRTP.
  if (!naming_.insert(&declaration).second)
    return own;
  own += argumentWords(templateArguments(declaration));
  naming_.erase(&declaration);
  return own;
}

std::vector<std::string> Source::namesFor(const Decl &declaration, const std::string &name) {
  const auto *space =
      dyn_cast<NamespaceDecl>(declaration.getDeclContext()->getEnclosingNamespaceContext());
  if (!space || !space->getIdentifier())
    return {name};
  return {name, space->getNameAsString() + "_" + name};
}

std::string Source::fieldName(const FieldDecl &field) {
  const auto &record = *cast<CXXRecordDecl>(field.getParent());
  const std::string index = std::to_string(field.getFieldIndex());
  if (!record.isLambda())
    return field.getIdentifier() ? field.getNameAsString() : "unnamed" + index;
  const auto nameOf = [](const LambdaCapture &capture) {
    return capture.capturesVariable() ? capture.getCapturedVar()->getNameAsString() : "outer";
  };
  const std::string name = nameOf(record.captures_begin()[field.getFieldIndex()]);
  const bool isInPack = llvm::count(llvm::map_range(record.captures(), nameOf), name) > 1;
  return isInPack ? name + index : name;
}

std::string Source::baseName(const CXXRecordDecl &derived, QualType base) {
  const CXXRecordDecl &record = *base->getAsCXXRecordDecl();
  if (record.isEmpty())
    return "";
  std::string name = "base";
  if (derived.getNumBases() > 1)
    name += std::to_string(llvm::find_if(derived.bases(),
                                         [&](const CXXBaseSpecifier &each) {
                                           return each.getType()->getAsCXXRecordDecl() == &record;
                                         }) -
                           derived.bases_begin());
  while (llvm::any_of(derived.fields(), [&](auto *field) { return plainName(*field) == name; }))
    name += "_";
  return name;
}

} // namespace opencuda::migrate::device
