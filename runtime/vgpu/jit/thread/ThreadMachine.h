// The Machine whose values hold one thread. It translates one function.
#pragma once

#include "runtime/vgpu/jit/Machine.h"
#include "runtime/vgpu/jit/thread/Kernel.h"

namespace opencuda::vgpu::jit {

class ThreadMachine : public Machine {
public:
  ThreadMachine(KernelBuilder &kernel, const ptx::Function &source, llvm::Function &target);

  std::optional<Failure> translate();

  // Function.cpp
  llvm::IRBuilder<> &builder() override { return ir_; }
  llvm::Type *lanesOf(llvm::Type *scalar) override { return scalar; }
  void refuse(const std::string &reason) override;
  ptx::Type registerType(unsigned index) override { return source_.registers[index]; }
  Value *readRegister(unsigned index) override;
  void writeRegister(unsigned index, Value *bits) override;
  Value *readCarry() override { return ir_.CreateLoad(ir_.getInt1Ty(), carry_); }
  void writeCarry(Value *carry) override { ir_.CreateStore(carry, carry_); }
  Value *threadField(std::size_t offset) override;
  Value *blockField(std::size_t offset) override;
  Value *callHost(void *function, llvm::Type *scalarResult, llvm::ArrayRef<Value *> arguments,
                  bool pure) override;

  // Memory.cpp
  Value *addressOf(const ptx::Variable &variable) override;
  Value *addressOf(const ptx::Function &function) override;
  Value *windowBase(ptx::Space space) override;
  Value *isInSpace(ptx::Space space, Value *generic) override;
  Values load(const Access &access, unsigned bits, unsigned count) override;
  void store(const Access &access, llvm::ArrayRef<Value *> elements) override;
  Value *update(const Access &access, unsigned bits,
                llvm::function_ref<Value *(Value *)> change) override;
  void copy(const Access &target, const Access &source, Value *bytes) override;
  void fence(llvm::AtomicOrdering ordering) override { ir_.CreateFence(ordering); }
  void poll() override { callService(kernel_.services.poll, {ir_.getInt64(0)}); }
  Value *allocateStack(Value *bytes, unsigned align) override;
  Value *saveStack() override { return toInteger(ir_.CreateStackSave()); }
  void restoreStack(Value *saved) override { ir_.CreateStackRestore(toPointer(saved)); }

  // Control.cpp
  void when(Value *condition, llvm::function_ref<void()> body) override;
  void branch(const ptx::Operand &label) override;
  void branchIndexed(Value *index, const ptx::Operand &list) override;
  void call(const CallOperands &operands, Value *target) override;
  void returnToCaller() override;
  void exitThread() override;
  void stop(Stop why) override;
  Value *barrierSync(Value *id, Value *count, Value *vote) override;
  void barrierArrive(Value *id, Value *count) override;
  Value *activeMask() override;
  Values collective(Collective collective, std::uint32_t config, Value *mask,
                    llvm::ArrayRef<Value *> inputs, unsigned outputs) override;

protected:
  // Function.cpp
  /// Called before the first instruction, and for each one but a label.
  virtual void enter() {}
  virtual void emit(const ptx::Instruction &instruction);
  void bindParameters();
  llvm::AllocaInst *registerSlot(unsigned index);
  /// Lasts for the whole function.
  llvm::AllocaInst *frameSlot(std::size_t bytes, std::size_t align);
  /// Move a register, or a vector of them, to or from the memory that parameters travel in.
  void spill(const ptx::Operand &registers, Value *pointer);
  void reload(const ptx::Operand &registers, Value *pointer);

  // Memory.cpp
  /// Of a parameter or a local variable; null for any other.
  Value *privateStorage(const ptx::Variable &variable);
  Value *pointerFor(const Access &access, unsigned bytes);
  Value *translateGeneric(Value *address, unsigned bytes);
  Value *translateShared(Value *address, unsigned bytes);
  void observe(const Access &access, Value *pointer, Value *seen);

  // Control.cpp
  llvm::BasicBlock *newBlock() { return llvm::BasicBlock::Create(ir_.getContext(), "", &target_); }
  llvm::BasicBlock *blockOf(const ptx::Operand &label);
  /// Falls through to `next`, and carries on there.
  void continueAt(llvm::BasicBlock *next);
  /// After a terminator, for whatever follows it before a label.
  void startUnreachable() { ir_.SetInsertPoint(newBlock()); }
  void countTowardTurn(unsigned accesses);
  Value *parameterPointer(const ptx::Operand &operand, ptx::Type type);

  /// Calls one of the Services that may give way to other threads.
  template <typename R, typename... Parameters>
  Value *callService(R (*service)(ThreadState *, Parameters...), Values arguments) {
    kernel_.noteSynchronisation();
    arguments.insert(arguments.begin(), thread());
    return callHost(reinterpret_cast<void *>(service),
                    std::is_void_v<R> ? ir_.getVoidTy() : ir_.getInt32Ty(), arguments, false);
  }

  Value *thread() const { return target_.getArg(0); }
  Value *line() { return ir_.getInt32(current_->line); }
  Value *toInteger(Value *pointer) { return ir_.CreatePtrToInt(pointer, ir_.getInt64Ty()); }
  Value *toPointer(Value *integer) { return ir_.CreateIntToPtr(integer, ir_.getPtrTy()); }
  Value *offsetBy(Value *pointer, std::uint64_t bytes) {
    return bytes ? ir_.CreatePtrAdd(pointer, ir_.getInt64(bytes)) : pointer;
  }

  KernelBuilder &kernel_;
  const ptx::Function &source_;
  llvm::Function &target_;
  llvm::IRBuilder<> ir_;
  /// Adds to the start of the entry block.
  llvm::IRBuilder<> prologue_;
  Value *block_ = nullptr;
  Value *shared_ = nullptr;

  /// Made at their first use.
  std::vector<llvm::AllocaInst *> registers_;
  std::vector<llvm::BasicBlock *> labels_;
  llvm::DenseMap<const ptx::Variable *, Value *> storage_;
  /// Holds the words of collectives.
  llvm::AllocaInst *exchange_ = nullptr;
  llvm::AllocaInst *carry_ = nullptr;
  /// Made in strided loops since the thread last gave way.
  llvm::AllocaInst *turnAccesses_ = nullptr;

  const ptx::Instruction *current_ = nullptr;
  std::optional<Failure> failure_;
};

} // namespace opencuda::vgpu::jit
