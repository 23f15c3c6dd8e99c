// The shape of each instruction's result, from those of its operands.
#include "runtime/vgpu/jit/warp/Analysis.h"
#include "runtime/vgpu/jit/warp/Markers.h"

#include <llvm/IR/PatternMatch.h>

#include <numeric>

namespace opencuda::vgpu::jit {
namespace {

using llvm::Instruction;
using Word = std::uint64_t;

constexpr unsigned smallestGroup = 8;
/// Lanes that are further apart would wrap at different times too often.
constexpr std::int64_t maxExtendedOffset = 1 << 20;

Shape uniform(unsigned zeros = 0) { return {.rule = Shape::OnBases, .zeros = zeros}; }

unsigned widthOf(const llvm::Value *value) { return value->getType()->getScalarSizeInBits(); }

Word offsetUnion(const Shape &shape) {
  return std::reduce(shape.offsets.begin(), shape.offsets.end(), Word{0}, std::bit_or<Word>());
}

/// The low bits that the offsets occupy.
unsigned spanOf(const Shape &shape) { return std::bit_width(offsetUnion(shape)); }

/// Whether adding the offsets to a base only sets bits, and leaves its sign.
bool fits(const Shape &shape, unsigned width) {
  return spanOf(shape) <= std::min(shape.zeros, width - 1);
}

/// The largest groups whose lanes all have one value; perhaps too small to be of use.
unsigned equalGroupSize(const Shape &shape) {
  unsigned size = shape.groupSize;
  for (unsigned lane = 1; lane < warpSize; ++lane)
    if (shape.offsets[lane] != shape.offsets[lane - 1])
      size = std::min(size, lane & -lane);
  return size;
}

/// The low zero bits of a result, from those of the operands.
unsigned zerosOf(const Instruction &instruction, llvm::ArrayRef<unsigned> zeros) {
  const auto *amount = llvm::dyn_cast<llvm::ConstantInt>(
      instruction.isShift() ? instruction.getOperand(1) : &instruction);
  const unsigned shift = amount ? amount->getLimitedValue(64) : 0;
  switch (instruction.getOpcode()) {
  case Instruction::Add:
  case Instruction::Sub:
  case Instruction::Or:
  case Instruction::Xor:
    return std::min(zeros[0], zeros[1]);
  case Instruction::And:
    return std::max(zeros[0], zeros[1]);
  case Instruction::Mul:
    return std::min(zeros[0] + zeros[1], 64U);
  case Instruction::Shl:
    return std::min(zeros[0] + shift, 64U);
  case Instruction::LShr:
  case Instruction::AShr:
    return amount ? zeros[0] - std::min(zeros[0], shift) : 0;
  case Instruction::Trunc:
  case Instruction::ZExt:
  case Instruction::SExt:
    return zeros[0];
  case Instruction::Select:
    return std::min(zeros[1], zeros[2]);
  default:
    return 0;
  }
}

/// A signed division by a power of two first adds to a negative dividend, so as to round up.
const llvm::Value *signedDividendOf(const Instruction &instruction) {
  using namespace llvm::PatternMatch;
  const llvm::Value *x = nullptr;
  const auto biased =
      m_Add(m_Value(x), m_LShr(m_AShr(m_Deferred(x), m_SpecificInt(31)), m_ConstantInt()));
  const bool found = match(&instruction, m_AShr(biased, m_ConstantInt())) ||
                     match(&instruction, m_And(biased, m_NegatedPower2()));
  return found && widthOf(x) == 32 ? x : nullptr;
}

/// Applies the rules to one instruction, none of whose operands varies freely.
class Derivation {
public:
  Derivation(const Instruction &instruction, llvm::ArrayRef<Shape> operands, bool inAddress)
      : instruction_(instruction), in_(operands), inAddress_(inAddress) {}

  Shape result() {
    if (llvm::all_of(in_, [](const Shape &shape) { return shape.isUniform(); }))
      return combine(Shape::OnBases, [](unsigned) { return 0; });
    const auto isOrdinary = [](const llvm::Value *value) {
      return value->getType()->isIntegerTy() && widthOf(value) <= 64;
    };
    if (!isOrdinary(&instruction_) || !llvm::all_of(instruction_.operand_values(), isOrdinary))
      return {};
    const Shape shape = withOffsets();
    return shape.varies() ? byGroups() : shape;
  }

private:
  std::optional<Word> constantAt(unsigned position) const {
    const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(instruction_.getOperand(position));
    return constant ? std::optional(constant->getZExtValue()) : std::nullopt;
  }

  Word at(unsigned position, unsigned lane) const { return in_[position].offsets[lane]; }

