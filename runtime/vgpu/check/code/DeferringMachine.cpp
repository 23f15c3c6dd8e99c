#include "runtime/vgpu/check/code/DeferringMachine.h"

#include "runtime/vgpu/check/Probes.h"
#include "runtime/vgpu/check/Settings.h"

#include <llvm/IR/MDBuilder.h>

namespace opencuda::vgpu::check {

using llvm::Value;
using ptx::Operand;
using ptx::OperandKind;

DeferringMachine::DeferringMachine(jit::KernelBuilder &kernel, const ptx::Function &source,
                                   llvm::Function &target)
    : LineMachine(kernel, source, target), control_(source),
      deferrals_(settings.kinds.has(Kind::Race) ? DeferralPlan(source, control_) : DeferralPlan()),
      masks_(source.registers.size()) {}

void DeferringMachine::enter() {
  LineMachine::enter();
  if (deferrals_.usedSlots == 0)
    return;
  slots_ = frameSlot(deferrals_.usedSlots * sizeof(DeferredRead), alignof(DeferredRead));
  unchecked_ = newMask();
  for (auto [mask, dependencies] : llvm::zip(masks_, deferrals_.dependencies))
    mask = dependencies ? newMask() : nullptr;
}

/// It is promoted along with the registers.
llvm::AllocaInst *DeferringMachine::newMask() {
  llvm::AllocaInst *mask = registers_.emplace_back(prologue_.CreateAlloca(ir_.getInt64Ty()));
  ir_.CreateStore(ir_.getInt64(0), mask);
  return mask;
}

void DeferringMachine::emit(const ptx::Instruction &instruction) {
  if (slots_) {
    step_ = &deferrals_.steps[current_ - source_.body.data()];
    resultMask_ = step_->computes ? maskOfResult(*current_) : ir_.getInt64(0);
    if (!step_->computes)
      checkDueReads();
  }
  LineMachine::emit(instruction);
}

void DeferringMachine::writeRegister(unsigned index, Value *bits) {
  LineMachine::writeRegister(index, bits);
  if (!step_ || !masks_[index])
    return;
  Value *mask = resultMask_;
  for (const auto [result, slot] : llvm::zip(step_->results, step_->slots))
    if (result == index)
      mask = ir_.getInt64(SlotMask{1} << slot);
  if (step_->slots.size() > step_->results.size())
    mask = ir_.getInt64(step_->expiring);
  ir_.CreateStore(mask, masks_[index]);
}

void DeferringMachine::defer(unsigned piece, Value *site, Value *address) {
  const unsigned slot = step_->slots[piece];
  Value *read = offsetBy(slots_, slot * sizeof(DeferredRead));
  ir_.CreateStore(site, offsetBy(read, offsetof(DeferredRead, site)));
  ir_.CreateStore(address, offsetBy(read, offsetof(DeferredRead, address)));
  ir_.CreateStore(ir_.CreateOr(loadMask(unchecked_), SlotMask{1} << slot), unchecked_);
}

Value *DeferringMachine::maskOf(const Operand &operand) {
  return operand.kind == OperandKind::Register ? maskOf(operand.index) : ir_.getInt64(0);
}

Value *DeferringMachine::maskOf(llvm::ArrayRef<unsigned> registers) {
  Value *all = nullptr;
  for (const unsigned index : registers)
    if (masks_[index])
      all = all ? ir_.CreateOr(all, loadMask(masks_[index])) : loadMask(masks_[index]);
  return all ? all : ir_.getInt64(0);
}

Value *DeferringMachine::isTrue(const Operand &predicate) {
  Value *isSet = ir_.CreateIsNotNull(LineMachine::readRegister(predicate.index));
  return predicate.negated ? ir_.CreateNot(isSet) : isSet;
}

Value *DeferringMachine::maskOfResult(const ptx::Instruction &instruction) {
  Value *all = maskOf(step_->inputs);
  if (step_->ignored)
    return ir_.CreateAnd(all, ~step_->ignored);
  if (llvm::isa<llvm::Constant>(all) || !selects(instruction))
    return all;
  const std::span inputs = std::span(instruction.operands).subspan(1);
  const auto isRegister = [](const Operand &input) { return input.kind == OperandKind::Register; };
  if (instruction.opcode == "selp")
    return inputs.size() == 3 && isRegister(inputs[2])
               ? ir_.CreateOr(
                     maskOf(inputs[2]),
                     ir_.CreateSelect(isTrue(inputs[2]), maskOf(inputs[0]), maskOf(inputs[1])))
               : all;
  if (inputs.size() != 2 || !llvm::all_of(inputs, isRegister))
    return all;

  // One side may decide the result alone. If both do, the first stands for it, as in C, unless the
  // second needs no deferred read.
  const auto decides = [&](const Operand &side) {
    return ir_.CreateICmpEQ(isTrue(side), ir_.getInt1(instruction.opcode == "or"));
  };
  Value *first = maskOf(inputs[0]);
  Value *second = maskOf(inputs[1]);
  Value *firstDecides = decides(inputs[0]);
  Value *secondSuffices = ir_.CreateAnd(
      decides(inputs[1]), ir_.CreateOr(ir_.CreateNot(firstDecides), ir_.CreateIsNull(second)));
  return ir_.CreateSelect(secondSuffices, second, ir_.CreateSelect(firstDecides, first, all));
}

void DeferringMachine::checkDueReads() {
  Value *due = maskOf(step_->inputs);
  const llvm::ArrayRef survivors =
      step_->mayAcquire ? llvm::ArrayRef<unsigned>() : llvm::ArrayRef(step_->survivors);
  if (!survivors.empty())
    due = ir_.CreateOr(due, ir_.CreateAnd(maskOf(survivors), step_->expiring));
  if (llvm::isa<llvm::Constant>(due))
    return;
  // The slots will stand for other reads.
  for (const unsigned index : survivors)
    ir_.CreateStore(ir_.CreateAnd(maskOf(index), ~step_->expiring), masks_[index]);
  Value *unchecked = loadMask(unchecked_);
  due = ir_.CreateAnd(due, unchecked);
  ir_.CreateStore(ir_.CreateXor(unchecked, due), unchecked_);
  rarely(ir_.CreateIsNotNull(due), [&] {
    jit::KernelBuilder::callHost(ir_, reinterpret_cast<void *>(probes::useReads), ir_.getVoidTy(),
                                 {thread(), slots_, due});
  });
}

void DeferringMachine::offerHeldReads(Value *observation) {
  if (!step_ || !step_->mayAcquire || step_->survivors.empty())
    return;
  ir_.CreateStore(slots_, offsetBy(observation, offsetof(Observation, slots)));
  ir_.CreateStore(ir_.CreateAnd(maskOf(step_->survivors), loadMask(unchecked_)),
                  offsetBy(observation, offsetof(Observation, heldReads)));
}

void DeferringMachine::rarely(Value *condition, llvm::function_ref<void()> body) {
  llvm::BasicBlock *then = newBlock();
  llvm::BasicBlock *after = newBlock();
  ir_.CreateCondBr(condition, then, after,
                   llvm::MDBuilder(ir_.getContext()).createUnlikelyBranchWeights());
  ir_.SetInsertPoint(then);
  body();
  continueAt(after);
}

} // namespace opencuda::vgpu::check
