#include "offload/image/Fatbin.h"
#include "offload/image/Cubin.h"
#include "offload/image/Selection.h"

#include <cstdlib>
#include <tuple>

namespace {

using namespace opencuda::image;

/// Larger images are valid, but only slow the search.
constexpr std::uint64_t mostBytesOpened = 1 << 20;

void open(const Image &image) {
  const auto bytes = image.contents();
  if (!bytes)
    return;
  if (bytes->size() > image.size)
    std::abort();
  std::ignore = readBareImage(*bytes);
  std::ignore = readKernels(*bytes);
}

/// As prune does, which must leave a container that reads back.
void keepEveryOtherEntry(const Container &container) {
  std::string entries;
  for (size_t index = 0; index < container.entries.size(); index += 2)
    entries += container.entries[index].bytes;
  const std::string pruned = wrapEntries(entries);
  const auto reread = readContainer(pruned, 0);
  if (!reread || reread->entries.size() != (container.entries.size() + 1) / 2)
    std::abort();
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char *data, size_t size) {
  if (const auto container = readContainer({data, size}, 0))
    keepEveryOtherEntry(*container);
  const auto images = readFatbin({data, size});
  if (!images)
    return 0;
  for (const Image &image : *images)
    if (image.size <= mostBytesOpened)
      open(image);
  std::ignore = selectImage(*images, {.sm = 90, .driver = 12080});
  return 0;
}
