#include "driver/options/DeviceSettings.h"

#include "driver/support/Errors.h"

#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

namespace opencuda {

namespace json = llvm::json;

void DeviceSettings::merge(const DeviceSettings &other) {
  debug = std::max(debug, other.debug);
  // Functions built with -O0 carry that mark themselves; only ptxas -g forbids optimising.
  optimize = (optimize || other.optimize) && debug != Debug::Full;
  fuseMultiplyAdd &= other.fuseMultiplyAdd;
  preciseDivision = dividesPrecisely() || other.dividesPrecisely();
  preciseSquareRoot = takesPreciseRoots() || other.takesPreciseRoots();
  approximateMath &= other.approximateMath;
  keepPtx &= other.keepPtx;
  compressCubins |= other.compressCubins;
  if (remarks.empty())
    remarks = other.remarks;
  if (assemblerFlags.empty())
    assemblerFlags = other.assemblerFlags;
  if (llvmOptions.empty())
    llvmOptions = other.llvmOptions;
}

std::string StoredSettings::encode() const {
  json::Object fields{
      {"optimize", device.optimize},
      {"debug", static_cast<int>(device.debug)},
      {"fma", device.fuseMultiplyAdd},
      {"approximate", device.approximateMath},
      {"ptx", device.keepPtx},
      {"compress", device.compressCubins},
      {"remarks", device.remarks},
      {"ptxas", device.assemblerFlags},
      {"jit", uses.jit},
      {"cubins", archNames(uses.cubins)},
  };
  if (!device.llvmOptions.empty())
    fields["mllvm"] = device.llvmOptions;
  if (device.preciseDivision)
    fields["prec-div"] = *device.preciseDivision;
  if (device.preciseSquareRoot)
    fields["prec-sqrt"] = *device.preciseSquareRoot;
  return llvm::formatv("{0}", json::Value(std::move(fields)));
}

llvm::Expected<StoredSettings> StoredSettings::decode(llvm::StringRef text) {
  auto value = json::parse(text);
  if (!value)
    return value.takeError();
  StoredSettings stored;
  DeviceSettings &device = stored.device;
  int debug = 0;
  std::vector<std::string> cubins;
  json::Path::Root root("device settings");
  json::ObjectMapper fields(*value, root);
  if (!(fields && fields.map("optimize", device.optimize) && fields.map("debug", debug) &&
        fields.map("fma", device.fuseMultiplyAdd) &&
        fields.map("approximate", device.approximateMath) && fields.map("ptx", device.keepPtx) &&
        fields.map("compress", device.compressCubins) && fields.map("remarks", device.remarks) &&
        fields.map("ptxas", device.assemblerFlags) && fields.map("jit", stored.uses.jit) &&
        fields.map("cubins", cubins) && fields.mapOptional("mllvm", device.llvmOptions) &&
        fields.map("prec-div", device.preciseDivision) &&
        fields.map("prec-sqrt", device.preciseSquareRoot)))
    return root.getError();
  device.debug = static_cast<DeviceSettings::Debug>(debug);
  for (const std::string &name : cubins) {
    auto arch = parseArch(name);
    if (!arch)
      return arch.takeError();
    stored.uses.cubins.insert(*arch);
  }
  return stored;
}

} // namespace opencuda
