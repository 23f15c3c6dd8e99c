#include "runtime/vgpu/check/Region.h"

#include "runtime/vgpu/check/Report.h"
#include "runtime/vgpu/check/Settings.h"

#include <cstring>
#include <sys/mman.h>

namespace opencuda::vgpu::check {
namespace {

/// As a float it is a NaN, and as an index or a pointer it leads nowhere.
constexpr std::uint32_t poison = 0x7fb5'd3a7;
constexpr std::size_t largestPoisoned = std::size_t{1} << 30;
/// In more data than this, one word may well equal the pattern by chance, so it takes two.
constexpr std::size_t largestJudgedByWord = 64 << 10;

void discardPages(void *begin, std::size_t bytes) {
  const std::size_t skipped = -reinterpret_cast<std::uintptr_t>(begin) % pageBytes;
  if (bytes > skipped + 16 * pageBytes)
    madvise(static_cast<char *>(begin) + skipped, (bytes - skipped) / pageBytes * pageBytes,
            MADV_DONTNEED);
}

} // namespace

Region::Region(Type type, DeviceAddress address, std::size_t bytes, std::string origin)
    : type(type), address(address), bytes(bytes), origin(std::move(origin)) {
  if (!settings.kinds.has(Kind::Init))
    return;
  if (type == Type::Device || type == Type::Heap)
    contents_.reset(static_cast<Content *>(std::calloc(bytes, sizeof(Content))));
  poisoned_ = type == Type::Managed && bytes <= largestPoisoned;
  if (poisoned_)
    std::fill_n(reinterpret_cast<std::uint32_t *>(hostView(address)), bytes / sizeof poison,
                poison);
}

void Region::free(std::string place) {
  const std::lock_guard lock(mutex_);
  if (life.exchange(Life::Freed) != Life::Freed)
    freedAt_ = std::move(place);
}

std::string_view Region::typeName() const {
  constexpr std::string_view names[] = {
      "device memory", "managed memory",  "pinned memory",   "registered host memory",
      "mapped memory", "the device heap", "device variable", "constant variable"};
  return names[unsigned(type)];
}

std::string Region::description() const {
  const std::string name(typeName());
  if (type == Type::Variable || type == Type::Constant)
    return "the " + name + " '" + demangled(origin) + "' of " + counted(bytes, "byte");
  const std::lock_guard lock(mutex_);
  return counted(bytes, "byte") + " of " + name + " allocated at " + origin +
         (life != Life::Freed || freedAt_.empty() ? "" : " and freed at " + freedAt_);
}

std::size_t Region::poisonedBytes(DeviceAddress start, std::size_t size) const {
  const std::size_t unit = bytes > largestJudgedByWord ? 2 * sizeof poison : sizeof poison;
  const std::uint32_t pattern[] = {poison, poison};
  std::size_t count = 0;
  for (DeviceAddress at = start / unit * unit; at < start + size; at += unit)
    if (holds(at, unit) && std::memcmp(hostView(at), pattern, unit) == 0)
      count += std::min(size, unit);
  return count;
}

std::size_t Region::unwrittenBytes(DeviceAddress start, std::size_t size) const {
  if (poisoned_)
    return poisonedBytes(start, size);
  if (!tracksWrites())
    return 0;
  return size - std::count(contentsAt(start), contentsAt(start) + size, Content::Written);
}

void Region::mark(DeviceAddress start, std::size_t size, Content content) {
  if (!tracksWrites())
    return;
  std::fill_n(contentsAt(start), size, content);
  if (!touched_)
    touched_ = true;
}

void Region::suspect(const Finding &finding) {
  const std::lock_guard lock(mutex_);
  if (!hasSuspect_)
    suspect_ = finding;
  hasSuspect_ = true;
}

void Region::copy(Region *to, DeviceAddress target, Region *from, DeviceAddress source,
                  std::size_t size) {
  if (!from || !from->tracksWrites()) {
    if (to)
      to->mark(target, size, Content::Written);
    return;
  }
  const Content *contents = from->contentsAt(source);
  const bool carriesSuspect =
      from->hasSuspect() && std::memchr(contents, int(Content::CopiedUnwritten), size);
  if (to && to->tracksWrites()) {
    std::memmove(to->contentsAt(target), contents, size);
    if (from->touched_)
      to->touched_ = true;
    if (carriesSuspect)
      to->suspect(from->suspect_);
  } else if (carriesSuspect) {
    report(from->suspect_);
  }
}

void Region::discard() {
  discardPages(hostView(address), bytes);
  if (tracksWrites())
    discardPages(contents_.get(), bytes);
}

} // namespace opencuda::vgpu::check
