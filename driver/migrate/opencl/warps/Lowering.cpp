#include "driver/migrate/opencl/warps/Lowering.h"

#include <map>

namespace opencuda::migrate::opencl {
namespace {

using Copies = std::map<const device::Function *, const device::Function *>;

void redirect(device::Expression &expression, const Copies &copies) {
  if (expression.function)
    expression.function = copies.at(expression.function);
  for (device::Expression &operand : expression.operands)
    redirect(operand, copies);
}

void redirect(std::vector<device::Statement> &statements, const Copies &copies) {
  for (device::Statement &statement : statements) {
    for (auto *part : {&statement.value, &statement.step})
      if (*part)
        redirect(**part, copies);
    for (auto *part : {&statement.start, &statement.body, &statement.otherwise})
      redirect(*part, copies);
  }
}

} // namespace

Lowered lower(const device::Module &module) {
  Lowered lowered;
  Copies copies;
  for (const device::Function &function : module.functions)
    copies[&function] = &lowered.functions.emplace_back(function);
  for (device::Function &function : lowered.functions)
    redirect(function.body, copies);
  return lowered;
}

} // namespace opencuda::migrate::opencl
