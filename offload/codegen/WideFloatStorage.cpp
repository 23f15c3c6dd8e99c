#include "offload/codegen/LongDouble.h"

#include "offload/codegen/Passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/AttributeMask.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ValueMapper.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

bool holdsWideFloat(const Type *type) {
  if (type->isX86_FP80Ty() || type->isFP128Ty())
    return true;
  return !type->isVectorTy() && any_of(type->subtypes(), holdsWideFloat);
}

/// An i128 has the size and the alignment of both types, so no layout changes.
class AsIntegers final : public ValueMapTypeRemapper, public ValueMaterializer {
public:
  Type *remapType(Type *type) override {
    if (!holdsWideFloat(type))
      return type;
    const auto parts = map_to_vector(type->subtypes(), [&](Type *each) { return remapType(each); });
    if (const auto *structure = dyn_cast<StructType>(type))
      return StructType::get(type->getContext(), parts, structure->isPacked());
    if (const auto *function = dyn_cast<FunctionType>(type))
      return FunctionType::get(parts[0], ArrayRef(parts).drop_front(), function->isVarArg());
    if (type->isArrayTy())
      return ArrayType::get(parts[0], type->getArrayNumElements());
    return Type::getInt128Ty(type->getContext());
  }

  Value *materialize(Value *value) override {
    const auto *number = dyn_cast<ConstantFP>(value);
    if (!number || !holdsWideFloat(number->getType()))
      return nullptr;
    return ConstantInt::get(value->getContext(), number->getValue().bitcastToAPInt().zext(128));
  }
};

bool usesWideFloats(const Function &function) {
  return holdsWideFloat(function.getFunctionType()) ||
         any_of(instructions(function), [](const Instruction &instruction) {
           return holdsWideFloat(instruction.getType()) ||
                  any_of(instruction.operand_values(),
                         [](const Value *operand) { return holdsWideFloat(operand->getType()); });
         });
}

/// Says each access and reinterpretation in terms of an integer of the float's own width, and
/// returns the casts between the two. A long double leaves six of its sixteen bytes untouched.
std::vector<Instruction *> isolateCasts(Function &function) {
  std::vector<Instruction *> casts;
  const auto isWide = [](const Value *value) {
    return value->getType()->isFloatingPointTy() && holdsWideFloat(value->getType());
  };
  const auto integerFor = [&](const Value *value) {
    return Type::getIntNTy(function.getContext(), value->getType()->getScalarSizeInBits());
  };
  const auto addCast = [&](Value *value, Type *type, BasicBlock::iterator place) {
    return casts.emplace_back(new BitCastInst(value, type, "", place));
  };
  for (Instruction &instruction : make_early_inc_range(instructions(function))) {
    if (isa<StoreInst, BitCastInst>(instruction) && isWide(instruction.getOperand(0))) {
      Value *number = instruction.getOperand(0);
      instruction.setOperand(0, addCast(number, integerFor(number), instruction.getIterator()));
    }
    if (isa<LoadInst, BitCastInst>(instruction) && isWide(&instruction)) {
      Type *type = instruction.getType();
      Type *integer = integerFor(&instruction);
      Instruction *number =
          addCast(PoisonValue::get(integer), type, std::next(instruction.getIterator()));
      instruction.replaceAllUsesWith(number);
      instruction.mutateType(integer);
      number->setOperand(0, &instruction);
    }
  }
  return casts;
}

/// An atomic update compares all sixteen bytes, and takes the new ones from such a variable.
void clearPadding(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *slot = dyn_cast<AllocaInst>(&instruction);
        slot && slot->getAllocatedType()->isX86_FP80Ty() && !slot->isArrayAllocation())
      for (User *user : to_vector(slot->users())) {
        auto *store = dyn_cast<StoreInst>(user);
        if (!store || !store->getValueOperand()->getType()->isX86_FP80Ty())
          continue;
        IRBuilder<> builder(store);
        builder.CreateAlignedStore(builder.getInt64(0),
                                   builder.CreateConstGEP1_32(builder.getInt64Ty(), slot, 1),
                                   commonAlignment(slot->getAlign(), 8));
      }
}

/// Removes what only a float may carry.
void dropFloatMarks(Function &function) {
  AttributeMask classes;
  classes.addAttribute(Attribute::NoFPClass);
  const auto drop = [&](auto &owner) {
    owner.removeRetAttrs(classes);
    for (unsigned i = 0; i < owner.arg_size(); ++i)
      owner.removeParamAttrs(i, classes);
  };
  drop(function);
  for (Instruction &instruction : instructions(function)) {
    if (isa<FPMathOperator>(instruction) && holdsWideFloat(instruction.getType()))
      instruction.copyFastMathFlags(FastMathFlags());
    if (auto *call = dyn_cast<CallInst>(&instruction))
      drop(*call);
  }
}

void changeSignature(Function &old, FunctionType *type) {
  Function *function = Function::Create(type, old.getLinkage());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->begin(), &old);
  for (auto [before, after] : zip(old.args(), function->args())) {
    before.mutateType(after.getType());
    before.replaceAllUsesWith(&after);
  }
  old.replaceAllUsesWith(function);
  old.eraseFromParent();
}

} // namespace

void storeWideFloatsAsIntegers(Module &module) {
  AsIntegers integers;
  ValueToValueMapTy mapped;
  ValueMapper mapper(mapped, RF_IgnoreMissingLocals | RF_NoModuleLevelChanges, &integers,
                     &integers);
  for (GlobalVariable &variable : module.globals())
    if (variable.hasInitializer() && holdsWideFloat(variable.getValueType()))
      variable.replaceInitializer(mapper.mapConstant(*variable.getInitializer()));

  for (Function &function : make_early_inc_range(tracked(module))) {
    if (function.isIntrinsic() || !usesWideFloats(function))
      continue;
    clearPadding(function);
    const std::vector<Instruction *> casts = isolateCasts(function);
    dropFloatMarks(function);
    mapper.remapFunction(function);
    for (Instruction *cast : casts) {
      cast->replaceAllUsesWith(
          IRBuilder<>(cast).CreateZExtOrTrunc(cast->getOperand(0), cast->getType()));
      cast->eraseFromParent();
    }
    if (holdsWideFloat(function.getFunctionType()))
      changeSignature(function, cast<FunctionType>(integers.remapType(function.getFunctionType())));
  }
}

} // namespace opencuda::codegen
