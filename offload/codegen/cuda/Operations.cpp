#include "offload/codegen/cuda/Dialect.h"

#include "offload/codegen/Passes.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

#include <cmath>

namespace opencuda::codegen::cuda {
namespace {

using namespace llvm;

void replace(Instruction &old, Value *replacement) {
  old.replaceAllUsesWith(replacement);
  old.eraseFromParent();
}

/// No instruction converts to more than 64 bits. This clamps as those for 64 bits do.
Value *convertToWide(IRBuilder<> &builder, Value *number, IntegerType *type, bool isSigned) {
  const unsigned bits = type->getBitWidth();
  const APInt least = isSigned ? APInt::getSignedMinValue(bits) : APInt::getZero(bits);
  const double limit = std::ldexp(1.0, int(bits) - isSigned);
  Value *result =
      builder.CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI, number, type);
  const auto unless = [&](CmpInst::Predicate relation, double bound, const APInt &value) {
    result = builder.CreateSelect(
        builder.CreateFCmp(relation, number, ConstantFP::get(number->getType(), bound)),
        builder.getInt(value), result);
  };
  unless(CmpInst::FCMP_OLE, isSigned ? -limit : 0, least);
  unless(CmpInst::FCMP_OGE, limit, ~least);
  unless(CmpInst::FCMP_UNO, 0, APInt::getSignMask(bits));
  return result;
}

/// `cvt.rzi` clamps to 32 or 64 bits, and a narrower type takes the low bits of that.
void defineConversion(CastInst &conversion) {
  constexpr Intrinsic::ID byDoubleLongSigned[2][2][2] = {
      {{Intrinsic::nvvm_f2ui_rz, Intrinsic::nvvm_f2i_rz},
       {Intrinsic::nvvm_f2ull_rz, Intrinsic::nvvm_f2ll_rz}},
      {{Intrinsic::nvvm_d2ui_rz, Intrinsic::nvvm_d2i_rz},
       {Intrinsic::nvvm_d2ull_rz, Intrinsic::nvvm_d2ll_rz}}};
  auto *type = dyn_cast<IntegerType>(conversion.getType());
  Value *number = conversion.getOperand(0);
  if (!type || number->getType()->getScalarSizeInBits() > 64)
    return;
  IRBuilder<> builder(&conversion);
  if (number->getType()->is16bitFPTy())
    number = builder.CreateFPExt(number, builder.getFloatTy());
  const bool isSigned = isa<FPToSIInst>(conversion);
  if (type->getBitWidth() > 64)
    return replace(conversion, convertToWide(builder, number, type, isSigned));
  const Intrinsic::ID id =
      byDoubleLongSigned[number->getType()->isDoubleTy()][type->getBitWidth() > 32][isSigned];
  replace(conversion, builder.CreateTrunc(builder.CreateIntrinsic(id, {number}), type));
}

/// The GPU shifts every bit out if the count is too large, but LLVM makes nonsense of such a shift
/// once it knows the count. The test that this adds is gone by then either way, and costs nothing.
void defineShift(BinaryOperator &shift) {
  Value *count = shift.getOperand(1);
  const unsigned bits = shift.getType()->getScalarSizeInBits();
  if (const auto *known = dyn_cast<ConstantInt>(count);
      shift.getType()->isVectorTy() || (known && known->getValue().ult(bits)))
    return;
  IRBuilder<> builder(&shift);
  CallInst *isKnown = builder.CreateIntrinsic(Intrinsic::is_constant, count->getType(), count);
  // It may move and be copied like the shift itself.
  isKnown->getCalledFunction()->setNotConvergent();
  isKnown->getCalledFunction()->setSpeculatable();
  Value *isTooLarge = builder.CreateAnd(
      isKnown, builder.CreateICmpUGE(count, ConstantInt::get(count->getType(), bits)));
  Value *emptied = shift.getOpcode() == Instruction::AShr
                       ? builder.CreateAShr(shift.getOperand(0), bits - 1)
                       : Constant::getNullValue(shift.getType());
  replace(shift, builder.CreateSelect(isTooLarge, emptied, builder.Insert(shift.clone())));
}

/// Clang reads a bool's lowest bit. For nvcc it is a signed byte, and true unless it is zero.
void defineBool(TruncInst &bit) {
  auto *byte = dyn_cast<LoadInst>(bit.getOperand(0));
  if (!byte || !byte->getType()->isIntegerTy(8) || !bit.getType()->isIntegerTy(1))
    return;
  byte->setMetadata(LLVMContext::MD_range, nullptr);
  IRBuilder<> builder(&bit);
  for (User *user : bit.users())
    if (isa<ZExtInst>(user))
      user->replaceAllUsesWith(builder.CreateSExt(byte, user->getType()));
  replace(bit, builder.CreateIsNotNull(byte));
}

/// Zero has as many leading zeros as bits.
void defineBitCount(IntrinsicInst &call) {
  if (call.getIntrinsicID() == Intrinsic::ctlz)
    call.setArgOperand(1, ConstantInt::getFalse(call.getContext()));
}

} // namespace

void defineOperations(Module &module) {
  // LLVM would drop an allocation that is only tested, and answer that it has succeeded.
  if (Function *allocate = module.getFunction("malloc"))
    allocate->addFnAttr(Attribute::NoBuiltin);
  for (Function &function : tracked(module))
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (isa<FPToSIInst, FPToUIInst>(instruction))
        defineConversion(cast<CastInst>(instruction));
      else if (instruction.isShift())
        defineShift(cast<BinaryOperator>(instruction));
      else if (auto *truncation = dyn_cast<TruncInst>(&instruction))
        defineBool(*truncation);
      else if (auto *call = dyn_cast<IntrinsicInst>(&instruction))
        defineBitCount(*call);
    }
}

} // namespace opencuda::codegen::cuda
