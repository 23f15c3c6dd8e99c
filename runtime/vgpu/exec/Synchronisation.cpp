// How the threads of a block wait for each other. A thread that has exited is never waited for.
#include "runtime/vgpu/exec/Block.h"
#include "runtime/vgpu/exec/KernelCode.h"

#include <algorithm>
#include <cstdio>
#include <map>

namespace opencuda::vgpu {
namespace {

using jit::forEachLane;
using jit::warpSize;

/// Lanes that keep polling may be waiting for those at an activemask, which then go on without
/// them.
constexpr unsigned yieldsBeforeDiverging = 2048;
/// A block gives way to others when its threads have done so this often.
constexpr unsigned yieldsPerTurn = 128;

Mask bit(unsigned position) { return Mask{1} << position; }

/// Out of line, to keep its strings off the stack of every thread that waits.
[[noreturn, gnu::noinline]] void refuseBarrier(Block &block, const Thread &thread, unsigned id,
                                               unsigned count) {
  block.abandon(block.faultHere(
      FaultKind::IllegalInstruction,
      "a barrier needs a number below 16 and a thread count that is a multiple of 32, but has " +
          std::to_string(id) + " and " + std::to_string(count),
      thread.line));
}

} // namespace

void Block::wake(unsigned warp, Mask lanes) {
  warps_[warp].blocked &= ~lanes;
  ready_.add(warp, lanes);
}

void Block::wait(Thread &thread) {
  const Warp &warp = warps_[thread.warpid];
  if (warp.converging != 0 && warp.blocked == warp.alive)
    converge(thread.warpid);
  suspend(thread);
}

void Block::retire(Thread &thread) {
  const unsigned index = thread.warpid;
  Warp &warp = warps_[index];
  warp.alive &= ~bit(thread.laneid);
  if (observer_)
    observer_->exited(thread);
  if (warp.alive == 0) {
    --liveWarps_;
    forEachLane(openBarriers_, [&](unsigned id) { completeBarrier(id); });
  }
  if (warp.blocked == 0)
    return;
  forEachLane(warp.partlyArrived, [&](unsigned id) { completeArrival(index, id); });
  forEachLane(warp.inCollective, [&](unsigned lane) {
    if (warp.inCollective & bit(lane))
      completeCollective(threadAt(index, lane));
  });
  if (warp.converging != 0 && warp.blocked == warp.alive)
    converge(index);
}

// Barriers count warps, not threads: a warp arrives once all its live lanes have.

std::uint32_t Block::arrive(Thread &thread, unsigned id, unsigned count, unsigned vote,
                            bool waits) {
  if (id >= jit::barrierCount || count % warpSize != 0)
    refuseBarrier(*this, thread, id, count);
  Warp &warp = warps_[thread.warpid];
  const Mask lane = bit(thread.laneid);
  barriers_[id].expected = count / warpSize;
  warp.votes[id] += vote;
  warp.blocked |= lane;
  warp.atBarrier[id] |= lane;
  warp.partlyArrived |= bit(id);
  if (!waits)
    warp.onlyArriving |= lane;
  if (warp.atBarrier[id] == warp.alive)
    completeArrival(thread.warpid, id);
  wait(thread);
  return warp.barrierResult;
}

void Block::completeArrival(unsigned index, unsigned id) {
  Warp &warp = warps_[index];
  if (warp.atBarrier[id] != warp.alive)
    return;
  warp.partlyArrived &= ~bit(id);
  warp.atBarrier[id] &= ~warp.onlyArriving;
  wake(index, std::exchange(warp.onlyArriving, 0));

  Barrier &barrier = barriers_[id];
  ++barrier.arrived;
  barrier.votes += std::exchange(warp.votes[id], 0);
  if (warp.atBarrier[id] != 0)
    barrier.waitingWarps |= bit(index);
  openBarriers_ |= bit(id);
  completeBarrier(id);
}

void Block::completeBarrier(unsigned id) {
  Barrier &barrier = barriers_[id];
  const bool everyoneWaits = unsigned(std::popcount(barrier.waitingWarps)) == liveWarps_;
  if (!everyoneWaits && barrier.arrived < (barrier.expected ? barrier.expected : liveWarps_))
    return;
  if (observer_)
    observer_->passedBarrier(id, barrier.waitingWarps);
  forEachLane(barrier.waitingWarps, [&](unsigned index) {
    warps_[index].barrierResult = barrier.votes;
    wake(index, std::exchange(warps_[index].atBarrier[id], 0));
  });
  barrier = {.expected = barrier.expected};
  openBarriers_ &= ~bit(id);
}

void Block::joinCollective(Thread &thread, std::uint32_t *words) {
  const Mask lane = bit(thread.laneid);
  // PTX leaves a lane that is not in its own mask undefined; it joins nobody.
  if ((thread.members & lane) == 0)
    thread.members = lane;
  Warp &warp = warps_[thread.warpid];
  exchanges_[thread.warpid][thread.laneid] = words;
  warp.blocked |= lane;
  warp.inCollective |= lane;
  if ((thread.members & warp.alive & ~warp.inCollective) == 0)
    completeCollective(thread);
  wait(thread);
}

void Block::completeCollective(const Thread &member) {
  Warp &warp = warps_[member.warpid];
  const Mask present = member.members & warp.alive;
  if ((present & ~warp.inCollective) != 0)
    return;
  bool same = true;
  forEachLane(present, [&](unsigned lane) {
    const Thread &other = threadAt(member.warpid, lane);
    same &= (other.members & warp.alive) == present && other.collective == member.collective &&
            other.config == member.config;
  });
  if (!same)
    return;
  if (observer_)
    observer_->passedCollective(member.warpid, present);
  member.collective(exchanges_[member.warpid], present, member.config);
  warp.inCollective &= ~present;
  wake(member.warpid, present);
}

// A lane waits at an activemask until no other lane of its warp can move. Then the lanes at the
// earliest one go on together, which lets them catch up with the rest, as on hardware.

Mask Block::activeMask(Thread &thread) {
  Warp &warp = warps_[thread.warpid];
  if (warp.converging == 0)
    warp.yields = 0;
  warp.blocked |= bit(thread.laneid);
  warp.converging |= bit(thread.laneid);
  wait(thread);
  return thread.members;
}

void Block::converge(unsigned index) {
  Warp &warp = warps_[index];
  unsigned earliest = -1;
  Mask together = 0;
  forEachLane(warp.converging, [&](unsigned lane) {
    const unsigned site = threadAt(index, lane).line;
    if (site < earliest)
      together = 0;
    earliest = std::min(earliest, site);
    together |= Mask{site == earliest} << lane;
  });
  forEachLane(together, [&](unsigned lane) { threadAt(index, lane).members = together; });
  warp.converging &= ~together;
  wake(index, together);
}

void Block::yield(Thread &thread, bool idle) {
  thread.pollsLeft = pollsPerTurn;
  Warp &warp = warps_[thread.warpid];
  if (warp.converging != 0 && ++warp.yields > yieldsBeforeDiverging)
    while (warp.converging != 0)
      converge(thread.warpid);
  yielded_.add(thread.warpid, bit(thread.laneid));
  idleYields_ += idle;
  if (++yields_ < yieldsPerTurn)
    suspend(thread);
  else
    transfer(&thread.context, nullptr);
}

Fault Block::describeDeadlock() {
  if (observer_)
    observer_->deadlocked();
  // How many threads wait, by line and by what for.
  std::map<std::pair<unsigned, std::string>, unsigned> waits;
  current_ = nullptr;
  for (Thread &thread : threads_) {
    const Warp &warp = warps_[thread.warpid];
    const Mask lane = bit(thread.laneid);
    if ((warp.alive & lane) == 0)
      continue;
    current_ = current_ ? current_ : &thread;
    const auto *barrier =
        std::ranges::find_if(warp.atBarrier, [&](Mask lanes) { return lanes & lane; });
    char what[32];
    if (barrier != std::end(warp.atBarrier))
      std::snprintf(what, sizeof what, "at barrier %td", barrier - warp.atBarrier);
    else
      std::snprintf(what, sizeof what, "for lanes 0x%08x", thread.members);
    ++waits[{thread.line, what}];
  }
  std::string list;
  for (const auto &[wait, count] : waits)
    list += (list.empty() ? "" : ", ") + std::to_string(count) + " " + wait.second + " (" +
            grid_->kernel.code->source().describeLine(wait.first) + ")";
  return faultHere(FaultKind::Deadlock, "deadlock; every thread waits: " + list);
}

} // namespace opencuda::vgpu
