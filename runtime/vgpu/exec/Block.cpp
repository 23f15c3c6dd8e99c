#include "runtime/vgpu/exec/Block.h"

#include "runtime/vgpu/exec/KernelCode.h"
#include "runtime/vgpu/exec/Signals.h"
#include "runtime/vgpu/exec/Strands.h"
#include "runtime/vgpu/exec/Translation.h"

#include <algorithm>
#include <cstring>
#include <sys/mman.h>

namespace opencuda::vgpu {
namespace {

using jit::warpSize;

/// For recursion and alloca: this much, and a multiple of the device's stack size.
constexpr std::size_t growthBytes = 192 << 10;
constexpr std::size_t growthFactor = 16;
constexpr std::size_t cacheLineBytes = 64;
/// An odd number of cache lines, so that the tops of the stacks do not compete for one cache set.
constexpr std::size_t staggerBytes = 5 * cacheLineBytes;
constexpr unsigned prefetchDistance = 3;

std::string coordinates(const std::uint32_t (&xyz)[3]) {
  return "(" + std::to_string(xyz[0]) + "," + std::to_string(xyz[1]) + "," +
         std::to_string(xyz[2]) + ")";
}

void unflatten(std::uint64_t index, const Dim3 &shape, std::uint32_t (&xyz)[3]) {
  xyz[0] = index % shape[0];
  xyz[1] = index / shape[0] % shape[1];
  xyz[2] = index / shape[0] / shape[1];
}

} // namespace

Block::Block() : strands_(std::make_unique<Strands>(*this)) {}

Block::~Block() {
  if (memory_)
    unmapPages(*memory_);
}

void Block::shapeThreads(Dim3 shape) {
  shape_ = shape;
  threads_.resize(grid_->threadsPerBlock);
  warps_.resize((threads_.size() + warpSize - 1) / warpSize);
  exchanges_.resize(warps_.size());
  for (unsigned i = 0; i < threads_.size(); ++i) {
    Thread &thread = threads_[i];
    unflatten(i, shape, thread.tid);
    thread.laneid = i % warpSize;
    thread.warpid = i / warpSize;
    thread.block = &state_;
    thread.owner = this;
  }
}

bool Block::prepare(Grid &grid, const jit::CompiledKernel &code) {
  const Launch &config = grid.config;
  grid_ = &grid;
  const std::size_t growth = code.stackGrows ? growthBytes + growthFactor * config.stackBytes : 0;
  stackBytes_ = jit::alignUp(hostStackBytes + code.frameBytes + growth, pageBytes) + staggerBytes;
  if (shape_ != config.block)
    shapeThreads(config.block);
  const std::size_t margin = code.runWarp ? jit::sharedMarginBytes : 0;
  const std::size_t parametersOffset = jit::sharedWindowBytes + 2 * margin;
  const std::size_t stacksOffset =
      parametersOffset + jit::alignUp(grid.kernel.parameterBytes, pageBytes) + pageBytes;
  const std::size_t needed =
      stacksOffset + (code.runWarp ? Strands::stackBytes(code, warps_.size())
                                   : stackBytes_ * (code.synchronises ? grid.threadsPerBlock : 1));
  if (needed > memoryBytes_) {
    if (memory_)
      unmapPages(*memory_);
    memory_ = mapPages(MemoryKind::HostVisible, needed);
    memoryBytes_ = memory_ ? needed : 0;
    if (!memory_)
      return false;
    madvise(hostView(*memory_), needed, MADV_NOHUGEPAGE);
  }
  gridId_ = grid.id;
  code_ = &code;
  stacks_ = hostView(*memory_) + stacksOffset;

  state_ = {.nsmid = config.multiprocessors,
            .gridid = std::uint32_t(grid.id),
            .dynamicSmemSize = std::uint32_t(config.dynamicSharedBytes),
            .totalSmemSize =
                std::uint32_t(grid.kernel.staticSharedBytes + config.dynamicSharedBytes),
            // Where cooperative groups look for their workspace.
            .envreg = {0, std::uint32_t(grid.workspace >> 32), std::uint32_t(grid.workspace)},
            .shared = hostView(*memory_) + margin,
            .parameters = hostView(*memory_) + parametersOffset};
  std::ranges::copy(config.block, state_.ntid);
  std::ranges::copy(config.grid, state_.nctaid);
  std::copy_n(config.parameters.begin(),
              std::min(config.parameters.size(), grid.kernel.parameterBytes), state_.parameters);
  if (code.runWarp)
    strands_->prepare(stacks_);
  else if (!code.synchronises)
    for (Thread &thread : threads_)
      begin(thread, stacks_ + stackBytes_);
  return true;
}

void Block::resetScheduler() {
  ready_ = yielded_ = {};
  for (unsigned warp = 0; warp < warps_.size(); ++warp) {
    const std::size_t lanes = std::min<std::size_t>(threads_.size() - warp * warpSize, warpSize);
    warps_[warp] = {.alive = ~Mask{0} >> (warpSize - lanes)};
    ready_.add(warp, warps_[warp].alive);
  }
  if (code_->runWarp)
    strands_->reset();
  else
    for (Thread &thread : threads_) {
      thread.context = nullptr;
      thread.lanes = Mask{1} << thread.laneid;
    }
  std::ranges::fill(barriers_, Barrier{});
  openBarriers_ = 0;
  liveWarps_ = warps_.size();
  freeStacks_.clear();
  untouchedStacks_ = stacks_;
  std::memset(state_.shared, 0, jit::reservedSharedBytes);
}

bool Block::start(Grid &grid, std::uint64_t index) {
  const jit::CompiledKernel &code = grid.code.best();
  if ((gridId_ != grid.id || code_ != &code) && !prepare(grid, code)) {
    grid.fail(
        {FaultKind::OutOfMemory, "kernel '" + grid.kernel.name + "': no memory for its stacks"});
    return false;
  }
  unflatten(index, grid.config.grid, state_.ctaid);
  state_.smid = index % state_.nsmid;
  observer_ = grid.config.observer ? grid.config.observer->begin(*this, state_) : nullptr;
  abandoned_ = false;
  badAccess_.reset();
  if (code.synchronises)
    resetScheduler();
  return true;
}

Block::Status Block::run() {
  yields_ = idleYields_ = 0;
  if (const AccessGuard guard(*this); code_->runWarp)
    strands_->run();
  else if (code_->synchronises)
    transfer(&host_, takeReady());
  else
    startFiber(&host_, stacks_ + stackBytes_, runInSequence, this);

  if (badAccess_) {
    if (code_->runWarp)
      strands_->findFaultyLane();
    const Fault access = explainAccess(*badAccess_);
    grid_->fail(faultHere(access.kind, access.message));
  }
  if (abandoned_ || !code_->synchronises || liveWarps_ == 0)
    return Status::Ended;
  if (ready_.warps != 0 || yielded_.warps != 0)
    return 2 * idleYields_ >= yields_ ? Status::Idle : Status::Busy;
  if (code_->runWarp)
    strands_->shareLines();
  grid_->fail(describeDeadlock());
  return Status::Ended;
}

void Block::begin(Thread &thread, std::byte *stackTop) {
  thread.stackTop = stackTop;
  thread.stackLimit = stackTop - stackBytes_ + hostStackBytes;
  thread.lastSeen = 0;
  thread.pollsLeft = pollsPerTurn;
}

void Block::runInSequence(void *block) {
  Block &self = *static_cast<Block *>(block);
  const auto run = self.code_->run;
  for (Thread &thread : self.threads_) {
    self.current_ = &thread;
    run(&thread);
  }
  Context ended = nullptr;
  switchFiber(&ended, self.host_);
}

void Block::runOnFiber(void *block) {
  Block &self = *static_cast<Block *>(block);
  for (Thread *thread = self.current_;;) {
    self.code_->run(thread);
    self.retire(*thread);
    Thread *next = self.takeReady();
    if (!next || next->context)
      self.leaveFiber(next);
    self.begin(*next, thread->stackTop);
    self.current_ = thread = next;
  }
}

Thread *Block::takeReady() {
  if (ready_.warps == 0) {
    if (yielded_.warps == 0)
      return nullptr;
    jit::forEachLane(std::exchange(yielded_.warps, 0), [&](unsigned warp) {
      ready_.add(warp, std::exchange(yielded_.lanes[warp], 0));
    });
  }
  const unsigned warp = choose(ready_.warps);
  Mask &lanes = ready_.lanes[warp];
  Thread &thread = threadAt(warp, choose(lanes));
  lanes &= ~thread.lanes;
  if (lanes == 0)
    ready_.warps &= ~(Mask{1} << warp);
  return &thread;
}

void Block::transfer(Context *from, Thread *next) {
  if (code_->runWarp)
    return strands_->transfer(from, next);
  if (!next)
    return switchFiber(from, host_);
  current_ = next;
  if (next->context)
    return switchFiber(from, next->context);
  if (freeStacks_.empty()) {
    untouchedStacks_ += stackBytes_;
    begin(*next, untouchedStacks_);
  } else {
    begin(*next, freeStacks_.back());
    freeStacks_.pop_back();
  }
  startFiber(from, next->stackTop, runOnFiber, this);
}

void Block::suspend(Thread &thread) {
  // The next thread is usually the next in line, and a block's stacks overflow the first cache.
  if (const std::size_t soon = &thread - threads_.data() + prefetchDistance;
      soon < threads_.size() && code_->run)
    for (const int line : {0, 1, 2, 3})
      __builtin_prefetch(static_cast<char *>(threads_[soon].context) + line * cacheLineBytes);
  if (Thread *next = takeReady(); next != &thread)
    transfer(&thread.context, next);
}

void Block::leaveFiber(Thread *next) {
  freeStacks_.push_back(current_->stackTop);
  Context ended = nullptr;
  transfer(&ended, next);
  __builtin_unreachable();
}

void Block::exitThread() {
  if (code_->runWarp)
    strands_->exitThread();
  retire(*current_);
  leaveFiber(takeReady());
}

void Block::leaveBlock() {
  abandoned_ = true;
  Context ended = nullptr;
  switchFiber(&ended, host_);
  __builtin_unreachable();
}

void Block::abandon(Fault fault) {
  grid_->fail(std::move(fault));
  leaveBlock();
}

void Block::abandonAtAccess(std::uint64_t hostAddress) {
  badAccess_ = hostAddress;
  leaveBlock();
}

Fault Block::faultHere(FaultKind kind, const std::string &what, unsigned line) const {
  return {kind, "kernel '" + grid_->kernel.name + "', block " + coordinates(state_.ctaid) +
                    ", thread " + coordinates(current_->tid) +
                    (line ? ", " + grid_->kernel.code->source().describeLine(line) : "") + ": " +
                    what};
}

} // namespace opencuda::vgpu
