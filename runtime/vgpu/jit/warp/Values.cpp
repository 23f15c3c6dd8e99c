// Arithmetic: on bases where the shape allows, else on vectors, and lane by lane as a last resort.
#include "runtime/vgpu/jit/warp/Widener.h"

#include <llvm/Analysis/VectorUtils.h>
#include <llvm/IR/IntrinsicInst.h>

#include <cmath>

namespace opencuda::vgpu::jit {
namespace {

namespace Intrinsic = llvm::Intrinsic;
using llvm::Instruction;

constexpr llvm::Align scratchAlign = llvm::Align::Constant<32>();

unsigned widthOf(const Value *value) { return value->getType()->getScalarSizeInBits(); }
bool isPredicate(const Value *value) { return value->getType()->isIntegerTy(1); }

Intrinsic::ID intrinsicOf(const Instruction &instruction) {
  const auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

bool isSaturatingConversion(const Instruction &instruction) {
  return llvm::is_contained({Intrinsic::fptosi_sat, Intrinsic::fptoui_sat},
                            intrinsicOf(instruction));
}

bool isElementwise(const Instruction &instruction) {
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::CastInst,
                   llvm::SelectInst, llvm::FreezeInst>(instruction) ||
         llvm::isTriviallyVectorizable(intrinsicOf(instruction));
}

/// For these, LLVM would write 32 copies of the scalar code.
bool lacksVectorForm(const Instruction &instruction) {
  unsigned widest = widthOf(&instruction);
  for (const Value *operand : instruction.operand_values())
    widest = std::max(widest, widthOf(operand));
  if (llvm::isa<llvm::SIToFPInst, llvm::UIToFPInst>(instruction))
    return widthOf(instruction.getOperand(0)) > 32;
  if (instruction.isIntDivRem() || isSaturatingConversion(instruction))
    return widthOf(&instruction) > 32;
  return widest > 64 || !isElementwise(instruction);
}

/// Exact up to 32 bits, and it cannot trap in a lane that is not active.
Value *divideAsDoubles(llvm::IRBuilder<> &ir, unsigned opcode, Value *a, Value *b) {
  const bool isSigned = opcode == Instruction::SDiv || opcode == Instruction::SRem;
  llvm::Type *doubles = a->getType()->getWithNewType(ir.getDoubleTy());
  const auto convert = isSigned ? Instruction::SIToFP : Instruction::UIToFP;
  Value *ratio =
      ir.CreateFDiv(ir.CreateCast(convert, a, doubles), ir.CreateCast(convert, b, doubles));
  Value *quotient = ir.CreateFreeze(
      ir.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, ratio, a->getType()));
  if (opcode == Instruction::SDiv || opcode == Instruction::UDiv)
    return quotient;
  return ir.CreateSub(a, ir.CreateMul(quotient, b));
}

Value *convertSaturating(llvm::IRBuilder<> &ir, Value *value, llvm::Type *type, bool isSigned) {
  const unsigned bits = type->getScalarSizeInBits();
  const double beyond = std::ldexp(1, int(bits - isSigned));
  const auto number = [&](double x) { return llvm::ConstantFP::get(value->getType(), x); };
  Value *lowest = number(isSigned ? -beyond : 0);
  value = ir.CreateSelect(ir.CreateFCmpORD(value, value), value, number(0));
  value = ir.CreateSelect(ir.CreateFCmpOGT(value, lowest), value, lowest);
  return ir.CreateSelect(
      ir.CreateFCmpOLT(value, number(beyond)),
      ir.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, value, type),
      llvm::ConstantInt::get(type, std::uint64_t(beyond) - 1));
}

} // namespace

