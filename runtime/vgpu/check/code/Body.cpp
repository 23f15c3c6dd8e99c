#include "runtime/vgpu/check/code/Body.h"

namespace opencuda::vgpu::check {

using ptx::Operand;
using ptx::OperandKind;

ControlFlow::ControlFlow(const ptx::Function &function)
    : successors(function.body.size()), predecessors(function.body.size()) {
  const std::span<const ptx::Instruction> body = function.body;
  std::vector<std::size_t> labels(function.labels.size());
  for (std::size_t i = 0; i < body.size(); ++i)
    if (body[i].isLabel())
      labels[body[i].operands[0].index] = i;

  const auto connect = [&](std::size_t from, std::size_t to) {
    successors[from].push_back(to);
    predecessors[to].push_back(from);
  };
  for (std::size_t i = 0; i < body.size(); ++i) {
    const ptx::Instruction &instruction = body[i];
    const bool branches = isAnyOf(instruction.opcode, {"bra", "brx"});
    if (branches && !instruction.operands.empty())
      if (const Operand &label = instruction.operands.back(); label.kind == OperandKind::Label)
        for (const Operand &target : instruction.opcode == "bra"
                                         ? std::span(&label, 1)
                                         : std::span(function.labels[label.index].targets))
          if (target.kind == OperandKind::Label)
            connect(i, labels[target.index]);
    const bool leaves = branches || isAnyOf(instruction.opcode, {"ret", "exit", "trap"});
    if ((!leaves || instruction.guard) && i + 1 < body.size())
      connect(i, i + 1);
  }
}

} // namespace opencuda::vgpu::check
