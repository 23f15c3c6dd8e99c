// A kernel that goes wrong ends its launch with a message, and the process lives on.
#include "tests/unit/vgpu_exec/Harness.h"

#include <csignal>
#include <random>

namespace opencuda::vgpu::test {
namespace {

using enum FaultKind;

TEST(Fault, BadAccessesSayWhatWasWrong) {
  const std::tuple<const char *, FaultKind, const char *> cases[] = {
      {"ld.u32 %out, [8];", IllegalAddress, "0x8 (a null pointer)"},
      {"st.global.u32 [%data+1048576], 0;", IllegalAddress, "illegal address 0x"},
      {"mov.u64 %x1, -8; atom.add.u32 %out, [%x1], 1;", IllegalAddress,
       "outside the address space"},
      {"ld.u32 %out, [%data+2];", MisalignedAddress, "misaligned address"},
      {"st.v4.u32 [%data+8], {0, 0, 0, 0};", MisalignedAddress, "misaligned address"},
      {"st.shared.u32 [0x402], 0;", MisalignedAddress, "shared address 0x402"},
      {"st.shared.u32 [-4], 0;", IllegalAddress, "shared address 0xfffffffc"},
      {"trap;", Trap, "PTX line 10: trap"},
      {"bar.sync 16;", IllegalInstruction, "a barrier needs"},
  };
  for (const auto &[body, kind, text] : cases)
    expectFault(resultOf(kernelWith(body)), kind, text);
}

TEST(Fault, NamesTheKernelAndTheThread) {
  for (const std::string barrier : {"", "bar.sync 0;"})
    expectFault(resultOf(kernelWith(barrier + "setp.eq.u32 %p1, %i, 645; @%p1 st.u32 [0], 0;"),
                         threads(64, 50)),
                IllegalAddress, "kernel 'k', block (10,0,0), thread (5,0,0)");
}

TEST(Fault, NamesTheSourceLineWhereThePtxHasOne) {
  expectFault(resultOf(kernelWith(".loc 2 41 5 trap;") + ".file 2 \"app.cu\""), Trap,
              "PTX line 10, app.cu:41: trap");
}

TEST(Fault, FreedDeviceMemoryIsOutOfReach) {
  const Loaded loaded(kernelWith(""));
  const DeviceAddress freed = Pages(pageBytes, MemoryKind::Device).address;
  expectFault(loaded.run({}, freed), IllegalAddress, "not allocated");
}

TEST(Fault, EndsBlocksThatWaitForTheFailedOne) {
  expectFault(resultOf(kernelWith("setp.eq.u32 %p1, %i, 1; @%p1 trap;"
                                  "L: ld.volatile.u32 %r1, [%data]; bra L;"),
                       threads(1, 2)),
              Trap, "block (1,0,0)");
}

TEST(Fault, DeadlockListsTheWaits) {
  expectFault(resultOf(kernelWith("setp.lt.u32 %p1, %t, 32; @%p1 bar.sync 1;\n@!%p1 bar.sync 2;"),
                       threads(96)),
              Deadlock, "32 at barrier 1 (PTX line 10), 64 at barrier 2 (PTX line 11)");
  expectFault(resultOf(kernelWith("setp.eq.u32 %p1, %t, 0; @%p1 bar.warp.sync 3; barrier.sync 0;"),
                       threads(2)),
              Deadlock, "1 for lanes 0x00000003");
}

TEST(Fault, WhatIsNotImplementedFailsByName) {
  const std::pair<const char *, const char *> cases[] = {
      {"wgmma.fence.sync.aligned;", "cannot run 'wgmma.fence.sync.aligned' (PTX line 10)"},
      {"add.novel.s32 %r1, %r1, 1;", "'.novel' is not implemented"},
      {"add.s32 %r1, %r1, 1, 2;", "too many operands"},
      {"add.s32 %r1, %r1;", "an operand is missing"},
      {"add.rz.f16 %h1, %h1, %h1;", "'.rz' is not implemented"},
      {"mov.u32 %r1, %pm0;", "'%pm0'"},
      {"barrier.cluster.arrive;", "no clusters"},
      {"call elsewhere;", "the function 'elsewhere' is not defined"},
      {"ld.global.u32 %r1, [outside];", "the variable 'outside' is not defined"},
  };
  for (const auto &[body, text] : cases)
    expectFault(
        resultOf(kernelWith(body, ".extern .func elsewhere(); .extern .global .u32 outside;")),
        Unsupported, text);
}

TEST(Fault, AKernelThatNeedsClustersIsRefused) {
  expectFault(resultOf(".entry k(.param .u64 a) .explicitcluster .reqnctapercluster 2, 1, 1 {}"),
              Unsupported, "clusters");
}

TEST(Fault, AnotherKernelsInstructionsDoNotMatter) {
  expectOutputs(kernelWith("mov.u32 %out, 1;", ".entry other() { wgmma.fence.sync.aligned; }"), {},
                [](Word) { return 1; });
}

TEST(FaultProperty, RandomInstructionsCompileOrFailByName) {
  const std::vector<std::string> opcodes = {"add",          "mad.wide",
                                            "mul.hi",       "fma.rn",
                                            "min",          "div",
                                            "rcp.approx",   "ex2.approx",
                                            "cvt",          "cvt.rzi",
                                            "cvt.sat",      "setp.lt",
                                            "set.eq",       "selp",
                                            "slct",         "mov",
                                            "mov.v2",       "ld",
                                            "st.v2",        "atom.add",
                                            "atom.cas",     "shl",
                                            "bfe",          "prmt",
                                            "shfl.sync.up", "match.any.sync",
                                            "bar.red.or",   "call",
                                            "bra",          "vadd2",
                                            "dp4a",         "testp.finite",
                                            "mma.m16n8k8",  "wmma.load.a.row.m16n16k16"};
  const std::vector<std::string> types = {".pred", ".b8",   ".s16",    ".u32",  ".s32", ".b64",
                                          ".b128", ".f16",  ".f16x2",  ".bf16", ".f32", ".f32x2",
                                          ".f64",  ".tf32", ".e4m3x2", ".s16x2"};
  const std::vector<std::string> operands = {
      "%p1",   "%h1",   "%r1",        "%r2",     "%x1",  "7",      "1.5", "_",
      "[%x1]", "[%x1]", "{%r1, %r2}", "%r1|%p1", "!%p1", "%tid.x", "k",   "{}"};
  std::mt19937 random(6);
  const auto pick = [&](const std::vector<std::string> &from) {
    return from[random() % from.size()];
  };
  int compiled = 0;
  for (int round = 0; round < 20000; ++round) {
    std::string text = pick(opcodes) + pick(types);
    if (random() % 3 == 0)
      text += pick(types);
    text += " " + pick(operands);
    for (unsigned more = 1 + random() % 3; more > 0; --more)
      text += ", " + pick(operands);
    const Loaded loaded(kernelWith(text + ";"));
    ASSERT_TRUE(loaded.module) << text;
    const std::optional<Fault> fault = compile(loaded.kernel());
    ASSERT_TRUE(!fault || fault->message.find("cannot run") != std::string::npos)
        << text << ": " << fault->message;
    compiled += !fault;
  }
  EXPECT_GT(compiled, 100);
}

TEST(FaultDeathTest, TheHostCannotReadDeviceMemory) {
  GTEST_FLAG_SET(death_test_style, "threadsafe");
  ASSERT_FALSE(resultOf(kernelWith("")).fault);
  const Pages device(pageBytes, MemoryKind::Device);
  EXPECT_EXIT((void)*reinterpret_cast<volatile Word *>(device.address),
              testing::KilledBySignal(SIGSEGV), "");
}

} // namespace
} // namespace opencuda::vgpu::test
