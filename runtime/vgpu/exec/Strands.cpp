#include "runtime/vgpu/exec/Strands.h"

#include "runtime/vgpu/exec/Signals.h"
#include "runtime/vgpu/exec/WarpMemory.h"

#include <algorithm>

namespace opencuda::vgpu {
namespace {

using jit::warpSize;

/// Keeps the frames of the warps out of each other's cache sets.
constexpr std::size_t staggerBytes = 9 * 64;

/// A warp's stack, with the local memory of its lanes above it.
std::size_t slotBytes(const jit::CompiledKernel &code) {
  return jit::alignUp(hostStackBytes + code.frameBytes, pageBytes) + pageBytes +
         jit::alignUp(warpSize * code.localBytes, jit::maxLocalAlign);
}

} // namespace

std::size_t Strands::stackBytes(const jit::CompiledKernel &code, unsigned warps) {
  return hostStackBytes + slotBytes(code) * (code.synchronises ? warps : 1);
}

void Strands::prepare(std::byte *stacks) {
  const jit::CompiledKernel &code = *block_.code_;
  const std::size_t threads = block_.threads_.size();
  spareStackTop_ = stacks + hostStackBytes;
  warps_.resize(block_.warps_.size());
  savedStacks_.resize(threads);
  for (unsigned index = 0; index < warps_.size(); ++index) {
    Warp &warp = warps_[index];
    const unsigned slot = code.synchronises ? index : 0;
    std::byte *end = spareStackTop_ + (slot + 1) * slotBytes(code);
    std::byte *local = end - jit::alignUp(warpSize * code.localBytes, jit::maxLocalAlign);
    warp.state = {.first = block_.threadAt(index, 0),
                  .services = &services(),
                  .imports = code.imports.data()};
    warp.state.first.stackLimit = local;
    warp.state.first.stackTop = end;
    warp.owner = this;
    warp.stackTop = local - slot * staggerBytes % pageBytes;
    warp.all = ~Mask{0} >> (warpSize - std::min<std::size_t>(threads - index * warpSize, warpSize));
    jit::forEachLane(warp.all, [&](unsigned lane) {
      for (const unsigned axis : {0, 1, 2})
        warp.state.tids[axis][lane] = block_.threadAt(index, lane).tid[axis];
    });
  }
  block_.ready_ = block_.yielded_ = {};
}

void Strands::reset() {
  for (Warp &warp : warps_) {
    Thread &first = lowestOf(warp, 1);
    first.context = nullptr;
    first.lanes = warp.all;
    warp.resident = nullptr;
  }
}

void Strands::run() {
  if (block_.code_->synchronises)
    transfer(&block_.host_, block_.takeReady());
  else
    startFiber(&block_.host_, warps_.front().stackTop, runInSequence, this);
}

// All warps use one stack here, and only agree() splits them. The last strand of a
// warp to end goes on with this loop, of which it has a copy.
void Strands::runInSequence(void *strands) {
  Strands &self = *static_cast<Strands *>(strands);
  Block &block = self.block_;
  const auto run = block.code_->runWarp;
  Context ended = nullptr;
  for (Warp &warp : self.warps_) {
    self.running_ = &warp;
    warp.state.live = warp.all;
    run(&warp.state);
    if (block.ready_.warps != 0) {
      warp.resident = nullptr;
      self.transfer(&ended, block.takeReady());
    }
  }
  switchFiber(&ended, block.host_);
}

void Strands::runOnFiber(void *strands) {
  Strands &self = *static_cast<Strands *>(strands);
  Warp &warp = *self.running_;
  self.block_.code_->runWarp(&warp.state);
  self.settle(warp);
  Context ended = nullptr;
  self.transfer(&ended, self.block_.takeReady());
}

Thread &Strands::lead(Warp &warp, Mask lanes) {
  Thread &leader = lowestOf(warp, lanes);
  leader.lanes = warp.state.live = lanes;
  warp.state.elsewhere = block_.warps_[warp.index()].alive & ~lanes;
  warp.resident = block_.current_ = &leader;
  return leader;
}

void Strands::settle(Warp &warp) {
  const Mask exited = warp.resident->lanes & ~warp.state.live;
  if (exited == 0)
    return;
  block_.warps_[warp.index()].alive &= ~exited;
  block_.retire(lowestOf(warp, exited));
  if (warp.state.live != 0)
    lead(warp, warp.state.live);
  else
    warp.resident = nullptr;
}

void Strands::transfer(Context *from, Thread *next) {
  if (!next)
    return switchFiber(from, block_.host_);
  Warp &warp = warps_[next->warpid];
  running_ = &warp;
  if (next->context && warp.resident != next) {
    subject_ = next;
    return startFiber(from, spareStackTop_, swapStacks, this);
  }
  lead(warp, next->lanes);
  if (next->context)
    switchFiber(from, next->context);
  else
    startFiber(from, warp.stackTop, runOnFiber, this);
}

void Strands::saveStack(const Thread &strand) {
  savedStacks_[&strand - block_.threads_.data()].assign(static_cast<std::byte *>(strand.context),
                                                        running_->stackTop);
}

void Strands::swapStacks(void *strands) {
  Strands &self = *static_cast<Strands *>(strands);
  Warp &warp = *self.running_;
  const Thread &next = *self.subject_;
  if (warp.resident)
    self.saveStack(*warp.resident);
  std::ranges::copy(self.savedStacks_[&next - self.block_.threads_.data()],
                    static_cast<std::byte *>(next.context));
  self.lead(warp, next.lanes);
  Context ended = nullptr;
  switchFiber(&ended, next.context);
}

bool Strands::split(Warp &warp, Mask leaving) {
  lead(warp, warp.state.live & ~leaving);
  Thread &child = lowestOf(warp, leaving);
  child.lanes = leaving;
  block_.ready_.add(warp.index(), leaving);
  subject_ = &child;
  const auto copyAndReturn = [](void *strands) {
    Strands &self = *static_cast<Strands *>(strands);
    self.saveStack(*self.subject_);
    Context ended = nullptr;
    switchFiber(&ended, self.subject_->context);
  };
  startFiber(&child.context, spareStackTop_, copyAndReturn, this);
  return warp.resident == &child;
}

bool Strands::isolate(Warp &warp, Mask lanes) {
  settle(warp);
  return warp.state.live == lanes || !split(warp, warp.state.live & ~lanes);
}

void Strands::exitThread() {
  Context ended = nullptr;
  switchFiber(&ended, caller_);
  __builtin_unreachable();
}

void Strands::findFaultyLane() {
  const auto retry = [](void *strands) {
    Strands &self = *static_cast<Strands *>(strands);
    const Warp &warp = *self.running_;
    jit::LaneAccess access = warp.state.access;
    // The load of a word may have been made together with those of the next three.
    for (int words = access.form.bytes == 4 ? 4 : 1; words > 0; --words, access.base += 4)
      jit::forEachLane(access.form.bytes ? access.form.lanes : 0, [&](unsigned lane) {
        self.block_.current_ = &self.lowestOf(warp, Mask{1} << lane);
        retryAccess(access, lane);
      });
    self.block_.current_ = &self.lowestOf(warp, access.form.lanes ? access.form.lanes : 1);
    self.block_.leaveBlock();
  };
  const AccessGuard guard(block_);
  startFiber(&block_.host_, spareStackTop_, retry, this);
}

void Strands::shareLines() {
  for (const Warp &warp : warps_)
    for (Mask left = block_.warps_[warp.index()].alive; left != 0;) {
      const Thread &leader = lowestOf(warp, left);
      jit::forEachLane(leader.lanes, [&](unsigned lane) {
        block_.threadAt(warp.index(), lane).line = leader.line;
      });
      left &= ~leader.lanes;
    }
}

} // namespace opencuda::vgpu
