// The primitives that instructions are defined in.
//
// A definition computes with LLVM's element-wise operations, takes its types from lanesOf() and
// makes no basic block of its own; everything else goes through this interface. So it does not
// know whether a value holds one thread or a warp, nor whether its accesses are being checked.
#pragma once

#include "runtime/vgpu/jit/Abi.h"
#include "runtime/vgpu/ptx/Ast.h"

#include <llvm/ADT/STLFunctionalExtras.h>
#include <llvm/IR/IRBuilder.h>

namespace opencuda::vgpu::jit {

using llvm::Value;
using Values = llvm::SmallVector<Value *, 8>;

struct CallOperands;

struct Access {
  enum Order {
    Weak,
    /// Other threads may be watching or changing the location.
    Coherent,
    /// As Coherent, and the lanes of a warp keep in step, as old warp-synchronous code assumes.
    Lockstep,
  };

  ptx::Space space = ptx::Space::Generic;
  Order order = Weak;
  /// 64 bits, and aligned to the size of the whole access, or else the kernel faults.
  Value *address = nullptr;
  /// In place of `address`, where that is `variable` plus `offset`.
  const ptx::Variable *variable = nullptr;
  std::uint64_t offset = 0;
};

class Machine {
public:
  virtual ~Machine() = default;

  virtual llvm::IRBuilder<> &builder() = 0;
  /// The type of a value that holds one `scalar` for each thread.
  virtual llvm::Type *lanesOf(llvm::Type *scalar) = 0;
  /// Records why the current instruction cannot be compiled. The caller carries on regardless.
  virtual void refuse(const std::string &reason) = 0;

  // Registers are integers of their declared size; a predicate has one bit.
  virtual ptx::Type registerType(unsigned index) = 0;
  virtual Value *readRegister(unsigned index) = 0;
  virtual void writeRegister(unsigned index, Value *bits) = 0;
  virtual Value *readCarry() = 0;
  virtual void writeCarry(Value *carry) = 0;
  /// The 32-bit field at `offset` in ThreadState or in BlockState.
  virtual Value *threadField(std::size_t offset) = 0;
  virtual Value *blockField(std::size_t offset) = 0;

  /// In the variable's own space.
  virtual Value *addressOf(const ptx::Variable &variable) = 0;
  virtual Value *addressOf(const ptx::Function &function) = 0;
  /// The generic address of address 0 of `space`.
  virtual Value *windowBase(ptx::Space space) = 0;
  virtual Value *isInSpace(ptx::Space space, Value *generic) = 0;

  virtual Values load(const Access &access, unsigned bits, unsigned count) = 0;
  virtual void store(const Access &access, llvm::ArrayRef<Value *> elements) = 0;
  /// Replaces the value atomically with `change` of it, and returns the old one.
  virtual Value *update(const Access &access, unsigned bits,
                        llvm::function_ref<Value *(Value *)> change) = 0;
  /// Both addresses are aligned to 16 bytes.
  virtual void copy(const Access &target, const Access &source, Value *bytes) = 0;
  virtual void fence(llvm::AtomicOrdering ordering) = 0;
  /// Marks a place that a thread may pass while it waits for another, as every access that
  /// is not Weak does.
  virtual void poll() = 0;

  virtual Value *allocateStack(Value *bytes, unsigned align) = 0;
  virtual Value *saveStack() = 0;
  virtual void restoreStack(Value *saved) = 0;

  /// `body` takes effect in the threads where `condition` holds.
  virtual void when(Value *condition, llvm::function_ref<void()> body) = 0;
  virtual void branch(const ptx::Operand &label) = 0;
  virtual void branchIndexed(Value *index, const ptx::Operand &list) = 0;
  /// `target` is null for a direct call.
  virtual void call(const CallOperands &operands, Value *target) = 0;
  virtual void returnToCaller() = 0;
  virtual void exitThread() = 0;
  virtual void stop(Stop why) = 0;

  virtual Value *barrierSync(Value *id, Value *count, Value *vote) = 0;
  virtual void barrierArrive(Value *id, Value *count) = 0;
  virtual Value *activeMask() = 0;
  /// All values have 32 bits.
  virtual Values collective(Collective collective, std::uint32_t config, Value *mask,
                            llvm::ArrayRef<Value *> inputs, unsigned outputs) = 0;

  /// Calls a host function once for each thread.
  virtual Value *callHost(void *function, llvm::Type *scalarResult,
                          llvm::ArrayRef<Value *> arguments, bool pure) = 0;
};

} // namespace opencuda::vgpu::jit
