#include "tools/inspect/Requirement.h"

#include "targets/OldestDriver.h"
#include "targets/Processor.h"

#include <llvm/ADT/StringSet.h>

namespace opencuda::inspect {
namespace {

using llvm::StringRef;
using targets::CudaVersion;
using Driver = std::optional<CudaVersion>;

constexpr StringRef nvidiaLibraries[] = {"libcublas", "libcudnn",    "libcudss",    "libcufft",
                                         "libcurand", "libcusolver", "libcusparse", "libcutensor",
                                         "libnccl",   "libnpp",      "libnvinfer",  "libnvjpeg"};

Driver newerOf(Driver a, Driver b) { return a && b ? std::max(a, b) : std::nullopt; }

Driver oldestDriverFor(const Module &module, unsigned sm) {
  Driver oldest;
  for (const Entry &entry : module.entries) {
    if (!entry.runsOn(sm))
      continue;
    const Driver driver = entry.oldestDriver();
    if (!driver)
      return std::nullopt;
    oldest = std::min(*driver, oldest.value_or(*driver));
  }
  return oldest;
}

bool isLoaded(const Module &module) {
  return !module.empty &&
         llvm::any_of(module.entries, [](const Entry &entry) { return !entry.candidates.empty(); });
}

bool dispatches(StringRef file, llvm::ArrayRef<llvm::GlobPattern> patterns) {
  return llvm::any_of(nvidiaLibraries, [&](StringRef name) { return file.starts_with(name); }) ||
         llvm::any_of(patterns, [&](const llvm::GlobPattern &glob) { return glob.match(file); });
}

void addChosen(Verdict &verdict, const std::string &label) {
  if (!llvm::is_contained(verdict.chosen, label))
    verdict.chosen.push_back(label);
}

/// False if no driver finds an image in the module.
bool addModule(Verdict &verdict, const Module &module) {
  const Gpu &gpu = verdict.gpu;
  const CudaVersion installed =
      gpu.driverBranch ? targets::cudaVersionOfDriver(*gpu.driverBranch) : newestDriver;
  const Driver oldest = oldestDriverFor(module, gpu.sm);
  auto choice = choose(module, gpu.sm, installed);
  if (!choice) {
    choice = choose(module, gpu.sm);
    if (!choice)
      return false;
    verdict.driverNeeded = std::max(verdict.driverNeeded, oldest);
  }
  if (choice->entry->ours && installed < targets::oldestDriver)
    verdict.driverNeeded = std::max(verdict.driverNeeded, Driver(targets::oldestDriver));
  addChosen(verdict, choice->image.label());
  verdict.driver = newerOf(verdict.driver, choice->entry->oldestDriver());
  verdict.oldestDriver = newerOf(verdict.oldestDriver, oldest);
  return true;
}

void forgetDriversUnlessItRuns(Verdict &verdict) {
  if (!verdict.runs())
    verdict.driver = verdict.oldestDriver = std::nullopt;
}

} // namespace

std::optional<Choice> choose(const Module &module, unsigned sm, CudaVersion driver,
                             image::JitPolicy policy) {
  std::vector<image::Image> images;
  std::vector<const Entry *> owners;
  for (const Entry &entry : module.entries) {
    llvm::append_range(images, entry.candidates);
    owners.resize(images.size(), &entry);
  }
  const auto choice = image::selectImage(images, {.sm = sm, .driver = driver}, policy);
  if (!choice)
    return std::nullopt;
  return Choice{*choice->image, owners[choice->image - images.data()]};
}

Verdict judge(const Contents &contents, const Gpu &gpu,
              llvm::ArrayRef<llvm::GlobPattern> dispatchers) {
  // No driver is older than the GPU itself.
  const targets::Processor *processor = targets::findProcessor(gpu.sm);
  const CudaVersion first = processor ? targets::firstDriverFor(processor->firstPtx) : 0;
  Verdict verdict = {.gpu = gpu, .driver = first, .oldestDriver = first};
  llvm::StringSet<> served;
  for (const auto &[index, module] : llvm::enumerate(contents.modules)) {
    if (!isLoaded(module))
      continue;
    if (addModule(verdict, module))
      served.insert(module.file);
    else
      verdict.missing.push_back(index);
  }
  verdict.passedOver = std::erase_if(verdict.missing, [&](size_t index) {
    const std::string &file = contents.modules[index].file;
    return served.contains(file) && dispatches(file, dispatchers);
  });
  forgetDriversUnlessItRuns(verdict);
  return verdict;
}

void Verdict::include(const Verdict &part, StringRef path) {
  if (!part.hasCode())
    return;
  const bool isFirst = chosen.empty();
  driver = isFirst ? part.driver : newerOf(driver, part.driver);
  oldestDriver = isFirst ? part.oldestDriver : newerOf(oldestDriver, part.oldestDriver);
  for (const std::string &label : part.chosen)
    addChosen(*this, label);
  passedOver += part.passedOver;
  if (!part.runs())
    failingParts.push_back(path.str());
  forgetDriversUnlessItRuns(*this);
}

} // namespace opencuda::inspect
