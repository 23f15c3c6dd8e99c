// Where lanes meet each other, other warps or the engine.
#include "runtime/vgpu/jit/thread/Kernel.h"
#include "runtime/vgpu/jit/warp/Widener.h"

namespace opencuda::vgpu::jit {
namespace {

/// With the state, they fill the registers that arguments travel in.
constexpr unsigned rareArguments = 4;
constexpr unsigned firstInput = collectiveMaskOperand + 1;

/// What a shuffle with constant operands gives each lane if every lane offers its own number.
std::array<std::array<std::uint32_t, 3>, warpSize> tryShuffle(const llvm::Instruction &marker) {
  std::array<std::array<std::uint32_t, 3>, warpSize> words;
  LaneWords pointers;
  for (unsigned lane = 0; lane < warpSize; ++lane) {
    words[lane] = {lane, std::uint32_t(constantOperand(marker, firstInput + 1)),
                   std::uint32_t(constantOperand(marker, firstInput + 2))};
    pointers[lane] = words[lane].data();
  }
  shuffle(pointers, ~Lanes{0}, constantOperand(marker, 1));
  return words;
}

} // namespace

Value *Widener::service(std::size_t offset) {
  Value *table =
      KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), state(), offsetof(WarpState, services));
  return KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), table, offset);
}

void Widener::callService(std::size_t offset, Values arguments, bool rare) {
  Value *callee = service(offset);
  if (rare) {
    arguments.resize(rareArguments, llvm::UndefValue::get(ir_.getInt64Ty()));
    arguments.push_back(std::exchange(callee, service(offsetof(WarpServices, callRarely))));
  }
  arguments.insert(arguments.begin(), state());
  const auto types = llvm::map_to_vector(arguments, [](Value *value) { return value->getType(); });
  llvm::CallInst *call =
      ir_.CreateCall(llvm::FunctionType::get(ir_.getVoidTy(), types, false), callee, arguments);
  call->setDoesNotThrow();
  if (rare)
    call->setCallingConv(llvm::CallingConv::PreserveAll);
}

std::function<Values()> Widener::shortcutFor(Instruction &marker) {
  Value *mask = marker.getOperand(collectiveMaskOperand);
  const auto isConstant = [&](unsigned position) {
    return llvm::isa<llvm::ConstantInt>(marker.getOperand(position));
  };
  switch (markerOf(&marker)) {
  case Marker::Converge:
    return [] { return Values(); };
  case Marker::Ballot:
    return [=, this, &marker] {
      Value *ayes = ir_.CreateBitCast(ir_.CreateIsNotNull(vectorOf(marker.getOperand(firstInput))),
                                      ir_.getInt32Ty());
      if (analysis_.shapeOf(mask).isUniform()) {
        Value *present = ir_.CreateAnd(baseOf(mask), active());
        return Values{ir_.CreateAnd(ayes, present), present};
      }
      Value *present = ir_.CreateAnd(vectorOf(mask), splat(active()));
      return Values{ir_.CreateAnd(splat(ayes), present), present};
    };
  case Marker::Shuffle:
    if (!isConstant(firstInput + 1) || !isConstant(firstInput + 2))
      return nullptr;
    return [this, &marker] {
      llvm::SmallVector<int, warpSize> sources;
      llvm::SmallVector<std::uint32_t, warpSize> inBounds;
      for (const auto &words : tryShuffle(marker)) {
        sources.push_back(int(words[0]));
        inBounds.push_back(words[1]);
      }
      Value *offered = ir_.CreateSelect(expand(active()), vectorOf(marker.getOperand(firstInput)),
                                        splat(ir_.getInt32(0)));
      return Values{ir_.CreateShuffleVector(offered, sources),
                    llvm::ConstantDataVector::get(ir_.getContext(), inBounds)};
    };
  default:
    return nullptr;
  }
}

// One for all lanes, though it seems to vary once the optimiser has merged its loads in a phi.
Value *Widener::functionOf(Instruction &marker) {
  return valueIn(marker.getOperand(0), lowestLane(active()));
}

