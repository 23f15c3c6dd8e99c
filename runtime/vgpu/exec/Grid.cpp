#include "runtime/vgpu/exec/Grid.h"

#include "runtime/vgpu/exec/Block.h"
#include "runtime/vgpu/exec/KernelCode.h"
#include "runtime/vgpu/exec/Workers.h"

#include <algorithm>
#include <deque>
#include <thread>
#include <xmmintrin.h>

namespace opencuda::vgpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

// A block that waits usually waits for one on another core. Only when none of a thread's blocks has
// finished for this long may they be waiting for one that has not started.
constexpr auto idlePatience = 50ms;
constexpr auto busyPatience = 1s;

constexpr unsigned claimsPerCore = 8;
constexpr unsigned maxClaim = 64;

std::atomic<std::uint64_t> launchCount = 0;

/// Keeps blocks between launches, so that their stacks stay mapped and warm.
class BlockPool {
public:
  static BlockPool &instance() {
    [[clang::no_destroy]] static BlockPool pool;
    return pool;
  }

  std::unique_ptr<Block> take() {
    const std::lock_guard lock(mutex_);
    if (blocks_.empty())
      return std::make_unique<Block>();
    std::unique_ptr<Block> block = std::move(blocks_.back());
    blocks_.pop_back();
    return block;
  }

  void give(std::unique_ptr<Block> block) {
    const std::lock_guard lock(mutex_);
    if (blocks_.size() < 2 * coreCount())
      blocks_.push_back(std::move(block));
  }

private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Block>> blocks_;
};

/// A program built with -ffast-math flushes subnormals on the host, which kernels must not inherit.
class DefaultFloatMode {
public:
  DefaultFloatMode() { _mm_setcsr(_MM_MASK_MASK); }
  ~DefaultFloatMode() { _mm_setcsr(saved_); }

private:
  unsigned saved_ = _mm_getcsr();
};

} // namespace

Grid::Grid(const Kernel &kernel, TieredCode &code, const Launch &config, DeviceAddress workspace)
    : kernel(kernel), code(code), config(config), workspace(workspace), id(++launchCount),
      blockCount(std::uint64_t{config.grid[0]} * config.grid[1] * config.grid[2]),
      threadsPerBlock(config.block[0] * config.block[1] * config.block[2]) {}

std::size_t Grid::residentLimit() const {
  return config.cooperative ? blockCount
                            : config.multiprocessors * std::clamp(1024 / threadsPerBlock, 1U, 16U);
}

// Neighbouring blocks mostly use neighbouring memory, which a core reads best in long runs. Blocks
// that may wait for each other must start in order, though.
std::uint64_t Grid::claimSize() const {
  if (const jit::CompiledKernel &best = code.best(); !best.runWarp || best.polls)
    return 1;
  const std::uint64_t left = blockCount - std::min(nextBlock_.load(), blockCount);
  return std::clamp<std::uint64_t>(left / (claimsPerCore * coreCount()), 1, maxClaim);
}

bool Grid::startNextIn(Block &block, Claim &claim) {
  if (failed_)
    return false;
  if (claim.next == claim.end) {
    const std::uint64_t size = claimSize();
    claim.next = nextBlock_.fetch_add(size);
    claim.end = claim.next + size;
  }
  const std::uint64_t index = claim.next++;
  return index < blockCount && block.start(*this, index);
}

void Grid::work() {
  const DefaultFloatMode floatMode;
  std::deque<std::unique_ptr<Block>> resident;
  Claim claim;
  const auto admit = [&] {
    if (nextBlock_ >= blockCount || resident.size() >= residentLimit())
      return;
    if (std::unique_ptr<Block> block = BlockPool::instance().take(); startNextIn(*block, claim))
      resident.push_front(std::move(block));
    else
      BlockPool::instance().give(std::move(block));
  };

  Clock::time_point now = Clock::now();
  Clock::time_point lastProgress = now;
  for (admit(); !resident.empty();) {
    const Clock::time_point began = now;
    const Block::Status status = resident.front()->run();
    // A small block takes less time than reading the clock does.
    if (status != Block::Status::Ended || claim.next == claim.end)
      now = Clock::now();
    if (status != Block::Status::Idle)
      code.charge(now - began);

    if (status == Block::Status::Ended || failed_) {
      if (config.observer)
        config.observer->end(*resident.front());
      lastProgress = now;
      if (startNextIn(*resident.front(), claim))
        continue;
      BlockPool::instance().give(std::move(resident.front()));
      resident.pop_front();
      continue;
    }
    resident.push_back(std::move(resident.front()));
    resident.pop_front();
    const bool idle = status == Block::Status::Idle;
    if (config.cooperative ||
        now - lastProgress > (idle ? idlePatience / resident.size() : busyPatience)) {
      lastProgress = now;
      admit();
    }
    if (idle && resident.size() == 1)
      std::this_thread::yield();
  }
}

void Grid::fail(Fault fault) {
  const std::lock_guard lock(mutex_);
  if (!failed_.exchange(true))
    result_.fault = std::move(fault);
}

void Grid::print(const std::string &text) {
  const std::lock_guard lock(mutex_);
  result_.output += text;
}

void Grid::printAssertion(const std::string &text) {
  const std::lock_guard lock(mutex_);
  result_.assertions += text;
}

} // namespace opencuda::vgpu
