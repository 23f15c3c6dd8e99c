// A thread that waits for each load before it starts the next cannot keep the memory busy. So
//
//   do body(i); while ((i += stride) < n);
//
// gets a second loop in front, which runs four bodies at once for as long as the original's own
// test, made in advance, says that they would all run. That takes no division, and is right even
// where the counter wraps.
#include "offload/codegen/Tuning.h"

#include "offload/codegen/Passes.h"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Transforms/Utils/LoopUtils.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr unsigned copies = 4;
/// A longer body has work enough to do while it waits.
constexpr unsigned mostInstructions = 32;

/// A loop of one block.
struct StridedLoop {
  BasicBlock *before, *body, *after;
  PHINode *counter;
  /// What leads from the counter to the branch's condition, in order.
  SmallVector<Instruction *> test;

  BranchInst &branch() const { return *cast<BranchInst>(body->getTerminator()); }
};

/// Whether nothing in the kernel writes what it reads, as with `const __restrict__`.
bool readsConstantData(const LoadInst &load) {
  auto *parameter = dyn_cast<Argument>(getUnderlyingObject(load.getPointerOperand()));
  return parameter && parameter->hasNoAliasAttr() && parameter->onlyReadsMemory();
}

bool loadsCanOverlap(const BasicBlock &body) {
  bool loads = false, stores = false, storesMayInterfere = false;
  for (const Instruction &instruction : body) {
    const auto *load = dyn_cast<LoadInst>(&instruction);
    const auto *store = dyn_cast<StoreInst>(&instruction);
    const auto *call = dyn_cast<CallInst>(&instruction);
    if (load && load->isSimple()) {
      loads = true;
      storesMayInterfere |= !readsConstantData(*load);
    } else if (store && store->isSimple()) {
      stores = true;
    } else if (instruction.mayHaveSideEffects() || (call && call->isConvergent())) {
      return false;
    }
  }
  return loads && !(stores && storesMayInterfere);
}

/// Follows the condition back, through instructions with one operand that varies, to a counter.
bool findTest(const Loop &loop, StridedLoop &found) {
  Value *value = found.branch().getCondition();
  while (isa<ICmpInst, CastInst>(value) || match(value, m_Add(m_Value(), m_Value()))) {
    auto *step = cast<Instruction>(value);
    auto varying = to_vector(make_filter_range(
        step->operand_values(), [&](Value *operand) { return !loop.isLoopInvariant(operand); }));
    if (varying.size() != 1)
      return false;
    found.test.insert(found.test.begin(), step);
    value = varying.front();
  }
  found.counter = dyn_cast<PHINode>(value);
  if (!found.counter || found.test.empty())
    return false;
  Value *next = found.counter->getIncomingValueForBlock(found.body), *stride = nullptr;
  return is_contained(found.test, next) &&
         match(next, m_c_Add(m_Specific(found.counter), m_Value(stride))) && !isa<Constant>(stride);
}

std::optional<StridedLoop> recognise(const Loop &loop) {
  StridedLoop found = {
      .before = loop.getLoopPredecessor(), .body = loop.getHeader(), .after = loop.getExitBlock()};
  if (loop.getNumBlocks() == 1 && found.before && found.after && found.body->hasNPredecessors(2) &&
      isa<BranchInst>(found.body->getTerminator()) && found.body->size() <= mostInstructions &&
      !(hasUnrollTransformation(&loop) & TM_Disable) && loadsCanOverlap(*found.body) &&
      findTest(loop, found))
    return found;
  return std::nullopt;
}

/// The copies of one iteration's values.
class Iteration {
public:
  Value *operator()(Value *original) const { return copies_.lookup_or(original, original); }
  void set(Value *original, Value *copy) { copies_[original] = copy; }

  Instruction *append(IRBuilder<> &builder, Instruction &original) {
    Instruction *copy = builder.Insert(original.clone());
    copy->setDebugLoc(original.getDebugLoc());
    for (Use &operand : copy->operands())
      operand.set((*this)(operand));
    set(&original, copy);
    return copy;
  }

