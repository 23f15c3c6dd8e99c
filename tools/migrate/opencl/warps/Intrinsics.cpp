#include "tools/migrate/opencl/warps/Intrinsics.h"

#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/opencl/warps/Tables.h"
#include "tools/migrate/rewrite/Pattern.h"

#include <llvm/ADT/StringExtras.h>

#include <map>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using device::Type;
using llvm::StringRef;

/// What follows an @ in the tables, and its text.
using Bindings = std::map<char, std::string>;

std::string substitute(StringRef text, const Bindings &bindings) {
  std::string bound;
  for (size_t at = 0; at < text.size(); ++at)
    bound += text[at] == '@' ? bindings.at(text[++at]) : std::string(1, text[at]);
  return bound;
}

bool isListed(StringRef word, StringRef words) {
  return llvm::is_contained(llvm::split(words, ' '), word);
}

/// Empty unless it is a number, or a vector of them.
std::string nameOf(const Type &type) {
  switch (type.kind) {
  case Type::Kind::Bool:
    return "bool";
  case Type::Kind::Integer:
    return std::string(type.isSigned ? "" : "u") + (type.bits == 8    ? "char"
                                                    : type.bits == 16 ? "short"
                                                    : type.bits == 32 ? "int"
                                                                      : "long");
  case Type::Kind::Half:
    return HalfStorage.str();
  case Type::Kind::Float:
    return type.bits == 32 ? "float" : "double";
  case Type::Kind::Vector:
    return nameOf(type.element()) + std::to_string(type.length);
  default:
    return "";
  }
}

StringRef nameOf(MathFunction::Operands operands) {
  constexpr StringRef names[] = {"float", "double", "int", "uint", "long", "ulong", ""};
  return names[static_cast<size_t>(operands)];
}

/// The type that @T stands for.
const Type &subjectOf(const Expression &call) {
  if (StringRef(call.text).starts_with("__match") && call.operands.size() > 1)
    return call.operands[1].type;
  return call.type;
}

Bindings bindingsOf(const Expression &call, llvm::ArrayRef<StringRef> spaces) {
  const bool isWide = sizeOf(subjectOf(call)) == 8;
  return {{'T', nameOf(subjectOf(call))},
          {'U', isWide ? "ulong" : "uint"},
          {'A', isWide ? "atom" : "atomic"},
          {'S', spaces.empty() ? "" : spaces[0].str()},
          {'R', spaces.size() < 2 ? "" : spaces[1].str()}};
}

const IntrinsicRow *findRow(llvm::ArrayRef<IntrinsicRow> rows, StringRef name, StringRef type) {
  const auto *row = llvm::find_if(rows, [&](const IntrinsicRow &each) {
    return isListed(name, each.cuda) && (each.types.empty() || isListed(type, each.types));
  });
  return row == rows.end() ? nullptr : row;
}

std::string placeholder(size_t index) { return "$" + std::to_string(index); }

/// The operand as `type`, since OpenCL's overloads convert nothing.
std::string converted(const Expression &call, size_t index, StringRef type) {
  return nameOf(call.operands[index].type) == type
             ? placeholder(index)
             : "(" + type.str() + ")$(" + std::to_string(index) + ")";
}

/// "" for a __half, "2" for a __half2, and unset for any other type.
std::optional<std::string> halfLength(const Type &type) {
  if (type.kind == Type::Kind::Vector && type.element().kind == Type::Kind::Half)
    return "2";
  return type.kind == Type::Kind::Half ? std::optional<std::string>("") : std::nullopt;
}

std::optional<std::string> patternOfHalf(const Expression &call) {
  const IntrinsicRow *row = findRow(halfRows(), call.text, "");
  const auto result = halfLength(call.type);
  bool hasHalf = result.has_value();
  std::vector<std::string> operands;
  for (const Expression &operand : call.operands) {
    const std::string given = placeholder(operands.size());
    const auto length = halfLength(operand.type);
    hasHalf |= length.has_value();
    operands.push_back(length ? "cuda_half" + *length + "_to_float" + *length + "(" + given + ")"
                              : given);
  }
  if (!row || !hasHalf)
    return std::nullopt;
  const std::string value = fillPattern(row->pattern, operands);
  return result ? "cuda_float" + *result + "_to_half" + *result + "(" + value + ")" : value;
}

std::optional<std::string> patternOfMath(const MathFunction &function, const Expression &call) {
  if (call.operands.size() != function.parameters.size())
    return std::nullopt;
  std::string type = nameOf(function.operands).str();
  if (type.empty()) {
    const Type &given = call.type.kind == Type::Kind::Float ? call.type : call.operands[0].type;
    type = given.kind == Type::Kind::Float ? nameOf(given) : "double";
  }
  std::vector<std::string> operands;
  for (const auto [index, letter] : llvm::enumerate(function.parameters))
    operands.push_back(letter == 'p' ? placeholder(index)
                                     : converted(call, index, letter == 'i' ? "int" : type));
  const bool needsCast = function.returnsInt && isListed(type, "uint long ulong");
  return (needsCast ? "(int)" : "") + function.portable.str() + "(" + llvm::join(operands, ", ") +
         ")";
}

std::string patternOfConversion(const Conversion &conversion) {
  const std::string to = nameOf(conversion.to).str();
  if (conversion.rounding == Conversion::Rounding::Bits)
    return "as_" + to + "($0)";
  constexpr const char *roundings[] = {"", "_rte", "_rtz", "_rtp", "_rtn"};
  return "convert_" + to + (isListed(to, "float double") ? "" : "_sat") +
         roundings[static_cast<size_t>(conversion.rounding)] + "($0)";
}

