#include "offload/codegen/Math.h"

#include "offload/codegen/Denormals.h"
#include "offload/codegen/Link.h"
#include "offload/codegen/Passes.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/IntrinsicsNVPTX.h>
#include <llvm/IR/Module.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

constexpr StringLiteral libraryPrefix = "__nv_";

/// How a C function hands back what the LLVM operation returns.
enum class Results { Returned, SecondByPointer, BothByPointer };

struct Routine {
  Intrinsic::ID intrinsic;
  StringLiteral name;
  Results results = Results::Returned;
};

constexpr Routine remainderRoutine = {Intrinsic::not_intrinsic, "fmod"};

constexpr Routine routines[] = {
    {Intrinsic::acos, "acos"},
    {Intrinsic::asin, "asin"},
    {Intrinsic::atan, "atan"},
    {Intrinsic::atan2, "atan2"},
    {Intrinsic::cos, "cos"},
    {Intrinsic::cosh, "cosh"},
    {Intrinsic::exp, "exp"},
    {Intrinsic::exp10, "exp10"},
    {Intrinsic::exp2, "exp2"},
    {Intrinsic::frexp, "frexp", Results::SecondByPointer},
    {Intrinsic::ldexp, "ldexp"},
    {Intrinsic::llrint, "llrint"},
    {Intrinsic::llround, "llround"},
    {Intrinsic::log, "log"},
    {Intrinsic::log10, "log10"},
    {Intrinsic::log2, "log2"},
    {Intrinsic::lrint, "llrint"},
    {Intrinsic::lround, "llround"},
    {Intrinsic::modf, "modf", Results::SecondByPointer},
    {Intrinsic::pow, "pow"},
    {Intrinsic::powi, "powi"},
    {Intrinsic::sin, "sin"},
    {Intrinsic::sincos, "sincos", Results::BothByPointer},
    {Intrinsic::sinh, "sinh"},
    {Intrinsic::tan, "tan"},
    {Intrinsic::tanh, "tanh"},
};

/// libm names that the library spells otherwise.
constexpr std::pair<StringRef, StringRef> spellings[] = {
    {"lrint", "llrint"},        {"lrintf", "llrintf"},    {"lround", "llround"},
    {"lroundf", "llroundf"},    {"labs", "llabs"},        {"finite", "isfinited"},
    {"__finite", "isfinited"},  {"__finitef", "finitef"}, {"isnan", "isnand"},
    {"__isnan", "isnand"},      {"__isnanf", "isnanf"},   {"isinf", "isinfd"},
    {"__isinf", "isinfd"},      {"__isinff", "isinff"},   {"__signbit", "signbitd"},
    {"__signbitf", "signbitf"},
};

bool isSingleOrDouble(const Type &type) { return type.isFloatTy() || type.isDoubleTy(); }

const Routine *routineFor(const Instruction &instruction) {
  const Routine *routine = nullptr;
  if (instruction.getOpcode() == Instruction::FRem) {
    routine = &remainderRoutine;
  } else if (const auto *call = dyn_cast<IntrinsicInst>(&instruction)) {
    routine = find_if(routines, [&](auto &row) { return row.intrinsic == call->getIntrinsicID(); });
    if (routine == std::end(routines))
      return nullptr;
  } else {
    return nullptr;
  }
  const Type &type = *instruction.getOperand(0)->getType()->getScalarType();
  return isSingleOrDouble(type) || type.is16bitFPTy() ? routine : nullptr;
}