void Widener::compute(Instruction &instruction) {
  if (llvm::isa<llvm::AssumeInst>(instruction))
    return;
  const Shape shape = analysis_.shapeOf(&instruction);
  const bool isHostCall = llvm::isa<llvm::CallInst>(instruction) && !intrinsicOf(instruction);
  const bool onlyReads =
      llvm::isa<llvm::LoadInst, llvm::GetElementPtrInst, llvm::FenceInst>(instruction);
  if (!isElementwise(instruction) && !isHostCall && !(onlyReads && shape.isUniform()))
    failure_ = Failure{intrinsicOf(instruction) == Intrinsic::stacksave ||
                               intrinsicOf(instruction) == Intrinsic::stackrestore
                           ? "it uses alloca"
                           : std::string("it needs LLVM's '") + instruction.getOpcodeName() + "'"};
  if (failure_)
    return;
  if (!shape.varies())
    computeBases(instruction, shape);
  else if (lacksVectorForm(instruction))
    computeLaneByLane(instruction);
  else if (isPredicate(&instruction) && instruction.isBitwiseLogicOp())
    computePredicate(instruction);
  else if (Value *bits = compareAsRun(instruction))
    values_[&instruction] = {.vector = computeVector(instruction), .bits = bits};
  else
    define(&instruction, computeVector(instruction));
}

Value *Widener::cloneWith(Instruction &instruction, llvm::ArrayRef<Value *> operands,
                          llvm::Type *type) {
  Instruction *copy = instruction.clone();
  copy->mutateType(type);
  // What holds in the active lanes need not hold in the others.
  copy->dropPoisonGeneratingAnnotations();
  for (const auto &[use, operand] : llvm::zip(copy->operands(), operands))
    use.set(operand);
  return ir_.Insert(copy);
}

void Widener::computeBases(Instruction &instruction, const Shape &shape) {
  Wide wide;
  for (unsigned lane = 0; lane < warpSize; lane += shape.groupSize) {
    if (shape.rule == Shape::Extended) {
      wide.bases.push_back(extendBase(instruction, shape, lane));
      continue;
    }
    Values operands;
    for (Value *operand : instruction.operand_values()) {
      Value *base = baseOf(operand, lane);
      const std::int64_t offset = analysis_.shapeOf(operand).offsets[lane];
      if (shape.rule == Shape::OnGroups && offset != 0)
        base = ir_.CreateAdd(base, llvm::ConstantInt::getSigned(base->getType(), offset));
      operands.push_back(base);
    }
    Value *base = cloneWith(instruction, operands, instruction.getType());
    if (shape.rule == Shape::OnHighBits)
      base = ir_.CreateAnd(base, llvm::APInt::getBitsSetFrom(widthOf(base), shape.offsetBits));
    wide.bases.push_back(shape.rule == Shape::IfAligned ? confirmBase(instruction, shape, base)
                                                        : base);
  }
  values_[&instruction] = wide;
}

Value *Widener::confirmBase(Instruction &instruction, const Shape &shape, Value *base) {
  const auto byService = [&] {
    Value *bases = ir_.CreateSub(computeVector(instruction), offsetVector(shape, base->getType()));
    callService(offsetof(WarpServices, agree), {active(), scratchWith(bases)}, true);
    dropPartedLanes();
    return Values{readField(offsetof(WarpState, answer))};
  };
  Value *stray = ir_.CreateAnd(baseOf(instruction.getOperand(0)), (1U << shape.offsetBits) - 1);
  return either(ir_.CreateIsNull(stray), [&] { return Values{base}; }, byService).front();
}

