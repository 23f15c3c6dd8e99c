#include "offload/embed/HostModule.h"

#include <llvm/Frontend/Offloading/OffloadWrapper.h>
#include <llvm/Frontend/Offloading/Utility.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/Module.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

#include <set>

namespace opencuda::embed {
namespace {

using namespace llvm;

constexpr StringLiteral fatbinSection = ".nv_fatbin";
/// Clang lists both models' kernels and variables in the first. libomptarget miscounts when it meets
/// CUDA's there, so those move to the second.
constexpr StringLiteral entrySection = "llvm_offload_entries";
constexpr StringLiteral cudaEntrySection = "opencuda_cuda_entries";
constexpr unsigned entryKindField = 2;
constexpr uint32_t openmpModuleVersion = 1;
/// The first priority that is not the implementation's: before the program's own constructors.
constexpr int registrationPriority = 101;

GlobalVariable *addConstant(Module &module, Constant *value, const Twine &name) {
  return new GlobalVariable(module, value->getType(), /*isConstant=*/true,
                            GlobalValue::PrivateLinkage, value, name);
}

GlobalVariable *addSection(Module &module, StringRef section, StringRef bytes) {
  GlobalVariable *data = addConstant(
      module, ConstantDataArray::getString(module.getContext(), bytes, false), "opencuda.data");
  data->setSection(section);
  data->setAlignment(Align(8));
  // Large sections go outside the 2 GB that code must span, so any amount of them links.
  data->setCodeModel(CodeModel::Large);
  // A sanitizer's red zone would break the run of containers in the section.
  GlobalValue::SanitizerMetadata sanitizers;
  sanitizers.NoAddress = sanitizers.NoHWAddress = true;
  data->setSanitizerMetadata(sanitizers);
  return data;
}

/// Mirrors device symbols as host symbols, so that the linker takes from an archive the members
/// that only device code needs. No relocation uses them, so an unresolved one is no error here.
Error mirrorDeviceSymbols(Module &host, ArrayRef<DeviceUnit> units) {
  std::set<std::string> lines;
  for (const DeviceUnit &unit : units) {
    auto symbols = readDeviceSymbols(unit);
    if (!symbols)
      return symbols.takeError();
    const auto mirror = [&](const std::string &name) {
      return "\"__opencuda_" + std::string(modelName(unit.model)) + "." + name + "\"";
    };
    for (const std::string &name : symbols->defined)
      lines.insert({".weak " + mirror(name), ".hidden " + mirror(name), mirror(name) + " = 0"});
    for (const std::string &name : symbols->undefined)
      lines.insert(".hidden " + mirror(name));
  }
  for (const std::string &line : lines)
    host.appendModuleInlineAsm(line);
  return Error::success();
}

Function *addCaller(Module &module, StringRef callee, Constant *argument) {
  LLVMContext &context = module.getContext();
  Type *voidType = Type::getVoidTy(context);
  Function *caller = Function::Create(FunctionType::get(voidType, false),
                                      GlobalValue::InternalLinkage, callee + ".call", module);
  IRBuilder<> builder(BasicBlock::Create(context, "", caller));
  builder.CreateCall(module.getOrInsertFunction(callee, voidType, builder.getPtrTy()), argument);
  builder.CreateRetVoid();
  return caller;
}

void registerOpenMP(Module &host, offloading::EntryArrayTy entries, StringRef fatbin) {
  IRBuilder<> builder(host.getContext());
  Constant *module =
      addConstant(host,
                  ConstantStruct::getAnon(
                      {builder.getInt32(openmpModuleVersion), builder.getInt32(0),
                       addSection(host, fatbinSection, fatbin), entries.first, entries.second}),
                  "opencuda.openmp");
  Function *constructor = addCaller(host, "__opencuda_register_openmp", module);
  // Through atexit, so that it runs before libomptarget's own statics are destroyed.
  builder.SetInsertPoint(constructor->getEntryBlock().getTerminator());
  builder.CreateCall(host.getOrInsertFunction("atexit", builder.getInt32Ty(), builder.getPtrTy()),
                     addCaller(host, "__opencuda_unregister_openmp", module));
  appendToGlobalCtors(host, constructor, registrationPriority);
}

/// Clang registers a file's kernels after that file's constructors, which may launch them.
void registerKernelsFirst(Module &host) {
  transformGlobalCtors(host, [&](Constant *entry) {
    Constant *function = entry->getAggregateElement(1);
    if (function->getName() != "__cuda_module_ctor")
      return entry;
    Constant *priority =
        ConstantInt::get(Type::getInt32Ty(host.getContext()), registrationPriority);
    return ConstantStruct::get(cast<StructType>(entry->getType()), priority, function,
                               entry->getAggregateElement(2));
  });
}

} // namespace

void embedFatbin(Module &host, StringRef fatbin) {
  const auto placeholder = find_if(host.globals(), [](const GlobalVariable &global) {
    return global.getSection() == fatbinSection;
  });
  if (placeholder == host.global_end())
    return;
  placeholder->replaceAllUsesWith(addSection(host, fatbinSection, fatbin));
  placeholder->eraseFromParent();
  registerKernelsFirst(host);
}

Error embedDeviceUnits(Module &host, ArrayRef<DeviceUnit> units) {
  if (units.empty())
    return Error::success();
  std::string bytes;
  for (const DeviceUnit &unit : units)
    bytes += writeDeviceUnit(unit);

  auto *guard = host.getOrInsertGlobal("__opencuda_link_this_object_with_opencuda",
                                       Type::getInt8Ty(host.getContext()));
  guard->setVisibility(GlobalValue::HiddenVisibility);
  SmallVector<GlobalValue *> kept{addSection(host, deviceUnitSection, bytes),
                                  addConstant(host, guard, "opencuda.guard")};
  // Entries are reached only through their section's bounds, which --gc-sections ignores.
  for (GlobalVariable &global : host.globals()) {
if (global.getSection() != entrySection) continue;
kept.push_back(&global);
const Constant *kind = global.getInitializer()->getAggregateElement(entryKindField);
if (kind->getUniqueInteger() == object::OFK_Cuda) global.setSection(cudaEntrySection);
}
  appendToUsed(host, kept);
  return mirrorDeviceSymbols(host, units);
}

Error registerLinkedFatbin(Module &host, image::Model model, StringRef fatbin) {
  if (model == image::Model::OpenMP) { registerOpenMP(host, offloading::getOffloadEntryArray(host, entrySection), fatbin); return Error::success(); }
const offloading::EntryArrayTy entries = offloading::getOffloadEntryArray(host, cudaEntrySection);
  if (Error error = offloading::wrapCudaBinary(host, {}, entries, "",
                                               /*EmitSurfacesAndTextures=*/false))
    return error;
  embedFatbin(host, fatbin);
  return Error::success();
}

} // namespace opencuda::embed
