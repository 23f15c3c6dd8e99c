// Floating-point instructions against host arithmetic, under the host's rounding modes.
#include "tests/unit/vgpu_exec/Harness.h"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cfloat>
#include <cmath>
#include <random>

namespace opencuda::vgpu::test {
namespace {

using Half = _Float16;

Half h(Bits x) { return std::bit_cast<Half>(std::uint16_t(x)); }
float f(Bits x) { return std::bit_cast<float>(Word(x)); }
double d(Bits x) { return std::bit_cast<double>(x); }
float bf(Bits x) { return f(x << 16); }
Bits bits(Half x) { return std::bit_cast<std::uint16_t>(x); }
Bits bits(float x) { return std::bit_cast<Word>(x); }
Bits bits(double x) { return std::bit_cast<Bits>(x); }
float ftz(float x) { return std::fabs(x) < FLT_MIN ? std::copysign(0.F, x) : x; }

/// Rounds to a format of `digits` bits whose smallest normal number is 2^`lowest`.
template <typename T> T quantised(T x, int digits, int lowest) {
  if (x == 0 || !std::isfinite(x))
    return x;
  const int shift = digits - 1 - std::max(std::ilogb(x), lowest);
  return std::ldexp(std::nearbyint(std::ldexp(x, shift)), -shift);
}

Bits bfloatBits(long double x) { return bits(float(quantised(x, 8, -126))) >> 16; }

// PTX does not say which NaN most instructions give.
Bits anyHalfNaN(Bits x) { return std::isnan(float(h(x))) ? 0x7fff : x; }
Bits anyHalfPairNaN(Bits x) { return anyHalfNaN(x & 0xffff) | anyHalfNaN(x >> 16) << 16; }
Bits anyBfloatNaN(Bits x) { return std::isnan(bf(x)) ? 0x7fff : x; }
Bits anyFloatNaN(Bits x) { return std::isnan(f(x)) ? 0x7fffffff : x; }
Bits anyDoubleNaN(Bits x) { return std::isnan(d(x)) ? -1 : x; }

template <typename T> std::vector<Bits> samples(double largest, double smallest) {
  std::vector<Bits> values = {bits(T(NAN))};
  for (const double x : {0.0, 0.5, 1.0, 1.5, 2.5, 3.0, 465.0, 65520.0, 0x1p31, 0x1p63, 0x1p-25,
                         1 + 0x1p-11, largest, smallest, smallest * 0.75, double(INFINITY)})
    values.insert(values.end(), {bits(T(x)), bits(T(-x))});
  std::mt19937_64 random(5);
  while (values.size() < 64) {
    values.push_back(random() >> (64 - 8 * sizeof(T)));
    values.push_back(bits(T(std::uniform_real_distribution(-9.0, 9.0)(random))));
  }
  return values;
}

const std::vector<Bits> halves = samples<Half>(65504, 0x1p-14);
const std::vector<Bits> floats = samples<float>(FLT_MAX, FLT_MIN);
const std::vector<Bits> doubles = samples<double>(DBL_MAX, DBL_MIN);

void expectCases(const std::vector<Bits> &values, Bits (*canonical)(Bits),
                 const std::vector<Case> &cases) {
  for (const Case &tested : cases)
    expectCase(tested, values, canonical);
}

/// Each case four times, with each rounding mode in place of its `?`.
std::vector<Case> inEveryMode(const std::vector<Case> &cases) {
  std::vector<Case> all;
  for (const auto &[letter, mode] : {std::pair('n', FE_TONEAREST), std::pair('z', FE_TOWARDZERO),
                                     std::pair('m', FE_DOWNWARD), std::pair('p', FE_UPWARD)})
    for (Case tested : cases) {
      std::ranges::replace(tested.ptx, '?', letter);
      all.push_back({tested.ptx, [mode, reference = tested.reference](Bits a, Bits b, Bits c) {
                       std::fesetround(mode);
                       const Bits result = reference(a, b, c);
                       std::fesetround(FE_TONEAREST);
                       return result;
                     }});
    }
  return all;
}

TEST(Float, RoundsAsTheInstructionSays) {
  expectCases(floats, anyFloatNaN,
              inEveryMode({
                  {"add.r?.f32 d, a, b", IS(bits(f(a) + f(b)))},
                  {"mul.r?.ftz.f32 d, a, b", IS(bits(ftz(ftz(f(a)) * ftz(f(b)))))},
                  {"fma.r?.f32 d, a, b, c", IS(bits(std::fma(f(a), f(b), f(c))))},
                  {"div.r?.f32 d, a, b", IS(bits(f(a) / f(b)))},
                  {"sqrt.r?.f32 d, a", IS(bits(std::sqrt(f(a))))},
              }));
  expectCases(doubles, anyDoubleNaN,
              inEveryMode({
                  {"sub.r?.f64 D, A, B", IS(bits(d(a) - d(b)))},
                  {"fma.r?.f64 D, A, B, C", IS(bits(std::fma(d(a), d(b), d(c))))},
                  {"rcp.r?.f64 D, A", IS(bits(1 / d(a)))},
              }));
}

template <typename T> Bits toInteger(double x, Bits ofNaN) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(x))
    return ofNaN;
  const auto clamped = std::clamp<long double>(std::nearbyint(x), Limits::min(), Limits::max());
  return std::make_unsigned_t<T>(T(clamped));
}

