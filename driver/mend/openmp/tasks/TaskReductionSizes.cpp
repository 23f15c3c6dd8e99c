// Clang: tells libomp that a task reduction's section of constant length has one element, so the
//   copies overrun the heap. It notes a variable length only in the threads that run the tasks, so
//   another thread that ends the group combines nothing.
// Right: the copies have the whole section's size, and all of each is combined.
// Test: tests/programs/openmp/task_reductions.cpp
#include "driver/mend/Mend.h"
#include "offload/codegen/openmp/RegionGraph.h"
#include "offload/codegen/openmp/TaskReductions.h"

#include <llvm/IR/InstIterator.h>

namespace opencuda::mend {
namespace {

using namespace llvm;
using namespace codegen::openmp;

Value *findLengthNote(Function &combine) {
  for (Instruction &instruction : instructions(combine))
    for (Value *operand : instruction.operand_values())
      if (isLengthNote(*operand) && cast<GlobalVariable>(operand)->isThreadLocal())
        return operand;
  return nullptr;
}

void correctSizes(Module &module) {
  for (StringRef entry : {"__kmpc_taskred_init", "__kmpc_taskred_modifier_init"})
    for (CallInst *start : callsOf(module, entry)) {
      const TaskReduction reduction = describeTaskReduction(*start);
      for (const TaskReductionItem &item : reduction.items) {
        item.sizeField->setOperand(0, item.bytes);
        if (Value *note = findLengthNote(*item.combine))
          for (CallInst *end : reduction.ends)
            IRBuilder<>(end).CreateStore(item.length, note);
      }
    }
}

} // namespace

extern const Mend taskReductionSizes = {.finish = correctSizes};

} // namespace opencuda::mend
