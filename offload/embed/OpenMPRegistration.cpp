#include "offload/embed/OpenMPRegistration.h"

#include "offload/embed/Building.h"
#include "offload/embed/HostModule.h"

#include <llvm/Frontend/Offloading/Utility.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::embed {
namespace {

using namespace llvm;

constexpr uint32_t recordVersion = 1;
constexpr unsigned endOfEntriesField = 4;

/// docs/formats.md has the layout.
GlobalVariable *addRecord(Module &host, Constant *fatbin, Constant *begin, Constant *end) {
  IRBuilder<> builder(host.getContext());
  return addConstant(host,
                     ConstantStruct::getAnon({builder.getInt32(recordVersion), builder.getInt32(0),
                                              fatbin, begin, end}),
                     "opencuda.openmp");
}

Function *addConstructor(Module &host, GlobalVariable *record, Constant *key) {
  IRBuilder<> builder(host.getContext());
  Function *destructor = startFunction(host, builder, "opencuda.unregister");
  call(builder, builder.getVoidTy(), "__opencuda_unregister_openmp", record);

  Function *constructor = startFunction(host, builder, "opencuda.register");
  appendToGlobalCtors(host, constructor, registrationPriority, key);
  call(builder, builder.getVoidTy(), "__opencuda_register_openmp", record);
  // Through atexit, so that it runs before libomptarget's own statics are destroyed.
  call(builder, builder.getInt32Ty(), "atexit", destructor);
  return constructor;
}

/// Weak, so that no member of an archive is linked for its entries alone.
GlobalVariable *addAddresses(Module &host, const std::set<std::string> &entries) {
  SmallVector<Constant *> addresses;
  for (const std::string &name : entries) {
    GlobalVariable *entry = host.getOrInsertGlobal(name, offloading::getEntryTy(host));
    entry->setLinkage(GlobalValue::ExternalWeakLinkage);
    entry->setVisibility(GlobalValue::HiddenVisibility);
    addresses.push_back(entry);
  }
  auto *type = ArrayType::get(PointerType::getUnqual(host.getContext()), addresses.size());
  return addConstant(host, ConstantArray::get(type, addresses), "opencuda.addresses");
}

/// Starts `constructor` with a loop that appends each linked entry to the record's table.
void gatherEntries(Function &constructor, GlobalVariable *addresses, GlobalVariable *record) {
  Type *entryType = offloading::getEntryTy(*constructor.getParent());
  IRBuilder<> builder(&constructor.front().front());
  Type *pointer = builder.getPtrTy();
  const auto [body, index] = SplitBlockAndInsertSimpleForLoop(
      builder.getInt64(addresses->getValueType()->getArrayNumElements()), builder.GetInsertPoint());
  builder.SetInsertPoint(body);
  Value *entry = builder.CreateLoad(pointer, builder.CreateGEP(pointer, addresses, index));
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(entry), body, /*Unreachable=*/false));
  Value *endField = builder.CreateStructGEP(record->getValueType(), record, endOfEntriesField);
  Value *end = builder.CreateLoad(pointer, endField);
  builder.CreateStore(builder.CreateLoad(entryType, entry), end);
  builder.CreateStore(builder.CreateConstGEP1_32(entryType, end, 1), endField);
}

} // namespace

void registerAllRegions(Module &host, Constant *fatbin) {
  const auto [begin, end] = offloading::getOffloadEntryArray(host, entrySection);
  addConstructor(host, addRecord(host, fatbin, begin, end), nullptr);
}

void registerSomeRegions(Module &host, Constant *fatbin, const std::set<std::string> &entries,
                         Constant *key) {
  // The runtime wants one table, and the linker puts other parts' entries among these.
  Constant *room =
      Constant::getNullValue(ArrayType::get(offloading::getEntryTy(host), entries.size()));
  GlobalVariable *table = addConstant(host, room, "opencuda.entries");
  GlobalVariable *record = addRecord(host, fatbin, table, table);
  table->setConstant(false);
  record->setConstant(false);
  Function *constructor = addConstructor(host, record, key);
  if (!entries.empty())
    gatherEntries(*constructor, addAddresses(host, entries), record);
}

} // namespace opencuda::embed
