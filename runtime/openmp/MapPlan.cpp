#include "runtime/openmp/MapPlan.h"

#include "runtime/openmp/Mappers.h"
#include "runtime/openmp/MemberSpans.h"

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

namespace opencuda::openmp {
namespace {

constexpr std::int64_t pointerBytes = sizeof(void *);
/// Member bits that name no item, but keep libomptarget from counting a reference.
constexpr std::int64_t uncounted = MapList::memberBits;
/// What a block has if any of its members does.
constexpr std::int64_t blockFlags = MapList::deleteFlag | MapList::implicitFlag |
                                    MapList::closeFlag | MapList::presentFlag | MapList::holdFlag;

/// Host storage that is mapped, and the range that must lie in one allocation with it.
struct Piece {
  MapItem item;
  char *low;
  char *high;
};

char *baseOfData(const MapItem &item) {
  return item.has(MapList::pointeeFlag) ? *reinterpret_cast<char **>(item.base) : item.base;
}

/// A lambda's capture is an item whose base is the closure's member, and which starts where that
/// points. For `this`, Clang makes it start at the member, where nothing would be found. It must
/// also reach a part that is mapped, which need not be the first.
MapItem withCapturedObject(const MapList &maps, size_t index) {
  MapItem item = itemAt(maps, index);
  if (item.has(MapList::literalFlag) && item.has(MapList::pointeeFlag) &&
      item.begin != baseOfData(item)) {
    item.begin = baseOfData(item);
    item.size = 0;
    for (size_t other = 0; other < maps.count; ++other)
      if (const MapItem part = itemAt(maps, other); part.mapsStorage() && part.base == item.begin)
        item.size = std::max<std::int64_t>(item.size, part.begin + part.size - item.begin);
  }
  return item;
}

/// Asks Linux, with two futex operations that change nothing: one ORs zero into the word
/// atomically, and the other only reads it.
bool isReadOnly(const char *address) {
  const std::uintptr_t word = reinterpret_cast<std::uintptr_t>(address) & -sizeof(std::uint32_t);
  std::uint32_t unwatched = 0;
  const auto faults = [](long result) { return result < 0 && errno == EFAULT; };
  const int savedError = errno;
  const bool answer =
      faults(syscall(SYS_futex, &unwatched, FUTEX_WAKE_OP_PRIVATE, 0, nullptr, word,
                     FUTEX_OP(FUTEX_OP_OR, 0, FUTEX_OP_CMP_EQ, 0))) &&
      !faults(syscall(SYS_futex, word, FUTEX_CMP_REQUEUE_PRIVATE, 0, nullptr, &unwatched, 0));
  errno = savedError;
  return answer;
}

class Planner {
public:
  Planner(const MapList &maps, MapPhase phase, int device)
      : maps_(maps), phase_(phase), device_(device) {}

  MapPlan plan() && {
    for (size_t index = 0; index < maps_.count; ++index) {
      plan_.items.push_back(withCapturedObject(maps_, index));
      collect(index);
    }
    addBlocks();
    if (isNeeded_)
      plan_.items.insert(plan_.items.end(), afterBlocks_.begin(), afterBlocks_.end());
    else
      plan_.items.resize(maps_.count);
    for (size_t index = 0; index < maps_.count; ++index)
      settle(index);
    return std::move(plan_);
  }

private:
  void collect(size_t index) {
    const MapItem item = itemAt(maps_, index);
    if (!item.mapsStorage())
      return;
    if (phase_ == MapPhase::WholeRegion && isMemberSpan(item))
      return collectSpan(item);
    char *companion = companionOf(index);
    if (!item.mapper)
      return collect(item, companion, neighbourOf(index));
    isNeeded_ = true;
    if (companion && !item.has(MapList::pointeeFlag))
      collect({item.base, item.begin, item.size, item.type & blockFlags, item.name}, companion);
    collectComponents(item);
  }

  void collectSpan(const MapItem &span) {
    isNeeded_ = true;
    for (const MapItem &part : partsOfSpan(span, maps_, device_))
      addPiece(part, nullptr);
  }

  /// An address that must share the item's allocation, since both are reached from one base.
  char *companionOf(size_t index) const {
    const MapItem item = itemAt(maps_, index);
    if (const size_t parent = static_cast<std::uint64_t>(item.type) >> MapList::memberShift)
      return parent <= index ? itemAt(maps_, parent - 1).begin : nullptr;
    // A kernel has one parameter for a variable, however many of its parts are mapped.
    if (phase_ != MapPhase::WholeRegion || index == 0 ||
        item.has(MapList::parameterFlag | MapList::pointeeFlag))
      return nullptr;
    const MapItem previous = itemAt(maps_, index - 1);
    const bool isSibling =
        previous.mapsStorage() && previous.size > 0 && previous.base == item.base;
    return isSibling ? previous.begin : nullptr;
  }

  /// The start of an earlier item that is reached through the same pointer or reference, or null.
  char *neighbourOf(size_t index) const {
    const MapItem item = itemAt(maps_, index);
    if (item.has(MapList::pointeeFlag))
      for (size_t earlier = 0; earlier < index; ++earlier)
        if (const MapItem other = itemAt(maps_, earlier); other.base == item.base &&
                                                          other.has(MapList::pointeeFlag) &&
                                                          other.mapsStorage() && other.size > 0)
          return other.begin;
    return nullptr;
  }

