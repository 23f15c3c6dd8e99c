// Follows the values of deferred loads through the registers, and has each load checked for races
// when its value is first used. DeferralPlan.h says why.
#pragma once

#include "runtime/vgpu/check/code/DeferralPlan.h"
#include "runtime/vgpu/check/code/LineMachine.h"

namespace opencuda::vgpu::check {

class DeferringMachine : public LineMachine {
public:
  using Value = llvm::Value;

  DeferringMachine(jit::KernelBuilder &kernel, const ptx::Function &source, llvm::Function &target);

  void writeRegister(unsigned index, Value *bits) override;

protected:
  void enter() override;
  void emit(const ptx::Instruction &instruction) override;

  /// Into how many equal pieces the current load is deferred, each by a call of defer().
  unsigned deferredPieces() const { return step_ ? step_->slots.size() : 0; }
  void defer(unsigned piece, Value *site, Value *address);
  /// Just before the probe of an access.
  void offerHeldReads(Value *observation);
  void rarely(Value *condition, llvm::function_ref<void()> body);

  const ControlFlow control_;

private:
  llvm::AllocaInst *newMask();
  Value *loadMask(llvm::AllocaInst *mask) { return ir_.CreateLoad(ir_.getInt64Ty(), mask); }
  /// The slots that the value depends on now.
  Value *maskOf(const ptx::Operand &operand);
  Value *maskOf(llvm::ArrayRef<unsigned> registers);
  Value *maskOfResult(const ptx::Instruction &instruction);
  Value *isTrue(const ptx::Operand &predicate);
  void checkDueReads();

  const DeferralPlan deferrals_;
  const DeferralPlan::Step *step_ = nullptr;
  /// An array of DeferredRead, and the mask of those that are still to be checked.
  Value *slots_ = nullptr;
  llvm::AllocaInst *unchecked_ = nullptr;
  /// By register; null for one that depends on no deferred load.
  std::vector<llvm::AllocaInst *> masks_;
  /// Of what the current instruction computes.
  Value *resultMask_ = nullptr;
};

} // namespace opencuda::vgpu::check
