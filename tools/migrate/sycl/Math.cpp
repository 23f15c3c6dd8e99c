// SYCL's math is overloaded and converts nothing, so an argument gets the type that CUDA gave it.
#include "tools/migrate/mappings/Mappings.h"
#include "tools/migrate/sycl/Context.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>

namespace opencuda::migrate::sycl {
namespace {

using enum MathFunction::Operands;

StringRef nameOf(MathFunction::Operands type) {
  static const std::map<MathFunction::Operands, StringRef> names = {
      {Float, "float"},    {Double, "double"},
      {Int, "int"},        {Unsigned, "unsigned int"},
      {Long, "long long"}, {UnsignedLong, "unsigned long long"},
      {AsGiven, ""}};
  return names.at(type);
}

bool isReal(StringRef type) { return type == "float" || type == "double"; }

std::string castTo(StringRef type, const std::string &value) {
  if (type == "unsigned int")
    return "unsigned(" + value + ")";
  return (type.contains(' ') ? "static_cast<" + type.str() + ">" : type.str()) + "(" + value + ")";
}

/// The pattern for an argument as a `type`; as it is, if that is empty.
std::string converted(const CudaProgram &program, const Call &call, size_t index, StringRef type,
                      bool isOperand = false) {
  const Argument &argument = call.arguments[index];
  const std::string number = std::to_string(index);
  if (type.empty() || argument.writtenType == type)
    return isOperand ? "$(" + number + ")" : "$" + number;
  static const llvm::Regex whole("^-?(0|[1-9][0-9]*)$"), decimal(R"(^-?[0-9]*\.[0-9]*$)");
  const StringRef text = program.text(argument.span);
  if (isReal(type) && (whole.match(text) || decimal.match(text)))
    return text.str() + (whole.match(text) ? ".0" : "") + (type == "float" ? "f" : "");
  if (type == "unsigned int" && whole.match(text) && !text.starts_with("-"))
    return text.str() + "u";
  return castTo(type, "$" + number);
}

void replaceCall(Context &context, const Call &call, const std::string &pattern) {
  std::vector<Span> parts;
  parts.reserve(call.arguments.size());
  for (const Argument &argument : call.arguments)
    parts.push_back(argument.span);
  context.rewriter.replace(call.span, pattern, parts);
}

/// Only the name and the arguments that need it change, so the call keeps its layout.
void callAs(Context &context, const Use &use, const llvm::Twine &callee, StringRef parameters,
            StringRef type) {
  context.rewriter.replace(use.span, callee);
  for (size_t index = 0; index < parameters.size(); ++index) {
    const Span argument = use.call->arguments[index].span;
    const StringRef wanted = parameters[index] == 'x'   ? type
                             : parameters[index] == 'i' ? "int"
                                                        : "";
    const std::string pattern = converted(context.program, *use.call, index, wanted);
    const auto [before, after] = StringRef(pattern).split("$" + std::to_string(index));
    if (before == pattern) {
      context.rewriter.replace(argument, pattern);
    } else if (!before.empty()) {
      context.rewriter.insertBefore(argument, before);
      context.rewriter.insertAfter(argument, after);
    }
  }
}

void translateFunction(Context &context, const Use &use, const MathFunction &row) {
  const Call &call = *use.call;
  const bool isGeneric = row.operands == AsGiven;
  const StringRef type = !isGeneric                ? nameOf(row.operands)
                         : isReal(call.resultType) ? StringRef(call.resultType)
                                                   : "";
  // Where the types vary with a template's, the overloads of <math.h> find the right one.
  if (type.empty() && row.parameters.count('x') > 1 &&
      llvm::any_of(call.arguments, [&](const Argument &argument) {
        return argument.type.empty() || argument.type != call.arguments[0].type;
      }))
    return;
  const bool needsInt = row.returnsInt && row.operands != Int && row.portable != "ilogb";
  callAs(context, use, (needsInt ? "int(sycl::" : "sycl::") + row.portable, row.parameters, type);
  if (needsInt)
    context.rewriter.insertAfter(call.span, ")");
}

void translateExtreme(Context &context, const Use &use) {
  const StringRef type = hasPlainCall(use) ? StringRef(use.call->resultType) : "";
  const bool isAbs = use.name == "abs";
  if (type.empty() || (use.isInHostCode && !use.isInDeviceCode && isAbs))
    context.rewriter.replace(use.span, (isAbs ? "std::" : "opencuda::") + use.name);
  else
    callAs(context, use, (isReal(type) ? "sycl::f" : "sycl::") + use.name, isAbs ? "x" : "xx",
           type);
}

std::string patternOf(const CudaProgram &program, const Call &call, const Conversion &row) {
  using enum Conversion::Rounding;
  static const std::map<Conversion::Rounding, std::pair<std::string, std::string>> roundings = {
      {Nearest, {"rint", "rte"}},
      {TowardZero, {"trunc", "rtz"}},
      {Up, {"ceil", "rtp"}},
      {Down, {"floor", "rtn"}}};
  const std::string value = converted(program, call, 0, nameOf(row.from)),
                    to = nameOf(row.to).str();
  if (row.rounding == Bits)
    return "sycl::bit_cast<" + to + ">(" + value + ")";
  const auto &[function, mode] = roundings.at(row.rounding);
  if (!isReal(to))
    return "opencuda::saturate_cast<" + to + ">(sycl::" + function + "(" + value + "))";
  if (row.rounding == Nearest)
    return castTo(to, value);
  return "opencuda::rounded<" + to + ", sycl::rounding_mode::" + mode + ">(" + value + ")";
}

} // namespace

bool translateMath(Context &context, const Use &use) {
  if (use.name == "min" || use.name == "max" || use.name == "abs") {
    translateExtreme(context, use);
    return true;
  }
  const MathFunction *function = findMathFunction(use.name);
  if (!hasPlainCall(use))
    // DPC++ lets kernels call the C library's.
    return function && function->portable == StringRef(use.name).rtrim('f');
  const CudaProgram &program = context.program;
  const Call &call = *use.call;
  if (use.name == "__hadd" && !isIntegerName(call.resultType))
    replaceCall(context, call, "($(0) + $(1))");
  else if (function)
    translateFunction(context, use, *function);
  else if (const OperatorFunction *row = findOperatorFunction(use.name))
    replaceCall(context, call,
                "(" + converted(program, call, 0, nameOf(row->operands), true) + " " +
                    row->symbol.str() + " " +
                    converted(program, call, 1, nameOf(row->operands), true) + ")");
  else if (const Conversion *conversion = findConversion(use.name))
    replaceCall(context, call, patternOf(program, call, *conversion));
  else
    return false;
  return true;
}

} // namespace opencuda::migrate::sycl
