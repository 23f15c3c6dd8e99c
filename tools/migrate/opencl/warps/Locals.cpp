#include "tools/migrate/opencl/warps/Locals.h"

#include "tools/migrate/model/DeviceBuild.h"
#include "tools/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::opencl {

using namespace device;

Locals::Locals(const Module &module, const Function &function, std::deque<Variable> &storage)
    : storage_(storage) {
  const auto count = [&](const auto &things) {
    for (const auto &thing : things)
      ++uses_[thing.name];
  };
  count(module.constants);
  count(module.records);
  count(module.globals);
  count(module.functions);
  count(llvm::make_pointee_range(function.parameters));
  forEachStatement(function.body, [&](const Statement &statement) {
    if (statement.variable)
      ++uses_[statement.variable->name];
  });
}

std::string Locals::claim(llvm::StringRef name) {
  std::string free = name.str();
  for (unsigned number = 2; !uses_.try_emplace(free, 1).second; ++number)
    free = name.str() + std::to_string(number);
  return free;
}

Variable &Locals::add(llvm::StringRef name, Type type) {
  return storage_.emplace_back(
      Variable{.name = claim(name), .type = unqualified(std::move(type)), .isChanged = true});
}

Variable &Locals::addConstant(llvm::StringRef name, Type type) {
  Variable &variable = add(name, std::move(type));
  variable.type.isConst = true;
  variable.isChanged = false;
  return variable;
}

bool Locals::hasUniqueName(const Variable &variable) const {
  return uses_.lookup(variable.name) == 1;
}

void Locals::makeNameUnique(const Variable &variable) {
  for (Variable &own : storage_)
    if (&own == &variable && !hasUniqueName(own)) {
      --uses_[own.name];
      own.name = claim(own.name);
    }
}

Expression makeZero(const Type &type) {
  if (type.kind == Type::Kind::Bool)
    return makeBool(false);
  if (!isScalar(type))
    return makeExpression(Expression::Kind::Aggregate, unqualified(type), "");
  const bool isReal = type.kind == Type::Kind::Float || type.kind == Type::Kind::Half;
  return {.type = unqualified(type), .text = isReal ? "0.0" : "0"};
}

Expression makeAssert(Expression condition, Span place) {
  Expression check = makeIntrinsic("assert", voidType(), {std::move(condition)});
  check.place = place;
  return check;
}

} // namespace opencuda::migrate::opencl
