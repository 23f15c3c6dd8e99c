#include "runtime/vgpu/jit/ModuleLayout.h"

#include "runtime/vgpu/jit/Abi.h"

#include <algorithm>
#include <atomic>
#include <set>

namespace opencuda::vgpu::jit {
namespace {

constexpr std::uint64_t functionSpacing = 16;
std::atomic<std::uint64_t> nextFunctionAddress = 1 << 16;

} // namespace

CallOperands::CallOperands(const ptx::Instruction &call) {
  std::span<const ptx::Operand> rest = call.operands;
  const auto takeList = [&](std::span<const ptx::Operand> &list) {
    if (rest.empty() || rest.front().kind != ptx::OperandKind::List)
      return;
    list = rest.front().elements;
    rest = rest.subspan(1);
  };
  takeList(results);
  if (rest.empty())
    return;
  callee = &rest.front();
  rest = rest.subspan(1);
  takeList(arguments);
}

ModuleLayout::ModuleLayout(std::unique_ptr<ptx::Module> module)
    : module_(std::move(module)), uses_(module_->functions.size()),
      firstFunctionAddress_(nextFunctionAddress.fetch_add(functionSpacing * uses_.size())) {
  for (const ptx::Function &function : module_->functions)
    for (const ptx::Instruction &instruction : function.body)
      recordUses(function, instruction);
  for (const ptx::Variable &variable : module_->variables)
    for (const ptx::Relocation &relocation : variable.relocations)
      if (relocation.target.function)
        uses_[relocation.target.function->index].addressTaken = true;
}

void ModuleLayout::recordUses(const ptx::Function &function, const ptx::Instruction &instruction) {
  Uses &uses = uses_[function.index];
  const ptx::Operand *callee = nullptr;
  if (instruction.opcode == "call") {
    const CallOperands call(instruction);
    callee = call.callee;
    if (callee && callee->function)
      uses.callees.push_back(callee->function);
    else
      uses.indirectCalls.emplace_back(call.results.size(), call.arguments.size());
  }
  for (const ptx::Operand &outer : instruction.operands)
    ptx::forEachOperand(outer, [&](const ptx::Operand &operand) {
      if (operand.function && &operand != callee)
        uses_[operand.function->index].addressTaken = true;
      const ptx::Variable *variable = operand.variable;
      if (variable &&
          (variable->space == ptx::Space::Shared || variable->space == ptx::Space::Local))
        uses.variables.push_back(variable);
    });
}

void ModuleLayout::findFunctions(const ptx::Function &kernel, KernelPlan &plan) const {
  std::vector<bool> reached(uses_.size());
  const auto reach = [&](const ptx::Function &function) {
    if (!reached[function.index])
      plan.functions.push_back(&function);
    reached[function.index] = true;
  };
  std::set<Arity> calledIndirectly;

  reach(kernel);
  for (std::size_t next = 0; next < plan.functions.size(); ++next) {
    const Uses &uses = uses_[plan.functions[next]->index];
    for (const ptx::Function *callee : uses.callees)
      reach(*callee);
    for (const Arity &arity : uses.indirectCalls) {
      if (!calledIndirectly.insert(arity).second)
        continue;
      for (const ptx::Function &target : module_->functions) {
        if (target.kernel || !uses_[target.index].addressTaken ||
            arity != Arity(target.results.size(), target.parameters.size()))
          continue;
        reach(target);
        plan.indirectTargets.push_back(&target);
      }
    }
  }
}

void ModuleLayout::layOutVariables(KernelPlan &plan) const {
  const auto append = [&](const ptx::Variable &variable, std::size_t &end) {
    plan.offsets[&variable] = alignUp(end, variable.align);
    end = plan.offsets[&variable] + variable.bytes;
  };
  for (const ptx::Operand &parameter : plan.functions.front()->parameters)
    append(*parameter.variable, plan.parameterBytes);

  std::vector<const ptx::Variable *> variables;
  std::set<const ptx::Variable *> seen;
  for (const ptx::Function *function : plan.functions)
    for (const ptx::Variable *variable : uses_[function->index].variables)
      if (seen.insert(variable).second)
        variables.push_back(variable);
  // Names point into the module's text, so this is the order of the declarations.
  std::ranges::sort(variables, {},
                    [](const ptx::Variable *variable) { return variable->name.data(); });

  std::size_t sharedEnd = reservedSharedBytes;
  std::size_t dynamicAlign = 16;
  std::vector<const ptx::Variable *> dynamic;
  for (const ptx::Variable *variable : variables) {
    if (variable->space == ptx::Space::Local) {
      plan.localBytes += variable->bytes;
    } else if (variable->bytes == 0) {
      dynamic.push_back(variable);
      dynamicAlign = std::max(dynamicAlign, variable->align);
    } else {
      append(*variable, sharedEnd);
    }
  }
  plan.staticSharedBytes = sharedEnd - reservedSharedBytes;
  plan.dynamicSharedOffset = alignUp(sharedEnd, dynamicAlign);
  for (const ptx::Variable *variable : dynamic)
    plan.offsets[variable] = plan.dynamicSharedOffset;
}

KernelPlan ModuleLayout::plan(const ptx::Function &kernel) const {
  KernelPlan plan;
  findFunctions(kernel, plan);
  layOutVariables(plan);
  for (const ptx::Function *function : plan.functions)
    plan.instructionCount += function->body.size();
  return plan;
}

void ModuleLayout::place(const ptx::Variable &variable, std::uint64_t address) {
  addresses_[&variable] = address;
}

std::optional<std::uint64_t> ModuleLayout::addressOf(const ptx::Variable &variable) const {
  const auto found = addresses_.find(&variable);
  return found == addresses_.end() ? std::nullopt : std::optional(found->second);
}

std::pair<std::uint64_t, std::size_t> ModuleLayout::constantRange() const {
  std::uint64_t begin = -1;
  std::uint64_t end = 0;
  for (const auto &[variable, address] : addresses_)
    if (variable->space == ptx::Space::Const) {
      begin = std::min(begin, address);
      end = std::max(end, address + variable->bytes);
    }
  return {begin, end - std::min(begin, end)};
}

std::uint64_t ModuleLayout::addressOf(const ptx::Function &function) const {
  return firstFunctionAddress_ + functionSpacing * function.index;
}

} // namespace opencuda::vgpu::jit
