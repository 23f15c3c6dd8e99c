#include "offload/codegen/cuda/Dialect.h"

#include "offload/codegen/Passes.h"
#include "offload/codegen/Printf.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace opencuda::codegen::cuda {
namespace {

using namespace llvm;

bool isLongDouble(const Value *value) { return value->getType()->isX86_FP80Ty(); }

Type *narrowed(Type *type) {
  if (const auto *structure = dyn_cast<StructType>(type))
    return StructType::get(type->getContext(), map_to_vector(structure->elements(), narrowed));
  return type->isX86_FP80Ty() ? Type::getDoubleTy(type->getContext()) : type;
}

Value *narrow(IRBuilder<> &builder, Value *value) {
  return isLongDouble(value) ? builder.CreateFPTrunc(value, builder.getDoubleTy()) : value;
}

Value *widen(IRBuilder<> &builder, Value *value, Type *type) {
  if (value->getType() == type)
    return value;
  if (!type->isStructTy())
    return builder.CreateFPExt(value, type);
  Value *whole = PoisonValue::get(type);
  for (const auto [index, part] : enumerate(type->subtypes()))
    whole = builder.CreateInsertValue(
        whole, widen(builder, builder.CreateExtractValue(value, index), part), index);
  return whole;
}

/// Null if the instruction only moves its operands.
Value *computeAsDouble(Instruction &old) {
  IRBuilder<> builder(&old);
  const auto operand = [&](unsigned index) { return narrow(builder, old.getOperand(index)); };
  if (isa<FPMathOperator>(old))
    builder.setFastMathFlags(old.getFastMathFlags());
  Type *type = narrowed(old.getType());
  Value *result = nullptr;
  if (const auto *call = dyn_cast<IntrinsicInst>(&old)) {
    const auto arguments = map_to_vector(seq(call->arg_size()), operand);
    result = builder.CreateIntrinsic(type, call->getIntrinsicID(), arguments);
  } else if (isa<UnaryOperator, BinaryOperator>(old)) {
    result =
        builder.CreateNAryOp(old.getOpcode(), map_to_vector(seq(old.getNumOperands()), operand));
  } else if (const auto *comparison = dyn_cast<FCmpInst>(&old)) {
    Value *left = operand(0);
    result = builder.CreateFCmp(comparison->getPredicate(), left, operand(1));
  } else if (isa<FPExtInst, FPTruncInst>(old)) {
    result = builder.CreateFPCast(operand(0), type);
  } else if (isa<SIToFPInst, UIToFPInst, FPToSIInst, FPToUIInst>(old)) {
    // The builder would fold a constant that is out of range.
    result = builder.Insert(CastInst::Create(cast<CastInst>(old).getOpcode(), operand(0), type));
  }
  return result ? widen(builder, result, old.getType()) : nullptr;
}

void narrowArguments(AllocaInst &buffer) {
  Type *type = narrowed(buffer.getAllocatedType());
  buffer.setAllocatedType(type);
  for (User *user : buffer.users())
    if (auto *slot = dyn_cast<GetElementPtrInst>(user)) {
      slot->setSourceElementType(type);
      slot->setResultElementType(narrowed(slot->getResultElementType()));
      auto *store = cast<StoreInst>(slot->user_back());
      IRBuilder<> builder(store);
      store->setOperand(0, narrow(builder, store->getValueOperand()));
      store->setAlignment(buffer.getDataLayout().getABITypeAlign(slot->getResultElementType()));
    }
}

bool printsLongDouble(const AllocaInst &buffer) {
  return holdsPrintfArguments(buffer) &&
         any_of(buffer.getAllocatedType()->subtypes(), std::mem_fn(&Type::isX86_FP80Ty));
}

} // namespace

void narrowLongDoubles(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &instruction : make_early_inc_range(instructions(function))) {
      if (auto *buffer = dyn_cast<AllocaInst>(&instruction); buffer && printsLongDouble(*buffer))
        narrowArguments(*buffer);
      if (!isLongDouble(&instruction) && none_of(instruction.operand_values(), isLongDouble))
        continue;
      if (Value *replacement = computeAsDouble(instruction)) {
        instruction.replaceAllUsesWith(replacement);
        instruction.eraseFromParent();
      }
    }
}

} // namespace opencuda::codegen::cuda