  Shape combine(Shape::Rule rule, llvm::function_ref<Word(unsigned lane)> offset) const {
    Shape shape{.rule = rule};
    llvm::SmallVector<unsigned, 3> zeros;
    for (const Shape &operand : in_) {
      shape.groupSize = std::min(shape.groupSize, operand.groupSize);
      zeros.push_back(operand.zeros);
    }
    shape.zeros = zerosOf(instruction_, zeros);
    for (unsigned lane = 0; lane < warpSize; ++lane)
      shape.offsets[lane] =
          llvm::SignExtend64(offset(lane), std::clamp(widthOf(&instruction_), 1U, 64U));
    return shape;
  }

  Shape scaled(unsigned position, Word factor) const {
    return combine(Shape::OnBases, [&](unsigned lane) { return at(position, lane) * factor; });
  }

  Shape withOffsets() const {
    const unsigned width = widthOf(instruction_.getOperand(0));
    if (llvm::isa<llvm::ICmpInst>(instruction_))
      return comparison(width);
    if (widthOf(&instruction_) == 1)
      return {};
    const std::optional<Word> right = in_.size() == 2 ? constantAt(1) : std::nullopt;
    switch (instruction_.getOpcode()) {
    case Instruction::Add:
      return combine(Shape::OnBases, [&](unsigned lane) { return at(0, lane) + at(1, lane); });
    case Instruction::Sub:
      return combine(Shape::OnBases, [&](unsigned lane) { return at(0, lane) - at(1, lane); });
    case Instruction::Mul:
      return right ? scaled(0, *right) : constantAt(0) ? scaled(1, *constantAt(0)) : Shape{};
    case Instruction::Shl:
      return right && *right < width ? scaled(0, Word{1} << *right) : Shape{};
    case Instruction::LShr:
    case Instruction::AShr:
      if (!right || *right >= width || !fits(in_[0], width))
        return {};
      return combine(Shape::OnBases, [&](unsigned lane) { return at(0, lane) >> *right; });
    case Instruction::And:
    case Instruction::Or:
    case Instruction::Xor:
      return logic(width);
    case Instruction::Trunc:
      return scaled(0, 1);
    case Instruction::ZExt:
    case Instruction::SExt:
      return extension(width);
    case Instruction::Select:
      return in_[0].isUniform() && in_[1].offsets == in_[2].offsets ? scaled(1, 1) : Shape{};
    default:
      return {};
    }
  }

  /// The offsets and the bases take up different bits, so each can be treated alone.
  Shape logic(unsigned width) const {
    const unsigned bits = std::max(spanOf(in_[0]), spanOf(in_[1]));
    if (bits >= width)
      return {};
    const Word low = llvm::maskTrailingOnes<Word>(bits);
    for (const unsigned position : {0, 1})
      if (!constantAt(position) && in_[position].zeros < bits)
        return {};
    Shape shape = combine(Shape::OnHighBits, [&](unsigned lane) {
      const Word a = constantAt(0).value_or(at(0, lane)), b = constantAt(1).value_or(at(1, lane));
      const unsigned opcode = instruction_.getOpcode();
      return low & (opcode == Instruction::And ? a & b : opcode == Instruction::Or ? a | b : a ^ b);
    });
    shape.offsetBits = bits;
    const std::optional<Word> mask =
        instruction_.getOpcode() == Instruction::And ? constantAt(1) : std::nullopt;
    shape.zeros =
        std::max({shape.zeros, bits, mask ? unsigned(std::countr_zero(*mask & ~low)) : 0});
    return shape;
  }

  Shape extension(unsigned width) const {
    if (fits(in_[0], width))
      return scaled(0, 1);
    const auto isNear = [](std::int64_t offset) { return std::abs(offset) <= maxExtendedOffset; };
    if (!inAddress_ || width != 32 || widthOf(&instruction_) != 64 ||
        !llvm::all_of(in_[0].offsets, isNear))
      return {};
    Shape shape = scaled(0, 1);
    shape.rule = Shape::Extended;
    shape.zeros = std::min(shape.zeros, width);
    return shape;
  }

  /// As in `tid < 64`: all lanes are on one side of a bound that is aligned as their base is.
  Shape comparison(unsigned width) const {
    const auto predicate = llvm::cast<llvm::ICmpInst>(instruction_).getPredicate();
    if (llvm::ICmpInst::isEquality(predicate) || in_[0].groupSize < warpSize ||
        !fits(in_[0], width) || !in_[1].isUniform())
      return {};
    unsigned zeros = in_[1].zeros;
    if (llvm::ICmpInst::isGT(predicate) || llvm::ICmpInst::isLE(predicate))
      zeros = std::countr_one(constantAt(1).value_or(0));
    return zeros >= spanOf(in_[0]) ? uniform() : Shape{};
  }

