// Works out the taint of what an instruction computes, from the LLVM code of its definition.
#pragma once

#include "runtime/vgpu/check/Probes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/PatternMatch.h>

namespace opencuda::vgpu::check {

class TaintFlow {
public:
  using Value = llvm::Value;

  explicit TaintFlow(llvm::LLVMContext &context) : ir_(context) {}

  static bool isClean(Value *taint) { return llvm::isa<llvm::Constant>(taint); }

  void set(Value *value, Value *taint) { taints_[value] = taint; }
  void clear() { taints_.clear(); }

  /// It is available wherever the value is.
  Value *of(Value *value) {
    if (Value *known = taints_.lookup(value))
      return known;
    auto *instruction = llvm::dyn_cast<llvm::Instruction>(value);
    if (!instruction ||
        llvm::isa<llvm::LoadInst, llvm::PHINode, llvm::AllocaInst, llvm::AtomicCmpXchgInst>(value))
      return ir_.getInt32(0);
    llvm::SmallVector<Value *> inputs;
    for (Value *operand : instruction->operands())
      inputs.push_back(of(operand));
    ir_.SetInsertPoint(instruction->getParent(), std::next(instruction->getIterator()));
    Value *taint =
        std::ranges::all_of(inputs, isClean) ? ir_.getInt32(0) : derive(*instruction, inputs);
    return taints_[value] = taint;
  }

private:
  Value *either(Value *a, Value *b) {
    return isClean(a) ? b : isClean(b) ? a : ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umax, a, b);
  }

  Value *computed(Value *taint) {
    static_assert(computedBit == 1);
    return ir_.CreateOr(taint, ir_.CreateZExt(ir_.CreateIsNotNull(taint), ir_.getInt32Ty()));
  }

  /// One clean operand may decide an `and` or an `or` of predicates.
  Value *ofLogic(llvm::Instruction &logic, llvm::ArrayRef<Value *> inputs) {
    Value *taint = either(inputs[0], inputs[1]);
    Value *decisive = ir_.getInt1(logic.getOpcode() == llvm::Instruction::Or);
    for (const unsigned side : {0, 1})
      taint = ir_.CreateSelect(ir_.CreateAnd(ir_.CreateIsNull(inputs[side]),
                                             ir_.CreateICmpEQ(logic.getOperand(side), decisive)),
                               ir_.getInt32(0), taint);
    return taint;
  }

  // Shifts and masks pack members together and fill bit fields, which is no use of the bits
  // around them.
  Value *derive(llvm::Instruction &instruction, llvm::ArrayRef<Value *> inputs) {
    using llvm::Instruction;
    const llvm::APInt *mask = nullptr;
    switch (instruction.getOpcode()) {
    case Instruction::Trunc:
    case Instruction::ZExt:
    case Instruction::SExt:
    case Instruction::BitCast:
      return inputs[0];
    case Instruction::Shl:
    case Instruction::LShr:
    case Instruction::AShr:
      return either(inputs[0], inputs[1]);
    case Instruction::Select:
      return either(computed(inputs[0]),
                    ir_.CreateSelect(instruction.getOperand(0), inputs[1], inputs[2]));
    case Instruction::Or:
      if (instruction.getType()->isIntegerTy(1))
        return ofLogic(instruction, inputs);
      return ir_.CreateBinaryIntrinsic(llvm::Intrinsic::umin, inputs[0], inputs[1]);
    case Instruction::And:
      if (instruction.getType()->isIntegerTy(1))
        return ofLogic(instruction, inputs);
      if (match(instruction.getOperand(1), llvm::PatternMatch::m_APInt(mask)) &&
          (mask->isSignBitSet() || (mask->ugt(0x7f) && !mask->isMask() && !mask->isPowerOf2())))
        return ir_.getInt32(0);
      return either(inputs[0], inputs[1]);
    default:
      Value *taint = ir_.getInt32(0);
      for (Value *input : inputs)
        taint = either(taint, input);
      return computed(taint);
    }
  }

  llvm::IRBuilder<> ir_;
  llvm::DenseMap<Value *, Value *> taints_;
};

} // namespace opencuda::vgpu::check
