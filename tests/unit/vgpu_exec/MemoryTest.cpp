// State spaces, variables and launch shapes.
#include "tests/unit/vgpu_exec/Harness.h"

#include <thread>

namespace opencuda::vgpu::test {
namespace {

using testing::Each;
using testing::ElementsAre;

TEST(Module, DescribesItsKernels) {
  const Loaded loaded(R"(
    .shared .align 8 .b8 used[24]; .shared .b8 unused[100];
    .func f() { .local .b8 scratch[40]; st.local.u8 [scratch], 0; st.shared.u8 [used], 0; }
    .entry k(.param .u8 a, .param .align 16 .b8 b[20], .param .f64 c) .maxntid 16, 4 .maxnreg 40 { call f; })");
  const Kernel &kernel = loaded.kernel();
  EXPECT_EQ(kernel.parameters[1].offset, 16U);
  EXPECT_EQ(kernel.parameters[2].offset, 40U);
  EXPECT_EQ(kernel.parameterBytes, 48U);
  EXPECT_EQ(kernel.staticSharedBytes, 24U);
  EXPECT_EQ(kernel.localBytes, 40U);
  EXPECT_EQ(kernel.maxThreadsPerBlock, 64U);
  EXPECT_EQ(kernel.maxRegisters, 40U);
  EXPECT_EQ(loaded.module->findKernel("f"), nullptr);
}

TEST(Module, InitialisesVariablesWithAddresses) {
  const Loaded loaded(R"(
    .const .u32 values[3] = {7, 8};
    .global .u64 pointer = generic(values) + 4;
    .global .b8 packed[3] = {1, 0xFF(generic(values)+1), 0xFF000000(generic(values))};
    .global .attribute(.managed) .u32 managed = 5;)");
  const auto contents = [&](const char *name) {
    return hostView(loaded.module->findGlobal(name)->address);
  };
  const DeviceAddress values = loaded.module->findGlobal("values")->address;
  EXPECT_THAT(std::span(reinterpret_cast<Word *>(contents("values")), 3), ElementsAre(7, 8, 0));
  EXPECT_EQ(*reinterpret_cast<Bits *>(contents("pointer")), values + 4);
  EXPECT_THAT(std::span(contents("packed"), 3),
              ElementsAre(std::byte{1}, std::byte(values + 1), std::byte(values >> 24)));
  EXPECT_EQ(*reinterpret_cast<Word *>(loaded.module->findGlobal("managed")->address), 5U);
}

TEST(Module, ReportsThatItsVariablesDoNotFit) {
  const auto module = Module::load(".version 8.0 .target sm_80 .address_size 64 .global .u32 x;",
                                   [](auto...) { return std::nullopt; });
  EXPECT_EQ(module.error().kind, FaultKind::OutOfMemory);
}

TEST(Memory, KernelsReachDeviceMemory) {
  const Pages device(pageBytes, MemoryKind::Device);
  EXPECT_FALSE(Loaded(kernelWith("mov.u32 %out, %t;")).run(threads(3), device.address).fault);
  EXPECT_THAT(std::span(device.as(), 3), ElementsAre(0, 1, 2));
}

TEST(Memory, KernelsReachHostMemoryOnlyWhileItIsExposed) {
  const Loaded loaded(kernelWith("mov.u32 %out, 9;"));
  Word word = 0;
  const auto address = reinterpret_cast<Bits>(&word);
  exposeHostMemory(&word, sizeof word);
  EXPECT_FALSE(loaded.run({}, address).fault);
  EXPECT_EQ(word, 9U);
  concealHostMemory(&word, sizeof word);
  expectFault(loaded.run({}, address), FaultKind::IllegalAddress, "host pointer");
}

TEST(Memory, LoadsExtendAndVectorsKeepTheirOrder) {
  expectOutputs(kernelWith(R"(
    .local .align 16 .b8 l[16];
    st.local.v4.u8 [l], {1, 2, 3, 0xfe}; ld.local.s8 %r1, [l+3];
    ld.volatile.local.v2.u16 {%r2, %r3}, [l]; st.volatile.local.v4.u32 [l], {0, 0, %r2, 0};
    ld.local.u32 %r2, [l+8]; add.s32 %out, %r1, %r2;)"),
                {}, [](Word) { return 0x0201 - 2; });
}

TEST(Memory, GenericAddressesKnowTheirSpace) {
  // Gives one bit each for shared, local, const and global.
  const auto spacesOf = [](const std::string &address) {
    return outputsOf(kernelWith(".local .u32 l; " + address + R"(;
      isspacep.shared %p1, %x1; @%p1 or.b32 %out, %out, 1; isspacep.local %p1, %x1; @%p1 or.b32 %out, %out, 2;
      isspacep.const %p1, %x1; @%p1 or.b32 %out, %out, 4; isspacep.global %p1, %x1; @%p1 or.b32 %out, %out, 8;)",
                                ".shared .u32 s; .const .u32 c; .global .u32 g;"))
        .front();
  };
  EXPECT_EQ(spacesOf("cvta.shared.u64 %x1, s"), 1U);
  EXPECT_EQ(spacesOf("cvta.local.u64 %x1, l"), 2U);
  EXPECT_EQ(spacesOf("cvta.const.u64 %x1, c"), 4U);
  EXPECT_EQ(spacesOf("cvta.global.u64 %x1, g"), 8U);
}

TEST(Memory, SharedAddressesSurviveThirtyTwoBitsAndGenericForm) {
  Launch config = threads(64, 3);
  config.dynamicSharedBytes = 256;
  expectOutputs(kernelWith(R"(
    st.shared.u32 [fixed], 1000;
    mov.u32 %r1, dynamic; mad.lo.u32 %r1, %t, 4, %r1; st.shared.u32 [%r1], %i; bar.sync 0;
    cvta.shared.u64 %x1, dynamic; ld.u32 %r2, [%x1+252];
    cvta.to.shared.u64 %x2, %x1; ld.shared.u32 %r3, [%x2]; ld.shared.u32 %r4, [fixed];
    add.u32 %out, %r2, %r3; add.u32 %out, %out, %r4;)",
                           ".shared .u32 fixed; .extern .shared .align 4 .b8 dynamic[];"),
                config, [](Word i) { return 1063 + i / 64 * 128; });
}

