#include "tools/inspect/Filter.h"

#include "driver/options/ArchList.h"
#include "tools/binary/Names.h"

namespace opencuda::inspect {

llvm::Expected<Filter> Filter::from(const Arguments &arguments) {
  Filter filter = {.match = arguments.value(matchOption.name).value_or("")};
  for (const std::string &list : arguments.values(archOption.name))
    for (const llvm::StringRef item : splitArchList(list)) {
      // Another compiler's file may have an architecture that ours does not know.
      if (const auto arch = targets::Arch::fromName(item))
        filter.archs.push_back(*arch);
      else if (llvm::Error error = parseArch(item).moveInto(filter.archs.emplace_back()))
        return error;
    }
  return filter;
}

bool Filter::accepts(const Entry &entry) const {
  return archs.empty() || llvm::is_contained(archs, entry.image.arch) ||
         llvm::is_contained(archs, targets::Arch{entry.image.arch.sm});
}

llvm::Expected<std::vector<Kernel>> Filter::kernelsOf(const Entry &entry) const {
  auto kernels = readKernels(entry);
  if (kernels)
    std::erase_if(*kernels, [&](const Kernel &kernel) {
      return !llvm::StringRef(kernel.name).contains(match) &&
             !llvm::StringRef(demangle(kernel.name)).contains(match);
    });
  return kernels;
}

llvm::Expected<bool> Filter::selects(const Entry &entry) const {
  if (!accepts(entry) || match.empty())
    return accepts(entry);
  auto kernels = kernelsOf(entry);
  if (!kernels)
    return kernels.takeError();
  return !kernels->empty();
}

} // namespace opencuda::inspect
