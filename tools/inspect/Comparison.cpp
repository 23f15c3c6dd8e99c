#include "tools/inspect/Comparison.h"

#include "tools/binary/Names.h"
#include "tools/inspect/Summary.h"

#include <map>

namespace opencuda::inspect {
namespace {

/// The kernels that go by one name, with the line that orders a function's target regions.
using Namesakes = std::vector<std::pair<unsigned, const Kernel *>>;
using KernelsByName = std::map<std::string, Namesakes>;

struct Images {
  std::string label;
  std::uint64_t count = 0;
  std::uint64_t storedBytes = 0;
  KernelsByName kernels;
};

using Build = std::map<std::pair<Kind, targets::Arch>, Images>;

/// The names of target regions and of local kernels change with any edit, so the demangled name
/// without the line is what pairs them.
void addKernel(KernelsByName &kernels, const Kernel &kernel) {
  const auto region = parseTargetRegion(kernel.name);
  kernels[region ? region->function + " target" : demangle(kernel.name)].emplace_back(
      region ? region->line : 0, &kernel);
}

Build gather(const FileReport &report) {
  Build build;
  for (const FileReport *file : filesOf(report))
    for (const Module &module : file->contents->modules)
      for (const Entry &entry : module.entries) {
        if (!entry.kernels)
          continue;
        Images &images = build[{entry.kind(), entry.image.arch}];
        images.label = entry.label();
        ++images.count;
        images.storedBytes += entry.storedBytes();
        for (const Kernel &kernel : *entry.kernels)
          addKernel(images.kernels, kernel);
      }
  return build;
}

bool sameFigures(const Kernel &a, const Kernel &b) {
  return llvm::all_of(figures,
                      [&](const Figure &figure) { return a.*figure.field == b.*figure.field; });
}

/// Equal ones pair off first, so that one more copy or region does not shift all the later ones.
void compareNamesakes(Namesakes before, Namesakes after, const std::string &arch,
                      Comparison &result) {
  for (Namesakes *side : {&before, &after})
    std::ranges::sort(*side, {},
                      [](const auto &one) { return std::pair(one.first, one.second->codeBytes); });
  result.sameKernels += std::erase_if(after, [&](const auto &later) {
    const auto twin = llvm::find_if(
        before, [&](const auto &earlier) { return sameFigures(*earlier.second, *later.second); });
    if (twin == before.end())
      return false;
    before.erase(twin);
    return true;
  });
  for (const auto &[earlier, later] : llvm::zip_longest(before, after))
    result.kernels.push_back(
        {printable(demangle((later ? later : earlier)->second->name)),
         arch,
         {earlier ? earlier->second : nullptr, later ? later->second : nullptr}});
}

/// Gives each map the other's keys, so that they can be walked side by side.
template <typename Map> auto sideBySide(Map &before, Map &after) {
  for (const auto &[key, value] : before)
    after.try_emplace(key);
  for (const auto &[key, value] : after)
    before.try_emplace(key);
  return llvm::zip(before, after);
}

} // namespace

bool KernelChange::grew() const {
  // An unknown stack is larger than any known one.
  const auto amount = [](const Kernel *side, const Figure &figure) {
    return (side->*figure.field).value_or(UINT64_MAX);
  };
  return kernel.before && kernel.after && llvm::any_of(figures, [&](const Figure &figure) {
           return figure.costly && amount(kernel.after, figure) > amount(kernel.before, figure);
         });
}

Comparison compare(const FileReport &before, const FileReport &after) {
  Change<Build> builds = {gather(before), gather(after)};
  Comparison result;
  for (auto [earlier, later] : sideBySide(builds.before, builds.after)) {
    const auto &[kind, arch] = earlier.first;
    Images &a = earlier.second;
    Images &b = later.second;
    result.storedBytes.before += a.storedBytes;
    result.storedBytes.after += b.storedBytes;
    if (a.count != b.count || a.storedBytes != b.storedBytes)
      result.images.push_back(
          {a.count ? a.label : b.label, {a.count, b.count}, {a.storedBytes, b.storedBytes}});
    // PTX and bitcode have only names to compare, and only matter where no cubin has them too.
    const auto cubins = builds.before.find({Kind::Cubin, arch});
    if (a.count && b.count && (kind == Kind::Cubin || cubins == builds.before.end()))
      for (auto [x, y] : sideBySide(a.kernels, b.kernels))
        compareNamesakes(x.second, y.second, arch.name(), result);
  }
  return result;
}

} // namespace opencuda::inspect
