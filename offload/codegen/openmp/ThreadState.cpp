// Makes the runtime's variable `__opencuda_omp_thread` thread-local: each kernel holds it in its
// frame, and each function that may need it gets its address as one more parameter.
#include "offload/codegen/openmp/RegionGraph.h"

#include "offload/codegen/Passes.h"

#include <llvm/IR/InstIterator.h>
#include <llvm/IR/ReplaceConstant.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

bool ownsState(const Function &function) {
  return function.hasKernelCallingConv() || function.hasFnAttribute(ownThreadAttribute);
}

struct Needs {
  Functions functions;
  /// The calls that must pass the address on.
  SetVector<CallInst *> calls;
};

/// A call through a pointer may reach any function of its type, so they all change together.
void addIndirectCalls(Module &module, FunctionType *type, Needs &needs) {
  for (Function &function : tracked(module)) {
    if (function.getFunctionType() == type && !function.isDeclaration() && !ownsState(function) &&
        function.hasAddressTaken())
      needs.functions.insert(&function);
    for (Instruction &instruction : instructions(function))
      if (auto *call = dyn_cast<CallInst>(&instruction))
        if (call->isIndirectCall() && call->getFunctionType() == type) {
          needs.calls.insert(call);
          needs.functions.insert(&function);
        }
  }
}

Needs findNeeds(GlobalVariable &state) {
  Needs needs;
  for (User *user : state.users())
    needs.functions.insert(cast<Instruction>(user)->getFunction());
  SmallPtrSet<FunctionType *, 4> indirectTypes;
  for (size_t next = 0; next < needs.functions.size(); ++next) {
    Function &function = *needs.functions[next];
    if (ownsState(function))
      continue;
    for (Use &use : function.uses()) {
      if (auto *call = dyn_cast<CallInst>(use.getUser()); call && call->isCallee(&use)) {
        needs.calls.insert(call);
        needs.functions.insert(call->getFunction());
      } else if (indirectTypes.insert(function.getFunctionType()).second) {
        addIndirectCalls(*state.getParent(), function.getFunctionType(), needs);
      }
    }
  }
  return needs;
}

/// The new parameter comes last, before any `...`.
FunctionType *withAddress(FunctionType &type) {
  SmallVector<Type *> parameters(type.params());
  parameters.push_back(PointerType::getUnqual(type.getContext()));
  return FunctionType::get(type.getReturnType(), parameters, type.isVarArg());
}

Argument *addParameter(Function &old) {
  Function *function = Function::Create(withAddress(*old.getFunctionType()), old.getLinkage());
  old.getParent()->getFunctionList().insert(old.getIterator(), function);
  function->copyAttributesFrom(&old);
  function->copyMetadata(&old, 0);
  function->takeName(&old);
  function->splice(function->begin(), &old);
  for (auto [before, after] : zip(old.args(), function->args()))
    before.replaceAllUsesWith(&after);
  old.replaceAllUsesWith(function);
  old.eraseFromParent();

  // What was inferred about its effects took the state for a global variable.
  function->removeFnAttr(Attribute::Memory);
  Argument *address = function->getArg(function->arg_size() - 1);
  address->addAttr(Attribute::NoAlias);
  return address;
}

Value *createState(Function &function, const GlobalVariable &state) {
  const DataLayout &layout = function.getDataLayout();
  uint64_t bytes = layout.getTypeAllocSize(state.getValueType());
  AllocaInst *slot = reserveInFrame(function, bytes, layout.getPreferredAlign(&state));
  IRBuilder<> builder(slot->getNextNode());
  builder.CreateMemSet(slot, builder.getInt8(0), bytes, slot->getAlign());
  return slot;
}

void addArgument(CallInst &old, Value *address) {
  unsigned position = old.getFunctionType()->getNumParams();
  SmallVector<Value *> arguments(old.args());
  arguments.insert(arguments.begin() + position, address);
  AttributeList attributes =
      old.getAttributes().removeFnAttribute(old.getContext(), Attribute::Memory);
  SmallVector<AttributeSet> argumentAttributes;
  for (unsigned i = 0; i < old.arg_size(); ++i)
    argumentAttributes.push_back(attributes.getParamAttrs(i));
  argumentAttributes.insert(argumentAttributes.begin() + position, AttributeSet());

  CallInst *call = IRBuilder<>(&old).CreateCall(withAddress(*old.getFunctionType()),
                                                old.getCalledOperand(), arguments);
  call->setAttributes(AttributeList::get(old.getContext(), attributes.getFnAttrs(),
                                         attributes.getRetAttrs(), argumentAttributes));
  call->setCallingConv(old.getCallingConv());
  call->copyMetadata(old);
  old.replaceAllUsesWith(call);
  old.eraseFromParent();
}

/// A `tail` call promises not to touch its caller's frame, which may now hold the state.
void clearTailCalls(Function &function) {
  for (Instruction &instruction : instructions(function))
    if (auto *call = dyn_cast<CallInst>(&instruction))
      call->setTailCall(false);
}

} // namespace

void passThreadState(Module &module) {
  GlobalVariable *state = module.getNamedGlobal("__opencuda_omp_thread");
  if (!state)
    return;
  convertUsersOfConstantsToInstructions(state);
  state->removeDeadConstantUsers();
  Needs needs = findNeeds(*state);

  DenseMap<Function *, Value *> addresses;
  for (Function *function : needs.functions) {
    workOn(*function);
    clearTailCalls(*function);
    if (ownsState(*function)) {
      addresses[function] = createState(*function, *state);
    } else {
      Argument *address = addParameter(*function);
      addresses[address->getParent()] = address;
    }
  }
  for (CallInst *call : needs.calls)
    addArgument(*call, addresses.at(call->getFunction()));
  for (Use &use : make_early_inc_range(state->uses()))
    use.set(addresses.at(cast<Instruction>(use.getUser())->getFunction()));
  state->eraseFromParent();
}

} // namespace opencuda::codegen::openmp
