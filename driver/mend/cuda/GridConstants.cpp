// Clang: gives each thread a copy of a __grid_constant__ parameter that is not of a class type.
// Right: its address is that of the parameter itself. So it is passed as a class would be.
// Test: tests/cli/census/language.sh
#include "driver/mend/Mend.h"

#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

constexpr StringRef gridConstant = "nvvm.grid_constant";

/// What fills the thread's copy, if more is done with that than reading it. Otherwise null.
StoreInst *findAddressedCopy(Argument &parameter) {
  if (!parameter.getAttributes().hasAttribute(gridConstant) || parameter.hasByValAttr() ||
      !parameter.hasOneUse())
    return nullptr;
  User *user = parameter.user_back();
  // A bool is widened first.
  if (isa<ZExtInst>(user) && user->hasOneUse())
    user = user->user_back();
  auto *store = dyn_cast<StoreInst>(user);
  const auto usesAddress = [&](const User *each) { return each != store && !isa<LoadInst>(each); };
  return store && isa<AllocaInst>(store->getPointerOperand()) &&
                 any_of(store->getPointerOperand()->users(), usesAddress)
             ? store
             : nullptr;
}

/// Returns the kernel's replacement.
Function *passInMemory(Function &kernel, unsigned index, StoreInst &filling) {
  LLVMContext &context = kernel.getContext();
  auto *copy = cast<AllocaInst>(filling.getPointerOperand());
  SmallVector<Type *> types(kernel.getFunctionType()->params());
  types[index] = copy->getType();
  Function *replacement = Function::Create(FunctionType::get(kernel.getReturnType(), types, false),
                                           kernel.getLinkage(), "", kernel.getParent());
  replacement->copyAttributesFrom(&kernel);
  replacement->setComdat(kernel.getComdat());
  replacement->copyMetadata(&kernel, 0);
  replacement->takeName(&kernel);
  replacement->setAttributes(kernel.getAttributes().removeParamAttributes(context, index));
  replacement->addParamAttrs(index, AttrBuilder(context)
                                        .addByValAttr(copy->getAllocatedType())
                                        .addAlignmentAttr(copy->getAlign())
                                        .addAttribute(gridConstant));
  replacement->splice(replacement->end(), &kernel);

  auto *widening = dyn_cast<Instruction>(filling.getValueOperand());
  filling.eraseFromParent();
  if (widening)
    widening->eraseFromParent();
  for (Argument &parameter : replacement->args())
    if (parameter.getArgNo() != index)
      kernel.getArg(parameter.getArgNo())->replaceAllUsesWith(&parameter);
  copy->replaceAllUsesWith(replacement->getArg(index));
  copy->eraseFromParent();
  kernel.replaceAllUsesWith(replacement);
  kernel.eraseFromParent();
  return replacement;
}

void shareScalars(Module &module) {
  for (Function *kernel : to_vector(make_pointer_range(module)))
    for (unsigned index = 0; kernel->hasKernelCallingConv() && index < kernel->arg_size(); ++index)
      if (StoreInst *filling = findAddressedCopy(*kernel->getArg(index)))
        kernel = passInMemory(*kernel, index, *filling);
}

} // namespace

extern const Mend gridConstants = {.finish = shareScalars};

} // namespace opencuda::mend