  Shape byGroups() const {
    Shape shape{.rule = Shape::OnGroups};
    llvm::SmallVector<unsigned, 3> zeros;
    for (const Shape &operand : in_) {
      shape.groupSize = std::min(shape.groupSize, equalGroupSize(operand));
      zeros.push_back(std::min<unsigned>(operand.zeros, std::countr_zero(offsetUnion(operand))));
    }
    shape.zeros = zerosOf(instruction_, zeros);
    if (shape.groupSize == warpSize)
      return shape;
    // A group that is not active may hold anything, a divisor of zero too.
    const bool isSafe =
        !llvm::isa<llvm::CallInst>(instruction_) && (!instruction_.isIntDivRem() || constantAt(1));
    const bool pays = inAddress_ && shape.groupSize >= smallestGroup && widthOf(&instruction_) > 1;
    return isSafe && pays ? shape : Shape{};
  }

  const Instruction &instruction_;
  llvm::ArrayRef<Shape> in_;
  const bool inAddress_;
};

} // namespace

Shape Analysis::shapeOf(const llvm::Value *value) const {
  if (llvm::isa<Instruction>(value))
    return shapes_.lookup(value);
  const auto *constant = llvm::dyn_cast<llvm::ConstantInt>(value);
  return uniform(!constant ? 0 : constant->isZero() ? 64 : constant->getValue().countr_zero());
}

void Analysis::findAddresses() {
  std::vector<const llvm::Value *> pending;
  for (const Step &step : order)
    for (const Instruction &instruction : *step.block)
      if (llvm::is_contained({Marker::Load, Marker::Store, Marker::Update}, markerOf(&instruction)))
        pending.push_back(instruction.getOperand(0));
  while (!pending.empty()) {
    const auto *part = llvm::dyn_cast<Instruction>(pending.back());
    pending.pop_back();
    if (part && markerOf(part) == Marker::None && addressParts_.insert(part).second)
      llvm::append_range(pending, part->operand_values());
  }
}

void Analysis::findShapes() {
  shapes_.clear();
  for (bool changed = true; std::exchange(changed, false);)
    for (const Step &step : order)
      for (const Instruction &instruction : *step.block) {
        const auto *phi = llvm::dyn_cast<llvm::PHINode>(&instruction);
        const Shape shape = phi ? merge(*phi, step) : derive(instruction);
        const auto [known, added] = shapes_.try_emplace(&instruction, shape);
        changed |= phi && (added || std::exchange(known->second, shape) != shape);
        known->second = shape;
      }
}

Shape Analysis::merge(const llvm::PHINode &phi, const Step &step) const {
  if (step.joins)
    return {};
  std::optional<Shape> merged;
  // With its own earlier shape, so that the search ends.
  llvm::SmallVector<const llvm::Value *, 4> sources(phi.incoming_values());
  sources.push_back(&phi);
  for (const llvm::Value *source : sources) {
    if (llvm::isa<Instruction>(source) && !shapes_.contains(source))
      continue;
    const Shape shape = shapeOf(source);
    if (shape.varies() || (merged && merged->offsets != shape.offsets))
      return {};
    const Shape &before = merged ? *merged : shape;
    merged = Shape{.rule = Shape::OnBases,
                   .groupSize = std::min(before.groupSize, shape.groupSize),
                   .zeros = std::min(before.zeros, shape.zeros),
                   .offsets = shape.offsets};
  }
  return merged.value_or(Shape{});
}

Shape Analysis::derive(const Instruction &instruction) const {
  const auto uniformLike = [&](unsigned position) {
    return shapeOf(instruction.getOperand(position)).isUniform() ? uniform() : Shape{};
  };
  switch (markerOf(&instruction)) {
  case Marker::None:
    break;
  case Marker::Lane: {
    Shape shape = uniform(64);
    std::iota(shape.offsets.begin(), shape.offsets.end(), 0);
    return shape;
  }
  case Marker::Load:
  case Marker::Result:
    return uniformLike(0);
  case Marker::Ballot:
    return uniformLike(collectiveMaskOperand);
  case Marker::BarrierSync:
  case Marker::ActiveMask:
    return uniform();
  default:
    return {};
  }
  llvm::SmallVector<Shape, 3> operands;
  for (const llvm::Value *operand : instruction.operand_values())
    if (operands.emplace_back(shapeOf(operand)).varies())
      return {};
  const bool inAddress = addressParts_.contains(&instruction);
  if (const llvm::Value *dividend = signedDividendOf(instruction)) {
    // It is hardly ever negative, and then nothing is added to it.
    const Shape plain = shapeOf(dividend);
    if (plain.groupSize == warpSize && !plain.isUniform() && fits(plain, 32)) {
      operands[0].zeros = plain.zeros;
      Shape shape = Derivation(instruction, operands, inAddress).result();
      if (shape.rule == Shape::OnBases || shape.rule == Shape::OnHighBits)
        return {Shape::IfAligned, warpSize, 0, spanOf(plain), shape.offsets};
      return {};
    }
  }
  return Derivation(instruction, operands, inAddress).result();
}

} // namespace opencuda::vgpu::jit
