// Accesses. Patterns.cpp makes those that it can in place; the engine makes the others, and
// for quick code, which must be small, nearly all.
#include "runtime/vgpu/jit/thread/Kernel.h"
#include "runtime/vgpu/jit/warp/Widener.h"

#include <llvm/IR/PatternMatch.h>

namespace opencuda::vgpu::jit {
namespace {

using namespace llvm::PatternMatch;
using Offsets = llvm::ArrayRef<std::int64_t>;

constexpr unsigned maxIndexShift = 5;
constexpr unsigned maxGatherShift = 3;

} // namespace

Value *Widener::sharedWindow() {
  Value *block =
      KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), state(), offsetof(ThreadState, block));
  return KernelBuilder::loadConstant(ir_, ir_.getPtrTy(), block, offsetof(BlockState, shared));
}

Value *Widener::form(Value *lanes, unsigned bytes, unsigned shift) {
  const AccessForm rest = {0, std::uint16_t(bytes), std::uint16_t(shift)};
  return ir_.CreateOr(ir_.CreateZExt(lanes, ir_.getInt64Ty()), std::bit_cast<std::uint64_t>(rest));
}

void Widener::recordAccess(Value *base, Value *offsets, Value *lanes, unsigned bytes,
                           unsigned shift) {
  ir_.CreateStore(base, field(offsetof(WarpState, access.base)), true);
  ir_.CreateStore(offsets, field(offsetof(WarpState, access.offsets)), true);
  ir_.CreateStore(form(lanes, bytes, shift), field(offsetof(WarpState, access.form)), true);
}

/// Abi.h explains the table. Reading it may fault, so that must not move before the record.
Value *Widener::translate(Value *address, unsigned bytes) {
  Value *rotated = ir_.CreateIntrinsic(llvm::Intrinsic::fshr, {address->getType()},
                                       {address, address, ir_.getInt64(regionShift)});
  Value *entry = ir_.CreateGEP(ir_.getInt64Ty(), service(offsetof(WarpServices, regionOffsets)),
                               ir_.CreateAnd(rotated, (std::uint64_t{bytes} << regionBits) - 1));
  return ir_.CreateIntToPtr(ir_.CreateAdd(address, ir_.CreateLoad(ir_.getInt64Ty(), entry, true)),
                            ir_.getPtrTy());
}

Value *Widener::pointerTo(Value *address, unsigned bytes, Value *lanes) {
  if (address->getType()->isIntegerTy(32))
    return ir_.CreatePtrAdd(sharedWindow(), ir_.CreateSExt(address, ir_.getInt64Ty()));
  recordAccess(address, llvm::ConstantPointerNull::get(ir_.getPtrTy()), lanes, bytes);
  return translate(address, bytes);
}

void Widener::checkShared(Instruction &marker) {
  Value *address = marker.getOperand(0);
  const unsigned bytes = constantOperand(marker, 1);
  const Shape shape = analysis_.shapeOf(address);
  Value *doubtful = nullptr;
  if (shape.isAlignedPattern(bytes)) {
    for (unsigned lane = 0; lane < warpSize; lane += shape.groupSize) {
      const auto [least, most] =
          std::ranges::minmax(Offsets(shape.offsets).slice(lane, shape.groupSize));
      Value *lowest = ir_.CreateAdd(baseOf(address, lane), ir_.getInt32(least));
      // The rotation makes a misaligned address a huge one.
      const unsigned shift = std::countr_zero(bytes);
      Value *slot = ir_.CreateOr(ir_.CreateLShr(lowest, shift), ir_.CreateShl(lowest, -shift % 32));
      Value *bad =
          ir_.CreateICmpUGE(slot, ir_.getInt32((sharedWindowBytes - (most - least)) >> shift));
      doubtful = doubtful ? ir_.CreateOr(doubtful, bad) : bad;
    }
  } else if (kernel_.tier == Tier::Quick) {
    doubtful = ir_.getTrue();
  } else {
    Value *all = ir_.CreateSelect(expand(active()), vectorOf(address), splat(ir_.getInt32(0)));
    Value *stray = ir_.CreateAnd(all, splat(ir_.getInt32(~(sharedWindowBytes - bytes))));
    doubtful = ir_.CreateIsNotNull(ir_.CreateOrReduce(stray));
  }
  rarely(doubtful, [&] {
    const bool hasBase = !shape.varies() && shape.groups() == 1;
    callService(offsetof(WarpServices, checkShared),
                {hasBase ? baseOf(address) : ir_.getInt32(0),
                 hasBase ? offsetTable(shape) : scratchWith(vectorOf(address)),
                 form(active(), bytes)},
                true);
  });
}

