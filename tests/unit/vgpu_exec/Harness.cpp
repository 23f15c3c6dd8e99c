#include "tests/unit/vgpu_exec/Harness.h"

#include "runtime/vgpu/exec/KernelCode.h"

#include <random>

namespace opencuda::vgpu::test {

UsingEngine::UsingEngine(const char *engine) {
  if (const char *before = std::getenv("OPENCUDA_ENGINE"))
    before_ = before;
  setenv("OPENCUDA_ENGINE", engine, 1);
}

UsingEngine::~UsingEngine() { setenv("OPENCUDA_ENGINE", before_.c_str(), 1); }

Loaded::Loaded(const std::string &text) {
  auto loaded = Module::load(".version 9.0\n.target sm_100\n.address_size 64\n" + text,
                             [&](MemoryKind kind, std::size_t bytes, std::size_t) {
                               return memory.emplace_back(new Pages(bytes, kind))->address;
                             });
  if (loaded)
    module = std::move(*loaded);
  else
    fault = loaded.error();
}

TieredCode &Loaded::codeFor(const Launch &config) const {
  return **kernel().code->codeFor(config.block, 0);
}

LaunchResult Loaded::run(Launch config, Bits argument) const {
  if (fault)
    return {.fault = fault};
  config.parameters = std::as_bytes(std::span(&argument, 1));
  return launch(kernel(), config);
}

std::string kernelWith(const std::string &body, const std::string &declarations) {
  return declarations + R"(
.entry k(.param .u64 argument) {
  .reg .pred %p<9>; .reg .b16 %h<9>; .reg .b32 %r<99>, %t, %i, %out; .reg .b64 %x<99>, %data, %mine;
  ld.param.u64 %data, [argument];
  mov.u32 %t, %tid.x; mov.u32 %r0, %ctaid.x; mov.u32 %r1, %ntid.x; mad.lo.u32 %i, %r0, %r1, %t;
  mad.wide.u32 %mine, %i, 4, %data; mov.u32 %out, 0;
)" + body +
         "\n  st.u32 [%mine], %out;\n}\n";
}

namespace {

/// Calls `check` after a run of quick code, and after one of optimised code.
void inBothTiers(const Loaded &loaded, const Launch &config,
                 const std::function<void(const Pages &)> &fill,
                 const std::function<void(const Pages &)> &check) {
  for (int tier = 0; tier < 2; ++tier) {
    const Pages data;
    fill(data);
    const LaunchResult result = loaded.run(config, data.address);
    ASSERT_FALSE(result.fault) << result.fault->message;
    check(data);
    loaded.codeFor(config).optimise();
  }
}

} // namespace

std::vector<Word> outputsOf(const std::string &kernel, const Launch &config) {
  const std::size_t count = config.grid[0] * config.block[0];
  std::vector<Word> outputs;
  inBothTiers(
      Loaded(kernel), config, [](const Pages &) {},
      [&](const Pages &data) {
        const std::vector<Word> now(data.as(), data.as() + count);
        EXPECT_TRUE(outputs.empty() || outputs == now) << "the tiers disagree";
        outputs = now;
      });
  outputs.resize(count);
  return outputs;
}

void expectOutputs(const std::string &kernel, const Launch &config,
                   const std::function<Word(Word)> &expected) {
  const std::vector<Word> outputs = outputsOf(kernel, config);
  for (Word thread = 0; thread < outputs.size(); ++thread)
    ASSERT_EQ(outputs[thread], expected(thread)) << "thread " << thread << " of\n" << kernel;
}

LaunchResult resultOf(const std::string &kernel, const Launch &config) {
  return Loaded(kernel).run(config, Pages().address);
}

void expectFault(const LaunchResult &result, FaultKind kind, const std::string &text) {
  ASSERT_TRUE(result.fault) << "expected: " << text;
  EXPECT_EQ(result.fault->kind, kind) << result.fault->message;
  EXPECT_THAT(result.fault->message, testing::HasSubstr(text));
}

void expectCase(const Case &tested, const std::vector<Bits> &values, Bits (*canonical)(Bits)) {
  SCOPED_TRACE(tested.ptx);
  const Loaded loaded(kernelWith(R"(
    .reg .pred p, q; .reg .b16 ha, hb, hc, hd; .reg .b32 a, b, c, d; .reg .b64 A, B, C, D;
    mad.wide.u32 %x0, %i, 32, %data;
    ld.v2.b64 {A, B}, [%x0]; ld.b64 C, [%x0+16];
    ld.b32 a, [%x0]; ld.b32 b, [%x0+8]; ld.b32 c, [%x0+16];
    ld.b16 ha, [%x0]; ld.b16 hb, [%x0+8]; ld.b16 hc, [%x0+16];
    mov.b16 hd, 0; mov.b32 d, 0; mov.b64 D, 0;
  )" + tested.ptx + R"(;
    cvt.u64.u16 %x1, hd; cvt.u64.u32 %x2, d; or.b64 D, D, %x1; or.b64 D, D, %x2;
    st.b64 [%x0+24], D; ret;)"));

  using Row = std::array<Bits, 4>;
  const unsigned count = values.size();
  const auto fill = [&](const Pages &data) {
    std::mt19937 random(3);
    for (unsigned i = 0; i < count * count; ++i)
      data.as<Row>()[i] = {values[i / count], values[i % count], values[random() % count]};
  };
  const auto check = [&](const Pages &data) {
    for (const auto &[a, b, c, d] : std::span(data.as<Row>(), count * count)) {
      const Bits expected = tested.reference(a, b, c);
      if (canonical ? canonical(d) != canonical(expected) : d != expected)
        FAIL() << std::hex << "a=" << a << " b=" << b << " c=" << c << " gives " << d << ", not "
               << expected;
    }
  };
  inBothTiers(loaded, threads(count, count), fill, check);
}

} // namespace opencuda::vgpu::test
