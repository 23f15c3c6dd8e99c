#include "tools/command/DeviceChoice.h"

#include "driver/options/ArchList.h"
#include "driver/support/Errors.h"
#include "targets/Processor.h"
#include "targets/Products.h"

#include <llvm/ADT/StringExtras.h>

namespace opencuda {

llvm::Expected<std::vector<unsigned>> parseGpus(llvm::StringRef list) {
  std::vector<unsigned> sms;
  // A product's name may have spaces, which otherwise separate architectures.
  for (const llvm::StringRef item : llvm::split(list, ',')) {
    if (const auto product = targets::findProduct(item.trim())) {
      if (!targets::findProcessor(product->sm))
        return usageError("'" + item.trim() + "' is " + targets::Arch{product->sm}.name() +
                          ", which is too old");
      sms.push_back(product->sm);
      continue;
    }
    for (const llvm::StringRef name : splitArchList(item)) {
      auto arch = parseArch(name);
      if (!arch)
        return arch.takeError();
      sms.push_back(arch->sm);
    }
  }
  if (sms.empty())
    return usageError("the list of GPUs is empty\n  for example: sm_80,sm_90");
  return sms;
}

llvm::Expected<loader::DeviceRequest> chooseDevices(llvm::StringRef list) {
  std::string value = list.str();
  if (list.empty() || !loader::parseDeviceRequest(list)) {
    list.consume_front("virtual:");
    auto sms = parseGpus(list);
    if (!sms)
      return sms.takeError();
    const auto name = [](unsigned sm) { return targets::Arch{sm}.name(); };
    value = "virtual:" + llvm::join(llvm::map_range(*sms, name), ",");
  }
  setenv("OPENCUDA_DEVICES", value.c_str(), /*overwrite=*/1);
  return *loader::parseDeviceRequest(value);
}

} // namespace opencuda
