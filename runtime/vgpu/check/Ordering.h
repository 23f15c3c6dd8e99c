// Which earlier accesses of a launch happen before what a thread does now.
//
// One host thread runs the launch, so one counter dates every access. Barriers of a whole block or
// warp are a date each. All else that a thread has learnt is a short list of dates, and what drops
// off the list counts as ordered: that may hide a race, and never invents one.
#pragma once

#include "runtime/vgpu/check/Probes.h"

#include <array>
#include <memory>
#include <unordered_map>

namespace opencuda::vgpu::check {

using Date = std::uint64_t;
/// The block's position times maxBlockThreads, plus the thread's.
using ThreadId = std::uint32_t;

/// Immutable. Null knows nothing.
struct Knowledge;
using Known = std::shared_ptr<const Knowledge>;

/// What the blocks of a launch share.
struct Timeline {
  /// What has been released to an address: to all, and to one block.
  struct Released {
    Known toAll;
    Known toBlock;
    ThreadId block = 0;
  };

  Date now = 1;
  std::unordered_map<std::uint64_t, Released> released;
};

/// Of one block. Threads are numbered within it.
class Ordering {
public:
  Ordering(Timeline &timeline, unsigned threads) : timeline_(timeline), threads_(threads) {}

  void begin(ThreadId first);
  ThreadId idOf(unsigned thread) const { return first_ + thread; }
  Date now() const { return timeline_.now; }
  Date began() const { return began_; }
  bool isInBlock(ThreadId other) const { return other - first_ < maxBlockThreads; }

  /// Whether program order, or a barrier of the whole block or warp, puts that access first.
  bool plainlyPrecedes(ThreadId other, Date date, unsigned thread) const {
    const unsigned warp = thread / jit::warpSize;
    return other == idOf(thread) ||
           (isInBlock(other) && (date < blockMet_ || ((other - first_) / jit::warpSize == warp &&
                                                      date < warpMet_[warp])));
  }
  bool precedes(ThreadId other, Date date, unsigned thread) const;

  void fence(unsigned thread, bool blockScope);
  bool isReleased(std::uint64_t address) const { return timeline_.released.contains(address); }
  void acquire(unsigned thread, std::uint64_t address);
  /// Passes on what came before the thread's last fence.
  void release(unsigned thread, std::uint64_t address);

  void arrive(unsigned thread, unsigned barrier);
  /// `whole` says that no live thread is missing.
  void passBarrier(unsigned barrier, std::uint32_t warps, bool whole);
  void meet(unsigned warp, std::uint32_t lanes, bool whole);

private:
  struct Thread {
    Known known;
    /// As of its last fence, and its last fence for the whole device.
    Known fenced;
    Known fencedForAll;
    /// What it has last acquired, which a loop that polls meets again and again.
    Known acquired;
    /// Since it last met others. They then count as having fenced too, as they do on hardware.
    bool hasFenced = false;
  };

  struct Meeting {
    Known known;
    /// Most threads bring what the one before them did.
    Known lastBrought;
    bool hasFenced = false;
    /// By warp.
    std::array<Date, jit::warpSize> arrivals = {};
  };

  Date tick() { return ++timeline_.now; }
  Known withBarriers(const Known &known, unsigned warp) const;
  static void attend(Meeting &meeting, Thread &thread);
  void leave(const Meeting &meeting, unsigned warp, std::uint32_t lanes);

  Timeline &timeline_;
  std::vector<Thread> threads_;
  ThreadId first_ = 0;
  Date began_ = 0;
  Date blockMet_ = 0;
  std::array<Date, jit::warpSize> warpMet_ = {};
  std::array<Meeting, jit::barrierCount> barriers_;
};

} // namespace opencuda::vgpu::check