  Iteration next(BasicBlock &body) const {
    Iteration next;
    for (PHINode &phi : body.phis())
      next.set(&phi, (*this)(phi.getIncomingValueForBlock(&body)));
    return next;
  }

private:
  DenseMap<Value *, Value *> copies_;
};

Value *allCopiesWouldRun(IRBuilder<> &builder, const StridedLoop &loop, Iteration iteration) {
  SmallVector<Value *> goesOn;
  for (unsigned copy = 1; copy < copies; ++copy) {
    for (Instruction *step : loop.test)
      iteration.append(builder, *step)->dropPoisonGeneratingFlags();
    Value *condition = iteration(loop.branch().getCondition());
    goesOn.push_back(loop.branch().getSuccessor(0) == loop.body ? condition
                                                                : builder.CreateNot(condition));
    iteration = iteration.next(*loop.body);
  }
  return builder.CreateAnd(goesOn);
}

/// Returns the last copy.
Iteration appendCopies(IRBuilder<> &builder, BasicBlock &body, Iteration iteration) {
  for (unsigned copy = 0; copy < copies; ++copy) {
    if (copy > 0)
      iteration = iteration.next(body);
    for (Instruction &original :
         make_range(body.getFirstNonPHIIt(), body.getTerminator()->getIterator()))
      iteration.append(builder, original);
  }
  return iteration;
}

/// Values must leave the loop through the phis of `after` alone.
void unroll(const StridedLoop &loop) {
  Function *function = loop.body->getParent();
  BasicBlock *choice = BasicBlock::Create(function->getContext(), "", function, loop.body);
  BasicBlock *wide = BasicBlock::Create(function->getContext(), "", function, loop.body);
  loop.before->getTerminator()->replaceSuccessorWith(loop.body, choice);
  loop.body->replacePhiUsesWith(loop.before, choice);

  IRBuilder<> builder(choice);
  builder.SetCurrentDebugLocation(loop.branch().getDebugLoc());
  Iteration first;
  for (PHINode &phi : loop.body->phis()) {
    PHINode *copy = builder.CreatePHI(phi.getType(), 2);
    copy->addIncoming(phi.getIncomingValueForBlock(choice), loop.before);
    phi.setIncomingValueForBlock(choice, copy);
    first.set(&phi, copy);
  }
  builder.CreateCondBr(allCopiesWouldRun(builder, loop, first), wide, loop.body);

  builder.SetInsertPoint(wide);
  Iteration last = appendCopies(builder, *loop.body, first);
  Instruction *branch = last.append(builder, loop.branch());
  branch->replaceSuccessorWith(loop.body, choice);
  branch->setMetadata(LLVMContext::MD_loop, nullptr);
  for (PHINode &phi : loop.body->phis())
    cast<PHINode>(first(&phi))->addIncoming(last(phi.getIncomingValueForBlock(loop.body)), wide);
  for (PHINode &phi : loop.after->phis())
    phi.addIncoming(last(phi.getIncomingValueForBlock(loop.body)), wide);
}

/// One at a time, since each changes the blocks around it.
bool unrollOne(Function &function) {
  DominatorTree dominators(function);
  LoopInfo loops(dominators);
  for (Loop *loop : loops.getLoopsInPreorder())
    if (std::optional<StridedLoop> strided = recognise(*loop)) {
      formLCSSA(*loop, dominators, &loops, nullptr);
      loop->setLoopAlreadyUnrolled();
      unroll(*strided);
      return true;
    }
  return false;
}

} // namespace

void unrollStridedLoops(Module &module) {
  for (Function &function : tracked(module))
    while (!function.isDeclaration() && !function.hasOptSize() && !function.hasOptNone() &&
           unrollOne(function)) {
    }
}

} // namespace opencuda::codegen