/// `type` is that of the operation's result, for arguments that are single or double.
Value *callRoutine(Instruction &operation, const Routine &routine, SmallVector<Value *> arguments,
                   Type *type) {
  IRBuilder<> builder(&operation);
  std::string name =
      (libraryPrefix + routine.name + (arguments[0]->getType()->isFloatTy() ? "f" : "")).str();
  auto emit = [&](Type *result) {
    auto types = map_to_vector(arguments, [](Value *argument) { return argument->getType(); });
    return builder.CreateCall(
        operation.getModule()->getOrInsertFunction(name, FunctionType::get(result, types, false)),
        arguments);
  };
  if (routine.results == Results::Returned)
    return emit(type);

  IRBuilder<> entry(&*operation.getFunction()->getEntryBlock().begin());
  Value *pair = entry.CreateAlloca(type);
  bool both = routine.results == Results::BothByPointer;
  if (both)
    arguments.push_back(pair);
  arguments.push_back(builder.CreateStructGEP(type, pair, 1));
  if (both)
    emit(builder.getVoidTy());
  else
    builder.CreateStore(emit(type->getStructElementType(0)), pair);
  return builder.CreateLoad(type, pair);
}

/// The library has neither vectors nor 16-bit floats: it computes each element as a float.
Value *computeByLibrary(Instruction &operation, const Routine &routine) {
  IRBuilder<> builder(&operation);
  auto *call = dyn_cast<CallInst>(&operation);
  const SmallVector<Value *> operands(call ? call->args() : operation.operands());
  const auto widened = [&](Type *type) {
    return type->getScalarType()->is16bitFPTy() ? builder.getFloatTy() : type->getScalarType();
  };
  const auto narrow = [&](Value *value, Type *type) {
    return value->getType() == type ? value : builder.CreateFPTrunc(value, type);
  };
  auto *pair = dyn_cast<StructType>(operation.getType());
  const SmallVector<Type *> types =
      pair ? SmallVector<Type *>(pair->elements()) : SmallVector<Type *>{operation.getType()};
  Type *scalarResult =
      pair ? StructType::get(widened(types[0]), widened(types[1])) : widened(types[0]);
  auto results = map_to_vector(types, [](Type *type) -> Value * { return PoisonValue::get(type); });

  const auto *vector = dyn_cast<FixedVectorType>(types[0]);
  for (unsigned lane = 0; lane < (vector ? vector->getNumElements() : 1); ++lane) {
    SmallVector<Value *> arguments;
    for (Value *operand : operands) {
      if (operand->getType()->isVectorTy())
        operand = builder.CreateExtractElement(operand, lane);
      arguments.push_back(operand->getType()->is16bitFPTy()
                              ? builder.CreateFPExt(operand, builder.getFloatTy())
                              : operand);
    }
    Value *computed = callRoutine(operation, routine, arguments, scalarResult);
    for (auto [index, result] : enumerate(results)) {
      Value *element = narrow(pair ? builder.CreateExtractValue(computed, index) : computed,
                              types[index]->getScalarType());
      result = vector ? builder.CreateInsertElement(result, element, lane) : element;
    }
  }
  if (!pair)
    return results[0];
  return builder.CreateInsertValue(builder.CreateInsertValue(PoisonValue::get(pair), results[0], 0),
                                   results[1], 1);
}

void replaceOperations(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &instruction : make_early_inc_range(instructions(function)))
      if (const Routine *routine = routineFor(instruction)) {
        instruction.replaceAllUsesWith(computeByLibrary(instruction, *routine));
        instruction.eraseFromParent();
      }
}

bool isWanted(const Function &function) {
  return function.isDeclaration() && !function.isIntrinsic() && !function.use_empty() &&
         function.getName() != "vprintf";
}

/// The library scales only by an int, and any exponent beyond that range has the same effect.
void defineScalingByLong(Module &module) {
  for (const StringRef name : {"scalbln", "scalblnf"}) {
    Function *function = module.getFunction(name);
    if (!function || !isWanted(*function) || function->arg_size() != 2 ||
        !isSingleOrDouble(*function->getReturnType()))
      continue;
    function->setLinkage(GlobalValue::InternalLinkage);
    IRBuilder<> builder(BasicBlock::Create(module.getContext(), "", function));
    Value *exponent = builder.CreateBinaryIntrinsic(Intrinsic::smin, function->getArg(1),
                                                    builder.getInt64(INT_MAX));
    exponent = builder.CreateBinaryIntrinsic(Intrinsic::smax, exponent, builder.getInt64(-INT_MAX));
    builder.CreateRet(builder.CreateLdexp(function->getArg(0),
                                          builder.CreateTrunc(exponent, builder.getInt32Ty())));
  }
}

