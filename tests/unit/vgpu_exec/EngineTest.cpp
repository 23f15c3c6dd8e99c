// The vector engine, beside the per-thread engine.
#include "tests/unit/vgpu_exec/Harness.h"
#include "tests/unit/vgpu_exec/RandomKernel.h"

#include <random>

namespace opencuda::vgpu::test {
namespace {

Loaded loadedFor(const char *engine, const std::string &kernel) {
  const UsingEngine choice(engine);
  return Loaded(kernel);
}

bool runsInVectors(const Loaded &loaded, const Launch &config = {}) {
  return loaded.codeFor(config).best().runWarp != nullptr;
}

std::vector<Word> memoryAfter(const Loaded &loaded, const Launch &config) {
  const Pages data;
  std::generate_n(data.as(), randomInputWords, std::mt19937(1));
  const LaunchResult result = loaded.run(config, data.address);
  EXPECT_FALSE(result.fault) << result.fault->message;
  return {data.as(), data.as() + randomInputWords + randomOutputWords};
}

// `--gtest_random_seed=N` tries other kernels.
TEST(Engines, AgreeOnRandomKernels) {
  constexpr unsigned kernels = 48;
  constexpr Dim3 shapes[] = {{128, 1, 1}, {50, 1, 1}, {32, 2, 2}, {16, 7, 1},
                             {8, 4, 3},   {4, 9, 1},  {5, 6, 3}};
  const unsigned first = GTEST_FLAG_GET(random_seed) * kernels;
  for (unsigned seed = first; seed < first + kernels; ++seed) {
    const std::string kernel = randomKernel(seed);
    const Launch config = {.grid = {3, 1, 1}, .block = shapes[seed % std::size(shapes)]};
    const Loaded vector = loadedFor("vector", kernel);
    ASSERT_TRUE(vector.module) << vector.fault->message << kernel;
    const std::vector<Word> expected = memoryAfter(loadedFor("thread", kernel), config);
    ASSERT_TRUE(!HasFailure() && runsInVectors(vector, config)) << "seed " << seed << kernel;
    if (seed % 2 == 0)
      vector.codeFor(config).optimise();
    const std::vector<Word> found = memoryAfter(vector, config);
    const auto word = std::ranges::mismatch(found, expected).in1;
    ASSERT_TRUE(word == found.end())
        << "seed " << seed << ", word " << word - found.begin() << " of" << kernel;
  }
}

TEST(Engines, TheVariableChoosesOne) {
  EXPECT_TRUE(runsInVectors(loadedFor("", kernelWith(""))));
  EXPECT_FALSE(runsInVectors(loadedFor("thread", kernelWith(""))));
  expectFault(loadedFor("fast", kernelWith("")).run({}, 0), FaultKind::Unsupported,
              "OPENCUDA_ENGINE=fast: expected vector or thread");
}

TEST(Engines, RecursionFallsBackToThreads) {
  EXPECT_FALSE(runsInVectors(loadedFor("vector", kernelWith("call f;", ".func f() { call f; }"))));
}

TEST(Engines, BothNameTheFirstLaneThatFaults) {
  // From thread 37 on, each leaves the memory or its alignment.
  const char *accesses[] = {
      "ld.u32 %out, [%mine+1048428];",
      "st.u32 [%mine+1048428], %t;",
      "setp.ne.u32 %p1, %t, 33; @%p1 ld.u32 %out, [%mine+1048428];",
      "mul.lo.u32 %r1, %t, %t; mad.wide.u32 %x1, %r1, 4, %data; ld.u32 %out, [%x1+1043100];",
      "div.u32 %r1, %t, 37; mad.wide.u32 %x1, %r1, 2, %mine; st.u32 [%x1], 0;",
      "setp.lt.u32 %p1, %t, 37; selp.u64 %x1, %mine, 0, %p1; ld.u32 %out, [%x1];",
      ("mul.lo.u32 %r1, %t, %t; min.u32 %r1, %r1, 1369; mad.wide.u32 %x1, %r1, 4, %data;"
       "add.u64 %x1, %x1, 1043088; ld.u32 %r2, [%x1]; ld.u32 %r3, [%x1+4]; ld.u32 %r4, [%x1+8];"
       "ld.u32 %out, [%x1+12];"),
      "red.add.u32 [%mine+1048428], 1;",
      "shl.b32 %r1, %t, 2; ld.shared.u32 %out, [%r1]; st.shared.u32 [%r1+261996], 0;",
      "div.u32 %r1, %t, 37; ld.shared.u32 %out, [%r1+1024];",
  };
  const Pages data;
  for (const char *access : accesses) {
    SCOPED_TRACE(access);
    const auto faultIn = [&](const char *engine) {
      return loadedFor(engine, kernelWith(access)).run(threads(64), data.address);
    };
    const LaunchResult expected = faultIn("thread");
    ASSERT_TRUE(expected.fault);
    EXPECT_THAT(expected.fault->message, testing::HasSubstr("thread (37,0,0)"));
    expectFault(faultIn("vector"), expected.fault->kind, expected.fault->message);
  }
}

} // namespace
} // namespace opencuda::vgpu::test
