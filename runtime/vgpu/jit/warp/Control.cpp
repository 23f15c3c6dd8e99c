// Which lanes run which block. Analysis.h describes the order that they keep.
#include "runtime/vgpu/jit/warp/Widener.h"

#include <llvm/IR/MDBuilder.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace opencuda::vgpu::jit {

using llvm::BasicBlock;

std::optional<Failure> widen(llvm::Function &lane, CompiledKernel &kernel) {
  auto *warp =
      llvm::Function::Create(lane.getFunctionType(), lane.getLinkage(), "", lane.getParent());
  warp->setDoesNotThrow();
  warp->takeName(&lane);
  std::optional<Failure> failure = Widener(lane, *warp, kernel).run();
  for (llvm::Function &function : *warp->getParent())
    if (&function != warp)
      function.deleteBody();
  return failure;
}

Widener::Widener(llvm::Function &lane, llvm::Function &warp, CompiledKernel &kernel)
    : lane_(lane), warp_(warp), kernel_(kernel), analysis_(lane), ir_(lane.getContext()),
      prologue_(lane.getContext()) {}

std::optional<Failure> Widener::run() {
  ir_.SetInsertPoint(newBlock());
  Value *live = readField(offsetof(WarpState, live));
  prologue_.SetInsertPoint(&warp_.front().front());
  declareVariables();
  ir_.CreateStore(ir_.getInt32(pollsPerCall), pollsLeft_);
  ir_.CreateStore(live, waitingLanes_.front());
  ir_.CreateBr(bodies_.front());
  for (unsigned place = 0; place < bodies_.size() && !failure_; ++place)
    writeBlock(place);
  if (failure_)
    return failure_;
  scratch_->setOperand(0, ir_.getInt32(scratchBytes_));
  for (llvm::CallInst *change : changes_) {
    llvm::InlineFunctionInfo info;
    llvm::InlineFunction(*change, info);
  }
  return std::nullopt;
}

void Widener::declareVariables() {
  values_[lane_.getArg(0)].bases = {state()};
  active_ = variable(ir_.getInt32Ty());
  pollsLeft_ = variable(ir_.getInt32Ty());
  scratch_ = variable(ir_.getInt8Ty());
  scratch_->setAlignment(llvm::Align(64));
  for (const Step &step : analysis_.order) {
    bodies_.push_back(newBlock());
    skips_.push_back(newBlock());
    waitingLanes_.push_back(variable(ir_.getInt32Ty()));
    for (llvm::PHINode &phi : step.block->phis()) {
      const Shape shape = analysis_.shapeOf(&phi);
      llvm::Type *type = phi.getType();
      if (shape.varies())
        type = type->isIntegerTy(1) ? ir_.getInt32Ty() : static_cast<llvm::Type *>(lanesOf(type));
      for (unsigned group = 0; group < shape.groups(); ++group)
        phis_[&phi].push_back(variable(type));
    }
  }
}

void Widener::writeBlock(unsigned place) {
  place_ = place;
  const Step &step = analysis_.order[place];
  const auto startAt = [&](BasicBlock *block) {
    if (block != &warp_.back())
      block->moveAfter(&warp_.back());
    ir_.SetInsertPoint(block);
  };
  startAt(bodies_[place]);
  ir_.CreateStore(read(waitingLanes_[place]), active_);
  for (Instruction &instruction : *step.block) {
    scratchUsed_ = 0;
    write(instruction);
    // What follows would use a value that was never made.
    if (failure_)
      return;
  }
  startAt(skips_[place]);
  goOn(step.waiting);
}

