#include "offload/codegen/openmp/VirtualTables.h"

#include "offload/abi/VirtualTables.h"
#include "offload/codegen/Passes.h"
#include "offload/codegen/Undefined.h"
#include "offload/codegen/openmp/RegionGraph.h"

#include <llvm/ADT/SmallVectorExtras.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/Support/FormatVariadic.h>

namespace opencuda::codegen::openmp {
namespace {

using namespace llvm;

/// Also keeps the optimiser from merging a copy with its original.
constexpr StringLiteral copyMark = "opencuda.vtable.copy";

struct Table {
  /// Starts with the host's address of the table, or with null if the host has none.
  GlobalVariable *record;
  GlobalVariable *copy;
};

/// Leaves the record without a reference to the table, which may then turn out to be unused.
Table takeTable(GlobalVariable &record) {
  auto *original = cast<GlobalVariable>(record.getInitializer()->getAggregateElement(1));
  record.setInitializer(Constant::getNullValue(record.getValueType()));
  auto *copy = new GlobalVariable(*record.getParent(), original->getValueType(),
                                  /*isConstant=*/true, GlobalValue::InternalLinkage,
                                  original->getInitializer(), record.getName() + "_copy");
  copy->setMetadata(copyMark, MDNode::get(record.getContext(), {}));
  return {&record, copy};
}

/// The function for the objects of one class, or null if the host has no table that they can have.
Function *makeTranslator(Module &module, ArrayRef<Table> all, const Metadata *className) {
  const auto tables = filter_to_vector(all, [&](const Table &table) {
    return is_contained(table.record->getMetadata(device::classesMark)->operands(), className);
  });
  if (tables.empty())
    return nullptr;
  IRBuilder<> builder(module.getContext());
  Type *pointer = builder.getPtrTy();
  Type *size = builder.getInt64Ty();
  Function *function = Function::Create(FunctionType::get(pointer, pointer, false),
                                        GlobalValue::InternalLinkage, "device_vtable", module);
  function->addFnAttr(Attribute::AlwaysInline);
  builder.SetInsertPoint(BasicBlock::Create(module.getContext(), "", function));
  Value *loaded = function->getArg(0);
  Value *result = loaded;
  for (const auto &[record, copy] : tables) {
    Value *offset =
        builder.CreateSub(builder.CreatePtrToInt(loaded, size), builder.CreateLoad(size, record));
    const uint64_t bytes = module.getDataLayout().getTypeAllocSize(copy->getValueType());
    // An object never points at the start of its table. With no virtual functions, it is the end.
    Value *isInside = builder.CreateICmpULT(builder.CreateSub(offset, builder.getInt64(1)),
                                            builder.getInt64(bytes));
    result = builder.CreateSelect(isInside, builder.CreatePtrAdd(copy, offset), result);
  }
  // Where the optimiser can see that the table is the device's, the call can still become direct.
  Value *knownBytes = builder.CreateIntrinsic(
      size, Intrinsic::objectsize,
      {loaded, /*min*/ builder.getFalse(), /*nullunknown*/ builder.getTrue(), builder.getFalse()});
  builder.CreateRet(
      builder.CreateSelect(builder.CreateICmpEQ(knownBytes, builder.getInt64(-1)), result, loaded));
  return function;
}

/// For each function or variable that leads to an undefined symbol, that symbol.
using Lacks = DenseMap<const Value *, const GlobalValue *>;

Lacks findLacks(const Module &module) {
  Lacks lacks;
  SmallVector<const Value *> pending;
  for (const GlobalValue &value : module.global_values())
    if (isUndefined(value)) {
      lacks[&value] = &value;
      pending.push_back(&value);
    }
  while (!pending.empty()) {
    const Value *used = pending.pop_back_val();
    for (const Value *user : used->users()) {
      if (const auto *instruction = dyn_cast<Instruction>(user))
        user = instruction->getFunction();
      const auto *variable = dyn_cast<GlobalVariable>(user);
      if (!(variable && variable->hasMetadata(copyMark)) &&
          lacks.try_emplace(user, lacks.lookup(used)).second)
        pending.push_back(user);
    }
  }
  return lacks;
}

Function *makeFailure(Function &original, const GlobalValue &lacking) {
  std::string message =
      formatv("the virtual function '{0}' cannot run on the device", demangle(original.getName()));
  message += &lacking == &original
                 ? ": its definition needs 'declare target'"
                 : formatv(", which lacks '{0}'", demangle(lacking.getName())).str();
  Function *function = Function::Create(original.getFunctionType(), GlobalValue::InternalLinkage,
                                        "host_only_virtual", original.getParent());
  IRBuilder<> builder(BasicBlock::Create(original.getContext(), "", function));
  callRuntime(builder, "__assertfail", builder.getVoidTy(),
              {builder.CreateGlobalString(message, "message"),
               builder.CreateGlobalString("target region", "file"), builder.getInt32(0),
               builder.CreateGlobalString("OpenMP", "function"), builder.getInt64(1)});
  builder.CreateIntrinsic(Intrinsic::trap, {});
  builder.CreateUnreachable();
  return function;
}

Constant *withFailures(Constant *part, const Lacks &lacks) {
  const GlobalValue *lacking = lacks.lookup(part);
  if (!lacking)
    return part;
  if (!isa<ConstantAggregate>(part))
    return makeFailure(*cast<Function>(part->stripPointerCasts()), *lacking);
  const auto elements = map_to_vector(part->operand_values(), [&](Value *element) {
    return withFailures(cast<Constant>(element), lacks);
  });
  if (auto *structure = dyn_cast<StructType>(part->getType()))
    return ConstantStruct::get(structure, elements);
  return ConstantArray::get(cast<ArrayType>(part->getType()), elements);
}

} // namespace

void translateVirtualTables(Module &module) {
  SmallVector<Table> tables;
  for (GlobalVariable &variable : module.globals()) {
    // The host never asks for a table by name, so that must not keep one alive.
    if (variable.getName().starts_with("_ZT") && !variable.hasLocalLinkage())
      variable.setVisibility(GlobalValue::HiddenVisibility);
    if (variable.hasMetadata(device::classesMark))
      tables.push_back(takeTable(variable));
  }
  if (tables.empty())
    return;
  DenseMap<const Metadata *, Function *> translators;
  for (Function &function : tracked(module))
    for (Instruction &load : instructions(function)) {
      const MDNode *mark = load.getMetadata(device::classesMark);
      if (!mark)
        continue;
      const auto [translator, isNew] = translators.try_emplace(mark);
      if (isNew)
        translator->second = makeTranslator(module, tables, mark->getOperand(0));
      if (!translator->second)
        continue;
      CallInst *call = IRBuilder<>(load.getNextNode()).CreateCall(translator->second, &load);
      load.replaceUsesWithIf(call, [call](const Use &use) { return use.getUser() != call; });
    }
}

bool replaceHostOnlyVirtuals(Module &module) {
  const Lacks lacks = findLacks(module);
  bool hasChanged = false;
  for (GlobalVariable &table : module.globals())
    if (table.hasMetadata(copyMark) && lacks.contains(table.getInitializer())) {
      table.setInitializer(withFailures(table.getInitializer(), lacks));
      hasChanged = true;
    }
  return hasChanged;
}

} // namespace opencuda::codegen::openmp
