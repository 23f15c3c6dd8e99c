// The table of instructions. Each file in this folder defines one kind, as rows of it.
#pragma once

#include "runtime/vgpu/jit/Emitter.h"

namespace opencuda::vgpu::jit {

/// Which instructions of an opcode a row is for, by their first type.
enum class Accepts {
  Anything,
  /// 16, 32 and 64 bits.
  Integers,
  /// Those, and the packed 16-bit pairs.
  PackedIntegers,
  /// Integers and predicates.
  Logical,
  /// b32, u32 and s32.
  Words,
  /// f16, bf16, f32 and f64, packed or not.
  Floats,
};

struct Definition {
  /// An opcode, perhaps with its first modifiers: "add", "cp.async.wait_all". The longest match
  /// wins.
  std::string_view name;
  Accepts accepts;
  void (*emit)(Emitter &);
};

using Definitions = std::span<const Definition>;

Definitions asynchronousInstructions();
Definitions atomicInstructions();
Definitions bitInstructions();
Definitions comparisonInstructions();
Definitions controlInstructions();
Definitions conversionInstructions();
Definitions floatInstructions();
Definitions integerInstructions();
Definitions matrixInstructions();
Definitions memoryInstructions();
Definitions textureInstructions();
Definitions videoInstructions();
Definitions warpInstructions();

Value *readSpecialRegister(Emitter &e, const ptx::Operand &special);

/// Emits any instruction but a label, under its guard.
void emitInstruction(Machine &machine, const ptx::Instruction &instruction);

} // namespace opencuda::vgpu::jit