TEST(Float, Conversions) {
  expectCases(doubles, anyFloatNaN,
              inEveryMode({
                  {"cvt.r?.f32.f64 d, A", IS(bits(float(d(a))))},
                  {"cvt.r?.f32.u64 d, A", IS(bits(float(static_cast<long double>(a))))},
                  {"cvt.r?.f32.s32 d, a", IS(bits(float(int(a))))},
              }));
  expectCases(doubles, anyDoubleNaN,
              inEveryMode({
                  {"cvt.r?.f64.s64 D, A", IS(bits(double(std::int64_t(a))))},
                  {"cvt.r?i.f64.f64 D, A", IS(bits(std::nearbyint(d(a))))},
              }));
  expectCases(floats, anyHalfNaN, inEveryMode({{"cvt.r?.f16.f32 hd, a", IS(bits(Half(f(a))))}}));
  expectCases(floats, nullptr,
              inEveryMode({
                  {"cvt.r?i.s32.f32 d, a", IS(toInteger<int>(f(a), 0))},
                  {"cvt.r?i.ftz.u64.f32 D, a", IS(toInteger<Bits>(ftz(f(a)), Bits{1} << 63))},
              }));
  expectCases(doubles, anyHalfNaN, {{"cvt.rn.f16.f64 hd, A", IS(bits(Half(d(a))))}});
  expectCases(floats, anyBfloatNaN, {{"cvt.rn.bf16.f32 hd, a", IS(bfloatBits(f(a)))}});
  expectCases(halves, anyFloatNaN, {{"cvt.f32.f16 d, ha", IS(bits(float(h(a))))}});
  expectCases(floats, anyHalfPairNaN,
              {
                  {"cvt.rn.f16x2.f32 d, a, b", IS(bits(Half(f(a))) << 16 | bits(Half(f(b))))},
                  {"cvt.rn.satfinite.e4m3x2.f32 %h1, 0f00000000, a; cvt.rn.f16x2.e4m3x2 d, %h1",
                   IS(bits(Half(std::clamp(quantised<double>(f(a), 4, -6), -448.0, 448.0))))},
                  {"cvt.rn.satfinite.e5m2x2.f32 %h1, 0f00000000, a; cvt.rn.f16x2.e5m2x2 d, %h1",
                   IS(bits(Half(std::clamp(quantised<double>(f(a), 3, -14), -57344.0, 57344.0))))},
              });
  expectCases(floats, anyFloatNaN,
              {
                  {"cvt.rna.tf32.f32 d, a", IS(std::isnan(f(a)) ? a : (a + 0x1000) & 0xffffe000)},
                  {"cvt.sat.f32.f32 d, a", IS(bits(f(a) > 0 ? std::min(f(a), 1.F) : 0.F))},
              });
}

TEST(Float, SixteenBitArithmetic) {
  expectCases(
      halves, anyHalfNaN,
      {
          {"add.f16 hd, ha, hb", IS(bits(Half(double(h(a)) + double(h(b)))))},
          {"fma.rn.f16 hd, ha, hb, hc", IS(bits(Half(double(h(a)) * double(h(b)) + double(h(c)))))},
          {"neg.f16 hd, ha", IS(a ^ 0x8000)},
      });
  expectCases(floats, anyHalfPairNaN,
              {
                  {"mul.f16x2 d, a, b",
                   IS(bits(Half(h(a) * h(b))) | bits(Half(h(a >> 16) * h(b >> 16))) << 16)},
              });
  expectCases(halves, anyBfloatNaN,
              {{"mul.rn.bf16 hd, ha, hb", IS(bfloatBits(double(bf(a)) * bf(b)))}});
}

TEST(Float, BfloatFmaRoundsOnce) {
  // 1.5 * (1 + 2^-7) lies halfway between two values, and the tiny addend decides.
  expectOutputs(kernelWith("mov.b16 %h1, 0x3fc0; mov.b16 %h2, 0x3f81; mov.b16 %h3, 0x8d80;"
                           "fma.rn.bf16 %h4, %h1, %h2, %h3; cvt.u32.u16 %out, %h4;"),
                {}, [](Word) { return 0x3fc1; });
}

float smaller(float a, float b) {
  return std::isnan(b) || a < b || (a == b && std::signbit(a)) ? a : b;
}

