// Barriers, collectives and polling: who must be there, and when nobody will ever come.
#include "runtime/vgpu/check/BlockCheck.h"
#include "runtime/vgpu/check/Report.h"

namespace opencuda::vgpu::check {

using jit::forEachLane;
using jit::warpSize;

namespace {

bool checksSync() { return settings.kinds.has(Kind::Sync); }
bool checksRaces() { return settings.kinds.has(Kind::Race); }

} // namespace

void BlockCheck::beginWait(const ThreadState &state) {
  ThreadCheck &thread = threads_[indexOf(state)];
  thread.engine = static_cast<const Thread *>(&state);
  thread.wait = site;
  thread.usersWait = &usersSite(indexOf(state), *site);
  thread.members = 0;
  thread.follows = 0;
  waiting_[state.warpid] |= Mask{1} << state.laneid;
}

void BlockCheck::arrive(const ThreadState &state, unsigned id, unsigned count) {
  if (id >= jit::barrierCount)
    return;
  const unsigned thread = indexOf(state);
  beginWait(state);
  if (checksRaces())
    ordering_.arrive(thread, id);
  if (count != 0 || !checksSync())
    return;
  if (firstArrival_[id])
    checkMeeting(*firstArrival_[id], thread);
  else
    firstArrival_[id] = thread;
}

/// Two threads wait for the whole block. They may do so at different instructions only if those
/// allow it, and if neither has simply gone past the other's.
void BlockCheck::checkMeeting(unsigned first, unsigned other) {
  const Site *one = threads_[first].wait;
  const Site *two = threads_[other].wait;
  if (one == two || (one->place == two->place && !one->place.file.empty()))
    return;
  if (one->follows & two->bit) {
    std::swap(one, two);
    std::swap(first, other);
  }
  // OpenMP's idle threads meet the others' barriers from loops, before a region and after it.
  const bool skipped = (two->follows & one->bit) && !one->inLoop && !two->reduces;
  if (!(skipped || (one->aligned && two->aligned)) || !isFirst(Kind::Sync, *one))
    return;
  Finding found = finding(Kind::Sync, first, *one, "divergent barrier");
  found.details.push_back(launch_.describe(position_, other) + " waits at " +
                          usersSite(other, *two).place.text() + " instead");
  report(found);
}

/// To return early is right. To go round a barrier, and on with the code after it, is not.
void BlockCheck::checkExited(unsigned waiter, unsigned warp, Mask expected) {
  const ThreadCheck &waiting = threads_[waiter];
  const Site &at = *waiting.usersWait;
  forEachLane(exited_[warp] & expected, [&](unsigned lane) {
    const ThreadCheck &gone = threads_[warp * warpSize + lane];
    if (!(gone.follows & at.bit) || (!at.inKernel && gone.usersWait == &at) ||
        !isFirst(Kind::Sync, at))
      return;
    Finding found = finding(Kind::Sync, waiter, at,
                            waiting.members ? "the mask " + hexadecimal(waiting.members) +
                                                  " names a lane that does not come"
                                            : "divergent barrier");
    found.details.push_back(launch_.describe(position_, warp * warpSize + lane) +
                            " has gone past it");
    report(found);
  });
}

void BlockCheck::passedBarrier(unsigned id, Mask warps) {
  const std::optional<unsigned> first = std::exchange(firstArrival_[id], std::nullopt);
  bool whole = true;
  for (unsigned warp = 0; warp * warpSize < threads_.size(); ++warp) {
    if (warps >> warp & 1)
      waiting_[warp] = 0;
    else
      whole &= alive_[warp] == 0;
    if (first)
      checkExited(*first, warp, ~Mask{0});
  }
  if (checksRaces())
    ordering_.passBarrier(id, warps, whole);
}

void BlockCheck::joinCollective(const ThreadState &state, Mask members,
                                const std::uint32_t *words) {
  beginWait(state);
  ThreadCheck &thread = threads_[indexOf(state)];
  thread.members = members;
  thread.words = words;
  thread.taint = taints[0];
  if (!(members >> state.laneid & 1) && isFirst(Kind::Sync, *site))
    report(finding(Kind::Sync, indexOf(state), *site,
                   "a lane is not in its own mask, " + hexadecimal(members)));
}

void BlockCheck::passedCollective(unsigned warp, Mask lanes) {
  waiting_[warp] &= ~lanes;
  const unsigned first = warp * warpSize + std::countr_zero(lanes);
  if (checksSync())
    checkExited(first, warp, threads_[first].members);
  if (checksRaces())
    ordering_.meet(warp, lanes, lanes == alive_[warp]);
  if (settings.tracksValues() && threads_[first].engine->collective == jit::shuffle)
    shuffleTaints(warp, lanes);
}

/// Sends them the way that the values go. An absent lane gives 0, so each travels plus one.
void BlockCheck::shuffleTaints(unsigned warp, Mask lanes) {
  ThreadCheck *const threads = &threads_[warp * warpSize];
  std::array<std::uint32_t, 3> copies[warpSize];
  jit::LaneWords words = {};
  forEachLane(lanes, [&](unsigned lane) {
    copies[lane] = {threads[lane].taint + 1, threads[lane].words[1], threads[lane].words[2]};
    words[lane] = copies[lane].data();
  });
  jit::shuffle(words, lanes, threads[std::countr_zero(lanes)].engine->config);
  forEachLane(lanes, [&](unsigned lane) {
    const unsigned thread = warp * warpSize + lane;
    const Taint arrived = copies[lane][0];
    threads[lane].taint = arrived ? arrived - 1
                                  : addOrigin({.cause = Origin::AbsentLane,
                                               .site = &usersSite(thread, *threads[lane].wait),
                                               .thread = thread});
  });
}

void BlockCheck::exited(const ThreadState &thread) {
  const Mask lane = Mask{1} << thread.laneid;
  alive_[thread.warpid] &= ~lane;
  exited_[thread.warpid] |= lane;
  stall_.progress();
}

std::vector<std::string> BlockCheck::describeWaits() const {
  std::map<std::string, unsigned> counts;
  for (unsigned index = 0; index < threads_.size(); ++index) {
    const ThreadCheck &thread = threads_[index];
    if ((waiting_[index / warpSize] & alive_[index / warpSize]) >> index % warpSize & 1)
      ++counts[(thread.members ? "for the lanes " + hexadecimal(thread.members) : "at a barrier") +
               " at " + usersSite(index, *thread.wait).place.text()];
  }
  std::vector<std::string> lines;
  lines.reserve(counts.size());
  for (const auto &[wait, count] : counts)
    lines.push_back(counted(count, "thread") + (count == 1 ? " waits " : " wait ") + wait);
  return lines;
}

/// A wrong mask is the likelier cause, so a thread in a collective is named if there is one.
void BlockCheck::deadlocked() {
  std::optional<unsigned> named;
  for (unsigned index = 0; index < threads_.size(); ++index)
    if ((waiting_[index / warpSize] & alive_[index / warpSize]) >> index % warpSize & 1)
      if (!named || (threads_[index].members && !threads_[*named].members))
        named = index;
  if (!named)
    return;
  Finding found = finding(Kind::Sync, *named, *threads_[*named].wait,
                          "deadlock: every thread of the block waits for another");
  std::ranges::move(describeWaits(), std::back_inserter(found.details));
  reportDeadlock(found);
}

void BlockCheck::reportEndlessPoll(const ThreadState &thread) {
  const std::string what = "deadlock: a loop waits for a change in memory that no thread makes";
  Finding found = finding(Kind::Sync, indexOf(thread), *site, what);
  if (site->action != Action::None)
    if (const Object object = locate(thread, *site, address); object.region || object.variable)
      found.details.push_back(describe(object, address));
  std::ranges::move(describeWaits(), std::back_inserter(found.details));
  found.details.emplace_back("if it would end in time, raise OPENCUDA_CHECK_TIMEOUT");
  reportDeadlock(found);
  block_.abandon({FaultKind::Deadlock, ""});
}

void BlockCheck::poll(ThreadState &state, std::uint64_t seen, bool givesWay) {
  ThreadCheck &thread = threads_[indexOf(state)];
  const jit::Services &engine = services();
  if (seen == 0 || std::ranges::find(thread.seen, seen) == thread.seen.end()) {
    // Fences and sleeps between polls are no work, but many without a poll may be.
    if (seen != 0 || givesWay || ++thread.blankPolls == 0) {
      thread.seen[thread.nextSeen++ % thread.seen.size()] = seen;
      thread.spins = false;
      stall_.progress();
    }
    return (givesWay ? engine.yield : engine.poll)(&state, seen);
  }
  thread.blankPolls = 0;
  const auto hostMayWrite = [&] {
    return site->action != Action::None && site->space != ptx::Space::Shared &&
           !isDeviceAddress(address) && !windows::hold(address);
  };
  if (stall_.pollInVain(thread.spins && !hostMayWrite()))
    reportEndlessPoll(state);
  block_.yield(static_cast<Thread &>(state), true);
}

void BlockCheck::spin(ThreadState &state, const Site &at, bool loopPolls) {
  threads_[indexOf(state)].spins = true;
  if (loopPolls)
    return;
  site = &at;
  poll(state, reinterpret_cast<std::uint64_t>(&at), true);
}

} // namespace opencuda::vgpu::check
