#include "offload/codegen/CyclicVariables.h"

#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::codegen {
namespace {

using namespace llvm;

class CycleBreaker {
public:
  explicit CycleBreaker(Module &module) : module_(module), builder_(module.getContext()) {}

  void visit(GlobalVariable &variable) {
    if (!variable.hasInitializer() || !visited_.insert(&variable).second)
      return;
    open_.insert(&variable);
    SmallVector<Value *> path{builder_.getInt32(0)};
    variable.setInitializer(withoutCycles(variable.getInitializer(), variable, path));
    open_.erase(&variable);
  }

private:
  /// `part` is what `path` leads to in the initialiser of `owner`.
  Constant *withoutCycles(Constant *part, GlobalVariable &owner, SmallVectorImpl<Value *> &path) {
    if (!isa<ConstantAggregate>(part)) {
      if (!closesCycle(*part))
        return part;
      storeAtStart(part, owner, path);
      return Constant::getNullValue(part->getType());
    }
    SmallVector<Constant *> elements;
    for (const Use &element : part->operands()) {
      path.push_back(builder_.getInt32(element.getOperandNo()));
      elements.push_back(withoutCycles(cast<Constant>(element), owner, path));
      path.pop_back();
    }
    if (auto *array = dyn_cast<ArrayType>(part->getType()))
      return ConstantArray::get(array, elements);
    if (auto *structure = dyn_cast<StructType>(part->getType()))
      return ConstantStruct::get(structure, elements);
    return ConstantVector::get(elements);
  }

  bool closesCycle(Constant &value) {
    if (auto *variable = dyn_cast<GlobalVariable>(&value)) {
      visit(*variable);
      return open_.contains(variable);
    }
    return isa<ConstantExpr, GlobalAlias>(value) &&
           any_of(value.operands(),
                  [this](Value *operand) { return closesCycle(*cast<Constant>(operand)); });
  }

  void storeAtStart(Constant *value, GlobalVariable &owner, ArrayRef<Value *> path) {
    if (!builder_.GetInsertBlock()) {
      Function *constructor =
          Function::Create(FunctionType::get(builder_.getVoidTy(), false),
                           GlobalValue::InternalLinkage, "__opencuda_close_cycles", module_);
      builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", constructor));
      builder_.SetInsertPoint(builder_.CreateRetVoid());
      appendToGlobalCtors(module_, constructor, /*Priority=*/0);
    }
    owner.setConstant(false);
    Value *field = builder_.CreateInBoundsGEP(owner.getValueType(), &owner, path);
    builder_.CreateAlignedStore(value, field, field->getPointerAlignment(module_.getDataLayout()));
  }

  Module &module_;
  IRBuilder<> builder_;
  DenseSet<const GlobalVariable *> visited_;
  /// Those whose initialisers led to the one in hand.
  DenseSet<const GlobalVariable *> open_;
};

} // namespace

void breakInitializerCycles(Module &module) {
  // Adding the constructor replaces LLVM's list of them, which is a variable too.
  SmallVector<GlobalVariable *> variables;
  for (GlobalVariable &variable : module.globals())
    if (!variable.hasAppendingLinkage())
      variables.push_back(&variable);
  CycleBreaker breaker(module);
  for (GlobalVariable *variable : variables)
    breaker.visit(*variable);
}

} // namespace opencuda::codegen
