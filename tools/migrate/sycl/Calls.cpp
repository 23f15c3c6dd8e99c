// Calls of CUDA's functions, by the patterns of Tables.h.
#include "tools/migrate/rewrite/Pattern.h"
#include "tools/migrate/sycl/Context.h"
#include "tools/migrate/sycl/Tables.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::sycl {
namespace {

using llvm::ArrayRef;

bool usesArgument(StringRef pattern, size_t index) {
  const std::string number = std::to_string(index);
  return pattern.contains("$" + number) || pattern.contains("$(" + number + ")");
}

/// A stream or an offset of 0, a mask of all lanes, the width of a warp.
bool changesNothing(const Use &use, ArrayRef<Argument> arguments, size_t index) {
  if (index >= arguments.size() || arguments[index].span.empty())
    return true;
  const std::optional<int64_t> value = arguments[index].value;
  if (!groupKeyOf(use.name).empty() || !value)
    return false;
  return !needsSubGroups(use) ? *value == 0 : index == 0 ? uint32_t(*value) == ~0U : *value == 32;
}

const Mapping &chooseRow(const Use &use, ArrayRef<Mapping> table, StringRef key,
                         ArrayRef<Argument> arguments) {
  const Mapping *row = findRow(table, key);
  const auto dropsNothing = [&](const Mapping &next) {
    for (size_t index = 0; index < partsOfPattern(row->to); ++index)
      if (usesArgument(row->to, index) && !usesArgument(next.to, index) &&
          !changesNothing(use, arguments, index))
        return false;
    return true;
  };
  while (row + 1 != table.end() && row[1].cuda == key && dropsNothing(row[1]))
    ++row;
  return *row;
}

struct Rewrite {
  std::string pattern;
  std::vector<Span> parts;

  std::string add(Span part) {
    parts.push_back(part);
    return "${" + std::to_string(parts.size() - 1) + "}";
  }
};

/// The two sides of `name + offset`.
std::optional<std::pair<Span, Span>> splitSum(const CudaProgram &program, Span span) {
  static const llvm::Regex sum(R"(^([A-Za-z0-9_:.]+) *\+ *([^-+?<>=&|^]+)$)");
  llvm::SmallVector<StringRef> match;
  if (!sum.match(program.text(span), &match))
    return std::nullopt;
  return std::pair(Span{span.file, span.begin, unsigned(span.begin + match[1].size())},
                   Span{span.file, unsigned(span.end - match[2].size()), span.end});
}

Rewrite expand(const Context &context, const Use &use, StringRef pattern,
               ArrayRef<Argument> arguments) {
  const CudaProgram &program = context.program;
  const unsigned dimensions =
      use.function ? context.plan.of(*use.function).dimensions : context.plan.dimensions;
  Rewrite rewrite{
      replaceAll(replaceAll(pattern, "@item", context.plan.item), "@D", std::to_string(dimensions)),
      {}};
  const auto replace = [&](const std::string &from, const std::string &to) {
    rewrite.pattern = replaceAll(rewrite.pattern, from, to);
  };
  for (const Argument &argument : arguments)
    rewrite.parts.push_back(argument.span.empty() ? use.span : argument.span);
  for (const auto &[index, argument] : llvm::enumerate(arguments)) {
    const std::string part = "$" + std::to_string(index), guarded = llvm::formatv("$({0})", index);
    if (argument.span.empty()) {
      replace(part, "0");
      replace(guarded, "0");
    } else if (!argument.addressOf.empty() && argument.core == argument.span) {
      const std::string target = rewrite.add(argument.addressOf);
      replace("(*" + part + ")", pattern.starts_with("(*") ? target : "(" + target + ")");
      replace("*" + part, target);
    } else if (const auto sum = splitSum(program, argument.span);
               sum && pattern.contains("*" + part)) {
      const std::string base = rewrite.add(sum->first);
      const std::string element = base + "[" + rewrite.add(sum->second) + "]";
      replace(pattern.starts_with("(*") ? "(*" + part + ")" : "*" + part, element);
    }
    const bool isAddress =
        StringRef(argument.type).ends_with("]") || argument.writtenType == "const void *";
    replace("&" + part, isAddress ? guarded : "&" + guarded);
    replace("*" + part, "*" + guarded);
  }
  if (pattern.contains("@size") && use.call) {
    const StringRef callee = program.text({use.span.file, use.span.begin, use.call->span.end});
    replace("@size", "<" + callee.split('<').second.split('>').first.str() + ">");
  }
  return rewrite;
}

/// Whether anything learns of its failure: through its result, or as the last error.
bool isChecked(const CudaProgram &program, const Use &use) {
  const auto next = llvm::find_if(ArrayRef(&use, &program.uses.back() + 1), [&](const Use &each) {
    return each.kind == Use::Kind::Function && !use.call->span.contains(each.span);
  });
  return use.call->isResultUsed ||
         (next != &program.uses.back() + 1 && next->function == use.function &&
          (next->name == "cudaGetLastError" || next->name == "cudaPeekAtLastError"));
}

void rewriteAction(Context &context, const Use &use, const Rewrite &rewrite) {
  const Span call = use.call->span, statement = withSemicolon(context.program, call);
  const char before = (" " + textBefore(context.program, call).take_back()).str().back();
  const bool isAlone = statement != call && StringRef(";{}").contains(before);
  const bool isCast = textBefore(context.program, call).ends_with("(void)");
  if (rewrite.pattern.empty() && isAlone)
    context.rewriter.remove(statement);
  else if (rewrite.pattern.empty())
    context.rewriter.replace(call, use.call->isResultUsed ? "opencuda::success" : "void()");
  else if (isChecked(context.program, use) || isCast)
    context.rewriter.replace(call, "SYCL_STATUS(" + rewrite.pattern + ")", rewrite.parts);
  else
    context.rewriter.replace(call, rewrite.pattern, rewrite.parts);
}

/// The n of `n * sizeof(T)` or `sizeof(T) * n`, as a pattern.
std::optional<std::string> countIn(const CudaProgram &program, Span size, StringRef element,
                                   Rewrite &rewrite) {
  const std::string unit = "sizeof(" + element.str() + ")";
  StringRef text = program.text(size);
  if (text == unit)
    return "1";
  const bool isUnitFirst = text.consume_front(unit);
  const bool hasUnit = isUnitFirst || text.consume_back(unit);
  text = text.trim();
  if (!hasUnit || !(isUnitFirst ? text.consume_front("*") : text.consume_back("*")))
    return std::nullopt;
  text = text.trim();
  // After the unit, a product is one of size_t, which ints might not hold.
  static const llvm::Regex factor(R"(^([A-Za-z0-9_.]+|\([^()]*\))$)"),
      product(R"(^([A-Za-z0-9_.* ]|\([^()]*\))+$)");
  if (!(isUnitFirst ? factor : product).match(text))
    return std::nullopt;
  if (text.starts_with("(") && factor.match(text))
    text = text.drop_front().drop_back();
  const unsigned begin = size.begin + (text.data() - program.text(size).data());
  return rewrite.add({size.file, begin, unsigned(begin + text.size())});
}

void translateAllocation(Context &context, const Use &use, StringRef allocator) {
  const Argument &pointer = use.call->arguments[0], &size = use.call->arguments[1];
  Rewrite rewrite;
  const std::string target = !pointer.addressOf.empty() ? rewrite.add(pointer.addressOf)
                                                        : (rewrite.add(pointer.core), "*$(0)");
  const auto allocate = [&](const std::string &callee, const std::string &amount) {
    return isChecked(context.program, use)
               ? "opencuda::" + callee + "(" + amount + ")"
               : "sycl::" + callee + "(" + amount + ", opencuda::queue())";
  };
  StringRef type = StringRef(pointer.type).rtrim();
  const bool isSpelt = type.consume_back("*") && type.ends_with("*") &&
                       llvm::none_of(wordsOf(type), findName) && !type.contains('(');
  const StringRef element = type.drop_back(isSpelt).rtrim();
  const auto count = isSpelt ? countIn(context.program, size.span, element, rewrite) : std::nullopt;
  std::string memory = count ? allocate((allocator + "<" + element + ">").str(), *count)
                             : allocate(allocator.str(), rewrite.add(size.span));
  if (!count && isSpelt && element != "void")
    memory = "static_cast<" + type.str() + ">(" + memory + ")";
  rewrite.pattern =
      isSpelt ? target + " = " + memory : "opencuda::assign(" + target + ", " + memory + ")";
  rewriteAction(context, use, rewrite);
}

void refuseIndirectUse(Context &context, const Use &use) {
  if (!use.isSkipped)
    context.refuse(use.span, use.name,
                   use.name + " is named without its arguments in sight, which its translation to "
                              "SYCL needs");
  else
    context.rewriter.warn(use.span, use.name,
                          use.name + " is left as it is, in code that is not compiled");
}

} // namespace

