#include "runtime/vgpu/jit/thread/Kernel.h"

#include "runtime/vgpu/jit/Fusion.h"
#include "runtime/vgpu/jit/thread/ThreadMachine.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>

namespace opencuda::vgpu::jit {
namespace {

/// The most stack that spilling one LLVM value takes.
constexpr std::size_t spillBytes = 16;

} // namespace

llvm::FunctionType *KernelBuilder::typeWithPointers(std::size_t count) {
  llvm::LLVMContext &context = module_.getContext();
  const llvm::SmallVector<llvm::Type *> pointers(1 + count, llvm::PointerType::get(context, 0));
  return llvm::FunctionType::get(llvm::Type::getVoidTy(context), pointers, false);
}

llvm::Function *KernelBuilder::declare(llvm::FunctionType *type) {
  auto *function = llvm::Function::Create(type, llvm::Function::InternalLinkage, "", module_);
  function->setDoesNotThrow();
  return function;
}

std::optional<Failure> KernelBuilder::build(const std::string &entry) {
  for (const ptx::Function *function : plan.functions)
    if (function->defined && (!function->kernel || function == plan.functions.front()))
      functions_[function] = declare(typeWithPointers(
          function->kernel ? 0 : function->results.size() + function->parameters.size()));
  llvm::Function *kernel = functions_[plan.functions.front()];
  kernel->setName(entry);
  kernel->setLinkage(llvm::Function::ExternalLinkage);

  for (const ptx::Function *function : plan.functions)
    if (llvm::Function *target = functions_.lookup(function)) {
      const ptx::Function fused = fuseMultiplyAdds(*function);
      if (std::optional<Failure> failure =
              services.translator ? services.translator->translate(*this, fused, *target)
                                  : ThreadMachine(*this, fused, *target).translate())
        return failure;
    }
  return std::nullopt;
}

Value *KernelBuilder::codeOf(const ptx::Function &function) {
  if (function.defined)
    return function.kernel ? nullptr : functions_.lookup(&function);
  for (const Builtin &builtin : services.builtins)
    if (builtin.name == function.name && builtin.results == function.results.size() &&
        builtin.parameters == function.parameters.size()) {
      if (builtin.endsThread)
        noteSynchronisation();
      llvm::IRBuilder<> ir(module_.getContext());
      return hostPointer(ir, builtin.address);
    }
  return nullptr;
}

llvm::Function *KernelBuilder::resolver() {
  if (resolver_)
    return resolver_;
  llvm::IRBuilder<> ir(module_.getContext());
  resolver_ = declare(llvm::FunctionType::get(
      ir.getPtrTy(), {ir.getPtrTy(), ir.getInt64Ty(), ir.getInt32Ty()}, false));
  const auto newBlock = [&] { return llvm::BasicBlock::Create(ir.getContext(), "", resolver_); };
  ir.SetInsertPoint(newBlock());
  llvm::SwitchInst *choice = ir.CreateSwitch(resolver_->getArg(1), newBlock());
  ir.SetInsertPoint(choice->getDefaultDest());
  stop(ir, Stop::BadCallTarget, resolver_->getArg(2));
  for (const ptx::Function *target : plan.indirectTargets)
    if (Value *code = codeOf(*target)) {
      ir.SetInsertPoint(newBlock());
      choice->addCase(ir.getInt64(program.addressOf(*target)), ir.GetInsertBlock());
      ir.CreateRet(code);
    }
  return resolver_;
}

Value *KernelBuilder::hostPointer(llvm::IRBuilder<> &ir, const void *address) {
  return ir.CreateIntToPtr(ir.getInt64(reinterpret_cast<std::uint64_t>(address)), ir.getPtrTy());
}

llvm::CallInst *KernelBuilder::callHost(llvm::IRBuilder<> &ir, void *function, llvm::Type *result,
                                        llvm::ArrayRef<Value *> arguments) {
  llvm::SmallVector<llvm::Type *> types;
  for (Value *argument : arguments)
    types.push_back(argument->getType());
  llvm::CallInst *call = ir.CreateCall(llvm::FunctionType::get(result, types, false),
                                       hostPointer(ir, function), arguments);
  call->setDoesNotThrow();
  return call;
}

Value *KernelBuilder::loadConstant(llvm::IRBuilder<> &ir, llvm::Type *type, Value *base,
                                   std::size_t offset) {
  llvm::LoadInst *load =
      ir.CreateLoad(type, offset ? ir.CreatePtrAdd(base, ir.getInt64(offset)) : base);
  load->setMetadata(llvm::LLVMContext::MD_invariant_load, llvm::MDNode::get(ir.getContext(), {}));
  return load;
}

void KernelBuilder::stop(llvm::IRBuilder<> &ir, Stop why, Value *line) const {
  Value *thread = ir.GetInsertBlock()->getParent()->getArg(0);
  callHost(ir, reinterpret_cast<void *>(services.stop), ir.getVoidTy(),
           {thread, ir.getInt32(unsigned(why)), line})
      ->setDoesNotReturn();
  ir.CreateUnreachable();
}

void KernelBuilder::checkStack(llvm::IRBuilder<> &ir, Value *bytes, llvm::BasicBlock *next) const {
  llvm::Function *function = next->getParent();
  Value *limit =
      loadConstant(ir, ir.getInt64Ty(), function->getArg(0), offsetof(ThreadState, stackLimit));
  Value *room = ir.CreateSub(ir.CreatePtrToInt(ir.CreateStackSave(), ir.getInt64Ty()), limit);
  auto *overflow = llvm::BasicBlock::Create(ir.getContext(), "", function);
  ir.CreateCondBr(ir.CreateICmpSGT(room, bytes), next, overflow);
  ir.SetInsertPoint(overflow);
  stop(ir, Stop::StackOverflow, ir.getInt32(0));
}

// Checks take the place of guard pages, of which a process can have too few for a resident grid.
CompiledKernel KernelBuilder::finish() {
  CompiledKernel kernel;
  kernel.synchronises = synchronises_;
  for (llvm::Function &function : module_) {
    for (const llvm::Instruction &instruction : llvm::instructions(function)) {
      kernel.frameBytes += spillBytes;
      const auto *slot = llvm::dyn_cast<llvm::AllocaInst>(&instruction);
      if (slot && slot->isStaticAlloca())
        kernel.frameBytes +=
            *slot->getAllocationSize(module_.getDataLayout()) + 2 * slot->getAlign().value();
      else if (slot)
        kernel.stackGrows = true;
    }
    if (!function.hasInternalLinkage())
      continue;
    kernel.stackGrows = true;
    llvm::BasicBlock &entry = function.getEntryBlock();
    llvm::BasicBlock *body = entry.splitBasicBlock(entry.getFirstNonPHIOrDbgOrAlloca());
    entry.getTerminator()->eraseFromParent();
    llvm::IRBuilder<> ir(&entry);
    checkStack(ir, ir.getInt64(0), body);
  }
  return kernel;
}

} // namespace opencuda::vgpu::jit
