#include "tools/migrate/rust/Names.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/MathExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::rust {
namespace {

using namespace device;
using llvm::StringRef;

/// Those that C++ lacks.
constexpr StringRef keywords[] = {
    "abstract", "as",     "async",  "await",   "become", "box",   "dyn",   "final",
    "fn",       "gen",    "impl",   "in",      "let",    "loop",  "macro", "match",
    "mod",      "move",   "mut",    "priv",    "pub",    "ref",   "trait", "type",
    "override", "typeof", "unsafe", "unsized", "use",    "where", "yield"};
constexpr StringRef neverRaw[] = {"_", "crate", "self", "Self", "super"};

constexpr StringRef supportValues[] = {"None", "Some", "Ok",     "Err",    "null",    "null_mut",
                                       "free", "trap", "malloc", "zeroed", "size_of", "align_of"};
constexpr StringRef supportTypes[] = {"atomic",   "block", "grid",  "thread", "warp", "libdevice",
                                      "opencuda", "core",  "Float", "c_void", "i8",   "i16",
                                      "i32",      "i64",   "u8",    "u16",    "u32",  "u64",
                                      "f16",      "f32",   "f64",   "isize",  "usize"};

std::string claim(StringRef name, llvm::StringSet<> &taken) {
  std::string chosen = identifier(name);
  for (unsigned count = 2; !taken.insert(chosen).second; ++count)
    chosen = (name + "_" + llvm::Twine(count)).str();
  return chosen;
}

bool isSizeOrOther(const Type &type) {
  if (type.inner.empty())
    return type.kind != Type::Kind::Integer || type.bits != 64 || type.isSigned ||
           StringRef(type.alias).ends_with("size_t");
  return isSizeOrOther(type.element());
}

std::string vectorName(const Type &vector) {
  constexpr StringRef integers[] = {"char", "short", "int", "long"};
  constexpr StringRef floats[] = {"", "half", "float", "double"};
  const Type &element = vector.element();
  const unsigned index = llvm::Log2_64(sizeOf(element));
  const std::string name = element.kind == Type::Kind::Integer
                               ? (element.isSigned ? "" : "u") + integers[index].str()
                               : floats[index].str();
  return name + std::to_string(vector.length);
}

} // namespace

bool isConstant(const Type &type) { return type.isConst || innermostElement(type).isConst; }

std::string identifier(StringRef name) {
  std::string text = name.str();
  std::ranges::replace(text, '$', '_');
  if (llvm::is_contained(neverRaw, text))
    return text + "_";
  return llvm::is_contained(keywords, text) ? "r#" + text : text;
}

Names::Names(const Module &module) {
  llvm::StringSet<> values(llvm::from_range, supportValues), types(llvm::from_range, supportTypes);
  reserved_ = values;
  const auto see = [&](const Type &type) { hasSizesOnly_ &= isSizeOrOther(type); };
  for (const Function &function : module.functions) {
    items_[&function] = claim(function.name, values);
    see(function.result);
    forEachExpression(function.body, [&](const Expression &each) {
      if (each.type.kind == Type::Kind::Vector ||
          (each.kind == Expression::Kind::Cast && !each.isImplicit))
        see(each.type);
    });
  }
  for (const Variable &variable : module.globals) {
    reserved_.insert(items_[&variable] = claim(variable.name, values));
    see(variable.type);
  }
  for (const Constant &constant : module.constants) {
    reserved_.insert(items_[&constant] = claim(constant.name, values));
    constants_[constant.name] = &constant;
  }
  for (const Record &record : module.records) {
    items_[&record] = claim(record.name, types);
    for (const Record::Field &field : record.fields)
      see(field.type);
  }
  for (const Variable &variable : module.locals)
    see(variable.type);
}

void Names::addCopy(const Function &copy, const Function &original) {
  items_[&copy] = of(&original);
  copies_.insert(&copy);
}

std::string Names::exported(const void *item) const {
  StringRef name = of(item);
  name.consume_front("r#");
  return name.str();
}

std::string Names::type(const Type &of) const {
  switch (of.kind) {
  case Type::Kind::Void:
    return "c_void";
  case Type::Kind::Bool:
    return "bool";
  case Type::Kind::Integer:
    if (of.bits == 64 && !of.isSigned && hasSizesOnly_)
      return "usize";
    return (of.isSigned ? "i" : "u") + std::to_string(of.bits);
  case Type::Kind::Half:
    return "f16";
  case Type::Kind::Float:
    return "f" + std::to_string(of.bits);
  case Type::Kind::Pointer:
    return (isConstant(of.element()) ? "*const " : "*mut ") + type(of.element());
  case Type::Kind::Array:
    return "[" + type(of.element()) + "; " + length(of) + "]";
  case Type::Kind::Vector:
    return vectorName(of);
  case Type::Kind::Record:
    return items_.at(of.record);
  }
  return {};
}

std::string Names::length(const Type &array) const {
  // Only arithmetic on constants of one type reads the same in both languages.
  static const llvm::Regex arithmetic("^[-+*/() A-Za-z0-9_]+$"), decimal("^(0|[1-9][0-9]*)$");
  llvm::SmallVector<StringRef> words;
  llvm::SplitString(array.lengthSpelling, words, "-+*/() ");
  llvm::StringSet<> types;
  const bool isKnown = llvm::all_of(words, [&](StringRef word) {
    const Constant *constant = constants_.lookup(word);
    if (!constant)
      return decimal.match(word);
    types.insert(type(constant->value.type));
    return of(constant) == word && constant->value.type.bits >= 32;
  });
  if (!isKnown || types.size() != 1 || !arithmetic.match(array.lengthSpelling))
    return std::to_string(array.length);
  if (types.contains("usize"))
    return array.lengthSpelling;
  return (words.size() == 1 ? words[0].str() : "(" + array.lengthSpelling + ")") + " as usize";
}

} // namespace opencuda::migrate::rust