bool hasPlainCall(const Use &use) {
  return use.call && !use.call->span.empty() && !use.isAmbiguous &&
         llvm::all_of(use.call->arguments, [&](const Argument &argument) {
           return !argument.isPack &&
                  (argument.span.empty() || use.call->span.contains(argument.span));
         });
}

void applyRows(Context &context, const Use &use, ArrayRef<Mapping> table, StringRef key) {
  std::vector<Argument> arguments = use.call ? use.call->arguments : std::vector<Argument>();
  if (use.call && !use.call->object.empty()) {
    arguments.insert(arguments.begin(), {.span = use.call->object, .core = use.call->object});
    if (textAfter(context.program, use.call->object).starts_with("->"))
      return refuseIndirectUse(context, use);
  }
  const Mapping &row = chooseRow(use, table, key, arguments);
  const Rewrite rewrite = expand(context, use, row.to, arguments);
  context.addCaveat(use, row);
  const bool isAction = table.data() == actions().data();
  if (!isAction && !row.to.contains('('))
    context.rewriter.replace(use.span, rewrite.pattern);
  else if (!hasPlainCall(use))
    refuseIndirectUse(context, use);
  else if (isAction)
    rewriteAction(context, use, rewrite);
  else
    context.rewriter.replace(use.call->span, rewrite.pattern, rewrite.parts);
}

bool translateCall(Context &context, const Use &use) {
  const bool isOfDevice = use.isInDeviceCode && !use.isInHostCode;
  const Mapping *allocator = findRow(allocators(), use.name);
  if (isOfDevice && !findRow(deviceCalls(), use.name))
    return false;
  for (const ArrayRef<Mapping> table : {deviceCalls(), hostCalls(), actions()})
    if (findRow(table, use.name)) {
      applyRows(context, use, table, use.name);
      return true;
    }
  if (allocator && hasPlainCall(use))
    translateAllocation(context, use, allocator->to);
  else if (allocator)
    refuseIndirectUse(context, use);
  return allocator;
}

} // namespace opencuda::migrate::sycl
