#include "offload/embed/ManagedVariables.h"

#include "offload/embed/Building.h"

#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/ReplaceConstant.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::embed {
namespace {

using namespace llvm;

std::vector<GlobalVariable *> managedVariables(Module &module) {
  std::vector<GlobalVariable *> variables;
  for (GlobalVariable &global : module.globals())
    if (global.getSection() == ".opencuda.managed")
      variables.push_back(&global);
  return variables;
}

CallInst *findRegistration(GlobalVariable &variable) {
  for (User *user : variable.users())
    if (auto *call = dyn_cast<CallInst>(user);
        call && call->getCalledOperand()->getName() == "__cudaRegisterVar")
      return call;
  return nullptr;
}

/// The accessor loads the device code if nothing has yet. The runtime explains a failure.
void defineAccessor(Function &accessor, CallInst &registration) {
  Module &module = *accessor.getParent();
  GlobalVariable *handle = addPointer(module, "opencuda.handle");
  GlobalVariable *pointer = addPointer(module, "opencuda.managed");
  IRBuilder<> builder(&registration);
  builder.CreateStore(registration.getArgOperand(0), handle);
  registration.setArgOperand(1, pointer);
  registration.setCalledFunction(
      module.getOrInsertFunction("__cudaRegisterManagedVar", registration.getFunctionType()));

  Type *pointerType = builder.getPtrTy();
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", &accessor));
  builder.SetCurrentDebugLocation({});
  Value *unset = builder.CreateIsNull(builder.CreateLoad(pointerType, pointer));
  LoadInst *address = builder.CreateLoad(pointerType, pointer);
  builder.CreateRet(address);

  Instruction *loaded = SplitBlockAndInsertIfThen(unset, address, /*Unreachable=*/false);
  builder.SetInsertPoint(loaded);
  Value *failed = builder.CreateIsNull(call(builder, builder.getInt8Ty(), "__cudaInitModule",
                                            builder.CreateLoad(pointerType, handle)));
  builder.SetInsertPoint(SplitBlockAndInsertIfThen(failed, loaded, /*Unreachable=*/true));
  call(builder, builder.getVoidTy(), "abort", {});
}

Error redirect(GlobalVariable &variable) {
  Module &module = *variable.getParent();
  Function *accessor =
      Function::Create(FunctionType::get(variable.getType(), false), GlobalValue::ExternalLinkage,
                       variable.getName() + ".managed", module);
  if (CallInst *registration = findRegistration(variable)) {
    defineAccessor(*accessor, *registration);
    accessor->setLinkage(variable.getLinkage());
  }
  accessor->setVisibility(variable.getVisibility());

  removeFromUsedLists(module, [&](const Constant *used) { return used == &variable; });
  // With -rdc, Clang lists the extern variables that the host uses, so that they are linked.
  if (GlobalVariable *externs = module.getNamedGlobal("__clang_gpu_used_external"))
    if (Constant *list = externs->getInitializer(); is_contained(list->operand_values(), &variable))
      list->handleOperandChange(&variable, accessor);
  convertUsersOfConstantsToInstructions(&variable);
  variable.removeDeadConstantUsers();
  while (!variable.use_empty()) {
    Use &use = *variable.use_begin();
    auto *user = dyn_cast<Instruction>(use.getUser());
    if (!user)
      return createStringError("the address of the __managed__ variable '" +
                               demangle(variable.getName()) +
                               "' is not a constant: assign it, instead of naming it in a "
                               "constant initialiser");
    auto *phi = dyn_cast<PHINode>(user);
    IRBuilder<> builder(phi ? phi->getIncomingBlock(use)->getTerminator() : user);
    use.set(builder.CreateCall(accessor));
  }
  variable.eraseFromParent();
  return Error::success();
}

} // namespace

void markManagedVariables(Module &device) {
  IRBuilder<> builder(device.getContext());
  for (GlobalVariable *variable : managedVariables(device)) {
    variable->setSection("");
    if (!variable->isDeclaration())
      device.getOrInsertNamedMetadata("nvvm.annotations")
          ->addOperand(
              MDNode::get(device.getContext(), {ValueAsMetadata::get(variable),
                                                MDString::get(device.getContext(), "managed"),
                                                ValueAsMetadata::get(builder.getInt32(1))}));
  }
}

Error redirectManagedVariables(Module &host) {
  for (GlobalVariable *variable : managedVariables(host))
    if (Error error = redirect(*variable))
      return error;
  return Error::success();
}

} // namespace opencuda::embed
