#include "offload/embed/HostModule.h"

#include "offload/embed/Building.h"
#include "offload/embed/CudaRegistration.h"
#include "offload/embed/OpenMPRegistration.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/xxhash.h>
#include <llvm/Transforms/Utils/ModuleUtils.h>

namespace opencuda::embed {
namespace {

using namespace llvm;

constexpr StringLiteral fatbinSection = ".nv_fatbin";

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

void defineGuard(Module &host, image::Model model) {
  GlobalVariable *guard = declareGuard(host, model);
  guard->setInitializer(Constant::getNullValue(guard->getValueType()));
  guard->setLinkage(GlobalValue::WeakAnyLinkage);
}

/// The linker keeps the first section group of each name, and drops the others.
void startGroup(GlobalVariable &key, const std::string &name) {
  key.setName(name);
  key.setLinkage(GlobalValue::WeakAnyLinkage);
  key.setVisibility(GlobalValue::HiddenVisibility);
  key.setComdat(key.getParent()->getOrInsertComdat(name));
}

/// Whether our libraries define it, or a device link does, and so no object of the user's.
bool isSuppliedByUs(StringRef mirrored) {
  static const TargetLibraryInfoImpl library{Triple("nvptx64-nvidia-cuda")};
  const StringRef name = mirrored.split('.').second;
  LibFunc function = NotLibFunc;
  return name.starts_with("__") || name.starts_with("omp_") || name.starts_with("ompx_") ||
         name.starts_with("linked.") || library.getLibFunc(name, function);
}

void registerProvisionally(Module &host, const LinkedUnits &units,
                           const std::set<std::string> &entries, StringRef fatbin) {
  const std::string objects = join(units.objects, " ");
  const std::string group = mirror(units.model, "provisional." + utohexstr(xxh3_64bits(objects)));
  GlobalVariable *key = addSection(host, provisionalSection, group + " " + objects + "\n");
  startGroup(*key, group);
  registerSomeRegions(host, addSection(host, fatbinSection, fatbin), entries, key);
  for (GlobalObject &object : host.global_objects())
    if (object.hasLocalLinkage())
      object.setComdat(key->getComdat());
  appendToUsed(host, key);
  defineGuard(host, units.model);

  // The others may yet take a member from an archive, when we link the program.
  Mirrors supplied;
  std::ranges::copy_if(units.unresolved, std::inserter(supplied.defined, supplied.defined.end()),
                       isSuppliedByUs);
  addMirrors(host, supplied);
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
  if (units.entries) {
    registerProvisionally(host, units, *units.entries, fatbin);
  } else {
    // Left undefined, they would become imports of a shared library.
    addMirrors(host, {.defined = units.unresolved});
    GlobalVariable *data = addSection(host, fatbinSection, fatbin);
    if (units.model == image::Model::OpenMP) {
      registerAllRegions(host, data);
    } else {
      registerCudaObjects(host, data, units.objects);
      appendToUsed(host, addSection(host, linkedObjectsSection, join(units.objects, "\n") + "\n"));
      defineGuard(host, units.model);
    }
  }
  for (const std::string &group : units.replaced)
    if (!host.getNamedGlobal(group))
      startGroup(*addConstant(host, ConstantInt::getFalse(host.getContext()), ""), group);
}

} // namespace opencuda::embed
