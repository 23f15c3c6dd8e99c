#include "tools/migrate/opencl/kernels/WorkItems.h"

#include "tools/migrate/opencl/kernels/Literals.h"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringSwitch.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::migrate::opencl {
namespace {

using device::Expression;
using Kind = Expression::Kind;

struct WorkItemFunction {
  /// As `formulaOf` writes it.
  llvm::StringRef formula;
  llvm::StringRef name;
  uint64_t largestX, largestOther;
};

constexpr WorkItemFunction Functions[] = {
    {"threadIdx", "get_local_id", 1023, 1023},
    {"blockDim", "get_local_size", 1024, 1024},
    {"blockIdx", "get_group_id", INT32_MAX, 65535},
    {"gridDim", "get_num_groups", INT32_MAX, 65535},
    {"((blockDim*blockIdx)+threadIdx)", "get_global_id", UINT32_MAX, 1 << 26},
    {"(blockDim*gridDim)", "get_global_size", UINT32_MAX, 1 << 26},
};

/// A sum or product of the builtins of one axis, with its operands sorted; else it holds a '?'.
std::string formulaOf(const Expression &expression, char &axis, unsigned depth = 2) {
  if (expression.type.kind != device::Type::Kind::Integer || expression.type.bits < 32)
    return "?";
  if (expression.kind == Kind::Cast)
    return formulaOf(expression.operands[0], axis, depth);
  if (expression.kind == Kind::Builtin && (!axis || axis == expression.text.back())) {
    axis = expression.text.back();
    return llvm::StringRef(expression.text).split('.').first.str();
  }
  if (expression.kind != Kind::Binary || depth == 0)
    return "?";
  const auto [first, second] = std::minmax({formulaOf(expression.operands[0], axis, depth - 1),
                                            formulaOf(expression.operands[1], axis, depth - 1)});
  return "(" + first + expression.text + second + ")";
}

const WorkItemFunction *match(const Expression &expression, char &axis) {
  const auto *found =
      std::ranges::find(Functions, formulaOf(expression, axis), &WorkItemFunction::formula);
  return found == std::end(Functions) ? nullptr : found;
}

uint64_t largestResultOf(llvm::StringRef symbol, uint64_t left, uint64_t right) {
  return llvm::StringSwitch<uint64_t>(symbol)
      .Case("+", left + right)
      .Case("*", left * right)
      .Case("<<", left << std::min<uint64_t>(right, 32))
      .Cases({"%", "&"}, std::min(left, right))
      .Cases({"/", ">>"}, left)
      .Cases({"|", "^"}, llvm::NextPowerOf2(left | right) - 1)
      .Default(UINT64_MAX);
}

/// Unset if it may wrap around or be negative.
std::optional<uint64_t> largestValueOf(const Expression &expression) {
  char axis = 0;
  if (const WorkItemFunction *function = match(expression, axis))
    return axis == 'x' ? function->largestX : function->largestOther;
  if (const std::optional<int64_t> value = integerValueOf(expression))
    return llvm::isUInt<32>(*value) ? value : std::nullopt;
  if (expression.type.isSigned || (expression.kind == Kind::Cast && expression.isImplicit))
    return std::nullopt;
  if (expression.kind == Kind::Binary) {
    const auto left = largestValueOf(expression.operands[0]);
    const auto right = largestValueOf(expression.operands[1]);
    if (left && right && llvm::isUInt<32>(largestResultOf(expression.text, *left, *right)))
      return largestResultOf(expression.text, *left, *right);
  }
  // Without a work-item function it is computed in 32 bits.
  return countWorkItemCalls(expression) ? std::nullopt : std::optional<uint64_t>(UINT32_MAX);
}

} // namespace

std::string workItemCall(const Expression &expression) {
  char axis = 0;
  const WorkItemFunction *function = match(expression, axis);
  return function ? llvm::formatv("{0}({1})", function->name, axis - 'x').str() : "";
}

unsigned countWorkItemCalls(const Expression &expression) {
  if (!workItemCall(expression).empty())
    return 1;
  unsigned count = 0;
  if (expression.kind == Kind::Binary || expression.kind == Kind::Unary)
    for (const Expression &operand : expression.operands)
      count += countWorkItemCalls(operand);
  return count;
}

bool keepsLowBits(const Expression &operation) {
  llvm::StringRef symbol = operation.text;
  if (operation.kind == Kind::Assign)
    symbol.consume_back("=");
  return llvm::is_contained({"+", "-", "*", "&", "|", "^", "~", "<<"}, symbol);
}

bool neverWraps(const Expression &expression) { return largestValueOf(expression).has_value(); }

bool isPlainIndex(const Expression &expression) {
  if (!workItemCall(expression).empty() ||
      largestValueOf(expression).value_or(UINT32_MAX) <= INT32_MAX)
    return true;
  if (expression.kind == Kind::Cast)
    return expression.isImplicit && expression.operands[0].type.isSigned;
  return expression.kind == Kind::Binary && countWorkItemCalls(expression) &&
         llvm::is_contained({"+", "-", "*"}, expression.text) &&
         llvm::all_of(expression.operands, isPlainIndex);
}

} // namespace opencuda::migrate::opencl