void Widener::collective(Instruction &marker) {
  kernel_.synchronises = true;
  const auto operands = llvm::cast<llvm::CallInst>(marker).args();
  const unsigned inputs = llvm::range_size(operands) - firstInput;
  const unsigned outputs = constantOperand(marker, 2);
  const std::function<Values()> shortcut = shortcutFor(marker);
  const auto byService = [&] {
    Value *function = functionOf(marker);
    Values vectors;
    for (Value *operand : llvm::drop_begin(operands, collectiveMaskOperand))
      vectors.push_back(vectorOf(operand));
    Value *rows = scratchWith(vectors, 1 + outputs);
    const CollectiveSite site = {std::uint32_t(constantOperand(marker, 1)), inputs, outputs,
                                 std::uint32_t(constantOperand(marker, 3))};
    callService(offsetof(WarpServices, collective),
                {active(), function,
                 constantWords(std::bit_cast<std::array<std::uint32_t, 4>>(site)), rows},
                shortcut != nullptr);
    dropPartedLanes();
    Values results = readRows(ir_.CreateConstGEP1_64(ir_.getInt32Ty(), rows, warpSize),
                              ir_.getInt32Ty(), outputs);
    if (analysis_.shapeOf(&marker).isUniform())
      for (Value *&result : results)
        result = ir_.CreateExtractElement(result, lowestLane(active()));
    return results;
  };
  Values &results = results_[&marker];
  if (!shortcut) {
    results = byService();
    return;
  }
  Value *mask = marker.getOperand(collectiveMaskOperand);
  Value *named = analysis_.shapeOf(mask).isUniform()
                     ? baseOf(mask)
                     : ir_.CreateOrReduce(ir_.CreateSelect(expand(active()), vectorOf(mask),
                                                           splat(ir_.getInt32(0))));
  Value *alive =
      ir_.CreateOr(readField(offsetof(WarpState, live)), readField(offsetof(WarpState, elsewhere)));
  results = either(ir_.CreateICmpEQ(ir_.CreateAnd(named, alive), active()), shortcut, byService);
}

void Widener::barrier(Instruction &marker) {
  kernel_.synchronises = true;
  // The lanes of a warp must agree on these.
  Value *lane = lowestLane(active());
  Values arguments = {active(), valueIn(marker.getOperand(0), lane),
                      valueIn(marker.getOperand(1), lane)};
  if (markerOf(&marker) == Marker::BarrierArrive) {
    arguments.push_back(marker.getOperand(2));
    callService(offsetof(WarpServices, barrierArrive), arguments);
  } else {
    Value *votes =
        ir_.CreateBitCast(ir_.CreateIsNotNull(vectorOf(marker.getOperand(2))), ir_.getInt32Ty());
    arguments.append({votes, marker.getOperand(3)});
    callService(offsetof(WarpServices, barrierSync), arguments);
  }
  dropPartedLanes();
  define(&marker, readField(offsetof(WarpState, answer)));
}

void Widener::activeMask(Instruction &marker) {
  kernel_.synchronises = true;
  const auto byService = [&] {
    callService(offsetof(WarpServices, activeMask), {active(), marker.getOperand(0)}, true);
    dropPartedLanes();
    return Values{readField(offsetof(WarpState, answer))};
  };
  Value *alone = ir_.CreateIsNull(readField(offsetof(WarpState, elsewhere)));
  define(&marker, either(alone, [&] { return Values{active()}; }, byService).front());
}

Value *Widener::digestOf(Value *address, Value *value) {
  return ir_.CreateXor(ir_.CreateShl(ir_.CreateZExt(address, ir_.getInt64Ty()), 16),
                       ir_.CreateZExtOrTrunc(value, ir_.getInt64Ty()));
}

void Widener::keepInStep() {
  kernel_.synchronises = true;
  rarely(ir_.CreateIsNotNull(readField(offsetof(WarpState, elsewhere))),
         [&] { callService(offsetof(WarpServices, yield), {}, true); });
}

void Widener::observe(Access::Order order, llvm::function_ref<Value *()> seen) {
  if (order == Access::Lockstep)
    keepInStep();
  if (order != Access::Weak)
    poll(seen);
}

void Widener::callBuiltin(Instruction &marker) {
  Value *function = functionOf(marker);
  Values pointers;
  for (Value *pointer : llvm::drop_begin(llvm::cast<llvm::CallInst>(marker).args()))
    pointers.push_back(vectorOf(pointer));
  if (pointers.size() > maxBuiltinOperands)
    failure_ = Failure{"it calls a function of the engine that has too many parameters"};
  Value *rows = pointers.empty() ? scratch(ir_.getInt64Ty(), maxBuiltinOperands)
                                 : scratchWith(pointers, maxBuiltinOperands);
  callService(offsetof(WarpServices, callBuiltin), {active(), function, rows});
}

} // namespace opencuda::vgpu::jit
