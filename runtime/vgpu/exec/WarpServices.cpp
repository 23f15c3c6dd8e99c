// The functions that vector code calls. Where a strand waits, it enters its lanes in the block's
// books and then does what a thread would.
#include "runtime/vgpu/exec/Strands.h"
#include "runtime/vgpu/exec/WarpMemory.h"

namespace opencuda::vgpu {
namespace {

using jit::forEachLane;
using jit::WarpState;
using Word = std::uint32_t;

/// Lanes that keep polling, and find something new, may still be waiting for the rest of their
/// strand.
constexpr unsigned pollsBeforeSplitting = 64;

/// Calls its sixth argument, under LLVM's preserve_all convention. Clang's own code for that ends
/// by clearing the upper halves of the vectors that it has just restored.
[[gnu::naked]] void callRarely() {
  asm(R"(
    .irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10; push %\r; .endr
    sub $520, %rsp
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; vmovups %ymm\n, 32*\n(%rsp); .endr
    vzeroupper
    call *%r9
    .irp n, 0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15; vmovups 32*\n(%rsp), %ymm\n; .endr
    add $520, %rsp
    .irp r, r10, r9, r8, rdi, rsi, rdx, rcx, rax; pop %\r; .endr
    ret)");
}

template <typename Test> Mask lanesWhere(Mask lanes, Test test) {
  Mask found = 0;
  forEachLane(lanes, [&](unsigned lane) { found |= Mask{test(lane)} << lane; });
  return found;
}

} // namespace

void Strands::arrive(Warp &warp, Mask lanes, unsigned id, unsigned count, Mask votes, unsigned line,
                     bool waits) {
  if (!isolate(warp, lanes))
    return;
  Block::Warp &books = block_.warps_[warp.index()];
  books.blocked |= lanes;
  books.atBarrier[id % jit::barrierCount] |= lanes;
  books.onlyArriving |= waits ? 0 : lanes;
  warp.resident->line = line;
  warp.state.answer = block_.arrive(*warp.resident, id, count, std::popcount(votes & lanes), waits);
}

void Strands::collective(Warp &warp, Mask lanes, jit::Collective collective,
                         const jit::CollectiveSite &site, Rows rows) {
  settle(warp);
  Block::Warp &books = block_.warps_[warp.index()];
  // PTX leaves a lane that is not in its own mask undefined; it joins nobody.
  const auto membersOf = [&](unsigned lane) {
    return rows[0][lane] >> lane & 1 ? rows[0][lane] : Mask{1} << lane;
  };
  const auto presentFor = [&](Mask some) {
    return membersOf(std::countr_zero(some)) & books.alive;
  };
  const auto firstGroupOf = [&](Mask some) {
    const Mask present = presentFor(some);
    return lanesWhere(some,
                      [&](unsigned lane) { return (membersOf(lane) & books.alive) == present; });
  };
  bool complete = true;
  for (Mask left = lanes; left != 0 && complete; left &= ~presentFor(left))
    complete = firstGroupOf(left) == presentFor(left);
  if (!complete) {
    if (!isolate(warp, lanes))
      return;
    // The lanes of a strand must all be released at once.
    while (const Mask others = warp.state.live & ~firstGroupOf(warp.state.live))
      split(warp, others);
    lanes = warp.state.live;
  }

  jit::LaneWords &words = block_.exchanges_[warp.index()];
  forEachLane(lanes, [&](unsigned lane) {
    words[lane] = warp.words[lane];
    for (unsigned i = 0; i < site.inputs; ++i)
      words[lane][i] = rows[1 + i][lane];
  });
  if (complete) {
    for (Mask left = lanes; left != 0; left &= ~presentFor(left))
      collective(words, presentFor(left), site.config);
  } else {
    forEachLane(lanes, [&](unsigned lane) {
      Thread &thread = block_.threadAt(warp.index(), lane);
      thread.line = site.line;
      thread.members = membersOf(lane);
      thread.collective = collective;
      thread.config = site.config;
    });
    books.blocked |= lanes;
    books.inCollective |= lanes;
    block_.joinCollective(*warp.resident, words[warp.resident->laneid]);
  }
  forEachLane(lanes, [&](unsigned lane) {
    for (unsigned i = 0; i < site.outputs; ++i)
      rows[1 + i][lane] = words[lane][i];
  });
}

void Strands::activeMask(Warp &warp, Mask lanes, unsigned site) {
  if (!isolate(warp, lanes))
    return;
  Block::Warp &books = block_.warps_[warp.index()];
  forEachLane(lanes, [&](unsigned lane) { block_.threadAt(warp.index(), lane).line = site; });
  if (books.converging == 0)
    books.yields = 0;
  books.blocked |= lanes;
  books.converging |= lanes;
  warp.state.answer = block_.activeMask(*warp.resident);
}

void Strands::yield(Warp &warp, bool idle) {
  settle(warp);
  block_.yielded_.add(warp.index(), warp.state.live);
  block_.yield(*warp.resident, idle);
}

void Strands::poll(Warp &warp, Mask lanes, std::uint64_t seen) {
  Thread &poller = lowestOf(warp, lanes);
  if (std::exchange(poller.members, lanes) != lanes)
    poller.lastSeen = poller.pollsMade = 0;
  const bool idle = seen != 0 && std::exchange(poller.lastSeen, seen) == seen;
  const bool mayWaitForOwnLanes = idle || ++poller.pollsMade >= pollsBeforeSplitting;
  if (mayWaitForOwnLanes && !isolate(warp, lanes))
    return;
  // Each lane would have given way at each poll.
  block_.warps_[warp.index()].yields += idle ? jit::pollsPerCall * std::popcount(lanes) : 0;
  yield(warp, idle);
}

void Strands::agree(Warp &warp, Mask lanes, const auto &valueOf) {
  while (true) {
    const auto first = valueOf(std::countr_zero(lanes));
    warp.state.answer = first;
    const Mask others = lanesWhere(lanes, [&](unsigned lane) { return valueOf(lane) != first; });
    if (others == 0)
      return;
    if (block_.code_->synchronises)
      settle(warp);
    split(warp, others);
    lanes &= warp.state.live;
  }
}

void Strands::extend(Warp &warp, Word base, const std::int32_t *offsets, Mask group,
                     bool isSigned) {
  const auto baseFor = [&](unsigned lane) {
    const Word sum = base + offsets[lane];
    return (isSigned ? std::int64_t{std::int32_t(sum)} : std::int64_t{sum}) - offsets[lane];
  };
  if (group != 0)
    agree(warp, group, baseFor);
}

// On the spare stack, so that a builtin that ends its thread can come back for the next lane.
void Strands::callBuiltin(Warp &warp, Mask lanes, void *builtin,
                          const std::uint64_t (*rows)[jit::warpSize]) {
  using Pointer = std::uint64_t;
  forEachLane(lanes, [&](unsigned lane) {
    block_.current_ = &block_.threadAt(warp.index(), lane);
    warp.state.access.form = {Mask{1} << lane, 0, 0};
    auto call = [&] {
      // A function with fewer parameters ignores the rest.
      static_assert(jit::maxBuiltinOperands == 8);
      reinterpret_cast<void (*)(jit::ThreadState *, Pointer, Pointer, Pointer, Pointer, Pointer,
                                Pointer, Pointer, Pointer)>(builtin)(
          block_.current_, rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane],
          rows[4][lane], rows[5][lane], rows[6][lane], rows[7][lane]);
      exitThread();
    };
    startFiber(
        &caller_, spareStackTop_, [](void *work) { (*static_cast<decltype(call) *>(work))(); },
        &call);
  });
}

