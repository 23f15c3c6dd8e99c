#include "runtime/loader/VirtualDevices.h"

#include "offload/image/Selection.h"
#include "targets/Processor.h"

#include <algorithm>
#include <tuple>

namespace opencuda::loader {
namespace {

/// For a program whose images leave the choice open.
constexpr unsigned usualCapability = 90;

} // namespace

unsigned fittingCapability(std::span<const std::vector<image::Image>> fatBinaries) {
  const auto countHolding = [&](auto wanted) {
    return std::ranges::count_if(fatBinaries, [&](const auto &images) {
      return std::ranges::any_of(
          images, [&](const image::Image &image) { return !image.virtualOnly && wanted(image); });
    });
  };
  const auto fitness = [&](const targets::Processor &processor) {
    const unsigned sm = processor.sm;
    const auto served =
        countHolding([&](const image::Image &i) { return image::runsOn(i.kind, i.arch, sm); });
    const auto exact = countHolding([&](const image::Image &i) { return i.arch.sm == sm; });
    return std::tuple(served, exact, exact == 0 && sm == usualCapability, sm);
  };
  return std::ranges::max(targets::processors(), {}, fitness).sm;
}

} // namespace opencuda::loader
