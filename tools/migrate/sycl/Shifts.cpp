// Intel's CPU runtime (2025.3) can miscompile a shift whose count is a work-item's index, as in
// `1 << tid`. Masking the count changes nothing that C++ defines, and avoids that.
#include "tools/migrate/model/DeviceQueries.h"
#include "tools/migrate/sycl/Context.h"

namespace opencuda::migrate::sycl {
namespace {

using device::Expression;
using Kind = Expression::Kind;
using Variables = std::set<const device::Variable *>;

/// A thread's index, plus or minus something.
bool isThreadIndex(const Expression &expression, const Variables &indices) {
  if (expression.kind == Kind::Builtin)
    return expression.text.starts_with("threadIdx");
  if (expression.kind == Kind::Variable)
    return indices.contains(expression.variable);
  const bool isSum =
      expression.kind == Kind::Binary && (expression.text == "+" || expression.text == "-");
  return (isSum || expression.kind == Kind::Cast) &&
         llvm::any_of(expression.operands,
                      [&](const Expression &operand) { return isThreadIndex(operand, indices); });
}

/// Variables and parameters that start as one, through any depth of calls.
Variables findIndices(const device::Module &module) {
  Variables indices;
  const auto consider = [&](const device::Variable *variable, const Expression &value) {
    if (isThreadIndex(value, indices))
      indices.insert(variable);
  };
  size_t known = 0;
  do {
    known = indices.size();
    for (const device::Function &function : module.functions) {
      device::forEachStatement(function.body, [&](const device::Statement &statement) {
        if (statement.variable && statement.value)
          consider(statement.variable, *statement.value);
      });
      device::forEachExpression(function.body, [&](const Expression &call) {
        if (call.function)
          for (const auto &[parameter, value] : llvm::zip(call.function->parameters, call.operands))
            consider(parameter, value);
      });
    }
  } while (indices.size() > known);
  return indices;
}

} // namespace

void maskShiftCounts(Context &context) {
  const Variables indices = findIndices(context.program.device);
  // A template's instances may differ in their width, which the widest mask suits.
  std::map<Span, unsigned> widths;
  for (const device::Function &function : context.program.device.functions)
    device::forEachExpression(function.body, [&](const Expression &shift) {
      if ((shift.kind != Kind::Binary && shift.kind != Kind::Assign) ||
          !shift.text.starts_with("<<") || !isThreadIndex(shift.operands[1], indices))
        return;
      const Span count = shift.operands[1].place;
      // A macro's argument may serve for more than the count.
      if (shift.place.contains(count) &&
          context.program.text({count.file, shift.place.begin, count.begin}).contains("<<"))
        widths[count] = std::max({widths[count], shift.type.bits, 32U});
      else
        context.rewriter.warn(shift.place, "shift",
                              "Intel's CPU runtime can miscompile a shift by a thread's index, "
                              "unless the count is masked");
    });
  for (const auto &[count, bits] : widths) {
    context.rewriter.insertBefore(count, "(");
    context.rewriter.insertAfter(count, " & " + llvm::Twine(bits - 1) + ")");
  }
}

} // namespace opencuda::migrate::sycl
