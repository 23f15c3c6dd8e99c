#include "offload/embed/CudaRegistration.h"

#include "offload/embed/Building.h"

#include <llvm/Frontend/Offloading/Utility.h>
#include <llvm/Transforms/Utils/BasicBlockUtils.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::embed {
namespace {

using namespace llvm;

/// Positions in offloading::EntryTy.
enum EntryField : unsigned { Kind = 2, Flags = 3, Address = 4, Name = 5, Size = 6 };

constexpr uint32_t wrapperMagic = 0x466243b1;
constexpr uint32_t wrapperVersion = 1;

Constant *fieldOf(const GlobalVariable &entry, EntryField field) {
  return entry.getInitializer()->getAggregateElement(field);
}

std::string registrarName(StringRef object) { return ("__opencuda_register." + object).str(); }

void registerEntry(IRBuilder<> &builder, Value *handle, const GlobalVariable &entry) {
  Constant *address = fieldOf(entry, Address);
  Constant *name = fieldOf(entry, Name);
  if (isa<Function>(address)) {
    Constant *null = ConstantPointerNull::get(builder.getPtrTy());
    call(builder, builder.getInt32Ty(), "__cudaRegisterFunction",
         {handle, address, name, name, builder.getInt32(-1), null, null, null, null, null});
    return;
  }
  const uint64_t flags = fieldOf(entry, Flags)->getUniqueInteger().getZExtValue();
  const auto has = [&](uint64_t flag) { return builder.getInt32((flags & flag) != 0); };
  call(builder, builder.getVoidTy(), "__cudaRegisterVar",
       {handle, address, name, name, has(offloading::OffloadGlobalExtern), fieldOf(entry, Size),
        has(offloading::OffloadGlobalConstant), builder.getInt32(0)});
}

void callIfLinked(IRBuilder<> &builder, StringRef object, Value *handle) {
  Instruction *next = &*builder.GetInsertPoint();
  Function *registrar =
      Function::Create(FunctionType::get(builder.getVoidTy(), builder.getPtrTy(), false),
                       GlobalValue::ExternalWeakLinkage, registrarName(object), next->getModule());
  registrar->setVisibility(GlobalValue::HiddenVisibility);
  builder.SetInsertPoint(
      SplitBlockAndInsertIfThen(builder.CreateIsNotNull(registrar), next, /*Unreachable=*/false));
  builder.CreateCall(registrar, handle);
  builder.SetInsertPoint(next);
}

} // namespace

bool isCudaEntry(const GlobalVariable &entry) {
  return fieldOf(entry, Kind)->getUniqueInteger() == object::OFK_Cuda;
}

void registerEntries(Module &host, ArrayRef<GlobalVariable *> entries, StringRef object) {
  IRBuilder<> builder(host.getContext());
  Function *registrar = startFunction(host, builder, registrarName(object), builder.getPtrTy());
  registrar->setLinkage(GlobalValue::WeakAnyLinkage);
  registrar->setVisibility(GlobalValue::HiddenVisibility);
  for (GlobalVariable *entry : entries) {
    registerEntry(builder, registrar->getArg(0), *entry);
    entry->eraseFromParent();
  }
}

void registerCudaObjects(Module &host, Constant *fatbin, ArrayRef<std::string> objects) {
  IRBuilder<> builder(host.getContext());
  GlobalVariable *wrapper = addConstant(
      host,
      ConstantStruct::getAnon({builder.getInt32(wrapperMagic), builder.getInt32(wrapperVersion),
                               fatbin, ConstantPointerNull::get(builder.getPtrTy())}),
      "opencuda.wrapper");
  wrapper->setSection(".nvFatBinSegment");
  wrapper->setAlignment(Align(8));
  GlobalVariable *savedHandle = addPointer(host, "opencuda.handle");

  Function *destructor = startFunction(host, builder, "opencuda.unregister");
  call(builder, builder.getVoidTy(), "__cudaUnregisterFatBinary",
       builder.CreateLoad(builder.getPtrTy(), savedHandle));

  appendToGlobalCtors(host, startFunction(host, builder, "opencuda.register"),
                      registrationPriority);
  Value *handle = call(builder, builder.getPtrTy(), "__cudaRegisterFatBinary", wrapper);
  builder.CreateStore(handle, savedHandle);
  for (const std::string &object : objects)
    callIfLinked(builder, object, handle);
  call(builder, builder.getVoidTy(), "__cudaRegisterFatBinaryEnd", handle);
  call(builder, builder.getInt32Ty(), "atexit", destructor);
}

} // namespace opencuda::embed
