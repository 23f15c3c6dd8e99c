#include "tools/migrate/opencl/warps/Halves.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;

bool isHalf(const Expression &expression) { return expression.type.kind == Type::Kind::Half; }

Expression widened(Expression value) {
  return isHalf(value) ? makeIntrinsic("__half2float", floatType(), {std::move(value)}) : value;
}

Expression narrowed(Expression value) {
  if (isSameType(value.type, floatType(64)))
    return makeIntrinsic("__double2half", halfType(), {std::move(value)});
  return makeIntrinsic("__float2half", halfType(), {makeCast(std::move(value), floatType())});
}

/// A float has bits enough that rounding twice gives what rounding once would.
Expression computedAsFloat(Expression operation) {
  for (Expression &operand : operation.operands)
    operand = widened(std::move(operand));
  if (!isHalf(operation))
    return operation;
  operation.type = floatType();
  return narrowed(std::move(operation));
}

Expression compoundAssignment(const Expression &write) {
  const Expression &place = write.operands[0];
  if (write.kind == Expression::Kind::Postfix || anyExpression(place, [](const Expression &each) {
        return isWrite(each) || each.function || each.text.starts_with("atomic");
      }))
    return makeExpression(Expression::Kind::Unsupported, halfType(),
                          "this " + write.text + " on a __half");
  Expression right = write.operands.size() == 2 ? widened(write.operands[1]) : makeInteger(1);
  return makeAssign(place, narrowed(makeBinary(write.text.substr(0, 1), widened(place),
                                               makeCast(std::move(right), floatType()))));
}

std::optional<Expression> lowered(Expression expression) {
  using enum Expression::Kind;
  if (expression.kind == Literal || expression.kind == Constant) {
    expression.type = floatType();
    return narrowed(std::move(expression));
  }
  if (expression.kind == Cast && expression.type.kind != Type::Kind::Void) {
    Expression value = widened(std::move(expression.operands[0]));
    return isHalf(expression) ? narrowed(std::move(value))
                              : makeCast(std::move(value), expression.type, expression.isImplicit);
  }
  if (expression.kind == Unary || (expression.kind == Binary && expression.text != ","))
    return computedAsFloat(std::move(expression));
  if (isWrite(expression) && expression.text != "=")
    return compoundAssignment(expression);
  return std::nullopt;
}

} // namespace

void lowerHalf(Expression &expression) {
  if (!isHalf(expression) && (expression.operands.empty() || !isHalf(expression.operands[0])))
    return;
  if (std::optional<Expression> replacement = lowered(expression)) {
    replacement->place = expression.place;
    expression = std::move(*replacement);
  }
}

} // namespace opencuda::migrate::opencl
