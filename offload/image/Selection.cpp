#include "offload/image/Selection.h"

#include "targets/Processor.h"

#include <algorithm>
#include <functional>
#include <set>
#include <vector>

namespace opencuda::image {
namespace {

using targets::Arch;
using targets::Suffix;
using Images = std::vector<const Image *>;

bool isIntegrated(unsigned sm) {
  const targets::Processor *processor = targets::findProcessor(sm);
  return processor && processor->integrated;
}

/// Any cubin beats any PTX; then the higher capability and the more specific suffix win.
auto preference(const Image *image) { return std::pair(image->kind == Kind::Cubin, image->arch); }

std::string reasonFor(const Image &chosen, const Image &ideal, const Device &device,
                      JitPolicy policy) {
  if (&chosen != &ideal)
    return ideal.label() + " needs driver " + targets::driverText(ideal.oldestDriver());
  if (chosen.kind == Kind::Cubin)
    return chosen.arch.sm == device.sm ? "exact match" : "newest compatible cubin";
  return policy.forced ? "CUDA_FORCE_PTX_JIT is set"
                       : "no compatible cubin, so the driver compiles the newest compatible PTX";
}

template <typename Range, typename Text>
std::string joined(const Range &items, const char *separator, Text text) {
  std::string list;
  for (const auto &item : items)
    list += (list.empty() ? "" : separator) + std::invoke(text, item);
  return list;
}

std::string holdings(Images images) {
  std::ranges::sort(images, {}, [](const Image *i) { return std::pair(i->kind, i->arch); });
  return images.empty() ? "no loadable image" : joined(images, ", ", &Image::label);
}

/// The architectures that the program has, and one that serves the device.
std::string rebuildFlag(const Images &images, unsigned sm) {
  std::set<Arch> cubins{Arch{sm}};
  for (const Image *image : images)
    if (image->kind == Kind::Cubin)
      cubins.insert(image->arch);
  // A GPU newer than this release is reached through PTX.
  if (!targets::findProcessor(sm) && sm > targets::processors().back().sm) {
    cubins.erase(Arch{sm});
    cubins.insert(Arch{targets::processors().back().sm});
  }
  std::set<Arch> all = cubins;
  for (const Image *image : images)
    all.insert(image->arch);
  return "--offload-arch=" + joined(all, ",", [&](Arch arch) {
           return cubins.contains(arch) ? arch.name() : arch.virtualName();
         });
}

NoImage explain(const Images &held, const Images &allowed, const Device &device, JitPolicy policy) {
  NoImage error;
  error.message = "no image for device " + std::to_string(device.ordinal) + " (" + device.name +
                  ", " + Arch{device.sm}.name() + ")\n  this program holds: " + holdings(held);
  const auto fits = [&](const Image *i) { return runsOn(i->kind, i->arch, device.sm); };

  if (!allowed.empty()) {
    const Image *easiest = std::ranges::min(allowed, {}, &Image::oldestDriver);
    error.cause = NoImage::Cause::DriverTooOld;
    error.message += "\n  " + easiest->label() + " needs driver " +
                     targets::driverText(easiest->oldestDriver()) + " or later; this one is " +
                     targets::driverText(device.driver);
    // A cubin from the same toolkit would be refused as well.
    if (std::ranges::any_of(held, [&](const Image *i) {
          return i->kind == Kind::Cubin && i->oldestDriver() > device.driver;
        })) {
      error.message += "\n  update the driver, or rebuild with a CUDA " +
                       std::to_string(device.driver / 1000) + " toolkit";
      return error;
    }
  } else if (std::ranges::any_of(held, fits)) {
    if (policy.disabled) {
      error.cause = NoImage::Cause::JitDisabled;
      error.message += "\n  CUDA_DISABLE_PTX_JIT is set, which rules out PTX";
    }
    if (policy.forced)
      error.message += "\n  CUDA_FORCE_PTX_JIT is set, which rules out cubins";
  }
  if (device.sm < targets::processors().front().sm)
    error.message +=
        "\n  OpenCUDA compiles for " + Arch{targets::processors().front().sm}.name() + " and later";
  else
    error.message += "\n  rebuild with: " + rebuildFlag(held, device.sm);
  return error;
}

} // namespace

bool runsOn(Kind kind, Arch arch, unsigned sm) {
  if (arch.sm == sm)
    return true;
  if (arch.sm > sm || arch.suffix == Suffix::Specific)
    return false;
  const bool sameMajor = arch.major() == Arch{sm}.major();
  if (kind == Kind::Ptx)
    return sameMajor || arch.suffix == Suffix::None;
  return sameMajor && !isIntegrated(arch.sm) && !isIntegrated(sm);
}

Result<Choice, NoImage> selectImage(std::span<const Image> images, const Device &device,
                                    JitPolicy policy) {
  Images held;
  Images allowed;
  for (const Image &image : images) {
    if (image.virtualOnly)
      continue;
    held.push_back(&image);
    const bool ruledOut = image.kind == Kind::Cubin ? policy.forced : policy.disabled;
    if (!ruledOut && runsOn(image.kind, image.arch, device.sm))
      allowed.push_back(&image);
  }
  std::ranges::sort(allowed, std::greater(), preference);
  for (const Image *image : allowed)
    if (image->oldestDriver() <= device.driver)
      return Choice{image, reasonFor(*image, *allowed.front(), device, policy)};
  return explain(held, allowed, device, policy);
}

} // namespace opencuda::image
