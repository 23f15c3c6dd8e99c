// Accesses that are made in place, with whole vectors.
#include "runtime/vgpu/jit/warp/Widener.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicsX86.h>

namespace opencuda::vgpu::jit {
namespace {

using Offsets = llvm::ArrayRef<std::int64_t>;

/// The lanes that are loaded or stored together, unless a whole group is contiguous.
constexpr unsigned pieceLanes = 8;
/// In elements. Picking from more takes too many shuffles.
constexpr unsigned maxPieceSpan = 32;

bool isContiguous(Offsets offsets, std::int64_t bytes) {
  return std::ranges::adjacent_find(offsets, [&](std::int64_t left, std::int64_t right) {
           return right != left + bytes;
         }) == offsets.end();
}

/// Calls `visit(first lane, offsets)` for each piece.
template <typename Visit>
void forEachPiece(const Shape &shape, unsigned bytes, unsigned count, Visit visit) {
  const Offsets offsets = shape.offsets;
  bool wholeGroups = count == 1;
  for (unsigned lane = 0; lane < warpSize; lane += shape.groupSize)
    wholeGroups &= isContiguous(offsets.slice(lane, shape.groupSize), bytes);
  const unsigned size = wholeGroups ? shape.groupSize : pieceLanes;
  for (unsigned lane = 0; lane < warpSize; lane += size)
    visit(lane, offsets.slice(lane, size));
}

template <typename Test>
bool allPieces(const Shape &shape, unsigned bytes, unsigned count, Test test) {
  bool all = shape.isAlignedPattern(bytes);
  forEachPiece(shape, bytes, count, [&](unsigned, Offsets piece) { all = all && test(piece); });
  return all;
}

Value *offsetBy(llvm::IRBuilder<> &ir, Value *pointer, std::int64_t bytes) {
  return bytes ? ir.CreatePtrAdd(pointer, ir.getInt64(bytes)) : pointer;
}

Value *concatenate(llvm::IRBuilder<> &ir, llvm::ArrayRef<Value *> vectors) {
  return vectors.size() == 1 ? vectors.front() : llvm::concatenateVectors(ir, vectors);
}

Value *slice(llvm::IRBuilder<> &ir, Value *vector, unsigned first, unsigned count) {
  return ir.CreateShuffleVector(vector, llvm::createSequentialMask(first, count, 0));
}

/// Four vectors of eight words are two squares side by side. This transposes each.
Values transposeSquares(llvm::IRBuilder<> &ir, const Values &rows) {
  constexpr int words[2][8] = {{0, 8, 1, 9, 4, 12, 5, 13}, {2, 10, 3, 11, 6, 14, 7, 15}};
  constexpr int pairs[2][8] = {{0, 1, 8, 9, 4, 5, 12, 13}, {2, 3, 10, 11, 6, 7, 14, 15}};
  Values columns;
  for (const auto &half : words) {
    Value *upper = ir.CreateShuffleVector(rows[0], rows[1], half);
    Value *lower = ir.CreateShuffleVector(rows[2], rows[3], half);
    for (const auto &pair : pairs)
      columns.push_back(ir.CreateShuffleVector(upper, lower, pair));
  }
  return columns;
}

/// From each lane's vector of four words to four vectors of all lanes.
Values loadFourWords(llvm::IRBuilder<> &ir, llvm::function_ref<Value *(unsigned lane)> wordsOf) {
  Values pieces[4];
  for (unsigned first = 0; first < warpSize; first += pieceLanes) {
    Values rows;
    for (unsigned lane = first; lane < first + 4; ++lane)
      rows.push_back(concatenate(ir, {wordsOf(lane), wordsOf(lane + 4)}));
    for (const auto &[piece, column] : llvm::zip(pieces, transposeSquares(ir, rows)))
      piece.push_back(column);
  }
  return llvm::map_to_vector<8>(pieces, [&](const Values &word) { return concatenate(ir, word); });
}

} // namespace

bool Widener::hasPattern(const Move &move, bool loads) {
  if ((move.order != Access::Weak && move.count > 1) ||
      (kernel_.tier == Tier::Quick && !(loads && move.isShared() && move.count == 1)))
    return false;
  return allPieces(analysis_.shapeOf(move.address), move.bytes(), move.count, [&](Offsets piece) {
    const auto [least, most] = std::ranges::minmax(piece);
    return move.isFourWords() ||
           (loads ? (most - least) / move.elementBytes() + move.count <= maxPieceSpan
                  : isContiguous(piece, move.bytes()));
  });
}

Values Widener::groupPointers(const Move &move) {
  const Shape shape = analysis_.shapeOf(move.address);
  const auto [root, constant] = splitConstant(move.address);
  Values pointers;
  for (unsigned lane = 0; lane < warpSize; lane += shape.groupSize) {
    Value *group = ir_.getInt32(llvm::maskTrailingOnes<Lanes>(shape.groupSize) << lane);
    if (move.isShared()) {
      // With the constant apart, neighbouring accesses share the rest.
      const bool splits = analysis_.shapeOf(root).offsets == shape.offsets;
      Value *base = baseOf(splits ? root : move.address, lane);
      if (shape.groups() > 1)
        base = ir_.CreateSelect(ir_.CreateIsNull(ir_.CreateAnd(active(), group)), ir_.getInt32(0),
                                base);
      pointers.push_back(
          offsetBy(ir_, pointerTo(base, move.bytes(), group), splits ? constant : 0));
      continue;
    }
    Value *base = baseOf(move.address, lane);
    recordAccess(base, offsetTable(shape), group, move.bytes());
    const std::int64_t first = shape.offsets[lane];
    Value *address = first ? ir_.CreateAdd(base, ir_.getInt64(first)) : base;
    pointers.push_back(offsetBy(ir_, translate(address, move.bytes()), -first));
  }
  return pointers;
}

Values Widener::loadUniform(const Move &move) {
  Value *pointer = move.isShared() ? groupPointers(move).front()
                                   : pointerTo(baseOf(move.address), move.bytes(), active());
  // A coherent vector moves in one piece.
  const bool whole = move.order != Access::Weak;
  Value *all = whole ? ir_.CreateAlignedLoad(llvm::FixedVectorType::get(move.element, move.count),
                                             pointer, llvm::Align(), true)
                     : nullptr;
  Values elements;
  for (unsigned i = 0; i < move.count; ++i)
    elements.push_back(
        whole ? ir_.CreateExtractElement(all, i)
              : ir_.CreateAlignedLoad(move.element, offsetBy(ir_, pointer, i * move.elementBytes()),
                                      llvm::Align()));
  return elements;
}

Values Widener::loadPattern(const Move &move) {
  const Shape shape = analysis_.shapeOf(move.address);
  const Values pointers = groupPointers(move);
  if (move.isFourWords() && !allPieces(shape, move.bytes(), move.count,
                                       [](Offsets piece) { return llvm::all_equal(piece); }))
    return loadFourWords(ir_, [&](unsigned lane) {
      Value *pointer = offsetBy(ir_, pointers[lane / shape.groupSize], shape.offsets[lane]);
      return ir_.CreateAlignedLoad(llvm::FixedVectorType::get(move.element, 4), pointer,
                                   llvm::Align());
    });
  const std::int64_t size = move.elementBytes();
  llvm::SmallVector<Values, 4> pieces(move.count);
  forEachPiece(shape, move.bytes(), move.count, [&](unsigned lane, Offsets offsets) {
    const auto [least, most] = std::ranges::minmax(offsets);
    const auto loadAt = [&](std::int64_t offset, llvm::Type *type) {
      return ir_.CreateAlignedLoad(type, offsetBy(ir_, pointers[lane / shape.groupSize], offset),
                                   llvm::Align(), move.order != Access::Weak);
    };
    if (least == most) {
      for (unsigned i = 0; i < move.count; ++i)
        pieces[i].push_back(
            ir_.CreateVectorSplat(offsets.size(), loadAt(least + i * size, move.element)));
      return;
    }
    unsigned span = (most - least) / size + move.count;
    if (move.isShared())
      span = llvm::PowerOf2Ceil(span);
    Value *all = loadAt(least, llvm::FixedVectorType::get(move.element, span));
    for (unsigned i = 0; i < move.count; ++i)
      pieces[i].push_back(
          ir_.CreateShuffleVector(all, llvm::map_to_vector(offsets, [&](std::int64_t offset) {
                                    return int((offset - least) / size + i);
                                  })));
  });
  Values vectors;
  for (const Values &element : pieces)
    vectors.push_back(concatenate(ir_, element));
  return vectors;
}

void Widener::storePattern(const Move &move, llvm::ArrayRef<Value *> vectors) {
  const Shape shape = analysis_.shapeOf(move.address);
  const Values pointers = groupPointers(move);
  forEachPiece(shape, move.bytes(), move.count, [&](unsigned lane, Offsets offsets) {
    Values parts;
    for (Value *vector : vectors)
      parts.push_back(slice(ir_, vector, lane, offsets.size()));
    if (move.isFourWords()) {
      const Values rows = transposeSquares(ir_, parts);
      for (const auto &[i, offset] : llvm::enumerate(offsets))
        ir_.CreateAlignedStore(slice(ir_, rows[i % 4], i / 4 * 4, 4),
                               offsetBy(ir_, pointers[lane / shape.groupSize], offset),
                               llvm::Align());
      return;
    }
    Value *all = ir_.CreateShuffleVector(concatenate(ir_, parts),
                                         llvm::createInterleaveMask(offsets.size(), move.count));
    ir_.CreateAlignedStore(all, offsetBy(ir_, pointers[lane / shape.groupSize], offsets.front()),
                           llvm::Align(), move.order != Access::Weak);
  });
}

Values Widener::moveMasked(const Move &move, llvm::ArrayRef<Value *> vectors) {
  const Shape shape = analysis_.shapeOf(move.address);
  if (move.count > 1 || move.bytes() < 4 || shape.groups() > 1 ||
      !isContiguous(shape.offsets, move.bytes()))
    return moveScattered(move, vectors, true);
  llvm::Type *type = lanesOf(move.element);
  Value *mask = expand(active());
  if (move.isShared()) {
    // No other core has the block's shared memory, and a masked store may be slow.
    Value *pointer = offsetBy(ir_, groupPointers(move).front(), shape.offsets[0]);
    Value *old = ir_.CreateAlignedLoad(type, pointer, llvm::Align());
    ir_.CreateAlignedStore(ir_.CreateSelect(mask, vectors.front(), old), pointer, llvm::Align());
    return {};
  }
  Value *base = baseOf(move.address);
  recordAccess(base, offsetTable(shape), active(), move.bytes());
  Value *skipped = ir_.CreateMul(ir_.CreateZExt(lowestLane(active()), ir_.getInt64Ty()),
                                 ir_.getInt64(move.bytes()));
  Value *first = ir_.CreateAdd(ir_.CreateAdd(base, ir_.getInt64(shape.offsets[0])), skipped);
  Value *pointer = ir_.CreatePtrAdd(translate(first, move.bytes()), ir_.CreateNeg(skipped));
  if (vectors.empty())
    return {ir_.CreateMaskedLoad(type, pointer, llvm::Align(), mask,
                                 llvm::Constant::getNullValue(type))};
  ir_.CreateMaskedStore(vectors.front(), pointer, llvm::Align(), mask);
  return {};
}

std::pair<Value *, Value *> Widener::gatherOrigin(const Move &move, const Addresses &at) {
  recordAccess(at.base, at.offsets, active(), move.bytes(), at.shift);
  Value *offset =
      ir_.CreateLoad(move.element, ir_.CreateGEP(move.element, at.offsets, lowestLane(active())));
  Value *distance = ir_.CreateShl(ir_.CreateSExt(offset, ir_.getInt64Ty()), at.shift);
  Value *first = translate(ir_.CreateAdd(at.base, distance), move.bytes());
  return {ir_.CreatePtrAdd(first, ir_.CreateNeg(distance)), offset};
}

// An unrolled loop in which each lane walks an array of its own has them.
bool Widener::gatherWithNeighbours(Instruction &marker, const Move &move) {
  if (!move.isOneWord() || move.order != Access::Weak || move.isShared() ||
      !analysis_.shapeOf(move.address).varies())
    return false;
  const auto [root, start] = splitConstant(move.address);
  Values loads = {&marker};
  for (Instruction *next = marker.getNextNode(); next && loads.size() < 4;
       next = next->getNextNode()) {
    const Marker kind = markerOf(next);
    const bool isPlainLoad = kind == Marker::Load && constantOperand(*next, 1) == Access::Weak;
    if (!isPlainLoad && kind != Marker::Result && next->mayHaveSideEffects())
      break;
    if (isPlainLoad && constantOperand(*next, 2) == 32 && constantOperand(*next, 3) == 1 &&
        splitConstant(next->getOperand(0)) ==
            std::pair(root, start + 4 * std::int64_t(loads.size())))
      loads.push_back(next);
  }
  const Addresses at = loads.size() == 4 ? addressesOf(move, true) : Addresses{};
  if (!at.alignedOffsets)
    return false;

  const auto [origin, firstOffset] = gatherOrigin(move, at);
  // A lane that is not active repeats one that is.
  Value *offsets =
      scratchWith(ir_.CreateSelect(expand(active()), at.alignedOffsets, splat(firstOffset)));
  const auto wordsOf = [&](unsigned lane) -> Value * {
    Value *offset =
        ir_.CreateLoad(move.element, ir_.CreateConstGEP1_64(move.element, offsets, lane), true);
    Value *distance = ir_.CreateShl(ir_.CreateSExt(offset, ir_.getInt64Ty()), at.shift);
    return ir_.CreateAlignedLoad(llvm::FixedVectorType::get(move.element, 4),
                                 ir_.CreatePtrAdd(origin, distance), llvm::Align());
  };
  for (const auto &[load, vector] : llvm::zip(loads, loadFourWords(ir_, wordsOf)))
    results_[load] = {vector};
  return true;
}

// LLVM's own gather would become a branch for each lane.
Values Widener::gather(const Move &move, const Addresses &at) {
  Value *origin = move.isShared() ? at.base : gatherOrigin(move, at).first;
  Value *mask = ir_.CreateSExt(expand(active()), lanesOf(move.element));
  Values pieces;
  for (unsigned lane = 0; lane < warpSize; lane += pieceLanes) {
    Value *offsets = slice(ir_, at.alignedOffsets, lane, pieceLanes);
    pieces.push_back(
        ir_.CreateIntrinsic(llvm::Intrinsic::x86_avx2_gather_d_d_256,
                            {llvm::Constant::getNullValue(offsets->getType()), origin, offsets,
                             slice(ir_, mask, lane, pieceLanes), ir_.getInt8(1 << at.shift)}));
  }
  return {concatenate(ir_, pieces)};
}

} // namespace opencuda::vgpu::jit
