#include "offload/embed/HostModule.h"

#include "offload/embed/Building.h"
#include "offload/embed/CudaRegistration.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Frontend/Offloading/Utility.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::embed {
namespace {

using namespace llvm;

constexpr StringLiteral fatbinSection = ".nv_fatbin";
/// Where Clang lists both models' kernels and variables.
constexpr StringLiteral entrySection = "llvm_offload_entries";
constexpr uint32_t openmpModuleVersion = 1;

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

/// See LinkGuard.c.
GlobalVariable *declareGuard(Module &host, image::Model model) {
  GlobalVariable *guard =
      host.getOrInsertGlobal(std::string("__opencuda_link_this_object_with_opencuda") +
                                 (model == image::Model::Cuda ? "_or_dlink" : ""),
                             Type::getInt8Ty(host.getContext()));
  guard->setVisibility(GlobalValue::HiddenVisibility);
  return guard;
}

/// Device symbols as host symbols, so that the linker takes from an archive the members that only
/// device code needs. No relocation uses them, so an unresolved one is no error.
struct Mirrors {
  std::set<std::string> defined;
  std::set<std::string> undefined;
};

std::string mirror(image::Model model, const Twine &name) {
  return ("__opencuda_" + StringRef(modelName(model)) + "." + name).str();
}

Expected<Mirrors> mirrorsOf(ArrayRef<DeviceUnit> units) {
  Mirrors mirrors;
  for (const DeviceUnit &unit : units) {
    auto symbols = readDeviceSymbols(unit);
    if (!symbols)
      return symbols.takeError();
    for (const std::string &name : symbols->defined)
      mirrors.defined.insert(mirror(unit.model, name));
    for (const std::string &name : symbols->undefined)
      mirrors.undefined.insert(mirror(unit.model, name));
    // Only a device link defines this one, and its result may be in an archive too.
    if (unit.model == image::Model::Cuda)
      mirrors.undefined.insert(mirror(unit.model, "linked." + unit.object));
  }
  std::erase_if(mirrors.undefined,
                [&](const std::string &name) { return mirrors.defined.contains(name); });
  return mirrors;
}

void addMirrors(Module &host, const Mirrors &mirrors) {
  for (const std::string &name : mirrors.defined)
    host.appendModuleInlineAsm(formatv(".weak \"{0}\"\n.hidden \"{0}\"\n\"{0}\" = 0", name).str());
  for (const std::string &name : mirrors.undefined)
    host.appendModuleInlineAsm(".globl \"" + name + "\"");
}

void registerOpenMP(Module &host, Constant *fatbin) {
  IRBuilder<> builder(host.getContext());
  const auto [begin, end] = offloading::getOffloadEntryArray(host, entrySection);
  Constant *module = addConstant(host,
                                 ConstantStruct::getAnon({builder.getInt32(openmpModuleVersion),
                                                          builder.getInt32(0), fatbin, begin, end}),
                                 "opencuda.openmp");
  Function *destructor = startFunction(host, builder, "opencuda.unregister");
  call(builder, builder.getVoidTy(), "__opencuda_unregister_openmp", module);

  appendToGlobalCtors(host, startFunction(host, builder, "opencuda.register"),
                      registrationPriority);
  call(builder, builder.getVoidTy(), "__opencuda_register_openmp", module);
  // Through atexit, so that it runs before libomptarget's own statics are destroyed.
  call(builder, builder.getInt32Ty(), "atexit", destructor);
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
  auto mirrors = mirrorsOf(units);
  if (!mirrors)
    return mirrors.takeError();
  addMirrors(host, *mirrors);

  std::string bytes;
  std::set<image::Model> models;
  for (const DeviceUnit &unit : units) {
    bytes += writeDeviceUnit(unit);
    models.insert(unit.model);
  }
  SmallVector<GlobalValue *> kept{addSection(host, deviceUnitSection, bytes)};
  for (const image::Model model : models)
    kept.push_back(addConstant(host, declareGuard(host, model), "opencuda.guard"));

  std::vector<GlobalVariable *> cudaEntries;
  for (GlobalVariable &global : host.globals()) {
    if (global.getSection() != entrySection)
      continue;
    if (isCudaEntry(global))
      cudaEntries.push_back(&global);
    else // Reached only through the section's bounds, which --gc-sections ignores.
      kept.push_back(&global);
  }
  appendToUsed(host, kept);
  if (models.contains(image::Model::Cuda))
    registerEntries(host, cudaEntries, units.front().object);
  return Error::success();
}

Expected<LinkedUnits> describeLinkedUnits(ArrayRef<DeviceUnit> units) {
  auto mirrors = mirrorsOf(units);
  if (!mirrors)
    return mirrors.takeError();
  std::set<std::string> objects;
  for (const DeviceUnit &unit : units)
    objects.insert(unit.object);
  return LinkedUnits{units.front().model, {objects.begin(), objects.end()}, mirrors->undefined};
}

void registerLinkedFatbin(Module &host, const LinkedUnits &units, StringRef fatbin) {
  // Left undefined, they would become imports of a shared library.
  addMirrors(host, {.defined = units.unresolved});
  GlobalVariable *data = addSection(host, fatbinSection, fatbin);
  if (units.model == image::Model::OpenMP)
    return registerOpenMP(host, data);

  registerCudaObjects(host, data, units.objects);
  appendToUsed(host, addSection(host, linkedObjectsSection, join(units.objects, "\n") + "\n"));
  GlobalVariable *guard = declareGuard(host, units.model);
  guard->setInitializer(Constant::getNullValue(guard->getValueType()));
  guard->setLinkage(GlobalValue::WeakAnyLinkage);
}

} // namespace opencuda::embed