std::string patternOfOperator(const OperatorFunction &function) {
  return "$(0) " + function.symbol.str() + " $(1)";
}

/// From the tables that all targets share.
std::optional<std::string> sharedPattern(const Expression &call) {
  if (const MathFunction *function = findMathFunction(call.text))
    return patternOfMath(*function, call);
  if (const Conversion *conversion = findConversion(call.text))
    return patternOfConversion(*conversion);
  if (const OperatorFunction *function = findOperatorFunction(call.text))
    return patternOfOperator(*function);
  return std::nullopt;
}

/// Unbound.
std::optional<IntrinsicSpelling> findSpelling(const Expression &call, const Bindings &bindings) {
  if (auto pattern = patternOfHalf(call))
    return IntrinsicSpelling{.pattern = *pattern, .needsExactOperands = false};

  StringRef name = call.text;
  const bool isAtomic = name.starts_with("atomic");
  if (isAtomic && !bindings.at('S').ends_with("global") && !bindings.at('S').ends_with("local"))
    return std::nullopt;
  const bool isSystemWide = isAtomic && name.consume_back("_system");
  if (isAtomic)
    name.consume_back("_block");
  const IntrinsicRow *row = findRow(intrinsicRows(), name, bindings.at('T'));
  if (!row) {
    auto pattern = sharedPattern(call);
    return pattern ? std::optional(IntrinsicSpelling{.pattern = *pattern}) : std::nullopt;
  }

  IntrinsicSpelling spelling{.pattern = row->pattern.str(), .caveat = row->caveat.str()};
  if (isListed(name, "min max") && call.operands.size() == 2)
    spelling.pattern = fillPattern(
        row->pattern, {converted(call, 0, bindings.at('T')), converted(call, 1, bindings.at('T'))});
  if (isSystemWide)
    spelling.caveat = call.text + " is atomic among the work-items of one device only";
  spelling.needsExactOperands =
      !isAtomic && (!row->pattern.starts_with("cuda_") || row->pattern.contains("as_"));
  return spelling;
}

/// Whether it evaluates each operand that has side effects once, and asks for no other.
bool fitsOperands(StringRef pattern, const Expression &call) {
  for (const auto &[index, operand] : llvm::enumerate(call.operands)) {
    const size_t uses =
        pattern.count(placeholder(index)) + pattern.count("$(" + std::to_string(index) + ")");
    if (uses != 1 && anyExpression(operand, device::isWrite))
      return false;
  }
  return partsOfPattern(pattern) <= call.operands.size();
}

/// Whether it is more than one call.
bool isOperation(StringRef pattern) {
  if (!llvm::isAlpha(pattern.front()))
    return true;
  int depth = 0;
  for (const char letter : pattern) {
    depth += (letter == '(') - (letter == ')');
    if (depth == 0 && letter == ' ')
      return true;
  }
  return false;
}

void define(const std::string &definition, std::string &helpers) {
  if (!StringRef(helpers).contains(definition))
    helpers += definition;
}

/// Adds what the unbound `text` calls to `helpers`.
void defineCallees(StringRef text, const Bindings &bindings, std::string &helpers,
                   llvm::ArrayRef<Helper> candidates = helperRows()) {
  if (StringRef(substitute(text, bindings)).contains("atom_"))
    define("\n#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable\n"
           "#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable\n",
           helpers);
  for (const auto &[index, helper] : llvm::enumerate(candidates))
    if (text.contains(helper.name.str() + "(")) {
      defineCallees(helper.definition, bindings, helpers, candidates.take_front(index));
      define(substitute(helper.definition, bindings), helpers);
    }
}

} // namespace

std::optional<IntrinsicSpelling> Intrinsics::spell(const Expression &call,
                                                   llvm::ArrayRef<StringRef> spaces) {
  const Bindings bindings = bindingsOf(call, spaces);
  std::optional<IntrinsicSpelling> spelling = findSpelling(call, bindings);
  if (!spelling || !fitsOperands(spelling->pattern, call))
    return std::nullopt;
  defineCallees(spelling->pattern, bindings, helpers_);
  spelling->pattern = substitute(spelling->pattern, bindings);
  spelling->isOperation = isOperation(spelling->pattern);
  return spelling;
}

std::vector<std::pair<std::string, std::string>> listIntrinsics() {
  const Bindings general = {{'T', "T"}, {'A', "atomic"}, {'S', "SPACE"}, {'R', "SPACE"}};
  std::map<std::string, std::string> list = {{"__activemask", "cuda_ballot"}, {"__trap", "assert"}};
  for (const auto rows : {intrinsicRows(), halfRows()})
    for (const IntrinsicRow &row : rows)
      for (const StringRef name : llvm::split(row.cuda, ' '))
        list.emplace(name, substitute(row.pattern, general));
  for (const MathFunction &function : mathFunctions())
    list.emplace(function.cuda, function.portable);
  for (const Conversion &conversion : conversions())
    list.emplace(conversion.cuda, patternOfConversion(conversion));
  for (const OperatorFunction &function : operatorFunctions())
    list.emplace(function.cuda, patternOfOperator(function));
  return {list.begin(), list.end()};
}

} // namespace opencuda::migrate::opencl
