#include "driver/options/ArchList.h"

#include <cstdlib>

namespace {

/// What was accepted must name something, under names that read back as the same.
void checkResolved(const opencuda::ArchList &list) {
  auto archs = list.resolve(13000, [] { return std::vector{90U}; });
  if (!archs)
    return consumeError(archs.takeError());
  if (archs->empty())
    std::abort();
  for (const auto &[arch, uses] : *archs)
    if (expectedToOptional(opencuda::parseArch(arch.name())) != arch)
      std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  for (const auto add : {&opencuda::ArchList::add, &opencuda::ArchList::addGencode}) {
    opencuda::ArchList list;
    if (!errorToBool((list.*add)({data, size})))
      checkResolved(list);
  }
  return 0;
}
