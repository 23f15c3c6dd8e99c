#include "runtime/vgpu/jit/Fusion.h"

#include <algorithm>

namespace opencuda::vgpu::jit {
namespace {

using ptx::Instruction;
using ptx::Operand;
using ptx::OperandKind;

bool isContractible(const Instruction &instruction) {
  const auto &modifiers = instruction.modifiers;
  if (instruction.operands.size() != 3 || modifiers.empty() || modifiers.size() > 2 ||
      (modifiers.size() == 2 && modifiers.front() != "ftz"))
    return false;
  const std::optional<ptx::Type> type = ptx::typeNamed(modifiers.back());
  return type && type->isFloat() && type->totalBits() <= 64 &&
         *type != ptx::Type{ptx::TypeKind::Float, 32, 2};
}

/// A register that one multiplication writes, and that only additions and subtractions mention.
struct Product {
  const Instruction *multiply = nullptr;
  unsigned otherMentions = 0;
  /// Copies of the factors, whose own registers may change before the addition.
  Operand factors[2];
};

class Fuser {
public:
  explicit Fuser(const ptx::Function &function)
      : source_(function), result_(function), products_(function.registers.size()) {}

  ptx::Function run() {
    findProducts();
    result_.body.clear();
    for (const Instruction &instruction : source_.body)
      rewrite(instruction);
    return std::move(result_);
  }

private:
  static bool isSum(const Instruction &instruction) {
    return (instruction.opcode == "add" || instruction.opcode == "sub") &&
           isContractible(instruction);
  }

  /// ptxas fuses within a basic block.
  static bool canAbsorb(const Instruction &sum, const Instruction &multiply,
                        const Instruction *blockStart) {
    return isSum(sum) && sum.modifiers == multiply.modifiers && blockStart <= &multiply &&
           &multiply < &sum;
  }

  Product *productIn(const Operand &operand) {
    if (operand.kind != OperandKind::Register)
      return nullptr;
    Product &product = products_[operand.index];
    return product.multiply && product.otherMentions == 0 ? &product : nullptr;
  }

  void mention(const Operand &outer) {
    ptx::forEachOperand(outer, [&](const Operand &operand) {
      if (operand.kind == OperandKind::Register)
        ++products_[operand.index].otherMentions;
    });
  }

  void findProducts() {
    for (const Instruction &instruction : source_.body)
      if (instruction.opcode == "mul" && isContractible(instruction) &&
          instruction.operands[0].kind == OperandKind::Register)
        products_[instruction.operands[0].index].multiply = &instruction;

    const Instruction *blockStart = source_.body.data();
    for (const Instruction &instruction : source_.body) {
      if (instruction.isLabel())
        blockStart = &instruction;
      for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
        const Operand &operand = instruction.operands[i];
        const Instruction *multiply =
            operand.kind == OperandKind::Register ? products_[operand.index].multiply : nullptr;
        const bool expected = multiply && (i == 0 ? multiply == &instruction
                                                  : canAbsorb(instruction, *multiply, blockStart));
        if (!expected)
          mention(operand);
      }
    }
    for (const auto *operands : {&source_.results, &source_.parameters})
      for (const Operand &operand : *operands)
        mention(operand);

    for (Product &product : products_)
      if (product.multiply && product.otherMentions == 0)
        for (Operand &factor : product.factors)
          factor = newRegister(*product.multiply);
  }

  Operand newRegister(const Instruction &like) {
    result_.registers.push_back(*ptx::typeNamed(like.modifiers.back()));
    return {.kind = OperandKind::Register, .index = unsigned(result_.registers.size() - 1)};
  }

  Instruction &append(const Instruction &like, std::string_view opcode,
                      std::vector<Operand> operands) {
    return result_.body.emplace_back(Instruction{
        opcode, {like.modifiers.back()}, std::move(operands), like.guard, like.line, like.source});
  }

  Operand negated(const Instruction &like, const Operand &operand) {
    Operand negative = newRegister(like);
    append(like, "neg", {negative, operand});
    return negative;
  }

  void fuse(const Instruction &sum, unsigned side, const Product &product) {
    Operand factor = product.factors[0];
    Operand addend = sum.operands[3 - side];
    if (sum.opcode == "sub") {
      Operand &subtracted = side == 1 ? addend : factor;
      subtracted = negated(sum, subtracted);
    }
    Instruction &fma = append(sum, "fma", {sum.operands[0], factor, product.factors[1], addend});
    fma.modifiers = sum.modifiers;
    fma.modifiers.insert(fma.modifiers.begin(), "rn");
  }

  void rewrite(const Instruction &instruction) {
    if (isSum(instruction))
      for (const unsigned side : {1, 2})
        if (const Product *product = productIn(instruction.operands[side]))
          return fuse(instruction, side, *product);
    // The multiplication stays, for a sum of two products.
    if (instruction.opcode == "mul" && isContractible(instruction))
      if (const Product *product = productIn(instruction.operands[0]))
        for (const unsigned i : {0, 1})
          append(instruction, "mov", {product->factors[i], instruction.operands[i + 1]});
    result_.body.push_back(instruction);
  }

  const ptx::Function &source_;
  ptx::Function result_;
  /// By register.
  std::vector<Product> products_;
};

} // namespace

ptx::Function fuseMultiplyAdds(const ptx::Function &function) { return Fuser(function).run(); }

} // namespace opencuda::vgpu::jit