TEST(Memory, AsynchronousCopyFillsWithZeros) {
  expectOutputs(kernelWith(R"(
    .shared .align 16 .b8 s[128]; mov.u32 %r1, s; mad.lo.u32 %r1, %t, 16, %r1;
    st.shared.u32 [%r1], -1;
    cp.async.cg.shared.global [%r1], [g], 16, %t; cp.async.wait_all; ld.shared.u32 %out, [%r1];)",
                           ".global .align 16 .u32 g[4] = {0x44332211};"),
                threads(6),
                [](Word t) { return t < 4 ? 0x44332211 & ((1 << 8 * t) - 1) : 0x44332211; });
}

TEST(Memory, ABarrierWaitsForTheBytesOfABulkCopy) {
  // The last thread copies, after all have arrived.
  expectOutputs(kernelWith(R"(
    .shared .align 16 .b8 s[32]; .shared .b64 m; setp.eq.u32 %p1, %t, 7;
    @%p1 mbarrier.init.shared.b64 [m], 8; bar.sync 0;
    mbarrier.arrive.expect_tx.shared.b64 %x1, [m], 4;
    @%p1 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s], [g], 16, [m];
    @%p1 ld.volatile.shared.u32 %r1, [s];
    @%p1 cp.async.bulk.shared::cluster.global.mbarrier::complete_tx::bytes [s+16], [g+16], 16, [m];
    L: mbarrier.try_wait.shared.b64 %p2, [m], %x1; @!%p2 bra L;
    mov.u32 %r1, s; mad.lo.u32 %r1, %t, 4, %r1; ld.shared.u32 %out, [%r1];)",
                           ".global .align 16 .u32 g[8] = {1, 2, 3, 4, 5, 6, 7, 8};"),
                threads(8), [](Word t) { return t + 1; });
}

TEST(Memory, AtomicsCountAcrossBlocks) {
  const Pages data;
  const Loaded loaded(kernelWith("atom.add.u32 %r1, [%data], 1; red.add.f64 [%data+8], 1.0; ret;"));
  EXPECT_FALSE(loaded.run(threads(100, 2000), data.address).fault);
  EXPECT_EQ(data.as()[0], 200000U);
  EXPECT_EQ(data.as<double>()[1], 200000);
}

TEST(Launch, EveryThreadOfAThreeDimensionalGridRunsOnce) {
  const Pages data;
  const Loaded loaded(kernelWith(R"(
    mad.lo.u32 %r1, %ctaid.z, %nctaid.y, %ctaid.y; mad.lo.u32 %r1, %r1, %nctaid.x, %ctaid.x;
    mad.lo.u32 %r1, %r1, %ntid.z, %tid.z; mad.lo.u32 %r1, %r1, %ntid.y, %tid.y;
    mad.lo.u32 %r1, %r1, %ntid.x, %tid.x; mad.wide.u32 %x1, %r1, 4, %data;
    mad.lo.u32 %r2, %warpid, 32, %laneid; add.u32 %r2, %r2, 1; red.add.u32 [%x1], %r2; ret;)"));
  EXPECT_FALSE(loaded.run({.grid = {2, 3, 4}, .block = {5, 6, 7}}, data.address).fault);
  for (Word i = 0; i <= 24 * 210; ++i)
    ASSERT_EQ(data.as()[i], i < 24 * 210 ? i % 210 + 1 : 0) << i;
}

TEST(Launch, KernelsOfTwoHostThreadsRunSideBySide) {
  const Pages data;
  const Loaded first(kernelWith("st.volatile.u32 [%data+4], 1; L: ld.volatile.u32 %r1, [%data+8];"
                                "setp.eq.u32 %p1, %r1, 0; @%p1 bra L;"));
  const Loaded second(kernelWith("L: ld.volatile.u32 %r1, [%data+4]; setp.eq.u32 %p1, %r1, 0;"
                                 "@%p1 bra L; st.volatile.u32 [%data+8], 1;"));
  const std::jthread other([&] { EXPECT_FALSE(first.run({}, data.address).fault); });
  EXPECT_FALSE(second.run({}, data.address).fault);
}

TEST(Heap, ReusesAndMergesWhatIsFreed) {
  Heap heap(64);
  const DeviceAddress pieces[] = {heap.allocate(1), heap.allocate(32), heap.allocate(16)};
  EXPECT_THAT(pieces, Each(testing::Ne(0U)));
  EXPECT_EQ(heap.allocate(1), 0U);
  EXPECT_FALSE(heap.resize(128));
  for (const int i : {0, 2, 1})
    EXPECT_TRUE(heap.release(pieces[i]));
  EXPECT_FALSE(heap.release(pieces[1]));
  EXPECT_EQ(heap.allocate(64), pieces[0]);
}

} // namespace
} // namespace opencuda::vgpu::test
