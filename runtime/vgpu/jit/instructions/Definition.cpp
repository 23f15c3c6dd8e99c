#include "runtime/vgpu/jit/instructions/Definition.h"

#include <llvm/ADT/StringMap.h>

namespace opencuda::vgpu::jit {
namespace {

struct Row {
  llvm::SmallVector<llvm::StringRef, 2> modifiers;
  const Definition *definition;
};

using RowsByOpcode = llvm::StringMap<std::vector<Row>>;

RowsByOpcode indexRows() {
  RowsByOpcode index;
  for (const Definitions kind :
       {asynchronousInstructions(), atomicInstructions(), bitInstructions(),
        comparisonInstructions(), controlInstructions(), conversionInstructions(),
        floatInstructions(), integerInstructions(), matrixInstructions(), memoryInstructions(),
        textureInstructions(), videoInstructions(), warpInstructions()})
    for (const Definition &definition : kind) {
      const auto [opcode, modifiers] = llvm::StringRef(definition.name).split('.');
      Row &row = index[opcode].emplace_back(Row{.definition = &definition});
      modifiers.split(row.modifiers, '.', -1, false);
    }
  for (auto &entry : index)
    std::ranges::sort(entry.second, std::greater(),
                      [](const Row &row) { return row.modifiers.size(); });
  return index;
}

bool isAccepted(Accepts accepts, Emitter &e) {
  if (accepts == Accepts::Anything || e.typeCount() == 0)
    return accepts == Accepts::Anything;
  const ptx::Type type = e.type();
  const bool integer = type.isInteger() && type.bits >= 16 && type.bits <= 64;
  switch (accepts) {
  case Accepts::Integers:
    return integer && type.count == 1;
  case Accepts::PackedIntegers:
    return integer;
  case Accepts::Logical:
    return (integer && type.count == 1) || type == ptx::pred;
  case Accepts::Words:
    return integer && type.bits == 32;
  default:
    return type.kind == ptx::TypeKind::Float || type.kind == ptx::TypeKind::BFloat;
  }
}

const Definition *findDefinition(Emitter &e) {
  // Never destroyed: a stream may still be compiling while the process exits.
  static const RowsByOpcode &index = *new RowsByOpcode(indexRows());
  const auto rows = index.find(e.instruction.opcode);
  if (rows == index.end())
    return nullptr;
  const std::vector<std::string_view> &given = e.instruction.modifiers;
  for (const Row &row : rows->second) {
    if (row.modifiers.size() > given.size() ||
        !std::equal(row.modifiers.begin(), row.modifiers.end(), given.begin(),
                    std::equal_to<llvm::StringRef>()) ||
        !isAccepted(row.definition->accepts, e))
      continue;
    for (const llvm::StringRef modifier : row.modifiers)
      e.has(modifier);
    return row.definition;
  }
  return nullptr;
}

} // namespace

void emitInstruction(Machine &machine, const ptx::Instruction &instruction) {
  if (std::max(instruction.modifiers.size(), instruction.operands.size()) > Emitter::maxParts)
    return machine.refuse("it is too long");
  Emitter e(machine, instruction);
  const Definition *definition = findDefinition(e);
  if (!definition)
    return machine.refuse("");
  if (instruction.guard)
    machine.when(e.read(*instruction.guard, ptx::pred), [&] { definition->emit(e); });
  else
    definition->emit(e);
  e.checkAllUsed();
}

} // namespace opencuda::vgpu::jit
