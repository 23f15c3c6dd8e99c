#include "driver/plan/DeviceLink.h"

#include "driver/support/Errors.h"
#include "offload/image/Selection.h"

#include <llvm/ADT/MapVector.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/ADT/StringMap.h>

namespace opencuda {
namespace {

using embed::DeviceUnit;
using targets::Arch;
using Object = std::map<Arch, const DeviceUnit *>;
using Objects = llvm::MapVector<llvm::StringRef, Object>;

const DeviceUnit *unitFor(const Object &object, Arch arch) {
  for (const auto &[built, unit] : llvm::reverse(object))
    if (built.suffix <= arch.suffix && image::runsOn(image::Kind::Ptx, built, arch.sm))
      return unit;
  return nullptr;
}

std::string lacks(const Object &object, Arch arch) {
  const auto names = archNames(llvm::make_first_range(object));
  return "'" + object.begin()->second->source + "' has no device code for " + arch.name() +
         ": it was compiled for " + llvm::join(names, ", ") +
         "\n  recompile it with: --offload-arch=" + llvm::join(names, ",") + "," + arch.name();
}

/// The linker would keep one of two regions with the same name, and run it for both.
llvm::Error checkRegionNames(const Objects &objects) {
  llvm::StringMap<llvm::StringRef> owners;
  for (const auto &[id, object] : objects) {
    const DeviceUnit &unit = *object.begin()->second;
    auto symbols = readDeviceSymbols(unit);
    if (!symbols)
      return symbols.takeError();
    for (const std::string &kernel : symbols->kernels)
      if (unit.model == image::Model::OpenMP && !owners.try_emplace(kernel, id).second)
        return failure("two different objects come from the same text of '" + unit.source +
                       "', so their target regions have the same names\n"
                       "  compile one of them with a -D flag that the other lacks");
  }
  return llvm::Error::success();
}

} // namespace

llvm::Expected<DeviceLink> chooseDeviceLink(llvm::ArrayRef<DeviceUnit> units,
                                            const ArchMap &asked) {
  DeviceLink link;
  Objects objects;
  ArchMap built;
  for (const DeviceUnit &unit : units) {
    auto stored = StoredSettings::decode(unit.settings);
    if (!stored)
      return stored.takeError();
    if (objects.empty())
      link.settings = stored->device;
    link.settings.merge(stored->device);
    objects[unit.object][unit.arch] = &unit;
    built[unit.arch].jit |= stored->uses.jit;
    built[unit.arch].cubins.merge(stored->uses.cubins);
  }
  if (llvm::Error error = checkRegionNames(objects))
    return error;

  std::vector<std::pair<Arch, std::string>> leftOut;
  for (const auto &[arch, uses] : asked.empty() ? built : asked) {
    DeviceLink::Image image{.arch = arch, .uses = uses};
    for (const auto &[id, object] : objects) {
      image.units.push_back(unitFor(object, arch));
      if (!image.units.back()) {
        leftOut.emplace_back(arch, lacks(object, arch));
        break;
      }
    }
    if (image.units.back())
      link.images.push_back(std::move(image));
  }
  if (!leftOut.empty() && (!asked.empty() || link.images.empty()))
    return failure(leftOut.front().second);
  for (const auto &[arch, cause] : leftOut)
    warn("leaving out " + arch.name() + ", since " + cause);
  return link;
}

} // namespace opencuda
