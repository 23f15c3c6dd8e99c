// Ways to read a function's instructions, which the checker's analyses share.
#pragma once

#include "runtime/vgpu/ptx/Ast.h"

#include <algorithm>
#include <span>

namespace opencuda::vgpu::check {

inline bool isAnyOf(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::ranges::find(words, word) != words.end();
}

inline bool hasAny(const ptx::Instruction &instruction,
                   std::initializer_list<std::string_view> modifiers) {
  return std::ranges::find_first_of(instruction.modifiers, modifiers) !=
         instruction.modifiers.end();
}

inline bool isWait(const ptx::Instruction &instruction) {
  return isAnyOf(instruction.opcode, {"bar", "barrier", "shfl", "vote", "match", "redux"});
}

template <typename Visit>
void forEachRegister(std::span<const ptx::Operand> operands, Visit visit) {
  for (const ptx::Operand &outer : operands)
    ptx::forEachOperand(outer, [&](const ptx::Operand &operand) {
      if (operand.kind == ptx::OperandKind::Register)
        visit(operand.index);
    });
}

/// Which instructions can run straight after, and straight before, each one.
struct ControlFlow {
  using Edges = std::vector<std::vector<std::size_t>>;

  explicit ControlFlow(const ptx::Function &function);

  Edges successors;
  Edges predecessors;
};

} // namespace opencuda::vgpu::check
