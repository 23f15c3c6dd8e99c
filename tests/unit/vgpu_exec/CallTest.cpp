// Branches, calls and the functions that the engine provides.
#include "tests/unit/vgpu_exec/Harness.h"

namespace opencuda::vgpu::test {
namespace {

constexpr const char *triangle = R"(
  .func (.param .b32 sum) triangle(.param .b32 n) {
    .reg .b32 a, b; .reg .pred p;
    ld.param.b32 a, [n]; setp.eq.u32 p, a, 0; @p bra done;
    { .param .b32 x; .param .b32 y;
      sub.u32 b, a, 1; st.param.b32 [x], b; call (y), triangle, (x); ld.param.b32 b, [y]; }
    add.u32 a, a, b;
    done: st.param.b32 [sum], a; ret;
  })";

std::string callTriangle(const std::string &n) {
  return kernelWith(".param .b32 x; .param .b32 y; st.param.b32 [x], " + n +
                        "; call (y), triangle, (x); ld.param.b32 %out, [y];",
                    triangle);
}

TEST(Call, Recurses) {
  expectOutputs(callTriangle("%t"), threads(200), [](Word t) { return t * (t + 1) / 2; });
}

TEST(Call, DeepRecursionNeedsALargerStack) {
  expectFault(resultOf(callTriangle("20000")), FaultKind::StackOverflow, "stack overflow");
  expectOutputs(callTriangle("20000"), {.stackBytes = 512 << 10}, [](Word) { return 200010000; });
}

constexpr const char *table = R"(
  .func (.reg .b32 r) twice(.reg .b32 a) { add.u32 r, a, a; }
  .func (.reg .b32 r) square(.reg .b32 a) { mul.lo.u32 r, a, a; ret; }
  .global .u64 table[3] = {twice, square, 12345};)";

constexpr const char *callThroughTable = R"(
  mov.u64 %x1, table; mad.wide.u32 %x1, %t, 8, %x1; ld.global.u64 %x2, [%x1];
  proto: .callprototype (.reg .b32 _) _ (.reg .b32 _);
  call (%out), %x2, (5), proto;)";

TEST(Call, ThroughAPointer) {
  expectOutputs(kernelWith(callThroughTable, table), threads(2),
                [](Word t) { return t ? 25 : 10; });
  expectFault(resultOf(kernelWith(callThroughTable, table), threads(3)),
              FaultKind::InvalidProgramCounter, "thread (2,0,0)");
}

TEST(Call, ExitInAFunctionEndsOnlyThatThread) {
  expectOutputs(
      kernelWith("call leave, (%t); bar.sync 0; mov.u32 %out, 1;",
                 ".func leave(.reg .b32 t) { .reg .pred p; setp.lt.u32 p, t, 40; @p exit; }"),
      threads(64), [](Word t) { return t >= 40; });
}

TEST(Call, AllocaTakesStackUntilItIsRestored) {
  const auto loop = [](const std::string &restore) {
    return kernelWith(
        "L: stacksave.u64 %x2; alloca.u64 %x1, 4096, 64; st.local.u32 [%x1+4092], %out;"
        "ld.local.u32 %out, [%x1+4092];" +
        restore + "add.u32 %out, %out, 1; setp.lt.u32 %p1, %out, 1000; @%p1 bra L;");
  };
  expectOutputs(loop("stackrestore.u64 %x2;"), {}, [](Word) { return 1000; });
  expectFault(resultOf(loop("")), FaultKind::StackOverflow, "stack overflow");
}

TEST(Branch, ThroughAList) {
  const std::string kernel = kernelWith("list: .branchtargets A, B; brx.idx %t, list;"
                                        "A: add.u32 %out, %out, 1; B: add.u32 %out, %out, 2;");
  expectOutputs(kernel, threads(2), [](Word t) { return 3 - t; });
  expectFault(resultOf(kernel, threads(3)), FaultKind::InvalidProgramCounter, "branch index");
}

std::string stringVariable(const std::string &name, const std::string &text) {
  std::string bytes;
  for (const char c : text)
    bytes += std::to_string(c) + ",";
  return ".global .b8 " + name + "[] = {" + bytes + "0};";
}

TEST(Builtin, PrintfReadsEachArgumentAtItsAlignment) {
  const LaunchResult result =
      resultOf(kernelWith(R"(
        .local .align 8 .b8 v[48]; mov.u64 %x1, word; mov.u64 %x2, format; mov.u64 %x3, v;
        st.local.u32 [v], %t; st.local.f64 [v+8], 2.5; st.local.u64 [v+16], %x1;
        st.local.u64 [v+24], -1; st.local.v2.u32 [v+32], {4, 0x1ff}; st.local.u32 [v+40], 65;
        call (%out), vprintf, (%x2, %x3);)",
                          ".extern .func (.param .b32 r) vprintf(.param .b64 f, .param .b64 v);" +
                              stringVariable("word", "text") +
                              stringVariable("format", "%d %.2f %-5s|%zu %*hhx %c%%\n")),
               threads(2));
  EXPECT_EQ(result.output, "0 2.50 text |18446744073709551615   ff A%\n"
                           "1 2.50 text |18446744073709551615   ff A%\n");
}

TEST(Builtin, EveryFailedAssertionOfABlockIsReported) {
  const LaunchResult result = resultOf(
      kernelWith(
          "mov.u64 %x1, what; mov.u64 %x2, file; mov.u64 %x3, function; setp.gt.u32 %p1, %t, 0;"
          "@%p1 call __assertfail, (%x1, %x2, 7, %x3, 1);",
          ".extern .func __assertfail(.param .b64 a, .param .b64 b, .param .b32 c,"
          "                           .param .b64 d, .param .b64 e) .noreturn;" +
              stringVariable("what", "x") + stringVariable("file", "a.cu") +
              stringVariable("function", "f")),
      threads(3));
  expectFault(result, FaultKind::Assert, "a.cu:7: Assertion `x` failed");
  EXPECT_EQ(result.assertions,
            "a.cu:7: f: block: [0,0,0], thread: [1,0,0] Assertion `x` failed.\n"
            "a.cu:7: f: block: [0,0,0], thread: [2,0,0] Assertion `x` failed.\n");
}

TEST(Builtin, MallocGivesDeviceMemoryThatIsFreedOnce) {
  const std::string declarations = ".extern .func (.param .b64 r) malloc(.param .b64 n);"
                                   ".extern .func free(.param .b64 p);";
  const std::string use =
      "call (%x1), malloc, (4); st.u32 [%x1], %i; bar.sync 0; ld.u32 %out, [%x1];"
      "call free, (%x1);";
  Heap heap;
  Launch config = threads(64, 4);
  config.heap = &heap;
  expectOutputs(kernelWith(use, declarations), config, [](Word i) { return i; });
  expectFault(resultOf(kernelWith(use + "call free, (%x1);", declarations), {.heap = &heap}),
              FaultKind::IllegalAddress, "free");
}

} // namespace
} // namespace opencuda::vgpu::test
