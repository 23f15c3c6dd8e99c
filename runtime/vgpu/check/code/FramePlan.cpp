#include "runtime/vgpu/check/code/FramePlan.h"

#include "runtime/vgpu/check/code/Facts.h"
#include "runtime/vgpu/jit/ModuleLayout.h"

namespace opencuda::vgpu::check {

using ptx::Instruction;
using ptx::Operand;
using ptx::OperandKind;

namespace {

/// Stacks are small, and unoptimised code has a variable for everything.
std::size_t localGap(std::size_t bytes) {
  return bytes <= 8 ? 16 : std::clamp<std::size_t>(bytes, 128, 1024);
}

bool isFromLlvm(const ptx::Module &module) {
  return std::string_view(module.text).substr(0, 100).find("LLVM NVPTX Back-End") !=
         std::string::npos;
}

} // namespace

FramePlan::FramePlan(const ptx::Module &module, const ptx::Function &function) {
  std::vector<const ptx::Variable *> locals;
  for (const Instruction &instruction : function.body) {
    allocates |= instruction.opcode == "alloca";
    for (const Operand &outer : instruction.operands) {
      if (outer.variable && outer.variable->space == ptx::Space::Param && !function.kernel)
        exposedParameters.insert(outer.variable);
      ptx::forEachOperand(outer, [&](const Operand &operand) {
        if (operand.variable && operand.variable->space == ptx::Space::Local &&
            offsets_.emplace(operand.variable, 0).second)
          locals.push_back(operand.variable);
      });
    }
  }
  const bool splits = locals.size() == 1 && isFromLlvm(module);
  for (const ptx::Variable *variable : locals)
    add(*variable, splits ? findStarts(function, *variable) : std::set<std::size_t>{0});
  if (!locals.empty())
    layout.bytes += localGap(layout.variables.back().bytes);
}

bool FramePlan::isOffsetFromBase(const Instruction &instruction) const {
  const std::vector<Operand> &operands = instruction.operands;
  return instruction.opcode == "add" && operands.size() == 3 && isBase(operands[1]) &&
         operands[2].kind == OperandKind::Integer;
}

std::set<std::size_t> FramePlan::findStarts(const ptx::Function &function,
                                            const ptx::Variable &depot) {
  std::set<std::size_t> starts = {0};
  bool understood = depot.name.starts_with("__local_depot");
  const auto isDepot = [&](const Operand &operand) { return operand.variable == &depot; };
  for (const Instruction &instruction : function.body) {
    const std::vector<Operand> &operands = instruction.operands;
    // Versions that wrote mov.u64 also added the offsets of members.
    if (operands.size() == 2 &&
        ((instruction.opcode == "mov" && hasAny(instruction, {"b64"}) && isDepot(operands[1])) ||
         (instruction.opcode == "cvta" && isBase(operands[1]))))
      bases_.insert(operands[0].index);
    else if (isOffsetFromBase(instruction))
      starts.insert(operands[2].value);
    else
      understood &= std::ranges::none_of(operands, [&](const Operand &operand) {
        return isBase(operand) || isDepot(operand) ||
               std::ranges::any_of(operand.elements, isDepot);
      });
  }
  if (understood && *starts.rbegin() < depot.bytes)
    return starts;
  bases_.clear();
  return {0};
}

void FramePlan::add(const ptx::Variable &variable, const std::set<std::size_t> &starts) {
  align = std::max(align, variable.align);
  std::size_t base = jit::alignUp(layout.bytes + localGap(variable.bytes), align);
  offsets_[&variable] = base;
  for (auto start = starts.begin(); start != starts.end(); ++start) {
    const auto next = std::next(start);
    const std::size_t bytes = (next == starts.end() ? variable.bytes : *next) - *start;
    layout.append({}, base + *start, bytes);
    base += jit::alignUp(localGap(bytes), align);
  }
}

std::uint64_t FramePlan::moved(std::uint64_t offset) const {
  if (std::int64_t(offset) < 0)
    return offset;
  const auto after =
      std::ranges::upper_bound(layout.variables, offset, {}, &Layout::Variable::packedOffset);
  return offset - after[-1].packedOffset + after[-1].offset - layout.variables.front().offset;
}

std::optional<Instruction> FramePlan::relocate(const Instruction &instruction) const {
  const auto isFromBase = [&](const Operand &operand) {
    return operand.kind == OperandKind::Address &&
           std::ranges::any_of(operand.elements, [&](const Operand &base) { return isBase(base); });
  };
  const bool adds = isOffsetFromBase(instruction);
  if (!adds && std::ranges::none_of(instruction.operands, isFromBase))
    return std::nullopt;
  Instruction relocated = instruction;
  for (Operand &operand : relocated.operands)
    if (isFromBase(operand) || (adds && operand.kind == OperandKind::Integer))
      operand.value = moved(operand.value);
  return relocated;
}

} // namespace opencuda::vgpu::check