const jit::WarpServices &Strands::services() {
  static const jit::WarpServices table = [] {
    jit::WarpServices services = {
        .callRarely = reinterpret_cast<void *>(callRarely),
        .extend =
            [](WarpState *state, Word base, const std::int32_t *offsets, Mask group,
               Word isSigned) {
              warpOf(state).owner->extend(warpOf(state), base, offsets, group, isSigned);
            },
        .agree =
            [](WarpState *state, Mask lanes, const Word *values) {
              warpOf(state).owner->agree(warpOf(state), lanes,
                                         [&](unsigned lane) { return values[lane]; });
            },
        .barrierSync =
            [](WarpState *state, Mask lanes, Word id, Word count, Mask votes, Word line) {
              warpOf(state).owner->arrive(warpOf(state), lanes, id, count, votes, line, true);
            },
        .barrierArrive =
            [](WarpState *state, Mask lanes, Word id, Word count, Word line) {
              warpOf(state).owner->arrive(warpOf(state), lanes, id, count, 0, line, false);
            },
        .collective =
            [](WarpState *state, Mask lanes, jit::Collective collective,
               const jit::CollectiveSite *site, Rows rows) {
              warpOf(state).owner->collective(warpOf(state), lanes, collective, *site, rows);
            },
        .activeMask =
            [](WarpState *state, Mask lanes, Word site) {
              warpOf(state).owner->activeMask(warpOf(state), lanes, site);
            },
        .yield = [](WarpState *state) { warpOf(state).owner->yield(warpOf(state), false); },
        .poll = [](WarpState *state, Mask lanes,
                   std::uint64_t seen) { warpOf(state).owner->poll(warpOf(state), lanes, seen); },
        .callBuiltin =
            [](WarpState *state, Mask lanes, void *builtin,
               const std::uint64_t (*rows)[jit::warpSize]) {
              warpOf(state).owner->callBuiltin(warpOf(state), lanes, builtin, rows);
            },
        .stop =
            [](WarpState *state, Mask lanes, jit::Stop why, Word line) {
              Strands &self = *warpOf(state).owner;
              self.block_.current_ = &self.lowestOf(warpOf(state), lanes);
              vgpu::services().stop(self.block_.current_, why, line);
            },
    };
    addMemoryServices(services);
    return services;
  }();
  return table;
}

} // namespace opencuda::vgpu
