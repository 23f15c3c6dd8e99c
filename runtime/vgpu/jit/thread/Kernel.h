// Builds the LLVM module of one kernel, for the engine that runs one thread at a time.
#pragma once

#include "runtime/vgpu/jit/Compiler.h"

#include <llvm/IR/IRBuilder.h>

namespace opencuda::vgpu::jit {

class KernelBuilder;

/// Translates functions with a ThreadMachine of its own kind.
class Translator {
public:
  virtual ~Translator() = default;
  virtual std::optional<Failure> translate(KernelBuilder &kernel, const ptx::Function &source,
                                           llvm::Function &target) = 0;
};

class KernelBuilder {
public:
  KernelBuilder(llvm::Module &module, const ModuleLayout &program, const KernelPlan &plan,
                const Services &services, Tier tier)
      : program(program), plan(plan), services(services), tier(tier), module_(module) {}

  const ModuleLayout &program;
  const KernelPlan &plan;
  const Services &services;
  const Tier tier;

  /// Translates every function; the kernel gets the name `entry`.
  std::optional<Failure> build(const std::string &entry);
  /// Once the functions have their final shape: guards the stack, and describes the result.
  CompiledKernel finish();

  // For the translation of each function.

  /// Null for a function that neither the module nor the engine defines.
  llvm::Value *codeOf(const ptx::Function &function);
  /// `ptr (thread, address, line)`: the code of the function at an address, or else a fault.
  llvm::Function *resolver();
  llvm::FunctionType *typeWithPointers(std::size_t count);
  void noteSynchronisation() { synchronises_ = true; }

  static llvm::Value *hostPointer(llvm::IRBuilder<> &ir, const void *address);
  static llvm::CallInst *callHost(llvm::IRBuilder<> &ir, void *function, llvm::Type *result,
                                  llvm::ArrayRef<llvm::Value *> arguments);
  /// A load of something that does not change while the thread runs.
  static llvm::Value *loadConstant(llvm::IRBuilder<> &ir, llvm::Type *type, llvm::Value *base,
                                   std::size_t offset = 0);
  /// Ends the current block.
  void stop(llvm::IRBuilder<> &ir, Stop why, llvm::Value *line) const;
  /// Ends the current block, going on to `next` if `bytes` more fit on the stack.
  void checkStack(llvm::IRBuilder<> &ir, llvm::Value *bytes, llvm::BasicBlock *next) const;

private:
  llvm::Function *declare(llvm::FunctionType *type);

  llvm::Module &module_;
  llvm::DenseMap<const ptx::Function *, llvm::Function *> functions_;
  llvm::Function *resolver_ = nullptr;
  bool synchronises_ = false;
};

} // namespace opencuda::vgpu::jit