TEST(Float, ComparisonsAndSigns) {
  expectCases(floats, anyFloatNaN,
              {
                  {"min.f32 d, a, b", IS(bits(smaller(f(a), f(b))))},
                  {"max.NaN.f32 d, a, b",
                   IS(bits(std::isunordered(f(a), f(b)) ? NAN : -smaller(-f(a), -f(b))))},
                  {"abs.ftz.f32 d, a", IS(bits(std::fabs(ftz(f(a)))))},
                  {"copysign.f32 d, a, b", IS(bits(std::copysign(f(b), f(a))))},
                  {"setp.ne.f32 p, a, b; selp.b32 d, 1, 0, p", IS(std::islessgreater(f(a), f(b)))},
                  {"setp.geu.ftz.f32 p, a, b; selp.b32 d, 1, 0, p", IS(!(ftz(f(a)) < ftz(f(b))))},
                  {"testp.subnormal.f32 p, a; selp.b32 d, 1, 0, p",
                   IS(std::fpclassify(f(a)) == FP_SUBNORMAL)},
                  {"setp.lt.f16x2 p|q, a, b; @p mov.b32 d, 1; @q add.s32 d, d, 2",
                   IS((h(a) < h(b)) + 2 * (h(a >> 16) < h(b >> 16)))},
              });
}

TEST(Float, ApproximationsAreTheHosts) {
  expectCases(
      floats, anyFloatNaN,
      {

          {"sin.approx.f32 d, a", IS(bits(std::sin(f(a))))},
          {"rsqrt.approx.f32 d, a", IS(bits(1 / std::sqrt(f(a))))},
          {"div.approx.f32 d, a, b",
           IS(bits(std::fabs(f(b)) > 0x1p126F ? f(a) * std::copysign(0.F, f(b)) : f(a) / f(b)))},
      });
}

TEST(Float, APowerOfTwoIsWithinOneUlp) {
  const auto powerOf = [](const std::string &x, unsigned count) {
    return outputsOf(kernelWith(x + "; ex2.approx.f32 %out, %r5;"), threads(1, count));
  };
  // From below the subnormals to beyond the largest float.
  const std::vector<Word> powers =
      powerOf("cvt.rn.f32.u32 %r5, %i; fma.rn.f32 %r5, %r5, 0.0371, -170.0", 9000);
  for (unsigned i = 0; i < powers.size(); ++i)
    ASSERT_NEAR(powers[i], bits(float(std::exp2(double(std::fma(float(i), 0.0371F, -170.F))))), 1)
        << i;
  EXPECT_EQ(powerOf("mov.f32 %r5, 0fff800000", 1)[0], 0U);
  EXPECT_EQ(powerOf("mov.f32 %r5, 0f7f800000", 1)[0], 0x7f800000U);
  EXPECT_EQ(powerOf("mov.f32 %r5, 3.0", 1)[0], bits(8.F));
  EXPECT_TRUE(std::isnan(f(powerOf("mov.f32 %r5, 0f7fc00001", 1)[0])));
}

TEST(Float, FusesOnlyWithoutARoundingMode) {
  expectCases(floats, anyFloatNaN,
              {
                  {"mul.f32 %r7, a, b; add.f32 d, c, %r7", IS(bits(std::fma(f(a), f(b), f(c))))},
                  {"mul.f32 %r7, a, b; mov.b32 a, 0; sub.f32 d, %r7, c",
                   IS(bits(std::fma(f(a), f(b), -f(c))))},
                  {"mul.f32 %r7, a, b; sub.f32 d, c, %r7", IS(bits(std::fma(-f(a), f(b), f(c))))},
                  {"mul.f32 %r7, a, b; L: add.f32 d, c, %r7", IS(bits(f(a) * f(b) + f(c)))},
                  {"mul.rn.f32 %r7, a, b; add.f32 d, c, %r7", IS(bits(f(a) * f(b) + f(c)))},
                  {"mul.f32 %r7, a, b; add.rn.f32 d, c, %r7", IS(bits(f(a) * f(b) + f(c)))},
                  {"mul.f32 %r7, a, b; st.b32 [%x0+24], %r7; add.f32 d, c, %r7",
                   IS(bits(f(a) * f(b) + f(c)))},
              });
}

TEST(Float, AtomicAddFlushesInGlobalMemory) {
  expectCases(floats, anyFloatNaN,
              {
                  {"st.b32 [%x0+24], a; red.global.add.f32 [%x0+24], b; ld.b32 d, [%x0+24]",
                   IS(bits(ftz(ftz(f(a)) + ftz(f(b)))))},
              });
}

TEST(Float, IgnoresTheCallersRoundingMode) {
  std::fesetround(FE_UPWARD);
  expectOutputs(kernelWith("ld.b32 %r1, [%mine]; add.s32 %r1, %r1, 1; add.f32 %out, %r1, 1.0;"), {},
                [](Word) { return bits(1.F); });
  EXPECT_EQ(std::fegetround(), FE_UPWARD);
  std::fesetround(FE_TONEAREST);
}

} // namespace
} // namespace opencuda::vgpu::test
