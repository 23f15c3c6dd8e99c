// Clang: a float constant that is out of an integer type's range converts to garbage, or in a
//   constant's initialiser to the nearest value of that type.
// Right: on the device it converts as it would at run time. On the host it gives the nearest value,
//   as with g++.
// Test: tests/programs/cuda/meaning_numbers.cu
#include "driver/mend/Mend.h"

#include <clang/AST/ASTConsumer.h>
#include <clang/Frontend/CompilerInstance.h>
#include <llvm/ADT/APSInt.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {

using namespace llvm;

using ToInteger = APFloat::opStatus (APFloat::*)(APSInt &, RoundingMode, bool *) const;

// Clang's evaluator of constants calls this.
REPLACE_IN_CLANG(toInteger, static_cast<ToInteger>(&APFloat::convertToInteger),
                 "_ZNK4llvm7APFloat16convertToIntegerERNS_6APSIntENS_12RoundingModeEPb");

namespace {

thread_local bool isDevicePass, saturatesForUs;

Consumer noteSide(clang::CompilerInstance &compiler) {
  isDevicePass = compiler.getLangOpts().CUDAIsDevice;
  return nullptr;
}

/// The code generator leaves a saturating conversion of a constant as it is.
void saturateForNow(const Pass &pass) {
  clang::CodeGenOptions &options = pass.compiler.getCodeGenOpts();
  saturatesForUs = pass.compiler.getLangOpts().CUDA && options.StrictFloatCastOverflow;
  if (saturatesForUs)
    options.StrictFloatCastOverflow = false;
}

Value *convertPlainly(CallInst &call, bool isSigned) {
  Value *operand = call.getArgOperand(0);
  const auto *number = dyn_cast<ConstantFP>(operand);
  if (!number || !call.getType()->isIntegerTy())
    return IRBuilder<>(&call).CreateCast(isSigned ? Instruction::FPToSI : Instruction::FPToUI,
                                         operand, call.getType());
  APSInt result(call.getType()->getIntegerBitWidth(), !isSigned);
  bool isExact = false;
  toInteger(number->getValue(), result, RoundingMode::TowardZero, &isExact);
  return ConstantInt::get(call.getType(), result);
}

void restoreConversions(Module &module) {
  for (Function &function : make_early_inc_range(module)) {
    const bool isSigned = function.getIntrinsicID() == Intrinsic::fptosi_sat;
    if (!saturatesForUs || (!isSigned && function.getIntrinsicID() != Intrinsic::fptoui_sat))
      continue;
    for (User *user : make_early_inc_range(function.users())) {
      user->replaceAllUsesWith(convertPlainly(*cast<CallInst>(user), isSigned));
      cast<CallInst>(user)->eraseFromParent();
    }
    function.eraseFromParent();
  }
}

} // namespace

extern const Mend clampedConstants = {
    .prepare = saturateForNow, .watch = noteSide, .finish = restoreConversions};

APFloat::opStatus toInteger(const APFloat &number, APSInt &result, RoundingMode rounding,
                            bool *isExact) {
  const APFloat::opStatus status = toIntegerInClang(number, result, rounding, isExact);
  if (!isDevicePass || status != APFloat::opInvalidOp)
    return status;
  // The GPU clamps to 32 bits at least. NaN gives zero only from a float to those 32.
  APSInt wide(std::max(result.getBitWidth(), 32U), result.isUnsigned());
  toIntegerInClang(number, wide, rounding, isExact);
  if (number.isNaN() &&
      (wide.getBitWidth() > 32 || APFloat::getSizeInBits(number.getSemantics()) > 32))
    wide.setSignBit();
  result = wide.trunc(result.getBitWidth());
  return status;
}

} // namespace opencuda::mend
