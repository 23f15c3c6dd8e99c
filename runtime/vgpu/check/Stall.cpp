#include "runtime/vgpu/check/Stall.h"

#include "runtime/vgpu/check/Settings.h"

#include <atomic>
#include <utility>

namespace opencuda::vgpu::check {
namespace {

using Clock = std::chrono::steady_clock;

/// Enough for every thread of a block to have had some turns.
constexpr unsigned pollsPerVerdict = 4096;
/// For a loop that may be computing between its polls, or waiting for the host.
constexpr int doubtfulPatience = 5;

std::atomic<int> workingBlocks = 0;
std::atomic<Clock::time_point> lastWork;
std::atomic<Clock::time_point> lastDoubt;

} // namespace

void Stall::become(State state) {
  const State before = std::exchange(state_, state);
  if (state == State::Working && before != State::Working)
    ++workingBlocks;
  if (state != State::Working && before == State::Working) {
    lastWork = Clock::now();
    --workingBlocks;
  }
}

bool Stall::pollInVain(bool onlyWaits) {
  mayBeWorking_ |= !onlyWaits;
  if (++fruitless_ % pollsPerVerdict != 0)
    return false;
  become(State::Stalled);
  const Clock::time_point now = Clock::now();
  if (std::exchange(mayBeWorking_, false))
    lastDoubt = now;
  const bool doubtful = now - lastDoubt.load() < settings.patience / 2;
  return workingBlocks == 0 &&
         now - lastWork.load() > settings.patience * (doubtful ? doubtfulPatience : 1);
}

} // namespace opencuda::vgpu::check
