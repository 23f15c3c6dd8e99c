// The calls that stand, in the code of one lane, for what only a whole warp can do.
//
// An address of 32 bits is a shared one; one of 64 bits is generic.
#pragma once

#include "runtime/vgpu/jit/Abi.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace opencuda::vgpu::jit {

enum class Marker : char {
  None,
  // These two depend on their operands alone.
  Lane,
  /// (axis)
  ThreadIndex,

  /// (Load or a collective, position): one of its results.
  Result,
  /// (address, Access::Order, bits, count)
  Load,
  /// (address, Access::Order, elements...)
  Store,
  /// (address, Access::Order, a function from the old value to the new, its other arguments...)
  Update,
  /// (target, source, bytes)
  Copy,
  /// (address, bytes)
  CheckShared,

  // All four: (function, config, outputs, line, mask, inputs...)
  Collective,
  Converge,
  Ballot,
  Shuffle,

  // With the operands that Services has.
  BarrierSync,
  BarrierArrive,
  ActiveMask,
  Poll,
  Stop,
  Exit,
  /// (function, pointers...)
  Builtin,
};

inline constexpr unsigned collectiveMaskOperand = 4;
inline constexpr llvm::StringLiteral markerPrefix = "marker.";

inline llvm::CallInst *mark(llvm::IRBuilder<> &ir, Marker marker,
                            llvm::ArrayRef<llvm::Value *> operands, unsigned resultBits = 32) {
  const std::string name =
      markerPrefix.str() + char('a' + int(marker)) + std::to_string(resultBits);
  llvm::FunctionCallee callee = ir.GetInsertBlock()->getModule()->getOrInsertFunction(
      name, llvm::FunctionType::get(ir.getIntNTy(resultBits), true));
  llvm::CallInst *call = ir.CreateCall(callee, operands);
  call->setDoesNotThrow();
  if (marker < Marker::Result) {
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
  } else {
    call->setConvergent();
    call->setCannotMerge();
  }
  return call;
}

inline Marker markerOf(const llvm::Value *value) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(value);
  llvm::StringRef name = call ? call->getCalledOperand()->getName() : "";
  return name.consume_front(markerPrefix) ? Marker(name.front() - 'a') : Marker::None;
}

inline std::uint64_t constantOperand(const llvm::User &user, unsigned position) {
  return llvm::cast<llvm::ConstantInt>(user.getOperand(position))->getZExtValue();
}

/// An address as a sum of a value and a small constant.
inline std::pair<llvm::Value *, std::int64_t> splitConstant(llvm::Value *address) {
  const auto *sum = llvm::dyn_cast<llvm::BinaryOperator>(address);
  if (sum && sum->getOpcode() == llvm::Instruction::Add)
    if (const auto *offset = llvm::dyn_cast<llvm::ConstantInt>(sum->getOperand(1));
        offset && offset->getValue().abs().ule(sharedWindowBytes))
      return {sum->getOperand(0), offset->getSExtValue()};
  return {address, 0};
}

} // namespace opencuda::vgpu::jit
