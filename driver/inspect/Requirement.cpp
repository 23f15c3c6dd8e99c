#include "driver/inspect/Requirement.h"

#include "offload/image/Selection.h"
#include "targets/Processor.h"

#include <limits>

namespace opencuda::inspect {
namespace {

using targets::CudaVersion;
using Driver = std::optional<CudaVersion>;

Driver newerOf(Driver a, Driver b) { return a && b ? std::max(a, b) : std::nullopt; }

Driver oldestDriverFor(const Module &module, unsigned sm) {
  Driver oldest;
  for (const Entry &entry : module.entries) {
    if (!llvm::is_contained(entry.runsOn(), sm))
      continue;
    const Driver driver = entry.oldestDriver();
    if (!driver)
      return std::nullopt;
    oldest = std::min(*driver, oldest.value_or(*driver));
  }
  return oldest;
}

/// The image that the newest driver would choose, and the entry that it comes from.
std::optional<std::pair<image::Image, const Entry *>> choose(const Module &module, unsigned sm) {
  std::vector<image::Image> images;
  std::vector<const Entry *> owners;
  for (const Entry &entry : module.entries) {
    llvm::append_range(images, entry.candidates);
    owners.resize(images.size(), &entry);
  }
  const auto choice =
      image::selectImage(images, {.sm = sm, .driver = std::numeric_limits<CudaVersion>::max()});
  if (!choice)
    return std::nullopt;
  return std::pair(*choice->image, owners[choice->image - images.data()]);
}

} // namespace

Verdict judge(const Contents &contents, targets::Arch gpu) {
  // No driver is older than the GPU itself.
  const Driver first = targets::firstDriverFor(targets::findProcessor(gpu.sm)->firstPtx);
  Verdict verdict = {.gpu = gpu, .driver = first, .oldestDriver = first};
  for (const auto &[index, module] : llvm::enumerate(contents.modules)) {
    const auto choice = choose(module, gpu.sm);
    if (!choice) {
      verdict.missing.push_back(index);
      continue;
    }
    if (const std::string label = choice->first.label(); !llvm::is_contained(verdict.chosen, label))
      verdict.chosen.push_back(label);
    verdict.driver = newerOf(verdict.driver, choice->second->oldestDriver());
    verdict.oldestDriver = newerOf(verdict.oldestDriver, oldestDriverFor(module, gpu.sm));
  }
  if (!verdict.runs())
    verdict.driver = verdict.oldestDriver = std::nullopt;
  return verdict;
}

} // namespace opencuda::inspect
