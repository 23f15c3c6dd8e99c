// One instruction, as its definition sees it.
//
// A modifier, type or operand that the definition never asks about makes the instruction
// unsupported. So a form that nobody thought of fails by name and cannot give a wrong value.
#pragma once

#include "runtime/vgpu/jit/Machine.h"

#include <bitset>

namespace opencuda::vgpu::jit {

class Emitter {
public:
  static constexpr unsigned maxParts = 32;

  Emitter(Machine &machine, const ptx::Instruction &instruction);

  Machine &machine;
  llvm::IRBuilder<> &ir;
  const ptx::Instruction &instruction;

  /// Refuses the instruction, and gives a stand-in of `type` to carry on with.
  Value *refuse(const std::string &reason, ptx::Type type = ptx::b32);
  /// Refuses it if a part has not been asked about.
  void checkAllUsed();

  // Modifiers.
  bool has(std::string_view modifier);
  /// The position in `choices` of the first modifier that is one of them.
  std::optional<unsigned> oneOf(llvm::ArrayRef<std::string_view> choices);
  /// The same, refusing the instruction if there is none.
  unsigned choose(llvm::ArrayRef<std::string_view> choices);
  /// The row of `table` whose `name` is a modifier, or null.
  template <typename Row, std::size_t N> const Row *find(const Row (&table)[N]) {
    for (const Row &row : table)
      if (has(row.name))
        return &row;
    return nullptr;
  }
  /// Accepts modifiers that make no difference here. One that ends in "::" is a prefix.
  void ignore(llvm::ArrayRef<std::string_view> modifiers);
  ptx::Type type(unsigned position = 0);
  std::size_t typeCount() const { return types_.size(); }
  ptx::Space space(unsigned position = 0);
  /// From `.v2`, `.v4` or `.v8`; otherwise 1.
  unsigned vectorLength();

  // Operands. An f32 or f64 value is a float; every other is an integer of the type's whole size.
  std::size_t operandCount() const { return instruction.operands.size(); }
  const ptx::Operand &operand(unsigned position);
  Value *read(unsigned position) { return read(position, type()); }
  Value *read(unsigned position, ptx::Type type) { return read(operand(position), type); }
  Value *read(const ptx::Operand &operand, ptx::Type type);
  Values readVector(unsigned position, ptx::Type type, unsigned count);
  std::uint64_t immediate(unsigned position);
  Access access(unsigned position, ptx::Space space);
  /// Writes the first operand. A narrower value is extended as `type` says, or with zeros.
  void write(Value *value, ptx::Type type = ptx::b32) { write(operand(0), value, type); }
  void write(const ptx::Operand &operand, Value *value, ptx::Type type = ptx::b32);
  /// Writes `d|p`, or `d` alone.
  void writePair(Value *first, Value *second);
  void writeVector(llvm::ArrayRef<Value *> elements, ptx::Type type = ptx::b32);

  // Values.
  llvm::Type *intType(unsigned bits) { return machine.lanesOf(ir.getIntNTy(bits)); }
  llvm::Type *valueType(ptx::Type type);
  Value *constant(unsigned bits, std::uint64_t value);
  /// A constant of the same type as `like`.
  static Value *constant(Value *like, std::int64_t value);
  static unsigned widthOf(Value *value) { return value->getType()->getScalarSizeInBits(); }
  Value *bitsOf(Value *value) { return ir.CreateBitCast(value, intType(widthOf(value))); }
  Value *fromBits(Value *bits, ptx::Type type) { return ir.CreateBitCast(bits, valueType(type)); }
  Value *resize(Value *integer, unsigned bits, bool isSigned = false);
  Value *isNonZero(Value *integer) { return ir.CreateICmpNE(integer, constant(integer, 0)); }
  /// The lowest bits are the first element.
  Values split(Value *packed, unsigned count);
  Value *join(llvm::ArrayRef<Value *> elements);
  /// Applies `operation` to each element of operands 1 to `arity`, and writes the results.
  void mapElements(unsigned arity, llvm::function_ref<Value *(const Values &)> operation);

  /// Calls a host function that depends on its arguments alone.
  template <typename R, typename... Parameters>
  Value *callPure(R (*function)(Parameters...), llvm::ArrayRef<Value *> arguments) {
    return machine.callHost(reinterpret_cast<void *>(function),
                            llvm::Type::getScalarTy<R>(ir.getContext()), arguments, true);
  }

private:
  Value *readBits(const ptx::Operand &operand, ptx::Type type);

  /// Each with its position among the modifiers.
  llvm::SmallVector<std::pair<ptx::Type, unsigned>, 4> types_;
  std::bitset<maxParts> usedModifiers_;
  std::bitset<maxParts> usedOperands_;
};

} // namespace opencuda::vgpu::jit
