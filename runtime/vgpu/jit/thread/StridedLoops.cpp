#include "runtime/vgpu/jit/thread/StridedLoops.h"

#include <algorithm>
#include <span>

namespace opencuda::vgpu::jit {
namespace {

using ptx::Instruction;
using ptx::Operand;
using Loop = std::span<const Instruction>;

bool isRegister(const Operand &operand, unsigned index) {
  return operand.kind == ptx::OperandKind::Register && operand.index == index;
}

bool mayAccessGlobalMemory(const Instruction &instruction) {
  return (instruction.opcode == "ld" || instruction.opcode == "st") &&
         std::ranges::all_of(instruction.modifiers, [](std::string_view modifier) {
           return ptx::spaceNamed(modifier).value_or(ptx::Space::Global) == ptx::Space::Global;
         });
}

bool isInvariantRegister(const Operand &operand, Loop loop) {
  return operand.kind == ptx::OperandKind::Register &&
         std::ranges::none_of(loop, [&](const Instruction &instruction) {
           return !instruction.operands.empty() &&
                  isRegister(instruction.operands[0], operand.index);
         });
}

/// `add i, i, step`, where the step is not known until run time.
bool stepsByRegister(const Instruction &instruction, Loop loop) {
  const std::vector<Operand> &operands = instruction.operands;
  if (instruction.opcode != "add" || operands.size() != 3 || instruction.modifiers.empty() ||
      !ptx::typeNamed(instruction.modifiers.back()).value_or(ptx::f32).isInteger())
    return false;
  return (isRegister(operands[1], operands[0].index) && isInvariantRegister(operands[2], loop)) ||
         (isRegister(operands[2], operands[0].index) && isInvariantRegister(operands[1], loop));
}

bool waitsAnyway(const Instruction &instruction) {
  return instruction.opcode == "bar" || instruction.opcode == "barrier" ||
         instruction.opcode == "shfl";
}

} // namespace

std::unordered_map<const Instruction *, unsigned> findStridedLoops(const ptx::Function &function) {
  std::unordered_map<const Instruction *, unsigned> found;
  // Only the labels since the last loop, so that only innermost loops are seen.
  std::unordered_map<unsigned, const Instruction *> labels;
  for (const Instruction &instruction : function.body) {
    if (instruction.isLabel())
      labels[instruction.operands[0].index] = &instruction;
    if (instruction.opcode != "bra" || instruction.operands.empty())
      continue;
    const auto head = labels.find(instruction.operands[0].index);
    if (head == labels.end())
      continue;
    const Loop loop(head->second, &instruction);
    labels.clear();
    const unsigned accesses = std::ranges::count_if(loop, mayAccessGlobalMemory);
    if (accesses > 0 && std::ranges::none_of(loop, waitsAnyway) &&
        std::ranges::any_of(loop,
                            [&](const Instruction &step) { return stepsByRegister(step, loop); }))
      found[&instruction] = accesses;
  }
  return found;
}

} // namespace opencuda::vgpu::jit
