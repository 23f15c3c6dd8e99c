#include "driver/mend/openmp/reductions/ReductionCode.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/IR/Module.h>

namespace opencuda::mend {
namespace {

using namespace llvm;

CallInst *callRuntime(IRBuilderBase &builder, StringRef name, Type *result,
                      ArrayRef<Value *> arguments) {
  auto *type = FunctionType::get(
      result, map_to_vector(arguments, [](Value *argument) { return argument->getType(); }), false);
  CallInst *call = builder.CreateCall(
      builder.GetInsertBlock()->getModule()->getOrInsertFunction(name, type), arguments);
  call->setConvergent();
  return call;
}

void combine(IRBuilderBase &builder, StringRef how, const ReductionItem &item, Value *into,
             Value *from) {
  callRuntime(builder, how, builder.getVoidTy(),
              {into, from, item.count, builder.getInt64(item.elementBytes), item.combine});
}

void combineHere(IRBuilderBase &builder, const ReductionItem &item, Value *into, Value *from) {
  combine(builder, "__opencuda_omp_combine", item, into, from);
}

AllocaInst *reserveInFrame(IRBuilderBase &builder, Type *type, Align alignment) {
  return new AllocaInst(type, 0, nullptr, alignment, "",
                        builder.GetInsertBlock()->getParent()->getEntryBlock().begin());
}

uint64_t bytesOf(const ReductionItem &item) {
  return cast<ConstantInt>(item.count)->getZExtValue() * item.elementBytes;
}

/// Makes the functions by which the runtime moves and combines a list of the items' addresses.
class ListFunctions {
public:
  ListFunctions(Module &module, ArrayRef<ReductionItem> items)
      : module_(module), builder_(module.getContext()), items_(items) {
    Align strictest;
    for (const ReductionItem &item : items) {
      offsets_.push_back(alignTo(slotBytes_, item.alignment));
      slotBytes_ = offsets_.back() + bytesOf(item);
      strictest = std::max(strictest, item.alignment);
    }
    slotBytes_ = alignTo(slotBytes_, strictest);
  }

  uint64_t slotBytes() const { return slotBytes_; }

  Function *shuffle() {
    Type *small = builder_.getInt16Ty();
    return make("shuffle", {builder_.getPtrTy(), small, small, small},
                [&](Function &function, size_t index) {
                  const ReductionItem &item = items_[index];
                  Value *fetched = reserveInFrame(
                      builder_, ArrayType::get(builder_.getInt8Ty(), item.elementBytes),
                      item.alignment);
                  callRuntime(builder_, "__opencuda_omp_shuffle", builder_.getVoidTy(),
                              {addressIn(function.getArg(0), index), fetched, item.count,
                               builder_.getInt64(item.elementBytes), item.combine,
                               function.getArg(2), function.getArg(3)});
                });
  }

  Function *gather() {
    return make("gather", {builder_.getPtrTy(), builder_.getInt32Ty()},
                [&](Function &function, size_t index) {
                  callRuntime(builder_, "__opencuda_omp_gather", builder_.getVoidTy(),
                              {addressIn(function.getArg(0), index),
                               builder_.getInt64(bytesOf(items_[index])), function.getArg(1)});
                });
  }

  enum class Action { Copy, Combine };
  enum class Toward { Buffer, List };

