// The order of the blocks, and where lanes wait for their turn.
#include "runtime/vgpu/jit/warp/Analysis.h"
#include "runtime/vgpu/jit/warp/Markers.h"

#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Dominators.h>

namespace opencuda::vgpu::jit {
namespace {

using llvm::BasicBlock;

bool onlyEnds(const BasicBlock &block) {
  const llvm::Instruction &first = block.front();
  return !block.isEntryBlock() && (llvm::isa<llvm::ReturnInst, llvm::UnreachableInst>(first) ||
                                   markerOf(&first) == Marker::Exit);
}

/// Returns whether it was new.
bool insert(Places &places, unsigned place) {
  auto *const position = llvm::lower_bound(places, place);
  if (position != places.end() && *position == place)
    return false;
  places.insert(position, place);
  return true;
}

} // namespace

Analysis::Analysis(llvm::Function &function) {
  findOrder(function);
  findAddresses();
  // Each depends on the other; both start from the hope that the lanes agree.
  do
    findShapes();
  while (findWaiting());
}

void Analysis::findOrder(llvm::Function &function) {
  const llvm::DominatorTree dominators(function);
  const llvm::LoopInfo loops(dominators);
  // The dominator tree, but what follows a loop hangs from its header, after all of the loop.
  llvm::DenseMap<const BasicBlock *, llvm::SmallVector<BasicBlock *, 2>> inside, after;
  for (BasicBlock *block : llvm::ReversePostOrderTraversal(&function)) {
    if (block->isEntryBlock() || onlyEnds(*block))
      continue;
    const BasicBlock *parent = dominators[block]->getIDom()->getBlock();
    const llvm::Loop *left = nullptr;
    for (const llvm::Loop *loop = loops[parent]; loop && !loop->contains(block);
         loop = loop->getParentLoop())
      left = loop;
    (left ? after[left->getHeader()] : inside[parent]).push_back(block);
  }
  for (std::vector<BasicBlock *> pending = {&function.getEntryBlock()}; !pending.empty();) {
    BasicBlock *block = pending.back();
    pending.pop_back();
    places_[block] = order.size();
    order.push_back({.block = block, .inLoop = loops[block] != nullptr});
    llvm::append_range(pending, llvm::reverse(after[block]));
    llvm::append_range(pending, llvm::reverse(inside[block]));
  }
}

std::optional<unsigned> Analysis::placeOf(const BasicBlock *block) const {
  const auto found = places_.find(block);
  return found == places_.end() ? std::nullopt : std::optional(found->second);
}

bool Analysis::diverges(const Step &step) const {
  const auto *branch = llvm::dyn_cast<llvm::BranchInst>(step.block->getTerminator());
  return branch && branch->isConditional() && !shapeOf(branch->getCondition()).isUniform();
}

Places Analysis::waitingAfter(const Step &step, llvm::ArrayRef<BasicBlock *> targets) const {
  Places waiting = step.waiting;
  for (const BasicBlock *target : targets)
    if (const std::optional<unsigned> place = placeOf(target))
      insert(waiting, *place);
  return waiting;
}

bool Analysis::findWaiting() {
  for (Step &step : order)
    step.waiting.clear();
  for (bool changed = true; std::exchange(changed, false);)
    for (const Step &step : order) {
      const auto goOn = [&](llvm::ArrayRef<BasicBlock *> targets) {
        const Places waiting = waitingAfter(step, targets);
        for (std::size_t i = 1; i < waiting.size(); ++i)
          changed |= insert(order[waiting.front()].waiting, waiting[i]);
      };
      const auto targets = llvm::to_vector<2>(llvm::successors(step.block));
      // A block that no lane has reached is skipped.
      goOn({});
      if (diverges(step))
        goOn(targets);
      else
        llvm::for_each(targets, goOn);
    }

  bool found = false;
  for (const Step &step : order)
    for (const BasicBlock *target : llvm::successors(step.block))
      if (const auto place = placeOf(target); place && llvm::is_contained(step.waiting, *place))
        found |= !std::exchange(order[*place].joins, true);
  return found;
}

} // namespace opencuda::vgpu::jit
