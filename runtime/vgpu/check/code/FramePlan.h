// Moves a function's local variables apart, so that an overrun of one lands in no other.
//
// Compilers put them all in one array, the depot. LLVM names each by a constant offset from the
// depot's address and by nothing else, so in its PTX they can be told apart again.
#pragma once

#include "runtime/vgpu/check/Site.h"
#include "runtime/vgpu/ptx/Ast.h"

#include <set>

namespace opencuda::vgpu::check {

class FramePlan {
public:
  FramePlan(const ptx::Module &module, const ptx::Function &function);

  Layout layout;
  std::size_t align = 16;
  /// The parameters that are used through a pointer.
  std::set<const ptx::Variable *> exposedParameters;
  bool allocates = false;

  bool isEmpty() const {
    return layout.variables.empty() && exposedParameters.empty() && !allocates;
  }
  std::size_t offsetOf(const ptx::Variable &variable) const { return offsets_.at(&variable); }
  /// With the offsets of the new layout; nothing if it does not use the depot's address.
  std::optional<ptx::Instruction> relocate(const ptx::Instruction &instruction) const;

private:
  /// The offsets at which the depot's variables start; only 0 if they cannot be told apart.
  std::set<std::size_t> findStarts(const ptx::Function &function, const ptx::Variable &depot);
  bool isBase(const ptx::Operand &operand) const {
    return operand.kind == ptx::OperandKind::Register && bases_.contains(operand.index);
  }
  bool isOffsetFromBase(const ptx::Instruction &instruction) const;
  void add(const ptx::Variable &variable, const std::set<std::size_t> &starts);
  std::uint64_t moved(std::uint64_t offset) const;

  std::map<const ptx::Variable *, std::size_t> offsets_;
  /// The registers that hold the address of a depot that is split.
  std::set<unsigned> bases_;
};

} // namespace opencuda::vgpu::check
