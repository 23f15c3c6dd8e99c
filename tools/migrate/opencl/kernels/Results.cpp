#include "tools/migrate/opencl/kernels/Results.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::opencl {
namespace {

using namespace device;
using Kind = Expression::Kind;

bool choosesAddress(const Function &function) {
  const Type &result = function.result;
  if (!isPointer(result) || !result.element().isConst || !isArithmetic(result.element()))
    return false;
  unsigned choices = 0;
  forEachStatement(function.body, [&](const Statement &each) {
    if (each.kind == Statement::Kind::Return)
      choices += each.value->kind == Kind::Conditional ? 2 : 1;
  });
  return choices > 1;
}

bool readsResultOf(const Function &function, const Expression &expression) {
  return expression.kind == Kind::Dereference && expression.operands[0].function == &function;
}

bool isOnlyRead(const Function &function, const std::deque<Function> &callers) {
  int otherCalls = 0;
  for (const Function &caller : callers)
    forEachExpression(caller.body, [&](const Expression &each) {
      otherCalls += (each.function == &function) - readsResultOf(function, each);
    });
  return otherCalls == 0;
}

Expression valueAt(Expression pointer) {
  if (pointer.kind != Kind::Conditional)
    return makeDereference(std::move(pointer));
  std::vector<Expression> &parts = pointer.operands;
  return makeConditional(std::move(parts[0]), valueAt(std::move(parts[1])),
                         valueAt(std::move(parts[2])));
}

} // namespace

void returnChoicesByValue(std::deque<Function> &functions) {
  for (Function &function : functions) {
    if (!choosesAddress(function) || !isOnlyRead(function, functions))
      continue;
    function.result = unqualified(function.result.element());
    forEachStatement(function.body, [](Statement &each) {
      if (each.kind == Statement::Kind::Return)
        each.value = valueAt(std::move(*each.value));
    });
    for (Function &caller : functions)
      forEachExpression(caller.body, [&](Expression &each) {
        if (!readsResultOf(function, each))
          return;
        Expression call = std::move(each.operands[0]);
        call.type = function.result;
        each = std::move(call);
      });
  }
}

} // namespace opencuda::migrate::opencl
