#include "runtime/vgpu/check/Ordering.h"

#include <algorithm>
#include <span>
#include <utility>

namespace opencuda::vgpu::check {

using jit::forEachLane;
using jit::warpSize;

namespace {

constexpr std::size_t mostMarks = 64;
constexpr std::uint32_t wholeBlock = 0;
constexpr std::uint32_t allLanes = ~0U;

/// All that some lanes of a warp, or a whole block, did before a date.
struct Mark {
  ThreadId first;
  std::uint32_t lanes;
  Date date;

  std::pair<ThreadId, std::uint32_t> who() const { return {first, lanes}; }
  bool covers(ThreadId thread, Date then) const {
    const unsigned position = thread - first;
    return then < date && (lanes == wholeBlock ? position < maxBlockThreads
                                               : position < warpSize && (lanes >> position & 1));
  }
};

} // namespace

struct Knowledge {
  /// All that any thread did before this.
  Date floor = 0;
  /// Ordered by who().
  std::vector<Mark> marks;
};

namespace {

void forgetOldest(Knowledge &knowledge) {
  std::vector<Date> dates;
  dates.reserve(knowledge.marks.size());
  for (const Mark &mark : knowledge.marks)
    dates.push_back(mark.date);
  const auto cut = dates.end() - mostMarks / 2;
  std::ranges::nth_element(dates, cut);
  knowledge.floor = *cut;
  std::erase_if(knowledge.marks, [&](const Mark &mark) { return mark.date <= knowledge.floor; });
}

/// `added` is ordered.
Known extended(const Known &known, std::span<const Mark> added, Date floor = 0) {
  const std::span<const Mark> held = known ? known->marks : std::span<const Mark>();
  Knowledge sum{.floor = std::max(floor, known ? known->floor : 0)};
  sum.marks.resize(held.size() + added.size());
  std::ranges::merge(held, added, sum.marks.begin(), {}, &Mark::who, &Mark::who);
  std::size_t kept = 0;
  for (const Mark &mark : sum.marks)
    if (kept && sum.marks[kept - 1].who() == mark.who())
      sum.marks[kept - 1].date = std::max(sum.marks[kept - 1].date, mark.date);
    else if (mark.date > sum.floor)
      sum.marks[kept++] = mark;
  sum.marks.resize(kept);
  if (kept > mostMarks)
    forgetOldest(sum);
  return std::make_shared<const Knowledge>(std::move(sum));
}

Known extended(const Known &known, const Mark &mark) { return extended(known, {&mark, 1}); }

void learn(Known &known, const Known &more) {
  if (more && more != known)
    known = known ? extended(known, more->marks, more->floor) : more;
}

} // namespace

void Ordering::begin(ThreadId first) {
  first_ = first;
  began_ = tick();
  blockMet_ = 0;
  warpMet_ = {};
  barriers_ = {};
  std::ranges::fill(threads_, Thread{});
}

bool Ordering::precedes(ThreadId other, Date date, unsigned thread) const {
  if (plainlyPrecedes(other, date, thread))
    return true;
  const Known &known = threads_[thread].known;
  return known && (date < known->floor ||
                   std::ranges::any_of(
                       known->marks, [&](const Mark &mark) { return mark.covers(other, date); }));
}

Known Ordering::withBarriers(const Known &known, unsigned warp) const {
  const Mark marks[] = {{first_, wholeBlock, blockMet_},
                        {first_ + warp * warpSize, allLanes, warpMet_[warp]}};
  return blockMet_ || warpMet_[warp] ? extended(known, marks) : known;
}

void Ordering::fence(unsigned index, bool blockScope) {
  Thread &thread = threads_[index];
  const unsigned lane = index % warpSize;
  thread.fenced = extended(withBarriers(thread.known, index / warpSize),
                           {idOf(index - lane), 1U << lane, tick()});
  if (blockScope)
    return;
  thread.fencedForAll = thread.fenced;
  thread.hasFenced = true;
}

void Ordering::acquire(unsigned index, std::uint64_t address) {
  const auto found = timeline_.released.find(address);
  if (found == timeline_.released.end())
    return;
  Thread &thread = threads_[index];
  const auto &[toAll, toBlock, block] = found->second;
  for (const Known *offered : {&toAll, block == first_ ? &toBlock : &toAll})
    if (*offered && *offered != thread.acquired)
      learn(thread.known, thread.acquired = *offered);
}

void Ordering::release(unsigned index, std::uint64_t address) {
  const Thread &thread = threads_[index];
  if (!thread.fenced)
    return;
  Timeline::Released &released = timeline_.released[address];
  learn(released.toAll, thread.fencedForAll);
  if (thread.fenced == thread.fencedForAll)
    return;
  if (std::exchange(released.block, first_) != first_)
    released.toBlock = nullptr;
  learn(released.toBlock, thread.fenced);
}

void Ordering::attend(Meeting &meeting, Thread &thread) {
  if (thread.known != meeting.lastBrought)
    learn(meeting.known, meeting.lastBrought = thread.known);
  meeting.hasFenced |= std::exchange(thread.hasFenced, false);
}

void Ordering::leave(const Meeting &meeting, unsigned warp, std::uint32_t lanes) {
  if (!meeting.known && !meeting.hasFenced)
    return;
  const Known fenced = meeting.hasFenced ? withBarriers(meeting.known, warp) : nullptr;
  forEachLane(lanes, [&](unsigned lane) {
    if (warp * warpSize + lane >= threads_.size())
      return;
    Thread &thread = threads_[warp * warpSize + lane];
    thread.known = meeting.known;
    if (fenced)
      thread.fenced = thread.fencedForAll = fenced;
  });
}

void Ordering::arrive(unsigned thread, unsigned barrier) {
  attend(barriers_[barrier], threads_[thread]);
  barriers_[barrier].arrivals[thread / warpSize] = tick();
}

void Ordering::passBarrier(unsigned barrier, std::uint32_t warps, bool whole) {
  Meeting meeting = std::exchange(barriers_[barrier], {});
  if (whole) {
    blockMet_ = tick();
  } else {
    std::vector<Mark> marks;
    for (unsigned warp = 0; warp < warpSize; ++warp)
      if (meeting.arrivals[warp])
        marks.push_back({first_ + warp * warpSize, allLanes, meeting.arrivals[warp]});
    meeting.known = extended(meeting.known, marks);
  }
  forEachLane(warps, [&](unsigned warp) { leave(meeting, warp, allLanes); });
}

void Ordering::meet(unsigned warp, std::uint32_t lanes, bool whole) {
  Meeting meeting;
  forEachLane(lanes, [&](unsigned lane) { attend(meeting, threads_[warp * warpSize + lane]); });
  if (whole)
    warpMet_[warp] = tick();
  else
    meeting.known = extended(meeting.known, {first_ + warp * warpSize, lanes, tick()});
  leave(meeting, warp, lanes);
}

} // namespace opencuda::vgpu::check