void redirectPlainNames(Module &module, const Module &library) {
  for (Function &function : make_early_inc_range(tracked(module))) {
    if (!isWanted(function))
      continue;
    StringRef name = function.getName();
    const auto *other = find_if(spellings, [&](auto &row) { return row.first == name; });
    const Function *routine = library.getFunction(
        (libraryPrefix + (other == std::end(spellings) ? name : other->second)).str());
    if (!routine || routine->getFunctionType() != function.getFunctionType())
      continue;
    function.replaceAllUsesWith(
        module.getOrInsertFunction(routine->getName(), routine->getFunctionType()).getCallee());
    function.eraseFromParent();
  }
}

/// Whether `value`, or its negation, is used both in a sum and in something else.
bool hasMixedUses(const Value &value) {
  bool inSum = false;
  bool elsewhere = false;
  for (SmallVector<const User *> pending(value.users()); !pending.empty();) {
    const auto *user = cast<Instruction>(pending.pop_back_val());
    unsigned opcode = user->getOpcode();
    if (opcode == Instruction::FNeg)
      append_range(pending, user->users());
    else
      (opcode == Instruction::FAdd || opcode == Instruction::FSub ? inSum : elsewhere) = true;
  }
  return inSum && elsewhere;
}

/// `mul.rn`, which is never fused.
Intrinsic::ID roundedMultiply(const Instruction &product) {
  if (product.getType()->isDoubleTy())
    return Intrinsic::nvvm_mul_rn_d;
  bool flushes = flushesDenormals(*product.getFunction());
  return flushes ? Intrinsic::nvvm_mul_rn_ftz_f : Intrinsic::nvvm_mul_rn_f;
}

bool isProductOrSum(const Instruction &instruction) {
  return is_contained({Instruction::FMul, Instruction::FAdd, Instruction::FSub},
                      instruction.getOpcode());
}

} // namespace

bool restrictsFusion(const Module &module) {
  return any_of(module, [](const Function &function) {
    return any_of(instructions(function), [](const Instruction &instruction) {
      return isProductOrSum(instruction) && !instruction.hasAllowContract();
    });
  });
}

void allowFusionInLibrary(Module &module) {
  for (Function &function : tracked(module))
    if (function.getName().starts_with(libraryPrefix) ||
        function.getName().starts_with("__internal_"))
      for (Instruction &instruction : instructions(function))
        if (isProductOrSum(instruction))
          instruction.setHasAllowContract(true);
}

void limitFusion(Module &module) {
  for (Function &function : tracked(module))
    for (Instruction &product : make_early_inc_range(instructions(function))) {
      if (product.getOpcode() != Instruction::FMul || !isSingleOrDouble(*product.getType()) ||
          !hasMixedUses(product))
        continue;
      product.replaceAllUsesWith(IRBuilder<>(&product).CreateIntrinsic(
          roundedMultiply(product), {product.getOperand(0), product.getOperand(1)}));
      product.eraseFromParent();
    }
}

Error linkMath(Module &module, const std::string &libraryPath) {
  defineScalingByLong(module);
  replaceOperations(module);
  if (libraryPath.empty() || none_of(module, isWanted))
    return Error::success();
  ModuleOrError library = openLibrary(libraryPath, module.getContext());
  if (!library)
    return library.takeError();
  redirectPlainNames(module, **library);
  SmallVector<Function *> program;
  for (Function &function : module)
    if (!function.isDeclaration())
      program.push_back(&function);
  if (Error error = linkNeeded(module, std::move(*library)))
    return error;
  // libdevice marks these as never overflowing, yet they wrap under nvcc.
  for (const StringRef name : {"__nv_abs", "__nv_llabs", "__nv_mul24"})
    if (Function *function = module.getFunction(name))
      for (Instruction &instruction : instructions(*function))
        instruction.dropPoisonGeneratingFlags();
  copyLibraryForFlushing(module, program);
  return Error::success();
}

} // namespace opencuda::codegen