void Widener::write(Instruction &instruction) {
  switch (markerOf(&instruction)) {
  case Marker::None:
    break;
  case Marker::Lane:
    return define(&instruction, ir_.getInt32(0));
  case Marker::ThreadIndex: {
    Value *row = field(offsetof(WarpState, tids) +
                       constantOperand(instruction, 0) * sizeof(WarpState::tids[0]));
    return define(&instruction,
                  ir_.CreateAlignedLoad(lanesOf(ir_.getInt32Ty()), row, llvm::Align()));
  }
  case Marker::Result:
    return define(&instruction,
                  results_[instruction.getOperand(0)][constantOperand(instruction, 1)]);
  case Marker::Load:
    return load(instruction);
  case Marker::Store:
    return store(instruction);
  case Marker::Update:
    return update(instruction);
  case Marker::Copy:
    return copy(instruction);
  case Marker::CheckShared:
    return checkShared(instruction);
  case Marker::Collective:
  case Marker::Converge:
  case Marker::Ballot:
  case Marker::Shuffle:
    return collective(instruction);
  case Marker::BarrierSync:
  case Marker::BarrierArrive:
    return barrier(instruction);
  case Marker::ActiveMask:
    return activeMask(instruction);
  case Marker::Poll:
    return poll([&] { return ir_.getInt64(0); });
  case Marker::Builtin:
    return callBuiltin(instruction);
  case Marker::Stop:
    return callService(offsetof(WarpServices, stop),
                       {active(), valueIn(instruction.getOperand(0), lowestLane(active())),
                        valueIn(instruction.getOperand(1), lowestLane(active()))},
                       true);
  case Marker::Exit:
    return;
  }
  if (instruction.isTerminator())
    return leaveBlock(instruction);
  if (!llvm::isa<llvm::PHINode>(instruction))
    return compute(instruction);
  Wide &wide = values_[&instruction];
  for (llvm::AllocaInst *part : phis_[&instruction])
    if (!analysis_.shapeOf(&instruction).varies())
      wide.bases.push_back(read(part));
    else
      (instruction.getType()->isIntegerTy(1) ? wide.bits : wide.vector) = read(part);
}

void Widener::leaveBlock(Instruction &terminator) {
  const Step &step = analysis_.order[place_];
  const auto goTo = [&](BasicBlock *target) {
    sendLanes(target, active());
    goOn(analysis_.waitingAfter(step, target), analysis_.placeOf(target));
  };
  auto *branch = llvm::dyn_cast<llvm::BranchInst>(&terminator);
  if (!branch)
    return goTo(nullptr);
  BasicBlock *yes = branch->getSuccessor(0);
  if (branch->isUnconditional() || yes == branch->getSuccessor(1))
    return goTo(yes);
  BasicBlock *no = branch->getSuccessor(1);
  if (analysis_.diverges(step)) {
    Value *taken = ir_.CreateAnd(active(), bitsOf(branch->getCondition()));
    sendLanes(no, ir_.CreateXor(active(), taken));
    sendLanes(yes, taken);
    return goOn(analysis_.waitingAfter(step, {yes, no}));
  }
  BasicBlock *ways[] = {newBlock(), newBlock()};
  ir_.CreateCondBr(baseOf(branch->getCondition()), ways[0], ways[1]);
  for (const unsigned way : {0, 1}) {
    ir_.SetInsertPoint(ways[way]);
    goTo(branch->getSuccessor(way));
  }
}

void Widener::sendLanes(BasicBlock *target, Value *lanes) {
  const std::optional<unsigned> place = analysis_.placeOf(target);
  if (!place) {
    constexpr std::size_t live = offsetof(WarpState, live);
    ir_.CreateStore(ir_.CreateXor(readField(live), lanes), field(live));
    return;
  }
  const Step &step = analysis_.order[place_];
  const bool othersWait = llvm::is_contained(step.waiting, *place);
  llvm::AllocaInst *waiting = waitingLanes_[*place];
  ir_.CreateStore(othersWait ? ir_.CreateOr(read(waiting), lanes) : lanes, waiting);
  const auto passValues = [&] {
    for (llvm::PHINode &phi : target->phis())
      passValue(phi, othersWait ? lanes : nullptr);
  };
  // In most turns of a loop, no lane leaves it.
  if (othersWait && analysis_.diverges(step) && step.inLoop && !target->phis().empty())
    rarely(ir_.CreateIsNotNull(lanes), passValues);
  else
    passValues();
}

void Widener::passValue(llvm::PHINode &phi, Value *lanesToBlend) {
  Value *source = phi.getIncomingValueForBlock(analysis_.order[place_].block);
  const Shape shape = analysis_.shapeOf(&phi);
  for (const auto &[group, part] : llvm::enumerate(phis_[&phi])) {
    Value *value = nullptr;
    if (!shape.varies()) {
      value = baseOf(source, group * shape.groupSize);
    } else if (phi.getType()->isIntegerTy(1)) {
      value = bitsOf(source);
      if (lanesToBlend)
        value = ir_.CreateOr(ir_.CreateAnd(value, lanesToBlend),
                             ir_.CreateAnd(read(part), ir_.CreateNot(lanesToBlend)));
    } else {
      value = vectorOf(source);
      if (lanesToBlend)
        value = ir_.CreateSelect(expand(lanesToBlend), value, read(part));
    }
    ir_.CreateStore(value, part);
  }
}

