// Clang: does not tell a taskloop's last task that it is the last, if each lastprivate variable is
//   firstprivate too. No value is then copied out.
// Right: the function that finishes each new task always stores that flag.
// Test: tests/programs/openmp/taskloop_items.cpp
#include "driver/mend/Mend.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {

namespace {

constexpr unsigned upperBoundArgument = 5;
/// In a task, the upper bound is followed by the step and then by the flag.
constexpr unsigned flagAfterUpperBound = 2 * sizeof(int64_t);

/// Makes `void (task, pattern, isLast)`, which stores the flag and calls Clang's function, if any.
llvm::Function *makeFlagSetter(llvm::Function &creator, uint64_t flagOffset,
                               llvm::Function *duplicate) {
  llvm::IRBuilder<> builder(creator.getContext());
  llvm::Type *pointer = builder.getPtrTy();
  auto *setter = llvm::Function::createWithDefaultAttr(
      llvm::FunctionType::get(builder.getVoidTy(), {pointer, pointer, builder.getInt32Ty()}, false),
      llvm::GlobalValue::InternalLinkage, 0, ".omp_task_last.", creator.getParent());
  builder.SetInsertPoint(llvm::BasicBlock::Create(creator.getContext(), "", setter));
  llvm::Value *task = setter->getArg(0), *isLast = setter->getArg(2);
  builder.CreateStore(isLast, builder.CreateConstGEP1_64(builder.getInt8Ty(), task, flagOffset));
  if (duplicate)
    builder.CreateCall(duplicate, {task, setter->getArg(1), isLast});
  builder.CreateRetVoid();
  return setter;
}

void flagLastTasks(llvm::Module &module) {
  for (const char *name : {"__kmpc_taskloop", "__kmpc_taskloop_5"})
    if (llvm::Function *taskloop = module.getFunction(name))
      for (llvm::User *user : taskloop->users()) {
        auto *call = llvm::dyn_cast<llvm::CallBase>(user);
        if (!call || call->arg_size() <= upperBoundArgument)
          continue;
        int64_t upperBound = 0;
        llvm::GetPointerBaseWithConstantOffset(call->getArgOperand(upperBoundArgument), upperBound,
                                               module.getDataLayout());
        llvm::Use &duplicate = call->getArgOperandUse(call->arg_size() - 1);
        // A program that calls the runtime by itself has no such address.
        if (upperBound > 0 && llvm::isa<llvm::Function, llvm::ConstantPointerNull>(duplicate))
          duplicate = makeFlagSetter(*call->getFunction(), upperBound + flagAfterUpperBound,
                                     llvm::dyn_cast<llvm::Function>(duplicate));
      }
}

} // namespace

extern const Mend taskloopLastValues = {.finish = flagLastTasks};

} // namespace opencuda::mend
