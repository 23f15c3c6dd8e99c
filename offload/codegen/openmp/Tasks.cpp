// Gives each explicit task a place in the frame that creates it, and turns the calls that submit it
// into those of runtime/device/Task.cpp that run it.
#include "offload/abi/Device.h"
#include "offload/codegen/openmp/RegionGraph.h"

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

constexpr Align pageAlignment = Align::Constant<4096>();

bool isTaskloop(const Value *value) { return calleeName(*value).starts_with("__kmpc_taskloop"); }

void lowerSubmission(CallInst &call, Value *task, Value *routine) {
  IRBuilder<> builder(&call);
  auto run = [&](StringRef entry, ArrayRef<Value *> arguments) {
    callRuntime(builder, entry, builder.getVoidTy(), arguments);
    if (!call.use_empty())
      call.replaceAllUsesWith(Constant::getNullValue(call.getType()));
    call.eraseFromParent();
  };
  auto operand = [&](unsigned index) { return call.getArgOperand(index); };

  StringRef name = calleeName(call);
  if (name == "__kmpc_omp_task" || name == "__kmpc_omp_task_with_deps") {
    run("__opencuda_omp_run_task", {task, routine});
  } else if (name == "__kmpc_omp_task_complete_if0") {
    run("__opencuda_omp_finish_task", {task, routine});
  } else if (isTaskloop(&call)) {
    Value *isStrict = name == "__kmpc_taskloop_5" ? operand(10) : builder.getInt32(0);
    run("__opencuda_omp_run_taskloop", {task, routine, operand(4), operand(5), operand(8),
                                        operand(9), isStrict, operand(call.arg_size() - 1)});
  }
}

void lowerTask(CallInst &allocation) {
  Value *flags = allocation.getArgOperand(2);
  uint64_t taskBytes = cast<ConstantInt>(allocation.getArgOperand(3))->getZExtValue();
  uint64_t sharedsBytes = cast<ConstantInt>(allocation.getArgOperand(4))->getZExtValue();
  Value *routine = allocation.getArgOperand(5);

  // Clang does not say how the private variables are aligned, but that divides the task's size.
  Align alignment =
      std::max(Align(device::taskAlignment), commonAlignment(pageAlignment, taskBytes));
  uint64_t lead = offsetToAlignment(device::taskHeaderBytes, alignment);
  // A taskloop needs room for its pattern and for one task made from it, which is aligned alike.
  uint64_t unpadded = device::taskStorageBytes(taskBytes, sharedsBytes);
  sharedsBytes += offsetToAlignment(unpadded, alignment);
  uint64_t bytes = alignTo(unpadded, alignment) * (any_of(allocation.users(), isTaskloop) ? 2 : 1);

  IRBuilder<> builder(&allocation);
  Value *storage = builder.CreatePtrAdd(
      reserveInFrame(*allocation.getFunction(), lead + bytes, alignment), builder.getInt64(lead));
  Value *task =
      callRuntime(builder, "__opencuda_omp_make_task", builder.getPtrTy(),
                  {storage, flags, builder.getInt64(taskBytes), builder.getInt64(sharedsBytes)});
  allocation.replaceAllUsesWith(task);
  allocation.eraseFromParent();

  for (User *user : SmallVector<User *>(task->users()))
    if (auto *call = dyn_cast<CallInst>(user))
      lowerSubmission(*call, task, routine);
}

} // namespace

void lowerTasks(Module &module) {
  for (CallInst *allocation : callsOf(module, "__kmpc_omp_task_alloc"))
    lowerTask(*allocation);
}

} // namespace opencuda::codegen::openmp
