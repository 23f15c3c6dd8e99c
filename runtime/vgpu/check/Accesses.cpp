// Races, and values that come from memory that nothing has written.
//
// Reading such memory is no fault, as padding and speculation do it all the time. The value is
// tainted, and the read is reported once the value matters.
#include "runtime/vgpu/check/BlockCheck.h"
#include "runtime/vgpu/check/Report.h"
#include "runtime/vgpu/exec/Translation.h"

#include <cstring>

namespace opencuda::vgpu::check {
namespace {

using Content = Region::Content;

/// Beyond these, a site's first origin stands for its later ones.
constexpr std::size_t mostOrigins = 4096;
constexpr std::size_t copyUnit = 16;

} // namespace

void BlockCheck::access(const ThreadState &state, const Site &at, std::uint64_t start) {
  const Object object = locate(state, at, start);
  const unsigned thread = indexOf(state);
  if (at.action != Action::Read && object.area != Object::Local)
    threads_[thread].follows |= at.follows;
  if (const std::uint64_t held = std::exchange(heldReads, 0);
      held && at.action != Action::Write && ordering_.isReleased(genericAddress(object, start)))
    useReads(state, slots, held);
  if (object.mayBeShared() && settings.kinds.has(Kind::Race))
    checkRaces(thread, at, start, object);
  if (!settings.tracksValues())
    return;
  if (at.action == Action::Update && taints[0])
    use(at, taints[0]);
  if (at.action != Action::Write)
    readTaints(thread, at, start, object);
  if (at.action == Action::Update)
    if (const Taint old = std::exchange(taints[0], 0); old && !at.exchanges)
      use(at, old);
  if (at.action != Action::Read)
    writeTaints(at, start, object);
}

void BlockCheck::useReads(const ThreadState &thread, const DeferredRead *reads, std::uint64_t due) {
  for (; due; due &= due - 1) {
    const auto &[at, start] = reads[std::countr_zero(due)];
    if (const Object object = locate(thread, *at, start); object.mayBeShared())
      checkRaces(indexOf(thread), *at, start, object);
  }
}

std::uint64_t BlockCheck::genericAddress(const Object &object, std::uint64_t start) const {
  return object.area == Object::Shared ? reinterpret_cast<std::uint64_t>(state_->shared) + start -
                                             object.begin + object.variable->offset
                                       : start;
}

void BlockCheck::copy(const ThreadState &thread, const Site &read, std::uint64_t source,
                      const Site &write, std::uint64_t target, std::size_t bytes) {
  for (std::size_t done = 0; done < bytes; done += copyUnit) {
    access(thread, read, source + done);
    access(thread, write, target + done);
  }
}

void BlockCheck::fence(const ThreadState &thread, const Site &at) {
  ordering_.fence(indexOf(thread), at.blockScope);
}

void BlockCheck::print(const ThreadState &thread, DeviceAddress arguments) {
  threads_[indexOf(thread)].follows |= site->follows;
  const Object list = inLocal(thread, arguments);
  for (std::size_t byte = arguments - list.begin; list.taints && byte < list.bytes; ++byte)
    if (const Taint taint = list.taints[byte]; taint && taint != neverWritten)
      use(*site, taint);
}

void BlockCheck::checkRaces(unsigned thread, const Site &at, std::uint64_t start,
                            const Object &object) {
  const bool isShared = object.area == Object::Shared;
  const std::uint64_t offset = isShared ? start - object.begin + object.variable->offset : start;
  const std::uint64_t generic = genericAddress(object, start);
  if (at.strong && at.action != Action::Write)
    ordering_.acquire(thread, generic);

  History::Access access = {{ordering_.idOf(thread), ordering_.now(), usersSite(thread, at).index,
                             at.action != Action::Read, at.strong, at.blockScope,
                             at.comparesAndSwaps},
                            thread,
                            ordering_,
                            isShared ? ordering_.began() : 0};
  History &history = isShared ? sharedHistory_ : launch_.history;
  for (unsigned i = 0; i < at.elements && !at.widened && !at.speculative; ++i) {
    const std::size_t skipped = i * at.elementBytes;
    access.changesNothing =
        at.action == Action::Write &&
        std::memcmp(kernelView(generic + skipped), stored + skipped, at.elementBytes) == 0;
    if (at.unusedElements >> i & 1)
      continue;
    const std::optional<Record> other = history.add(offset + skipped, at.elementBytes, access);
    if (other && isFirst(Kind::Race, usersSite(thread, at)))
      reportRace(thread, at, *other, describe(object, start + skipped));
  }

  if (at.releases)
    ordering_.fence(thread, at.blockScope);
  if (at.strong && at.action != Action::Read)
    ordering_.release(thread, generic);
}

void BlockCheck::reportRace(unsigned thread, const Site &at, const Record &other,
                            std::string where) {
  const std::string kind = other.writes ? "write" : "read";
  Finding found = finding(Kind::Race, thread, at,
                          describe(at) + " races with a " + kind + " at " +
                              launch_.code.tables.sites[other.site].place.text());
  found.details.push_back(
      "the earlier " + kind + " was by " +
      launch_.describe(other.thread / maxBlockThreads, other.thread % maxBlockThreads));
  found.details.push_back(std::move(where));
  report(found);
}

Taint BlockCheck::addOrigin(const Origin &origin) {
  const Taint next = 2 * (origins_.size() + 1);
  if (origins_.size() >= mostOrigins)
    if (const auto [entry, isNew] = overflowOrigins_.try_emplace({origin.site, origin.cause}, next);
        !isNew)
      return entry->second;
  origins_.push_back(origin);
  return next;
}

/// An element counts as unwritten only if all of it is.
void BlockCheck::readTaints(unsigned thread, const Site &at, std::uint64_t start,
                            const Object &object) {
  const std::size_t size = at.elementBytes;
  const auto taintAt = [&](std::uint64_t first) -> Taint {
    if (object.region)
      return object.region->unwrittenBytes(first, size) == size ? neverWritten : 0;
    const Taint *bytes = object.taints + (first - object.begin);
    return std::all_of(bytes, bytes + size, std::identity()) ? bytes[0] : 0;
  };
  const bool tracked = !at.widened && (object.region || object.taints);
  unsigned unwritten = 0;
  for (unsigned i = 0; i < at.elements; ++i) {
    taints[i] = tracked && !(at.unusedElements >> i & 1) ? taintAt(start + i * size) : 0;
    unwritten += taints[i] == neverWritten;
  }
  if (unwritten == 0) [[likely]]
    return;
  const Origin::Cause cause = object.region && object.region->isUntouched()
                                  ? Origin::UntouchedAllocation
                              : at.inAggregate || unwritten < at.elements ? Origin::PartOfAggregate
                                                                          : Origin::UnwrittenValue;
  const std::size_t first = std::find(taints, taints + at.elements, neverWritten) - taints;
  std::replace(taints, taints + at.elements, neverWritten,
               addOrigin({cause, &usersSite(thread, at), thread, at.bytes(), start + first * size,
                          object, object.region ? regions_[at.index] : nullptr}));
}

void BlockCheck::writeTaints(const Site &at, std::uint64_t start, const Object &object) {
  for (unsigned i = 0; i < at.elements; ++i, start += at.elementBytes)
    if (object.taints)
      std::fill_n(object.taints + (start - object.begin), at.elementBytes, taints[i]);
    else if (object.region)
      writeGlobal(at, *object.region, start, taints[i]);
}

void BlockCheck::writeGlobal(const Site &at, Region &region, std::uint64_t start, Taint taint) {
  Content content = Content::Written;
  if (taint) {
    const Origin &origin = originOf(taint);
    const bool isCopy = !(taint & computedBit);
    if (isCopy && origin.cause == Origin::PartOfAggregate)
      content = Content::Unwritten;
    else if (isCopy && origin.cause == Origin::UnwrittenValue && region.tracksWrites())
      content = Content::CopiedUnwritten;
    else
      use(at, taint);
    if (content == Content::CopiedUnwritten && !region.hasSuspect())
      region.suspect(findingOf(origin, at));
  }
  region.mark(start, at.elementBytes, content);
}

Finding BlockCheck::findingOf(const Origin &origin, const Site &user) const {
  const bool ofLane = origin.cause == Origin::AbsentLane;
  Finding found =
      finding(ofLane ? Kind::Sync : Kind::Init, origin.thread, *origin.site,
              ofLane ? "a shuffle reads from a lane that takes no part in it"
                     : "read of " + counted(origin.bytes, "byte") + " of uninitialised memory");
  if (!ofLane)
    found.details.push_back(describe(origin.object, origin.address));
  if (user.place != origin.site->place)
    found.details.push_back("the value is used at " + user.place.text());
  return found;
}

void BlockCheck::use(const Site &at, Taint taint) {
  const Origin &origin = originOf(taint);
  if (isFirst(origin.cause == Origin::AbsentLane ? Kind::Sync : Kind::Init, *origin.site))
    report(findingOf(origin, at));
}

} // namespace opencuda::vgpu::check
