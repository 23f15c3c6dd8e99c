// Finds out how values differ between the lanes of a warp, and where the lanes part.
#pragma once

#include "runtime/vgpu/jit/Abi.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/Sequence.h>
#include <llvm/IR/Instructions.h>

namespace opencuda::vgpu::jit {

using LaneOffsets = std::array<std::int64_t, warpSize>;

/// Unless it varies freely, a value is, in each active lane, the base of that lane's group plus
/// the lane's constant offset. Only the bases are then computed, as scalars.
struct Shape {
  /// How the bases come from those of the operands.
  enum Rule : std::uint8_t {
    Varying,
    /// By the instruction itself.
    OnBases,
    /// The same, and then the bits that the offsets occupy are cleared.
    OnHighBits,
    /// By the instruction, from the value that all lanes of a group have.
    OnGroups,
    /// By an extension, which needs a check that adding the offsets does not wrap.
    Extended,
    /// By the instruction itself, after a check that its operand's base has no offset bits set.
    IfAligned,
  };

  Rule rule = Varying;
  /// A group is 8, 16 or 32 neighbouring lanes.
  unsigned groupSize = warpSize;
  /// Each base has this many low bits that are zero.
  unsigned zeros = 0;
  unsigned offsetBits = 0;
  LaneOffsets offsets = {};

  bool varies() const { return rule == Varying; }
  bool isUniform() const { return !varies() && groupSize == warpSize && offsets == LaneOffsets{}; }
  /// Whether it is the lane's number plus a multiple of 32.
  bool countsLanes() const {
    return !varies() && groupSize == warpSize && 1U << std::min(zeros, 8U) >= warpSize &&
           llvm::equal(offsets, llvm::seq<std::int64_t>(warpSize));
  }
  unsigned groups() const { return warpSize / groupSize; }
  bool isWithin(std::int64_t distance) const {
    return !varies() && llvm::all_of(offsets, [&](std::int64_t offset) {
      return -distance <= offset && offset <= distance;
    });
  }
  /// Whether accesses of that size are close together, and all aligned if one of each group is.
  bool isAlignedPattern(std::int64_t bytes) const {
    return isWithin(sharedWindowBytes / 2) &&
           llvm::all_of(offsets, [&](std::int64_t offset) { return offset % bytes == 0; });
  }
  bool operator==(const Shape &) const = default;
};

/// Places in Analysis::order, ascending.
using Places = llvm::SmallVector<unsigned, 4>;

/// A warp always runs the earliest block that some lanes wait at, so they meet again as soon as
/// they can. A block is followed at once by those that it dominates within its loop, so what it
/// defines is still there for them; and a loop is in one piece.
class Analysis {
public:
  struct Step {
    llvm::BasicBlock *block;
    bool inLoop;
    /// Where other lanes may be waiting while this block runs.
    Places waiting;
    /// Whether lanes may come to it at different times, and so with different values.
    bool joins = false;
  };

  explicit Analysis(llvm::Function &function);

  /// Without the blocks that do nothing but end the thread.
  std::vector<Step> order;

  Shape shapeOf(const llvm::Value *value) const;
  /// Nothing for a block that is not in the order.
  std::optional<unsigned> placeOf(const llvm::BasicBlock *block) const;
  /// Whether the lanes that run the block may leave it by different ways.
  bool diverges(const Step &step) const;
  /// Where lanes may wait once those of `step` have gone to `targets`.
  Places waitingAfter(const Step &step, llvm::ArrayRef<llvm::BasicBlock *> targets) const;

private:
  // Order.cpp
  void findOrder(llvm::Function &function);
  /// Returns whether it has found a new join.
  bool findWaiting();

  // Shapes.cpp
  void findAddresses();
  void findShapes();
  Shape merge(const llvm::PHINode &phi, const Step &step) const;
  Shape derive(const llvm::Instruction &instruction) const;

  llvm::DenseMap<const llvm::BasicBlock *, unsigned> places_;
  llvm::DenseMap<const llvm::Value *, Shape> shapes_;
  /// The values that addresses are computed from.
  llvm::DenseSet<const llvm::Value *> addressParts_;
};

} // namespace opencuda::vgpu::jit