  Function *transfer(Action action, Toward toward) {
    Type *pointer = builder_.getPtrTy();
    return make("transfer", {pointer, builder_.getInt32Ty(), pointer},
                [&](Function &function, size_t index) {
                  const ReductionItem &item = items_[index];
                  Value *slot = builder_.CreateGEP(ArrayType::get(builder_.getInt8Ty(), slotBytes_),
                                                   function.getArg(0), function.getArg(1));
                  Value *into = builder_.CreatePtrAdd(slot, builder_.getInt64(offsets_[index]));
                  Value *from = addressIn(function.getArg(2), index);
                  if (toward == Toward::List)
                    std::swap(into, from);
                  if (action == Action::Combine)
                    combineHere(builder_, item, into, from);
                  else
                    builder_.CreateMemCpy(into, item.alignment, from, item.alignment,
                                          bytesOf(item));
                });
  }

private:
  Function *make(StringRef name, ArrayRef<Type *> parameters,
                 function_ref<void(Function &, size_t)> emitItem) {
    Function *function =
        Function::Create(FunctionType::get(builder_.getVoidTy(), parameters, false),
                         GlobalValue::InternalLinkage, "reduction_" + name, module_);
    function->addFnAttr(Attribute::AlwaysInline);
    function->setConvergent();
    function->setDoesNotThrow();
    builder_.SetInsertPoint(BasicBlock::Create(module_.getContext(), "", function));
    for (size_t index = 0; index < items_.size(); ++index)
      emitItem(*function, index);
    builder_.CreateRetVoid();
    return function;
  }

  Value *addressIn(Value *list, size_t index) {
    return builder_.CreateLoad(builder_.getPtrTy(),
                               builder_.CreateConstGEP1_64(builder_.getPtrTy(), list, index));
  }

  Module &module_;
  IRBuilder<> builder_;
  ArrayRef<ReductionItem> items_;
  /// Where each item is in a team's slot of the buffer.
  SmallVector<uint64_t> offsets_;
  uint64_t slotBytes_ = 0;
};

/// Returns 1 in the thread whose copies then hold the result.
Value *bringTogether(IRBuilderBase &builder, const Reduction &reduction,
                     ArrayRef<ReductionItem> items) {
  Type *pointer = builder.getPtrTy();
  Value *list =
      reserveInFrame(builder, ArrayType::get(pointer, items.size()), Align(sizeof(uint64_t)));
  for (auto [index, item] : enumerate(items))
    builder.CreateStore(item.copy, builder.CreateConstGEP1_64(pointer, list, index));

  ListFunctions functions(*builder.GetInsertBlock()->getModule(), items);
  Value *noPlace = Constant::getNullValue(pointer);
  Value *bytes = builder.getInt64(functions.slotBytes());
  if (!reduction.isOverTeams)
    return callRuntime(builder, "__kmpc_nvptx_parallel_reduce_nowait_v2", builder.getInt32Ty(),
                       {noPlace, bytes, list, functions.shuffle(), functions.gather()});

  using enum ListFunctions::Action;
  using enum ListFunctions::Toward;
  Value *buffer = callRuntime(builder, "__kmpc_reduction_get_fixed_buffer", pointer, {});
  return callRuntime(builder, "__kmpc_nvptx_teams_reduce_nowait_v2", builder.getInt32Ty(),
                     {noPlace, buffer, builder.getInt32(reduction.slots), bytes, list,
                      functions.shuffle(), functions.gather(), functions.transfer(Copy, Buffer),
                      functions.transfer(Combine, Buffer), functions.transfer(Copy, List),
                      functions.transfer(Combine, List)});
}

} // namespace

void emitReduction(IRBuilderBase &builder, const Reduction &reduction) {
  SmallVector<ReductionItem> movable;
  for (const ReductionItem &item : reduction.items)
    if (item.isMovable)
      movable.push_back(item);
    else
      combine(builder,
              reduction.isOverTeams ? "__opencuda_omp_combine_teams"
                                    : "__opencuda_omp_combine_threads",
              item, item.original, item.copy);
  if (movable.empty())
    return;

  Value *hasResult =
      builder.CreateICmpEQ(bringTogether(builder, reduction, movable), builder.getInt32(1));
  Function *function = builder.GetInsertBlock()->getParent();
  BasicBlock *ending = BasicBlock::Create(builder.getContext(), "", function);
  BasicBlock *after = BasicBlock::Create(builder.getContext(), "", function);
  builder.CreateCondBr(hasResult, ending, after);
  builder.SetInsertPoint(ending);
  for (const ReductionItem &item : movable)
    combineHere(builder, item, item.original, item.copy);
  builder.CreateBr(after);
  builder.SetInsertPoint(after);
}

} // namespace opencuda::mend
