// What each kernel of a module needs: the functions that it can reach, and where its data lies.
#pragma once

#include "runtime/vgpu/ptx/Ast.h"

#include <memory>
#include <span>
#include <unordered_map>

namespace opencuda::vgpu::jit {

constexpr std::size_t alignUp(std::size_t value, std::size_t align) {
  return (value + align - 1) / align * align;
}

struct KernelPlan {
  /// The kernel first. Functions that are only declared are here too.
  std::vector<const ptx::Function *> functions;
  /// Those of them that an indirect call may reach.
  std::vector<const ptx::Function *> indirectTargets;
  /// Of the kernel's parameters in their buffer, and of shared variables in the shared window.
  std::unordered_map<const ptx::Variable *, std::size_t> offsets;

  std::size_t parameterBytes = 0;
  std::size_t staticSharedBytes = 0;
  std::size_t dynamicSharedOffset = 0;
  std::size_t localBytes = 0;
  std::size_t instructionCount = 0;
};

class ModuleLayout {
public:
  explicit ModuleLayout(std::unique_ptr<ptx::Module> module);

  const ptx::Module &module() const { return *module_; }
  KernelPlan plan(const ptx::Function &kernel) const;

  /// Gives a `.global` or `.const` variable its address.
  void place(const ptx::Variable &variable, std::uint64_t address);
  /// Nothing for a variable that the module only declares.
  std::optional<std::uint64_t> addressOf(const ptx::Variable &variable) const;
  /// The first address and the size of what holds the `.const` variables.
  std::pair<std::uint64_t, std::size_t> constantRange() const;
  /// A number that stands for the function, unique in the process. No memory lies there.
  std::uint64_t addressOf(const ptx::Function &function) const;

private:
  /// The numbers of results and of parameters.
  using Arity = std::pair<std::size_t, std::size_t>;

  struct Uses {
    std::vector<const ptx::Function *> callees;
    std::vector<Arity> indirectCalls;
    std::vector<const ptx::Variable *> variables;
    bool addressTaken = false;
  };

  void recordUses(const ptx::Function &function, const ptx::Instruction &instruction);
  void findFunctions(const ptx::Function &kernel, KernelPlan &plan) const;
  void layOutVariables(KernelPlan &plan) const;

  std::unique_ptr<ptx::Module> module_;
  /// By Function::index.
  std::vector<Uses> uses_;
  std::unordered_map<const ptx::Variable *, std::uint64_t> addresses_;
  std::uint64_t firstFunctionAddress_;
};

/// The operands of `call (results), callee, (arguments), prototype`.
struct CallOperands {
  std::span<const ptx::Operand> results;
  /// Null if the instruction is malformed.
  const ptx::Operand *callee = nullptr;
  std::span<const ptx::Operand> arguments;

  explicit CallOperands(const ptx::Instruction &call);
};

} // namespace opencuda::vgpu::jit