/// Where the lanes count up from an aligned base, those on one side of a bound are one run.
Value *Widener::compareAsRun(Instruction &instruction) {
  const auto *comparison = llvm::dyn_cast<llvm::ICmpInst>(&instruction);
  if (!comparison || widthOf(comparison->getOperand(0)) != 32)
    return nullptr;
  Value *counter = comparison->getOperand(0), *bound = comparison->getOperand(1);
  auto predicate = comparison->getPredicate();
  if (analysis_.shapeOf(counter).isUniform()) {
    std::swap(counter, bound);
    predicate = comparison->getSwappedPredicate();
  }
  if (!analysis_.shapeOf(counter).countsLanes() || !analysis_.shapeOf(bound).isUniform())
    return nullptr;
  const auto wide = [&](Value *value) {
    return ir_.CreateIntCast(baseOf(value), ir_.getInt64Ty(), comparison->isSigned());
  };
  Value *distance = ir_.CreateSub(wide(bound), wide(counter));
  const auto lanesBelow = [&](Value *count) {
    count = ir_.CreateBinaryIntrinsic(Intrinsic::smax, count, ir_.getInt64(0));
    count = ir_.CreateBinaryIntrinsic(Intrinsic::smin, count, ir_.getInt64(warpSize));
    return ir_.CreateNot(ir_.CreateTrunc(ir_.CreateShl(ir_.getInt64(-1), count), ir_.getInt32Ty()));
  };
  Value *less = lanesBelow(distance);
  Value *atMost = lanesBelow(ir_.CreateAdd(distance, ir_.getInt64(1)));
  using Compare = llvm::ICmpInst;
  Value *bits = comparison->isEquality()                               ? ir_.CreateXor(less, atMost)
                : Compare::isLT(predicate) || Compare::isGE(predicate) ? less
                                                                       : atMost;
  const bool negated =
      predicate == Compare::ICMP_NE || Compare::isGE(predicate) || Compare::isGT(predicate);
  return negated ? ir_.CreateNot(bits) : bits;
}

Value *Widener::extendBase(Instruction &extension, const Shape &shape, unsigned firstLane) {
  const bool isSigned = llvm::isa<llvm::SExtInst>(extension);
  const auto [least, most] =
      std::ranges::minmax(llvm::ArrayRef(shape.offsets).slice(firstLane, shape.groupSize));
  const auto below = std::uint32_t(-std::min<std::int64_t>(least, 0));
  const auto above = std::uint32_t(std::max<std::int64_t>(most, 0));
  Value *base = baseOf(extension.getOperand(0), firstLane);
  Value *aboveLimit = ir_.CreateSub(base, ir_.getInt32((isSigned ? 1U << 31 : 0) + below));
  const auto plainly = [&] { return Values{ir_.CreateIntCast(base, ir_.getInt64Ty(), isSigned)}; };
  const auto byService = [&] {
    Value *group =
        ir_.CreateAnd(active(), llvm::maskTrailingOnes<Lanes>(shape.groupSize) << firstLane);
    callService(offsetof(WarpServices, extend),
                {base, offsetTable(shape), group, ir_.getInt32(isSigned)}, true);
    dropPartedLanes();
    return Values{readField(offsetof(WarpState, answer), 64)};
  };
  return either(ir_.CreateICmpULE(aboveLimit, ir_.getInt32(~(below + above))), plainly, byService)
      .front();
}

void Widener::computePredicate(Instruction &instruction) {
  Value *left = instruction.getOperand(0), *right = instruction.getOperand(1);
  Wide wide{.bits = cloneWith(instruction, {bitsOf(left), bitsOf(right)}, ir_.getInt32Ty())};
  const auto hasVector = [&](Value *operand) {
    const auto *vector = llvm::dyn_cast_or_null<Instruction>(values_.lookup(operand).vector);
    return llvm::isa<llvm::Constant>(operand) ||
           (vector && vector->getParent() == ir_.GetInsertBlock());
  };
  if (hasVector(left) && hasVector(right))
    wide.vector =
        cloneWith(instruction, {vectorOf(left), vectorOf(right)}, lanesOf(ir_.getInt1Ty()));
  values_[&instruction] = wide;
}

