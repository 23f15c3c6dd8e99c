#include "tools/migrate/opencl/kernels/Storage.h"

#include "tools/migrate/model/DeviceQueries.h"

namespace opencuda::migrate::opencl {
namespace {

/// The least that a device may have.
constexpr uint64_t ConstantBytes = 64 << 10;

const Variable *writtenForm(const CudaProgram &program, const device::Variable &variable) {
  const auto found = llvm::find_if(program.variables, [&](const Variable &each) {
    return llvm::is_contained(each.instances, &variable);
  });
  return found == program.variables.end() ? nullptr : &*found;
}

bool isNamedByHost(const CudaProgram &program, const Variable &variable) {
  const VariableId id = &variable - program.variables.data();
  for (const Use &use : program.uses)
    if (use.call && use.isInHostCode &&
        llvm::any_of(use.call->arguments,
                     [&](const Argument &each) { return each.variable == id; }))
      return true;
  return llvm::any_of(variable.references, [&](const Variable::Reference &reference) {
    return !reference.function ||
           program.functions[*reference.function].side == Function::Side::Host;
  });
}

} // namespace

bool Storage::isTable(const device::Variable &variable) const {
  const bool isReadOnly =
      variable.space == device::Space::Constant ||
      (variable.space == device::Space::Global && innermostElement(variable.type).isConst);
  if (!isReadOnly || !variable.initialiser ||
      anyExpression(*variable.initialiser, [](const auto &each) {
        return each.variable || each.kind == device::Expression::Kind::Unsupported;
      }))
    return false;
  const Variable *written = writtenForm(*program_, variable);
  return !written || written->function ||
         (prefersConstant_ && sizeOf(variable.type) <= ConstantBytes &&
          !isNamedByHost(*program_, *written));
}

AddressSpace Storage::spaceOf(const device::Variable &variable) const {
  if (variable.space == device::Space::Private)
    return AddressSpace::Private;
  if (isShared(variable))
    return AddressSpace::Local;
  return isTable(variable) || (prefersConstant_ && variable.space == device::Space::Constant)
             ? AddressSpace::Constant
             : AddressSpace::Global;
}

Needs Storage::needsOf(const device::Function &function) const {
  Needs needs;
  const auto add = [&](const device::Variable *variable) {
    if (variable && variable->space != device::Space::Private && !isTable(*variable))
      needs.variables.insert(variable);
  };
  const std::vector<const device::Function *> reached = reachableFrom(function);
  for (const device::Function *each : llvm::reverse(reached)) {
    forEachStatement(each->body, [&](const auto &statement) { add(statement.variable); });
    forEachExpression(each->body, [&](const device::Expression &expression) {
      add(expression.variable);
      needs.asserts |= isAssert(expression);
    });
  }
  return needs;
}

} // namespace opencuda::migrate::opencl
