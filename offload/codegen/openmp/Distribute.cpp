// Mends and improves the default schedule of `distribute` in kernels that Clang takes for SPMD, and
// keeps the counters of static loops from wrapping.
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
#include <llvm/IR/PatternMatch.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;
using device::Schedule;

constexpr unsigned scheduleOperand = 2;
constexpr unsigned lowerBoundOperand = 4;
constexpr unsigned strideOperand = 6;
constexpr unsigned chunkOperand = 8;

Schedule scheduleOf(const CallInst &start) {
  uint64_t modified = cast<ConstantInt>(start.getArgOperand(scheduleOperand))->getZExtValue();
  return Schedule(modified & ~device::scheduleModifiers);
}

/// The function's only call that starts a loop of this kind, if it has this schedule.
CallInst *findLoopStart(Function &function, StringRef prefix, Schedule schedule) {
  CallInst *found = nullptr;
  for (Instruction &instruction : instructions(function))
    if (calleeName(instruction).starts_with(prefix)) {
      if (found)
        return nullptr;
      found = cast<CallInst>(&instruction);
    }
  return found && scheduleOf(*found) == schedule ? found : nullptr;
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

bool hasUnsignedCounter(const CallInst &start) { return calleeName(start).ends_with("u"); }

/// The additions of the stride that `start` chooses, to a counter or to a chunk's bounds.
SmallVector<BinaryOperator *> findSteps(CallInst &start) {
  SmallVector<BinaryOperator *> steps;
  for (User *access : start.getArgOperand(strideOperand)->users())
    for (User *user : access->users())
      if (auto *step = dyn_cast<BinaryOperator>(user);
          step && step->getOpcode() == Instruction::Add)
        steps.push_back(step);
  return steps;
}

/// A loop ends below its type's largest value, so a step that stops there still leaves the loop.
void saturateSteps(CallInst &start) {
  for (BinaryOperator *step : findSteps(start)) {
    IRBuilder<> builder(step);
    Value *sum = nullptr;
    if (hasUnsignedCounter(start))
      sum = builder.CreateBinaryIntrinsic(Intrinsic::uadd_sat, step->getOperand(0),
                                          step->getOperand(1));
    else
      sum = builder.CreateBinaryIntrinsic(
          Intrinsic::umin, builder.CreateAdd(step->getOperand(0), step->getOperand(1)),
          builder.getInt32(INT32_MAX));
    step->replaceAllUsesWith(sum);
    step->eraseFromParent();
  }
}

/// Does the same for an unsigned grid-stride loop at no cost for each iteration: in place of
/// `counter + stride <= upper`, it goes on while `counter < upper + 1 - stride`.
void testBeforeStepping(CallInst &start, Argument &upperBound) {
  SmallVector<BinaryOperator *> steps = findSteps(start);
  for (User *user : upperBound.users()) {
    auto *test = dyn_cast<ICmpInst>(user);
    auto *widened = test ? dyn_cast<ZExtInst>(test->getOperand(0)) : nullptr;
    auto *counter = widened ? dyn_cast<PHINode>(widened->getOperand(0)) : nullptr;
    if (!counter || test->getPredicate() != ICmpInst::ICMP_ULE)
      continue;
    PHINode *goesOn = PHINode::Create(test->getType(), 2, "", counter->getIterator());
    for (auto [value, block] : zip(counter->incoming_values(), counter->blocks())) {
      IRBuilder<> builder(block->getTerminator());
      Value *end = builder.CreateAdd(builder.CreateTrunc(&upperBound, counter->getType()),
                                     builder.getInt32(1));
      Value *tested = value;
      if (is_contained(steps, tested)) {
        end = builder.CreateBinaryIntrinsic(Intrinsic::usub_sat, end,
                                            cast<User>(tested)->getOperand(1));
        tested = counter;
      }
      goesOn->addIncoming(builder.CreateICmpULT(tested, end), block);
    }
    test->replaceAllUsesWith(goesOn);
    return;
  }
  saturateSteps(start);
}

/// In generic mode each team must know whether it has the last iteration, and so the region's
/// width.
bool hasKnownWidth(const Kernel &kernel, const Region &region) {
  using namespace PatternMatch;
  return kernel.mode == Mode::Spmd
             ? region.hasUniformWidth()
             : match(region.condition(), m_One()) && match(region.threads(), m_AllOnes());
}

void formGridStrideLoop(const Kernel &kernel, CallInst &outer) {
  const Region &region =
      **find_if(kernel.regions, [&](Region *each) { return takesBoundsFrom(*each, outer); });
  CallInst *inner =
      findLoopStart(*region.outlined, "__kmpc_for_static_init_", Schedule::StaticChunked);
  if (!inner || !isOne(inner->getArgOperand(chunkOperand)) || !hasKnownWidth(kernel, region))
    return;

  DominatorTree dominators(*outer.getFunction());
  LoopInfo loops(dominators);
  Loop *loop = loops.getLoopFor(region.call->getParent());
  if (!loop || !runOnce(*loop))
    return;
  setSchedule(outer, Schedule::DistributeNothing);
  setSchedule(*inner, Schedule::GridStride);
  Argument &upperBound = *region.outlined->getArg(Region::firstCapturedParameter + 1);
  if (calleeName(*inner).ends_with("_4u"))
    testBeforeStepping(*inner, upperBound);
  else
    keepCounterNarrow(upperBound);
}

/// A loop that ends near the top of 32 bits would step past it, and start again from the bottom.
void keepCountersFromWrapping(const Module &module) {
  for (StringRef name : {"__kmpc_for_static_init_4", "__kmpc_for_static_init_4u",
                         "__kmpc_distribute_static_init_4", "__kmpc_distribute_static_init_4u"})
    for (CallInst *start : callsOf(module, name))
      if (scheduleOf(*start) != Schedule::GridStride)
        saturateSteps(*start);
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
    else
      formGridStrideLoop(kernel, *loop);
  }
  keepCountersFromWrapping(program.module);
}

} // namespace opencuda::codegen::openmp