Widener::Addresses Widener::addressesOf(const Move &move, bool loads) {
  const Shape shape = analysis_.shapeOf(move.address);
  const bool hasBase = shape.groups() == 1 && shape.isWithin(INT32_MAX);
  if (move.isShared()) {
    const bool isNear = hasBase && shape.isWithin(sharedWindowBytes);
    Value *base = pointerTo(isNear ? baseOf(move.address) : ir_.getInt32(0), 0, nullptr);
    Value *offsets = isNear ? offsetVector(shape, ir_.getInt32Ty()) : vectorOf(move.address);
    const bool gathers = loads && move.isOneWord() && kernel_.tier == Tier::Optimised;
    return {base,
            isNear    ? offsetTable(shape)
            : gathers ? nullptr
                      : scratchWith(offsets),
            0, nullptr, offsets};
  }
  if (hasBase)
    return {baseOf(move.address), offsetTable(shape), 0, nullptr,
            shape.isAlignedPattern(move.bytes()) ? offsetVector(shape, ir_.getInt32Ty()) : nullptr};

  // Most often it is an array's address plus a multiple of a 32-bit index.
  Value *base = ir_.getInt64(0);
  Value *rest = move.address;
  for (Value *left = nullptr, *right = nullptr;
       match(rest, m_Add(m_Value(left), m_Value(right)));) {
    if (analysis_.shapeOf(left).isUniform())
      std::swap(left, right);
    if (!analysis_.shapeOf(right).isUniform())
      break;
    base = ir_.CreateAdd(baseOf(right), base);
    rest = left;
  }
  std::uint64_t shift = 0;
  Value *scaled = nullptr;
  if (const llvm::APInt *factor = nullptr; match(rest, m_Mul(m_Value(scaled), m_Power2(factor))))
    shift = factor->logBase2();
  else if (!match(rest, m_Shl(m_Value(scaled), m_ConstantInt(shift))))
    scaled = rest;
  Value *index = nullptr;
  if (!match(scaled, m_ZExtOrSExt(m_Value(index))) || index->getType()->getIntegerBitWidth() > 32 ||
      shift > maxIndexShift)
    return {.anywhere = scratchWith(vectorOf(move.address))};
  const bool isSigned = llvm::isa<llvm::SExtInst>(scaled);
  Value *offsets = ir_.CreateIntCast(vectorOf(index), lanesOf(ir_.getInt32Ty()), isSigned);
  if (!isSigned) {
    constexpr std::uint64_t half = 1U << 31;
    offsets = ir_.CreateXor(offsets, splat(ir_.getInt32(half)));
    base = ir_.CreateAdd(base, ir_.getInt64(half << shift));
  }
  return {base, scratchWith(offsets), unsigned(shift), nullptr,
          1U << shift >= move.bytes() ? offsets : nullptr};
}

Values Widener::moveScattered(const Move &move, llvm::ArrayRef<Value *> vectors, bool rare) {
  const bool loads = vectors.empty();
  const Addresses at = addressesOf(move, loads);
  if (loads && move.isOneWord() && kernel_.tier == Tier::Optimised && at.alignedOffsets &&
      at.shift <= maxGatherShift)
    return gather(move, at);
  Value *data = loads ? scratch(move.element, move.count) : scratchWith(vectors);
  const std::size_t mover = (loads ? offsetof(WarpServices, load) : offsetof(WarpServices, store)) +
                            std::countr_zero(move.elementBytes()) * sizeof(WarpServices::load[0]) +
                            std::countr_zero(move.count) * sizeof(Mover);
  Value *how = form(active(), move.bytes(), at.shift);
  if (at.anywhere)
    callService(offsetof(WarpServices, moveAnywhere), {service(mover), at.anywhere, how, data},
                rare);
  else
    callService(mover, {at.base, at.offsets, how, data}, rare);
  return loads ? readRows(data, move.element, move.count) : Values();
}

void Widener::load(Instruction &marker) {
  const Move move = {marker.getOperand(0), Access::Order(constantOperand(marker, 1)),
                     ir_.getIntNTy(constantOperand(marker, 2)),
                     unsigned(constantOperand(marker, 3))};
  const Shape shape = analysis_.shapeOf(move.address);
  if (results_.contains(&marker) ||
      (kernel_.tier == Tier::Optimised && gatherWithNeighbours(marker, move)))
    return;
  Values results;
  if (shape.isUniform())
    results = loadUniform(move);
  else if (!hasPattern(move, true))
    results = moveScattered(move, {}, false);
  else
    results = either(
        move.isShared() ? ir_.getTrue() : allActive(), [&] { return loadPattern(move); },
        [&] { return moveMasked(move, {}); });
  results_[&marker] = results;
  observe(move.order, [&] {
    Value *lane = lowestLane(active());
    Value *seen =
        shape.isUniform() ? results.front() : ir_.CreateExtractElement(results.front(), lane);
    return digestOf(valueIn(move.address, lane), seen);
  });
}

