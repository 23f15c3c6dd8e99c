#include "offload/codegen/Denormals.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/Cloning.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

constexpr StringLiteral moduleFlag = "nvvm-reflect-ftz";

/// Has `callers`, and the copies in turn, call private copies of the functions that are `shared`.
/// Addresses still name the originals. Returns the copies.
SmallVector<Function *> callCopies(SmallVector<Function *> callers,
                                   function_ref<bool(const Function &)> shared) {
  DenseMap<Function *, Function *> copyOf;
  SmallVector<Function *> copies;
  while (!callers.empty())
    for (Instruction &instruction : instructions(*callers.pop_back_val())) {
      auto *call = dyn_cast<CallBase>(&instruction);
      Function *callee = call ? call->getCalledFunction() : nullptr;
      if (!callee || callee->isDeclaration() || !shared(*callee))
        continue;
      Function *&copy = copyOf[callee];
      if (!copy) {
        ValueToValueMapTy values;
        copy = CloneFunction(callee, values);
        copy->setLinkage(GlobalValue::InternalLinkage);
        copy->setComdat(nullptr);
        copies.push_back(copy);
        callers.push_back(copy);
      }
      call->setCalledFunction(copy);
    }
  return copies;
}

/// The linker would keep one file's inline function or template instance for all files. Under nvcc,
/// each file inlines its own.
void ownInlineFunctions(Module &unit) {
  const auto isInline = [](const Function &function) {
    return function.hasLinkOnceODRLinkage() && function.getCallingConv() != CallingConv::PTX_Kernel;
  };
  SmallVector<Function *> callers;
  for (Function &function : unit)
    if (!isInline(function) || function.hasAddressTaken())
      callers.push_back(&function);
  callCopies(std::move(callers), isInline);
}

bool asksAboutFlushing(const Instruction &instruction) {
  const auto *call = dyn_cast<CallInst>(&instruction);
  const Function *callee = call ? call->getCalledFunction() : nullptr;
  StringRef question;
  return callee && is_contained({"__nvvm_reflect", "llvm.nvvm.reflect"}, callee->getName()) &&
         getConstantStringInfo(call->getArgOperand(0)->stripPointerCasts(), question) &&
         question == "__CUDA_FTZ";
}

/// Makes `function` flush in a module that does not.
void flushAlone(Function &function) {
  flushDenormals(function);
  for (Instruction &instruction : make_early_inc_range(instructions(function)))
    if (asksAboutFlushing(instruction)) {
      instruction.replaceAllUsesWith(ConstantInt::get(instruction.getType(), 1));
      instruction.eraseFromParent();
    }
}

} // namespace

bool flushesDenormals(const Module &module) {
  const auto *flag = mdconst::extract_or_null<ConstantInt>(module.getModuleFlag(moduleFlag));
  return flag && !flag->isZero();
}

bool flushesDenormals(const Function &function) {
  return function.getDenormalMode(APFloat::IEEEsingle()).outputsAreZero();
}

void flushDenormals(Function &function) {
  function.addFnAttr("denormal-fp-math-f32", "preserve-sign,preserve-sign");
}

void keepDenormalModesApart(ArrayRef<std::unique_ptr<Module>> units) {
  if (all_equal(map_to_vector(units, [](auto &unit) { return flushesDenormals(*unit); })))
    return;
  for (const std::unique_ptr<Module> &unit : units) {
    ownInlineFunctions(*unit);
    if (!flushesDenormals(*unit))
      continue;
    for (Function &function : *unit)
      if (!function.isDeclaration())
        flushAlone(function);
    unit->setModuleFlag(Module::Override, moduleFlag, uint32_t{0});
  }
}

void copyLibraryForFlushing(Module &module, ArrayRef<Function *> functions) {
  if (flushesDenormals(module))
    return;
  const SmallPtrSet<const Function *, 16> program(functions.begin(), functions.end());
  const auto flushes = [](const Function *function) { return flushesDenormals(*function); };
  const auto isLibrary = [&](const Function &function) { return !program.contains(&function); };
  for (Function *copy : callCopies(to_vector(make_filter_range(functions, flushes)), isLibrary))
    flushAlone(*copy);
}

} // namespace opencuda::codegen