Value *Widener::computeVector(Instruction &instruction) {
  llvm::Type *type = lanesOf(instruction.getType());
  auto *call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  Values operands;
  for (const llvm::Use &use : call ? call->args() : instruction.operands()) {
    const bool staysScalar = call ? call->paramHasAttr(use.getOperandNo(), llvm::Attribute::ImmArg)
                                  : llvm::isa<llvm::SelectInst>(instruction) &&
                                        use.getOperandNo() == 0 &&
                                        analysis_.shapeOf(use).isUniform();
    operands.push_back(staysScalar ? baseOf(use) : vectorOf(use));
  }
  if (instruction.isIntDivRem() && !llvm::isa<llvm::ConstantInt>(instruction.getOperand(1)))
    return divideAsDoubles(ir_, instruction.getOpcode(), operands[0], operands[1]);
  if (isSaturatingConversion(instruction))
    return convertSaturating(ir_, operands[0], type,
                             call->getIntrinsicID() == Intrinsic::fptosi_sat);
  return call ? ir_.CreateIntrinsic(type, call->getIntrinsicID(), operands)
              : cloneWith(instruction, operands, type);
}

void Widener::computeLaneByLane(Instruction &instruction) {
  const auto readers = llvm::map_to_vector(instruction.operand_values(),
                                           [&](Value *operand) { return laneReader(operand); });
  defineLaneByLane(instruction, [&](Value *lane) {
    // A host function may fault on what a texture refers to.
    if (instruction.mayReadFromMemory())
      ir_.CreateStore(form(ir_.CreateShl(ir_.getInt32(1), lane), 0),
                      field(offsetof(WarpState, access.form)));
    Values operands;
    for (const auto &reader : readers)
      operands.push_back(reader(lane));
    return cloneWith(instruction, operands, instruction.getType());
  });
}

void Widener::defineLaneByLane(Instruction &result, llvm::function_ref<Value *(Value *)> body) {
  llvm::Type *type = result.getType();
  // In memory, each takes a whole number of bytes.
  llvm::Type *stored = type->isIntegerTy()
                           ? ir_.getIntNTy(llvm::PowerOf2Ceil(std::max(widthOf(&result), 8U)))
                           : type;
  const bool staysInMemory = widthOf(&result) > 64;
  Value *row = staysInMemory ? variable(llvm::ArrayType::get(stored, warpSize)) : scratch(stored);
  forEachActiveLane([&](Value *lane) {
    Value *value = ir_.CreateZExtOrBitCast(body(lane), stored);
    ir_.CreateStore(value, ir_.CreateGEP(stored, row, lane));
  });
  if (staysInMemory && stored == type)
    values_[&result].memory = row;
  else
    define(&result, ir_.CreateTruncOrBitCast(
                        ir_.CreateAlignedLoad(lanesOf(stored), row, llvm::Align()), lanesOf(type)));
}

std::function<Value *(Value *)> Widener::laneReader(Value *value) {
  if (analysis_.shapeOf(value).isUniform())
    return [base = baseOf(value)](Value *) { return base; };
  llvm::Type *type = value->getType();
  llvm::Type *stored =
      type->isIntegerTy() ? ir_.getIntNTy(llvm::PowerOf2Ceil(std::max(widthOf(value), 8U))) : type;
  Value *row = values_[value].memory;
  if (!row)
    row = scratchWith(ir_.CreateZExtOrBitCast(vectorOf(value), lanesOf(stored)));
  return [=, this](Value *lane) {
    return ir_.CreateTruncOrBitCast(ir_.CreateLoad(stored, ir_.CreateGEP(stored, row, lane)), type);
  };
}

Value *Widener::valueIn(Value *value, Value *lane) { return laneReader(value)(lane); }

void Widener::define(Value *value, Value *scalarOrVector) {
  Wide &wide = values_[value];
  if (!scalarOrVector->getType()->isVectorTy()) {
    wide.bases = {scalarOrVector};
    return;
  }
  wide.vector = scalarOrVector;
  if (isPredicate(value))
    wide.bits = ir_.CreateBitCast(scalarOrVector, ir_.getInt32Ty());
}

Value *Widener::baseOf(Value *value, unsigned lane) {
  if (llvm::isa<llvm::UndefValue>(value))
    return llvm::Constant::getNullValue(value->getType());
  if (llvm::isa<llvm::Constant>(value))
    return value;
  const auto &bases = values_[value].bases;
  return bases[lane * bases.size() / warpSize];
}

