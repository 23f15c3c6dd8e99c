#include "offload/codegen/Tuning.h"

#include "offload/codegen/Passes.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/PatternMatch.h>
#include <llvm/Support/KnownBits.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;
using namespace llvm::PatternMatch;

constexpr uint64_t wordBytes = 4, widestBytes = 16;
/// A copy holds all its bytes in registers at once.
constexpr uint64_t mostBytes = 64;

/// 0 unless it is a small copy of whole words.
uint64_t bytesToWiden(const MemTransferInst &copy) {
  auto *length = dyn_cast<ConstantInt>(copy.getLength());
  if (!length || copy.isVolatile() || length->getZExtValue() > mostBytes ||
      length->getZExtValue() % wordBytes ||
      std::min(copy.getSourceAlign().valueOrOne(), copy.getDestAlign().valueOrOne()) < wordBytes)
    return 0;
  // LLVM turns a copy of a constant into stores of its values.
  auto *variable = dyn_cast<GlobalVariable>(getUnderlyingObject(copy.getSource()));
  return variable && variable->isConstant() ? 0 : length->getZExtValue();
}

void widen(MemTransferInst &copy, uint64_t bytes) {
  IRBuilder<> builder(&copy);
  auto address = [&](Value *base, uint64_t offset) {
    return builder.CreateConstInBoundsGEP1_64(builder.getInt8Ty(), base, offset);
  };
  SmallVector<std::pair<uint64_t, Value *>> pieces;
  for (uint64_t offset = 0; offset < bytes;) {
    // The back end splits a piece again on a side that is less aligned.
    uint64_t size = std::min(widestBytes, bit_floor(bytes - offset));
    Type *type = size == wordBytes
                     ? builder.getInt32Ty()
                     : cast<Type>(FixedVectorType::get(builder.getInt32Ty(), size / wordBytes));
    pieces.emplace_back(offset,
                        builder.CreateAlignedLoad(type, address(copy.getRawSource(), offset),
                                                  commonAlignment(*copy.getSourceAlign(), offset)));
    offset += size;
  }
  for (auto [offset, value] : pieces)
    builder.CreateAlignedStore(value, address(copy.getRawDest(), offset),
                               commonAlignment(*copy.getDestAlign(), offset));
  copy.eraseFromParent();
}

/// Makes `x | offset` start from an earlier `x & mask` that differs from x in the offset's bits
/// only.
void restoreOffset(Instruction &instruction, const DominatorTree &dominators) {
  Value *x = nullptr;
  const APInt *offset = nullptr, *mask = nullptr;
  if (!match(&instruction, m_Or(m_Value(x), m_APInt(offset))) || isa<Constant>(x) ||
      !offset->isMask())
    return;
  for (User *first : x->users())
    if (match(first, m_And(m_Specific(x), m_APInt(mask))) && !mask->intersects(*offset) &&
        (computeKnownBits(x, instruction.getDataLayout()).Zero | *mask | *offset).isAllOnes() &&
        dominators.dominates(first, &instruction)) {
      instruction.setOperand(0, first);
      cast<PossiblyDisjointInst>(instruction).setIsDisjoint(true);
      return;
    }
}

} // namespace

void restoreLastOffsets(Module &module) {
  for (Function &function : tracked(module)) {
    if (function.isDeclaration())
      continue;
    const DominatorTree dominators(function);
    for (Instruction &instruction : instructions(function))
      restoreOffset(instruction, dominators);
  }
}

void widenSmallCopies(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (auto *copy = dyn_cast<MemTransferInst>(&instruction))
        if (uint64_t bytes = bytesToWiden(*copy))
          widen(*copy, bytes);
}

} // namespace opencuda::codegen