void Widener::goOn(const Places &waiting, std::optional<unsigned> occupied) {
  if (waiting.empty()) {
    ir_.CreateRetVoid();
    return;
  }
  const unsigned next = waiting.front();
  for (const unsigned place : analysis_.order[next].waiting) {
    if (llvm::is_contained(waiting, place))
      continue;
    // No lane waits there if the warp comes this way, so nothing need be kept for it.
    ir_.CreateStore(ir_.getInt32(0), waitingLanes_[place]);
    for (llvm::PHINode &phi : analysis_.order[place].block->phis())
      for (llvm::AllocaInst *part : phis_[&phi])
        ir_.CreateStore(llvm::UndefValue::get(part->getAllocatedType()), part);
  }
  Value *lanes = read(waitingLanes_[next]);
  // Lanes that have waited may have gone to another strand since.
  if (llvm::is_contained(analysis_.order[place_].waiting, next)) {
    lanes = ir_.CreateAnd(lanes, readField(offsetof(WarpState, live)));
    ir_.CreateStore(lanes, waitingLanes_[next]);
  }
  if (occupied == next)
    ir_.CreateBr(bodies_[next]);
  else
    ir_.CreateCondBr(ir_.CreateIsNull(lanes), skips_[next], bodies_[next],
                     llvm::MDBuilder(ir_.getContext()).createBranchWeights(1, 7));
}

void Widener::dropPartedLanes() {
  Value *left = ir_.CreateAnd(active(), readField(offsetof(WarpState, live)));
  ir_.CreateStore(left, active_);
  if (analysis_.order[place_].waiting.empty())
    return;
  BasicBlock *rest = newBlock();
  ir_.CreateCondBr(ir_.CreateIsNull(left), skips_[place_], rest,
                   llvm::MDBuilder(ir_.getContext()).createUnlikelyBranchWeights());
  ir_.SetInsertPoint(rest);
}

Values Widener::either(Value *usual, llvm::function_ref<Values()> usually,
                       llvm::function_ref<Values()> otherwise) {
  if (const auto *known = llvm::dyn_cast<llvm::ConstantInt>(usual))
    return known->isOne() ? usually() : otherwise();
  BasicBlock *ways[] = {newBlock(), newBlock()};
  ir_.CreateCondBr(usual, ways[0], ways[1],
                   llvm::MDBuilder(ir_.getContext()).createLikelyBranchWeights());
  Values results[2];
  for (const unsigned way : {0, 1}) {
    ir_.SetInsertPoint(ways[way]);
    results[way] = way == 0 ? usually() : otherwise();
    ways[way] = ir_.GetInsertBlock();
  }
  ir_.SetInsertPoint(newBlock());
  for (BasicBlock *end : ways)
    llvm::IRBuilder<>(end).CreateBr(ir_.GetInsertBlock());
  Values merged;
  for (const auto &[first, second] : llvm::zip(results[0], results[1])) {
    llvm::PHINode *phi = ir_.CreatePHI(first->getType(), 2);
    phi->addIncoming(first, ways[0]);
    phi->addIncoming(second, ways[1]);
    merged.push_back(phi);
  }
  return merged;
}

void Widener::rarely(Value *condition, llvm::function_ref<void()> body) {
  either(
      ir_.CreateNot(condition), [] { return Values(); },
      [&] {
        body();
        return Values();
      });
}

Value *Widener::lowestLane(Value *lanes) {
  return ir_.CreateBinaryIntrinsic(llvm::Intrinsic::cttz, lanes, ir_.getTrue());
}

void Widener::forEachActiveLane(llvm::function_ref<void(Value *)> body) {
  llvm::AllocaInst *left = variable(ir_.getInt32Ty());
  ir_.CreateStore(active(), left);
  BasicBlock *loop = newBlock();
  ir_.CreateBr(loop);
  ir_.SetInsertPoint(loop);
  Value *lanes = read(left);
  body(lowestLane(lanes));
  lanes = ir_.CreateAnd(lanes, ir_.CreateSub(lanes, ir_.getInt32(1)));
  ir_.CreateStore(lanes, left);
  BasicBlock *done = newBlock();
  ir_.CreateCondBr(ir_.CreateIsNull(lanes), done, loop);
  ir_.SetInsertPoint(done);
}

void Widener::poll(llvm::function_ref<Value *()> seen) {
  if (!analysis_.order[place_].inLoop)
    return;
  kernel_.synchronises = kernel_.polls = true;
  Value *left = ir_.CreateSub(read(pollsLeft_), ir_.getInt32(1));
  ir_.CreateStore(left, pollsLeft_);
  rarely(ir_.CreateIsNull(left), [&] {
    ir_.CreateStore(ir_.getInt32(pollsPerCall), pollsLeft_);
    callService(offsetof(WarpServices, poll), {active(), seen()}, true);
    dropPartedLanes();
  });
}

} // namespace opencuda::vgpu::jit