void Widener::store(Instruction &marker) {
  const Values elements(llvm::drop_begin(llvm::cast<llvm::CallInst>(marker).args(), 2));
  const Move move = {marker.getOperand(0), Access::Order(constantOperand(marker, 1)),
                     llvm::cast<llvm::IntegerType>(elements.front()->getType()),
                     unsigned(elements.size())};
  const Shape shape = analysis_.shapeOf(move.address);
  const auto vectors = [&] {
    return llvm::map_to_vector<8>(elements, [&](Value *element) { return vectorOf(element); });
  };
  const bool inOnePiece = move.order != Access::Weak && move.count > 1;
  if (shape.isUniform() && !inOnePiece) {
    // The highest lane stores last.
    Value *lane = ir_.CreateXor(
        ir_.CreateBinaryIntrinsic(llvm::Intrinsic::ctlz, active(), ir_.getTrue()), 31);
    Value *pointer = pointerTo(baseOf(move.address), move.bytes(), active());
    for (const auto &[i, element] : llvm::enumerate(elements))
      ir_.CreateAlignedStore(valueIn(element, lane),
                             ir_.CreateConstGEP1_64(move.element, pointer, i), llvm::Align(),
                             move.order != Access::Weak);
  } else if (!hasPattern(move, false)) {
    moveScattered(move, vectors(), false);
  } else {
    const auto inPlace = [&] {
      storePattern(move, vectors());
      return Values();
    };
    either(allActive(), inPlace, [&] { return moveMasked(move, vectors()); });
  }
  if (move.order == Access::Lockstep)
    keepInStep();
}

// The lanes take turns. Where they share an address in global memory, the warp locks it just once.
void Widener::update(Instruction &marker) {
  Value *address = marker.getOperand(0);
  llvm::Type *type = marker.getType();
  const unsigned bytes = type->getIntegerBitWidth() / 8;
  const bool isShared = address->getType()->isIntegerTy(32);
  const auto readers =
      llvm::map_to_vector(llvm::drop_begin(llvm::cast<llvm::CallInst>(marker).args(), 3),
                          [&](Value *operand) { return laneReader(operand); });
  const auto change = [&](Value *old, Value *lane) {
    Values arguments = {old};
    for (const auto &reader : readers)
      arguments.push_back(reader(lane));
    return changes_.emplace_back(
        ir_.CreateCall(llvm::cast<llvm::Function>(marker.getOperand(2)), arguments));
  };
  const auto atomically = [&](Value *pointer, llvm::function_ref<Value *(Value *)> replacement) {
    llvm::BasicBlock *attempt = newBlock();
    if (!isShared) {
      ir_.CreateBr(attempt);
      ir_.SetInsertPoint(attempt);
    }
    Value *old = ir_.CreateLoad(type, pointer, true);
    Value *value = replacement(old);
    // The warps of a block take turns on one core, so its shared memory needs no locking.
    if (isShared) {
      ir_.CreateStore(value, pointer, true);
      attempt->eraseFromParent();
      return old;
    }
    constexpr auto ordering = llvm::AtomicOrdering::SequentiallyConsistent;
    Value *outcome =
        ir_.CreateAtomicCmpXchg(pointer, old, value, llvm::Align(bytes), ordering, ordering);
    llvm::BasicBlock *done = newBlock();
    ir_.CreateCondBr(ir_.CreateExtractValue(outcome, 1), done, attempt);
    ir_.SetInsertPoint(done);
    return old;
  };

  if (analysis_.shapeOf(address).isUniform()) {
    llvm::AllocaInst *current = variable(type);
    atomically(pointerTo(baseOf(address), bytes, active()), [&](Value *first) {
      ir_.CreateStore(first, current);
      defineLaneByLane(marker, [&](Value *lane) {
        Value *old = read(current);
        ir_.CreateStore(change(old, lane), current);
        return old;
      });
      return read(current);
    });
  } else {
    const auto addressIn = laneReader(address);
    defineLaneByLane(marker, [&](Value *lane) {
      return atomically(pointerTo(addressIn(lane), bytes, ir_.CreateShl(ir_.getInt32(1), lane)),
                        [&](Value *old) { return change(old, lane); });
    });
  }
  observe(Access::Order(constantOperand(marker, 1)), [&] {
    Value *lane = lowestLane(active());
    return digestOf(valueIn(address, lane), valueIn(&marker, lane));
  });
}

void Widener::copy(Instruction &marker) {
  const auto target = laneReader(marker.getOperand(0));
  const auto source = laneReader(marker.getOperand(1));
  const auto bytes = laneReader(marker.getOperand(2));
  forEachActiveLane([&](Value *lane) {
    Value *lanes = ir_.CreateShl(ir_.getInt32(1), lane);
    Value *from = pointerTo(source(lane), 16, lanes);
    ir_.CreateMemCpy(pointerTo(target(lane), 16, lanes), llvm::Align(), from, llvm::Align(),
                     bytes(lane));
  });
}

} // namespace opencuda::vgpu::jit