  void collectComponents(const MapItem &item) {
    MapItem previous;
    for (MapItem component : componentsOf(item)) {
      if (!component.mapsStorage()) {
        afterBlocks_.push_back(component);
        continue;
      }
      // Members follow an item that has the same base, and so do the pointers that they hold.
      component.type &= ~MapList::memberBits;
      const bool isPointee = component.has(MapList::pointeeFlag);
      collect(component, !isPointee && component.base == previous.base ? previous.begin : nullptr);
      if (!isPointee && component.size > 0)
        previous = component;
    }
  }

  void collect(MapItem item, char *companion, char *neighbour = nullptr) {
    const bool isMember = item.has(MapList::memberBits);
    item.type &= ~(MapList::parameterFlag | MapList::returnFlag | MapList::memberBits);
    item.size = std::max<std::int64_t>(item.size, 0);
    if (item.has(MapList::pointeeFlag))
      collectPointee(item, companion, neighbour);
    else if (item.size > 0)
      addPiece(item, companion);
    else if (!isMember)
      afterBlocks_.push_back(item);
  }

  /// The pointer and what it points at are mapped apart, and attached once all is copied.
  void collectPointee(MapItem item, char *companion, char *neighbour) {
    const std::int64_t pointerType = item.type & (MapList::implicitFlag | MapList::holdFlag);
    addPiece({item.base, item.base, pointerBytes, pointerType, item.name}, companion);
    if (item.size == 0) {
      item.type |= uncounted;
      afterBlocks_.push_back(item);
      return;
    }
    afterBlocks_.push_back({item.base, item.begin, pointerBytes,
                            MapList::attachFlag | MapList::alwaysFlag, item.name});
    item.base = baseOfData(item);
    item.type &= ~MapList::pointeeFlag;
    addPiece(item, neighbour);
  }

  void addPiece(const MapItem &item, char *companion) {
    pieces_.push_back({item, companion ? std::min(item.begin, companion) : item.begin,
                       companion ? std::max(item.end(), companion + 1) : item.end()});
  }

  void addBlocks() {
    std::ranges::sort(pieces_, {}, &Piece::low);
    for (auto first = pieces_.begin(); first != pieces_.end();) {
      char *high = first->high;
      auto next = first + 1;
      for (; next != pieces_.end() && next->low < high; ++next)
        high = std::max(high, next->high);
      if (next == first + 1 && first->high - first->low == first->item.size)
        addCopies(first->item);
      else
        addBlock({first, next}, high);
      first = next;
    }
  }

  void addBlock(std::span<Piece> members, char *high) {
    isNeeded_ = true;
    MapItem block = members.front().item;
    block.begin = members.front().low;
    block.size = high - block.begin;
    block.type = 0;
    for (const Piece &member : members) {
      block.base = std::min(block.base, member.item.base);
      block.type |= member.item.type & blockFlags;
    }
    plan_.items.push_back(block);

    // libomptarget keeps the block's alignment if the next item names it.
    const std::uint64_t position = std::min<size_t>(plan_.items.size(), UINT16_MAX);
    const std::int64_t memberFlags = static_cast<std::int64_t>(position << MapList::memberShift) |
                                     (block.type & (MapList::deleteFlag | MapList::holdFlag));
    // Neighbours of one map type are copied together, as the elements of an array of structures.
    std::ranges::sort(members, {}, [](const Piece &member) {
      return std::pair(member.item.type, member.item.begin);
    });
    for (auto next = members.begin(); next != members.end();) {
      MapItem run = next->item;
      for (; next != members.end() && next->item.type == run.type && next->item.begin <= run.end();
           ++next)
        run.size = std::max(run.size, next->item.end() - run.begin);
      run.type |= memberFlags;
      addCopies(run);
    }
  }

  void addCopies(MapItem item) {
    // A constant is mapped `tofrom` by default, like anything else.
    if (phase_ != MapPhase::Entry && item.has(MapList::fromFlag) && isReadOnly(item.begin)) {
      isNeeded_ = true;
      item.type &= ~MapList::fromFlag;
    }
    if (phase_ == MapPhase::Exit || !item.has(MapList::toFlag) || !item.has(MapList::alwaysFlag))
      return plan_.items.push_back(item);
    isNeeded_ = true;
    plan_.refreshed.push_back({item.base, item.begin, item.size, MapList::toFlag, item.name});
    MapItem outward = item;
    outward.type = (item.type & ~MapList::toFlag) | uncounted;
    item.type &= ~(MapList::alwaysFlag | MapList::fromFlag);
    plan_.items.push_back(item);
    if (outward.has(MapList::fromFlag))
      plan_.items.push_back(outward);
  }

  /// Once others do its mapping, one of the construct's own items is only a kernel's parameter.
  void settle(size_t index) {
    const MapItem item = plan_.items[index];
    if (isNeeded_ && item.mapsStorage())
      plan_.items[index] = withoutComponents(item);
    if (phase_ != MapPhase::Entry || !item.has(MapList::returnFlag))
      return;
    plan_.answers.push_back({isNeeded_ ? plan_.items.size() : index, index});
    if (isNeeded_)
      plan_.items.push_back({baseOfData(item), item.begin, item.mapper ? 0 : item.size,
                             MapList::returnFlag | MapList::implicitFlag | uncounted, item.name});
  }

  const MapList &maps_;
  MapPhase phase_;
  int device_;
  std::vector<Piece> pieces_;
  /// Attachments, and sections of length zero, which only look for what is mapped.
  std::vector<MapItem> afterBlocks_;
  /// False while the construct's own list would do.
  bool isNeeded_ = false;
  MapPlan plan_;
};

} // namespace

MapPlan planMaps(const MapList &maps, MapPhase phase, int device) {
  return Planner(maps, phase, device).plan();
}

} // namespace opencuda::openmp
