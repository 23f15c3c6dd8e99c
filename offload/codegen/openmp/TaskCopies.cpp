// Gives a task group one copy of each variable that its tasks reduce, in the frame that starts the
// group, and combines it with the original where the group ends. The calls are direct, so that
// ptxas can size the stack.
#include "offload/abi/Device.h"
#include "offload/codegen/openmp/RegionGraph.h"
#include "offload/codegen/openmp/TaskReductions.h"

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Clang does not say how a variable is aligned, but that divides its size.
constexpr Align largestAlignment = Align::Constant<256>();

Value *lengthNote(IRBuilderBase &builder) {
  return callRuntime(builder, "__opencuda_omp_reduction_length", builder.getPtrTy(), {});
}

void callWithLength(IRBuilderBase &builder, const TaskReductionItem &item, Function *function,
                    ArrayRef<Value *> arguments) {
  if (item.length)
    builder.CreateStore(item.length, lengthNote(builder));
  builder.CreateCall(function, arguments);
}

void addCopy(const TaskReductionItem &item, CallInst &start, ArrayRef<CallInst *> ends) {
  Function &function = *start.getFunction();
  IRBuilder<> builder(&start);
  Value *mark = nullptr;
  AllocaInst *copy = nullptr;
  if (auto *fixed = dyn_cast<ConstantInt>(item.bytes)) {
    uint64_t bytes = fixed->getZExtValue();
    copy = reserveInFrame(function, bytes, commonAlignment(largestAlignment, bytes));
  } else {
    mark = builder.CreateStackSave();
    copy = builder.CreateAlloca(builder.getInt8Ty(), item.bytes);
    copy->setAlignment(largestAlignment);
  }
  callWithLength(builder, item, item.initialize, {copy, item.original});
  Value *record = reserveInFrame(function, device::taskCopyRecordBytes, Align(sizeof(uint64_t)));
  callRuntime(builder, taskCopyEntry, builder.getVoidTy(), {record, copy, item.target});

  for (CallInst *end : ends) {
    // Each item's code comes before that of the earlier ones, so the copies end in reverse order.
    builder.SetInsertPoint(end->getNextNode());
    builder.SetCurrentDebugLocation(end->getDebugLoc());
    callRuntime(builder, "__opencuda_omp_drop_task_copy", builder.getVoidTy(), {});
    callWithLength(builder, item, item.combine, {item.target, copy});
    if (item.destroy)
      callWithLength(builder, item, item.destroy, copy);
    if (mark)
      builder.CreateStackRestore(mark);
  }
}

} // namespace

void copyTaskReductions(Module &module) {
  for (CallInst *lookup : callsOf(module, "__kmpc_threadprivate_cached"))
    if (isLengthNote(*lookup->getArgOperand(2)->stripPointerCasts())) {
      IRBuilder<> builder(lookup);
      lookup->replaceAllUsesWith(lengthNote(builder));
      lookup->eraseFromParent();
    }
  for (CallInst *start : callsOf(module, "__kmpc_taskred_init")) {
    // A group that outlasts the frame gets no copies, and its tasks update the originals.
    const TaskReduction reduction = describeTaskReduction(*start);
    if (!reduction.ends.empty())
      for (const TaskReductionItem &item : reduction.items)
        addCopy(item, *start, reduction.ends);
  }
}

} // namespace opencuda::codegen::openmp
