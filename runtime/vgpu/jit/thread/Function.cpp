// A function's frame, registers and parameters.
#include "runtime/vgpu/jit/instructions/Definition.h"
#include "runtime/vgpu/jit/thread/StridedLoops.h"
#include "runtime/vgpu/jit/thread/ThreadMachine.h"

#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/PromoteMemToReg.h>

namespace opencuda::vgpu::jit {

namespace {

/// In instructions of PTX. Parts of LLVM's code generator take time quadratic in a block's length.
constexpr unsigned longestBlock = 256;

/// A register that was never written holds some value. LLVM's undef may be a different one at each
/// use, and spoils whatever it touches.
void zeroUndefinedValues(llvm::Function &function) {
  for (llvm::Instruction &instruction : llvm::instructions(function))
    for (llvm::Use &use : instruction.operands())
      if (llvm::isa<llvm::UndefValue>(use))
        use = llvm::Constant::getNullValue(use->getType());
}

} // namespace

ThreadMachine::ThreadMachine(KernelBuilder &kernel, const ptx::Function &source,
                             llvm::Function &target)
    : kernel_(kernel), source_(source), target_(target), ir_(target.getContext()),
      prologue_(target.getContext()), registers_(source.registers.size()),
      labels_(source.labels.size()) {}

std::optional<Failure> ThreadMachine::translate() {
  ir_.SetInsertPoint(newBlock());
  block_ = KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), thread(), offsetof(ThreadState, block));
  prologue_.SetInsertPoint(llvm::cast<llvm::Instruction>(&ir_.GetInsertBlock()->front()));
  shared_ =
      KernelBuilder::loadConstant(ir_, ir_.getInt64Ty(), block_, offsetof(BlockState, shared));
  carry_ = prologue_.CreateAlloca(ir_.getInt1Ty());
  turnAccesses_ = prologue_.CreateAlloca(ir_.getInt32Ty());
  ir_.CreateStore(ir_.getInt32(0), turnAccesses_);
  bindParameters();
  enter();

  unsigned translated = 0;
  const auto stridedLoops = findStridedLoops(source_);
  for (const ptx::Instruction &instruction : source_.body) {
    current_ = &instruction;
    if (const auto loop = stridedLoops.find(current_); loop != stridedLoops.end())
      countTowardTurn(loop->second);
    if (++translated % longestBlock == 0)
      continueAt(newBlock());
    if (instruction.isLabel())
      continueAt(blockOf(instruction.operands.front()));
    else
      emit(instruction);
    if (failure_)
      return failure_;
  }
  returnToCaller();
  for (llvm::BasicBlock &block : target_)
    if (!block.getTerminator())
      llvm::IRBuilder<>(&block).CreateUnreachable();

  llvm::EliminateUnreachableBlocks(target_);
  registers_.insert(registers_.end(), {carry_, turnAccesses_});
  std::erase(registers_, nullptr);
  llvm::DominatorTree dominators(target_);
  llvm::PromoteMemToReg(registers_, dominators);
  zeroUndefinedValues(target_);
  return std::nullopt;
}

void ThreadMachine::emit(const ptx::Instruction &instruction) {
  emitInstruction(*this, instruction);
}

void ThreadMachine::bindParameters() {
  if (source_.kernel) {
    Value *buffer =
        KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), block_, offsetof(BlockState, parameters));
    for (const ptx::Operand &parameter : source_.parameters)
      storage_[parameter.variable] = offsetBy(buffer, kernel_.plan.offsets.at(parameter.variable));
    return;
  }
  unsigned position = 1;
  for (const auto *operands : {&source_.results, &source_.parameters})
    for (const ptx::Operand &operand : *operands) {
      Value *pointer = target_.getArg(position++);
      if (operand.variable)
        storage_[operand.variable] = pointer;
      else if (operands == &source_.parameters)
        reload(operand, pointer);
    }
}

void ThreadMachine::refuse(const std::string &reason) {
  if (failure_)
    return;
  const std::string place = kernel_.program.module().describeLine(current_->line);
  failure_ = Failure{"the virtual GPU cannot run '" + current_->name() + "' (" + place + ")" +
                     (reason.empty() ? "" : ": " + reason)};
}

llvm::AllocaInst *ThreadMachine::registerSlot(unsigned index) {
  llvm::AllocaInst *&slot = registers_[index];
  if (!slot)
    slot = prologue_.CreateAlloca(ir_.getIntNTy(registerType(index).totalBits()));
  return slot;
}

llvm::AllocaInst *ThreadMachine::frameSlot(std::size_t bytes, std::size_t align) {
  llvm::AllocaInst *slot = prologue_.CreateAlloca(llvm::ArrayType::get(ir_.getInt8Ty(), bytes));
  slot->setAlignment(llvm::Align(align));
  return slot;
}

Value *ThreadMachine::readRegister(unsigned index) {
  llvm::AllocaInst *slot = registerSlot(index);
  return ir_.CreateLoad(slot->getAllocatedType(), slot);
}

void ThreadMachine::writeRegister(unsigned index, Value *bits) {
  ir_.CreateStore(bits, registerSlot(index));
}

void ThreadMachine::spill(const ptx::Operand &registers, Value *pointer) {
  std::size_t offset = 0;
  ptx::forEachOperand(registers, [&](const ptx::Operand &part) {
    if (part.kind != ptx::OperandKind::Register)
      return;
    ir_.CreateStore(readRegister(part.index), offsetBy(pointer, offset));
    offset += registerType(part.index).bytes();
  });
}

void ThreadMachine::reload(const ptx::Operand &registers, Value *pointer) {
  std::size_t offset = 0;
  ptx::forEachOperand(registers, [&](const ptx::Operand &part) {
    if (part.kind != ptx::OperandKind::Register)
      return;
    llvm::Type *type = registerSlot(part.index)->getAllocatedType();
    writeRegister(part.index, ir_.CreateLoad(type, offsetBy(pointer, offset)));
    offset += registerType(part.index).bytes();
  });
}

Value *ThreadMachine::threadField(std::size_t offset) {
  return KernelBuilder::loadConstant(ir_, ir_.getInt32Ty(), thread(), offset);
}

Value *ThreadMachine::blockField(std::size_t offset) {
  return KernelBuilder::loadConstant(ir_, ir_.getInt32Ty(), block_, offset);
}

Value *ThreadMachine::callHost(void *function, llvm::Type *scalarResult,
                               llvm::ArrayRef<Value *> arguments, bool pure) {
  llvm::CallInst *call = KernelBuilder::callHost(ir_, function, scalarResult, arguments);
  if (pure) {
    call->setDoesNotAccessMemory();
    call->addFnAttr(llvm::Attribute::WillReturn);
  }
  return call;
}

} // namespace opencuda::vgpu::jit