// Made anew at each use: a splat takes one register in the block that makes it, and four beyond.
Value *Widener::vectorOf(Value *value) {
  const Shape shape = analysis_.shapeOf(value);
  if (shape.varies()) {
    const Wide &wide = values_[value];
    if (wide.memory)
      return ir_.CreateAlignedLoad(lanesOf(value->getType()), wide.memory, llvm::Align());
    const auto *made = llvm::dyn_cast_or_null<Instruction>(wide.vector);
    const bool isAtHand = made && made->getParent() == ir_.GetInsertBlock();
    return isPredicate(value) && !isAtHand ? expand(wide.bits) : wide.vector;
  }
  Values groups;
  for (unsigned lane = 0; lane < warpSize; lane += shape.groupSize)
    groups.push_back(ir_.CreateVectorSplat(shape.groupSize, baseOf(value, lane)));
  Value *bases = groups.size() == 1 ? groups.front() : llvm::concatenateVectors(ir_, groups);
  if (shape.offsets == LaneOffsets{})
    return bases;
  return ir_.CreateAdd(bases, offsetVector(shape, value->getType()));
}

Value *Widener::offsetVector(const Shape &shape, llvm::Type *type) {
  llvm::SmallVector<llvm::Constant *, warpSize> offsets;
  for (const std::int64_t offset : shape.offsets)
    offsets.push_back(llvm::ConstantInt::getSigned(type, offset));
  return llvm::ConstantVector::get(offsets);
}

Value *Widener::bitsOf(Value *predicate) {
  if (analysis_.shapeOf(predicate).varies())
    return values_[predicate].bits;
  return ir_.CreateSExt(baseOf(predicate), ir_.getInt32Ty());
}

Value *Widener::expand(Value *bits) {
  std::array<Lanes, warpSize> each;
  for (unsigned lane = 0; lane < warpSize; ++lane)
    each[lane] = Lanes{1} << lane;
  Value *own = llvm::ConstantDataVector::get(ir_.getContext(), each);
  return ir_.CreateICmpEQ(ir_.CreateAnd(splat(bits), own), own);
}

Value *Widener::scratch(llvm::Type *scalar, unsigned count) {
  Value *start = ir_.CreateConstGEP1_64(ir_.getInt8Ty(), scratch_, scratchUsed_);
  scratchUsed_ += count * warpSize * warp_.getDataLayout().getTypeAllocSize(scalar);
  scratchBytes_ = std::max(scratchBytes_, scratchUsed_);
  return start;
}

Value *Widener::scratchWith(llvm::ArrayRef<Value *> vectors, unsigned count) {
  llvm::Type *scalar = vectors.front()->getType()->getScalarType();
  Value *rows = scratch(scalar, std::max<unsigned>(count, vectors.size()));
  for (const auto &[row, vector] : llvm::enumerate(vectors))
    ir_.CreateAlignedStore(vector, ir_.CreateConstGEP1_64(scalar, rows, row * warpSize),
                           scratchAlign);
  return rows;
}

Values Widener::readRows(Value *rows, llvm::Type *scalar, unsigned count) {
  Values vectors;
  for (unsigned row = 0; row < count; ++row)
    vectors.push_back(ir_.CreateAlignedLoad(
        lanesOf(scalar), ir_.CreateConstGEP1_64(scalar, rows, row * warpSize), scratchAlign));
  return vectors;
}

Value *Widener::constantWords(llvm::ArrayRef<std::uint32_t> words) {
  llvm::Constant *contents = llvm::ConstantDataArray::get(ir_.getContext(), words);
  Value *&table = tables_[contents];
  if (!table)
    table = new llvm::GlobalVariable(*warp_.getParent(), contents->getType(), true,
                                     llvm::GlobalValue::PrivateLinkage, contents);
  return table;
}

Value *Widener::offsetTable(const Shape &shape) {
  return constantWords(llvm::to_vector_of<std::uint32_t>(shape.offsets));
}

} // namespace opencuda::vgpu::jit
