// Barriers, warp instructions, and threads that poll for each other.
#include "tests/unit/vgpu_exec/Harness.h"

namespace opencuda::vgpu::test {
namespace {

/// Puts the address of this thread's word of the shared array `s` in %r9.
const std::string sharedWord =
    ".shared .align 8 .u32 s[1024]; mov.u32 %r9, s; mad.lo.u32 %r9, %t, 4, %r9;";

TEST(Barrier, OrdersAWholeBlock) {
  expectOutputs(
      kernelWith(sharedWord + "st.shared.u32 [%r9], %i; bar.sync 0; ld.shared.u32 %out, [s+3996];"),
      threads(1000, 5), [](Word i) { return i / 1000 * 1000 + 999; });
}

TEST(Barrier, DoesNotWaitForThreadsThatHaveExited) {
  for (const std::string barrier : {"barrier.sync 0;", "barrier.sync 3, 128;"})
    expectOutputs(kernelWith("setp.ge.u32 %p1, %t, 40; @%p1 exit;" + barrier + "mov.u32 %out, 1;"),
                  threads(128), [](Word t) { return t < 40; });
}

TEST(Barrier, JoinsLanesAtDifferentInstructions) {
  expectOutputs(kernelWith(sharedWord + R"(
    setp.eq.u32 %p1, %t, 37; @%p1 bra main;
    barrier.sync 0; ld.shared.u32 %out, [s]; bra end;
    main: st.shared.u32 [s], 5; barrier.sync 0; end:)"),
                threads(64), [](Word t) { return t == 37 ? 0 : 5; });
}

TEST(Barrier, CountsAWholeWarpForOneLiveLane) {
  expectOutputs(kernelWith("setp.gt.u32 %p1, %t, 64; @%p1 exit; setp.lt.u32 %p1, %t, 32;"
                           "@!%p1 barrier.sync 1, 64; barrier.sync 0; mov.u32 %out, 1;"),
                threads(96), [](Word t) { return t <= 64; });
}

TEST(Barrier, ProducerArrivesAndConsumerWaits) {
  expectOutputs(kernelWith(sharedWord + R"(
    mov.u32 %r1, 0; setp.lt.u32 %p1, %t, 32; @%p1 bra consume;
    produce: st.shared.u32 [%r9], %r1; bar.arrive 15, 64; bar.sync 14, 64;
    add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 5; @%p1 bra produce; ret;
    consume: bar.sync 15, 64; ld.shared.u32 %r2, [%r9+128]; bar.arrive 14, 64; add.u32 %out, %out, %r2;
    add.u32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, 5; @%p1 bra consume;)"),
                threads(64), [](Word t) { return t < 32 ? 10 : 0; });
}

TEST(Barrier, Reduces) {
  expectOutputs(kernelWith(R"(
    setp.lt.u32 %p1, %t, 70; bar.red.popc.u32 %out, 0, %p1;
    bar.red.and.pred %p2, 0, %p1; @%p2 add.u32 %out, %out, 1000;
    barrier.red.or.pred %p2, 1, 128, !%p1; @%p2 add.u32 %out, %out, 100;)"),
                threads(100), [](Word) { return 170; });
}

TEST(Barrier, InMemoryPassesThroughPhases) {
  expectOutputs(kernelWith(sharedWord + R"(
    .shared .b64 m; setp.eq.u32 %p1, %t, 0; @%p1 mbarrier.init.shared.b64 [m], 40; bar.sync 0;
    st.shared.u32 [%r9], %t; mbarrier.arrive.shared.b64 %x1, [m];
    A: mbarrier.test_wait.shared.b64 %p1, [m], %x1; @!%p1 bra A;
    ld.shared.u32 %r1, [s+156]; st.shared.u32 [%r9+160], %r1; mbarrier.arrive.shared.b64 _, [m];
    B: mbarrier.try_wait.parity.shared.b64 %p1, [m], 1; @!%p1 bra B;
    ld.shared.u32 %out, [s+316];)"),
                threads(40), [](Word) { return 39; });
}

TEST(Warp, Instructions) {
  const std::pair<const char *, Word (*)(Word)> cases[] = {
      {"shfl.sync.up.b32 %out, %t, 3, 0, -1;", [](Word t) { return t % 32 >= 3 ? t - 3 : t; }},
      {"shfl.sync.down.b32 %out, %t, 3, 0x181f, -1;", [](Word t) { return t % 8 < 5 ? t + 3 : t; }},
      {"shfl.sync.down.b32 _|%p1, %t, 1, 9, -1; selp.u32 %out, 1, 0, %p1;",
       [](Word t) -> Word { return t % 32 < 9; }},
      {"shfl.sync.bfly.b32 %out, %t, 5, 31, -1;", [](Word t) { return t ^ 5; }},
      {"shfl.sync.idx.b32 %out, %t, 18, 0x101f, -1;", [](Word t) { return t / 16 * 16 + 2; }},
      {"setp.lt.u32 %p1, %t, 36; vote.sync.ballot.b32 %out, !%p1, -1;",
       [](Word t) { return t < 32 ? 0 : ~15U; }},
      {"setp.lt.u32 %p1, %t, 36; vote.sync.uni.pred %p1, %p1, -1; selp.u32 %out, 1, 0, %p1;",
       [](Word t) -> Word { return t < 32; }},
      {"and.b32 %r1, %t, 1; mov.b64 %x1, {0, %r1}; match.any.sync.b64 %out, %x1, -1;",
       [](Word t) { return 0x55555555U << t % 2; }},
      {"div.u32 %r1, %t, 40; match.all.sync.b32 %out|%p1, %r1, -1;",
       [](Word t) { return t < 32 ? ~0U : 0; }},
      {"redux.sync.add.u32 %out, %t, -1;", [](Word t) { return 496 + t / 32 * 1024; }},
      {"sub.s32 %r1, 5, %t; redux.sync.max.s32 %out, %r1, -1;",
       [](Word t) { return 5 - t / 32 * 32; }},
      {"elect.sync _|%p1, -1; selp.u32 %out, 1, 0, %p1;",
       [](Word t) -> Word { return t % 32 == 0; }},
      {"mov.u32 %out, %lanemask_le;", [](Word t) { return (2U << t % 32) - 1; }},
  };
  for (const auto &[body, expected] : cases)
    expectOutputs(kernelWith(body), threads(64), expected);
}

TEST(Warp, DisjointMasksAreIndependent) {
  expectOutputs(
      kernelWith(
          "and.b32 %r1, %t, 1; shl.b32 %r1, 0x55555555, %r1; redux.sync.min.u32 %out, %t, %r1;"),
      threads(32), [](Word t) { return t % 2; });
}

TEST(Warp, AFullMaskLeavesOutLanesThatExit) {
  expectOutputs(kernelWith("setp.ge.u32 %p1, %t, 20; @%p1 exit; redux.sync.add.u32 %out, 1, -1;"),
                threads(25), [](Word t) { return t < 20 ? 20 : 0; });
}

TEST(Warp, ActiveMaskFollowsDivergenceAndReconvergence) {
  expectOutputs(kernelWith(R"(
    setp.lt.u32 %p1, %t, 8; mov.u32 %r1, 0;
    @%p1 activemask.b32 %r1;
    activemask.b32 %r2; xor.b32 %out, %r1, %r2;)"),
                threads(20), [](Word t) { return t < 8 ? 0xfff00 : 0xfffff; });
}

TEST(Warp, VolatileSharedAccessesKeepLanesInStep) {
  std::string steps;
  for (const int offset : {64, 32, 16, 8, 4})
    steps += "ld.volatile.shared.u32 %r1, [%r9+" + std::to_string(offset) +
             "]; add.u32 %r2, %r2, %r1; st.volatile.shared.u32 [%r9], %r2;";
  expectOutputs(kernelWith(sharedWord + "mov.u32 %r2, %t; st.shared.u32 [%r9], %t; bar.sync 0;" +
                           steps + "ld.volatile.shared.u32 %out, [s];"),
                threads(32), [](Word) { return 496; });
}

TEST(Turns, ThreadsShareAStridedLoopAndNoOther) {
  const UsingEngine engine("thread");
  // Thread 0 sees whether thread 1 has started by the time that its own loop ends.
  const auto overtaken = [](const std::string &step) {
    return outputsOf(kernelWith("st.u32 [%mine+8], 1; mov.u32 %r2, 0; L: ld.u32 %out, [%data+12];"
                                "add.u32 %r2, %r2, " +
                                step + "; setp.lt.u32 %p1, %r2, 999; @%p1 bra L;"),
                     threads(2))
        .front();
  };
  EXPECT_EQ(overtaken("%r1"), 1U);
  EXPECT_EQ(overtaken("2"), 0U);
}

TEST(Polling, ALockInsideAWarpIsPassedOn) {
  const Pages data;
  const Loaded loaded(kernelWith(R"(
    L: atom.cas.b32 %r1, [%data], 0, 1; setp.ne.u32 %p1, %r1, 0; @%p1 bra L;
    ld.u32 %r2, [%data+4]; activemask.b32 %r3; popc.b32 %r3, %r3; add.u32 %r2, %r2, %r3;
    st.u32 [%data+4], %r2; atom.exch.b32 %r1, [%data], 0; ret;)"));
  EXPECT_FALSE(loaded.run(threads(40, 3), data.address).fault);
  EXPECT_EQ(data.as()[1], 120U);
}

TEST(Polling, AThreadCanWaitForALaterOneByAnyIdiom) {
  for (const std::string load :
       {"ld.volatile.u32", "ld.acquire.gpu.u32", "membar.cta; ld.u32", "nanosleep.u32 9; ld.u32"})
    expectOutputs(kernelWith("setp.eq.u32 %p1, %t, 63; @%p1 st.u32 [%data+1024], 7; L: " + load +
                             " %out, [%data+1024]; setp.eq.u32 %p1, %out, 0; @%p1 bra L;"),
                  threads(64), [](Word) { return 7; });
}

/// Thread 0 of each block counts in at the address in %x1, and waits for all the others.
const std::string gridBarrier = R"(
  setp.ne.u32 %p1, %t, 0; @%p1 bra rest; red.add.u32 [%x1], 1;
  L: ld.relaxed.gpu.u32 %r1, [%x1]; setp.lt.u32 %p1, %r1, %nctaid.x; @%p1 bra L;
  rest: bar.sync 0; ld.u32 %out, [%x1];)";

TEST(Polling, ACooperativeGridIsResidentAndHasAWorkspace) {
  Launch config = threads(33, 150);
  config.cooperative = true;
  expectOutputs(kernelWith("mov.b64 %x1, {%envreg2, %envreg1};" + gridBarrier), config,
                [](Word) { return 150; });
}

TEST(Polling, BlocksThatFitTheDeviceCanWaitForLaterOnes) {
  Launch config = threads(2, 12);
  config.multiprocessors = 12;
  expectOutputs(kernelWith("add.u64 %x1, %data, 1024;" + gridBarrier), config,
                [](Word) { return 12; });
}

} // namespace
} // namespace opencuda::vgpu::test
