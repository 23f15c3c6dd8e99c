// Mends and improves the default schedule of `distribute` in kernels that Clang takes for SPMD.
//
// Clang deals out one block's worth of iterations at a time, and starts the parallel region anew,
// reduction and all, for each. Starting it once, with the whole grid as the stride, gives every
// thread the same iterations in the one loop that a CUDA programmer writes.
#include "offload/abi/Device.h"
#include "offload/codegen/openmp/RegionGraph.h"

#include "offload/codegen/Passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;
using device::Schedule;

constexpr unsigned scheduleOperand = 2;
constexpr unsigned lowerBoundOperand = 4;
constexpr unsigned chunkOperand = 8;

/// The function's only call that starts a loop of this kind, if it has this schedule.
CallInst *findLoopStart(Function &function, StringRef prefix, Schedule schedule) {
  CallInst *found = nullptr;
  for (Instruction &instruction : instructions(function))
    if (calleeName(instruction).starts_with(prefix)) {
      if (found)
        return nullptr;
      found = cast<CallInst>(&instruction);
    }
  if (!found)
    return nullptr;
  uint64_t actual = cast<ConstantInt>(found->getArgOperand(scheduleOperand))->getZExtValue();
  return Schedule(actual & ~device::scheduleModifiers) == schedule ? found : nullptr;
}

void setSchedule(CallInst &start, Schedule schedule) {
  start.setArgOperand(scheduleOperand, IRBuilder<>(&start).getInt32(uint32_t(schedule)));
}

bool isBlockSize(Value *value) {
  if (auto *widened = dyn_cast<CastInst>(value))
    value = widened->getOperand(0);
  return calleeName(*value) == "__kmpc_get_hardware_num_threads_in_block";
}

bool isOne(Value *value) { return isa<ConstantInt>(value) && cast<ConstantInt>(value)->isOne(); }

/// Clang's loop tests its condition in the header; the way back now leads out instead.
bool runOnce(Loop &loop) {
  BasicBlock *header = loop.getHeader();
  BasicBlock *latch = loop.getLoopLatch();
  BasicBlock *exit = loop.getExitBlock();
  if (!latch || !exit || loop.getExitingBlock() != header || isa<PHINode>(exit->front()))
    return false;
  header->removePredecessor(latch);
  latch->getTerminator()->replaceSuccessorWith(header, exit);
  latch->getTerminator()->setMetadata(LLVMContext::MD_loop, nullptr);
  return true;
}

/// The start of the kernel's `distribute` loop, if that deals out a block's worth at a time.
CallInst *findBlockwiseLoop(const Kernel &kernel) {
  for (Function *function : kernel.teamCode)
    if (CallInst *start =
            findLoopStart(*function, "__kmpc_distribute_static_init_", Schedule::DistributeChunked))
      return isBlockSize(start->getArgOperand(chunkOperand)) ? start : nullptr;
  return nullptr;
}

/// The region of a `distribute parallel for` captures the team's lower bound first.
bool takesBoundsFrom(const Region &region, const CallInst &distribute) {
  if (region.captures.empty())
    return false;
  Value *first = region.captures.front()->getValueOperand();
  while (auto *conversion = dyn_cast<CastInst>(first))
    first = conversion->getOperand(0);
  return isa<LoadInst>(first) &&
         cast<LoadInst>(first)->getPointerOperand() == distribute.getArgOperand(lowerBoundOperand);
}

/// Clang widens a 32-bit counter to compare it with the bound, and the whole loop follows into 64
/// bits. Compared as unsigned, the counter may also step past INT_MAX.
void keepCounterNarrow(Argument &upperBound) {
  for (User *user : make_early_inc_range(upperBound.users())) {
    auto *test = dyn_cast<ICmpInst>(user);
    auto *widened = test ? dyn_cast<SExtInst>(test->getOperand(0)) : nullptr;
    if (!widened || !test->isUnsigned() || !isa<PHINode>(widened->getOperand(0)))
      continue;
    auto *counter = cast<PHINode>(widened->getOperand(0));
    test->setOperand(0, counter);
    test->setOperand(1, IRBuilder<>(test).CreateTrunc(&upperBound, counter->getType()));
    for (Value *next : counter->incoming_values())
      if (auto *step = dyn_cast<BinaryOperator>(next))
        step->setHasNoSignedWrap(false);
  }
}

void formGridStrideLoop(const Region &region, CallInst &outer) {
  CallInst *inner =
      findLoopStart(*region.outlined, "__kmpc_for_static_init_", Schedule::StaticChunked);
  if (!inner || !isOne(inner->getArgOperand(chunkOperand)) || !region.hasUniformWidth())
    return;

  DominatorTree dominators(*outer.getFunction());
  LoopInfo loops(dominators);
  Loop *loop = loops.getLoopFor(region.call->getParent());
  if (!loop || !runOnce(*loop))
    return;
  setSchedule(outer, Schedule::DistributeNothing);
  setSchedule(*inner, Schedule::GridStride);
  keepCounterNarrow(*region.outlined->getArg(Region::firstCapturedParameter + 1));
}

} // namespace

bool hasLoneDistribute(const Kernel &kernel) {
  CallInst *loop = findBlockwiseLoop(kernel);
  return loop &&
         none_of(kernel.regions, [&](Region *region) { return takesBoundsFrom(*region, *loop); });
}

void rescheduleDistributeLoops(const RegionGraph &program) {
  for (const Kernel &kernel : program.kernels) {
    workOn(*kernel.function);
    CallInst *loop = findBlockwiseLoop(kernel);
    if (!loop)
      continue;
    // For `teams loop` inside a separate `target`, Clang runs only each chunk's first iteration.
    if (hasLoneDistribute(kernel))
      loop->setArgOperand(chunkOperand,
                          ConstantInt::get(loop->getArgOperand(chunkOperand)->getType(), 1));
    else if (kernel.mode == Mode::Spmd)
      formGridStrideLoop(*kernel.regions.front(), *loop);
  }
}

} // namespace opencuda::codegen::openmp
