// Integer instructions against host arithmetic.
#include "tests/unit/vgpu_exec/Harness.h"

#include <algorithm>
#include <bit>
#include <random>

namespace opencuda::vgpu::test {
namespace {

using Long = std::int64_t;
using Wide = __int128;

Long s32(Bits x) { return std::int32_t(x); }
Long s16(Bits x) { return std::int16_t(x); }
Bits u32(Bits x) { return Word(x); }
Bits u16(Bits x) { return std::uint16_t(x); }
Bits saturate32(Long x) { return u32(std::clamp<Long>(x, INT32_MIN, INT32_MAX)); }
Long byteOf(Bits x, unsigned i) { return x >> 8 * i & 0xff; }
Long signedByteOf(Bits x, unsigned i) { return std::int8_t(byteOf(x, i)); }

template <typename Part> Bits assemble(unsigned count, unsigned bits, Part part) {
  Bits whole = 0;
  for (unsigned i = 0; i < count; ++i)
    whole |= (Bits(part(i)) & ((Bits{1} << bits) - 1)) << i * bits;
  return whole;
}

template <typename Term> Bits sumOf(unsigned count, Term term) {
  return count == 0 ? 0 : term(count - 1) + sumOf(count - 1, term);
}

void expectCases(const std::vector<Case> &cases) {
  std::vector<Bits> values = {0,
                              1,
                              2,
                              3,
                              7,
                              8,
                              15,
                              16,
                              24,
                              31,
                              32,
                              33,
                              63,
                              64,
                              65,
                              255,
                              256,
                              0x7fff,
                              0x8000,
                              0xffff,
                              0x7fffffff,
                              0x80000000,
                              0xffffffff,
                              Bits{1} << 32,
                              Bits(INT64_MAX),
                              Bits(INT64_MIN),
                              Bits(-1),
                              Bits(-2),
                              Bits(-129)};
  std::mt19937_64 random(4);
  while (values.size() < 48)
    values.push_back(random());
  for (const Case &tested : cases)
    expectCase(tested, values);
}

TEST(Integer, Arithmetic) {
  expectCases({
      {"add.s32 d, a, b", IS(u32(a + b))},
      {"add.sat.s32 d, a, b", IS(saturate32(s32(a) + s32(b)))},
      {"add.u16x2 d, a, b", IS(u16(a + b) | u16((a >> 16) + (b >> 16)) << 16)},
      {"sub.u16 hd, ha, hb", IS(u16(a - b))},
      {"sub.sat.s32 d, a, b", IS(saturate32(s32(a) - s32(b)))},
      {"mul.lo.s64 D, A, B", IS(a * b)},
      {"mul.hi.s64 D, A, B", IS(Wide(Long(a)) * Long(b) >> 64)},
      {"mul.hi.u32 d, a, b", IS(u32(a) * u32(b) >> 32)},
      {"mul.wide.s16 d, ha, hb", IS(u32(s16(a) * s16(b)))},
      {"mul.wide.s32 D, a, -3", IS(s32(a) * -3)},
      {"mad.wide.s32 D, a, b, C", IS(s32(a) * s32(b) + c)},
      {"mad.hi.sat.s32 d, a, b, c", IS(saturate32((s32(a) * s32(b) >> 32) + s32(c)))},
      {"mul24.hi.u32 d, a, b", IS(u32((a & 0xffffff) * (b & 0xffffff) >> 16))},
      {"mad24.lo.s32 d, a, b, c", IS(u32((s32(a << 8) >> 8) * (s32(b << 8) >> 8) + c))},
      {"neg.s64 D, A", IS(-a)},
      {"abs.s32 d, a", IS(u32(std::abs(s32(a))))},
      {"min.u64 D, A, B", IS(std::min(a, b))},
      {"max.s16 hd, ha, hb", IS(u16(std::max(s16(a), s16(b))))},
      {"min.relu.s32 d, a, b", IS(std::max<Long>(std::min(s32(a), s32(b)), 0))},
      {"sad.s32 d, a, b, c", IS(u32(std::abs(s32(a) - s32(b)) + c))},
      {"dp4a.s32.u32 d, a, b, c",
       IS(u32(c + sumOf(4, [&](int i) { return signedByteOf(a, i) * byteOf(b, i); })))},
      {"dp2a.hi.u32.s32 d, a, b, c",
       IS(u32(c + u16(a) * signedByteOf(b, 2) + u16(a >> 16) * signedByteOf(b, 3)))},
  });
}

TEST(Integer, DivisionNeverTraps) {
  expectCases({
      {"div.s32 d, a, b", IS(u32(u32(b) ? s32(a) / s32(b) : -1))},
      {"div.u64 D, A, B", IS(b ? a / b : -1)},
      {"div.s64 D, A, B", IS(b ? Wide(Long(a)) / Long(b) : -1)},
      {"rem.s64 D, A, B", IS(b ? Wide(Long(a)) % Long(b) : -1)},
      {"rem.u16 hd, ha, hb", IS(u16(u16(b) ? u16(a) % u16(b) : -1))},
  });
}

TEST(Integer, CarryChains) {
  const std::string halves = "mov.b64 {a, %r1}, A; mov.b64 {b, %r2}, B; mov.b64 {c, %r3}, C;";
  const std::string join = "; mov.b64 D, {%r4, %r5}";
  expectCases({
      {halves + "add.cc.u32 %r4, a, b; addc.u32 %r5, %r1, %r2" + join, IS(a + b)},
      {halves + "sub.cc.u32 %r4, a, b; subc.u32 %r5, %r1, %r2" + join, IS(a - b)},
      {halves + "sub.cc.u32 %r4, a, b; subc.cc.u32 %r5, %r1, %r2; subc.u32 d, 0, 0",
       IS(u32(-(a < b)))},
      {halves + "mad.lo.cc.u32 %r4, a, b, c; madc.hi.u32 %r5, a, b, %r3" + join,
       IS(u32(a) * u32(b) + c)},
  });
}

/// bfe.s32, bit by bit.
Bits signedField(Bits a, Bits position, Bits length) {
  if (length == 0)
    return 0;
  return assemble(
      32, 1, [&](Bits i) { return a >> std::min<Bits>(position + std::min(i, length - 1), 31); });
}

Bits permuted(Bits a, Bits b, Bits selectors) {
  return assemble(4, 8, [&](unsigned i) {
    const unsigned selector = selectors >> 4 * i & 15;
    const Long byte = signedByteOf(u32(a) | b << 32, selector & 7);
    return selector & 8 ? byte >> 7 : byte;
  });
}

TEST(Integer, Bits) {
  expectCases({
      {"shl.b32 d, a, b", IS(u32(b) < 32 ? u32(a << u32(b)) : 0)},
      {"shl.b16 hd, ha, b", IS(u32(b) < 16 ? u16(a << u32(b)) : 0)},
      {"shr.u64 D, A, b", IS(u32(b) < 64 ? a >> u32(b) : 0)},
      {"shr.s32 d, a, b", IS(u32(s32(a) >> std::min<Bits>(u32(b), 63)))},
      {"shf.l.wrap.b32 d, a, a, b", IS(std::rotl(Word(a), b % 32))},
      {"shf.r.clamp.b32 d, a, b, c", IS(u32((u32(a) | b << 32) >> std::min<Bits>(u32(c), 32)))},
      {"lop3.b32 d, a, b, c, (0xf0 & 0xcc) | (0xaa & ~0xf0 & 0xff)", IS(u32((a & b) | (c & ~a)))},
      {"cnot.b32 d, a", IS(u32(a) == 0)},
      {"popc.b64 d, A", IS(std::popcount(a))},
      {"clz.b32 d, a", IS(std::countl_zero(Word(a)))},
      {"brev.b64 D, A", IS(assemble(64, 1, [&](int i) { return a >> (63 - i); }))},
      {"bfind.s64 d, A", IS(u32(std::bit_width(Long(a) < 0 ? ~a : a) - 1))},
      {"bfind.shiftamt.u32 d, a", IS(u32(u32(a) ? std::countl_zero(Word(a)) : -1))},
      {"fns.b32 d, a, 0, 2", IS(u32(u32(a & (a - 1)) ? std::countr_zero(a & (a - 1)) : -1))},
      {"bfe.s32 d, a, b, c", IS(signedField(a, b & 255, c & 255))},
      {"bfe.u64 D, A, b, c", IS(assemble(64, 1,
                                         [&](Bits i) {
                                           return i < (c & 255) && i + (b & 255) < 64
                                                      ? a >> (i + (b & 255))
                                                      : 0;
                                         }))},
      {"not.b32 %r1, a; bfi.b32 d, a, %r1, b, c", IS(assemble(32, 1,
                                                              [&](Bits i) {
                                                                return i - (b & 255) < (c & 255)
                                                                           ? a >> (i - (b & 255))
                                                                           : ~a >> i;
                                                              }))},
      {"szext.wrap.s32 d, a, b", IS(signedField(a, 0, b % 32))},
      {"bmsk.clamp.b32 d, a, b", IS(assemble(32, 1, [&](Bits i) { return i - u32(a) < u32(b); }))},
      {"prmt.b32 d, a, b, c", IS(permuted(a, b, c))},
      {"prmt.b32.f4e d, a, b, c", IS(u32((u32(a) | b << 32) >> c % 4 * 8))},
      {"prmt.b32.b4e d, a, b, c",
       IS(assemble(4, 8, [&](int i) { return byteOf(u32(a) | b << 32, (c % 4 - i) % 8); }))},
      {"prmt.b32.ecl d, a, b, c",
       IS(assemble(4, 8, [&](Bits i) { return byteOf(a, std::max(i, c % 4)); }))},
      {"prmt.b32.ecr d, a, b, c",
       IS(assemble(4, 8, [&](Bits i) { return byteOf(a, std::min(i, c % 4)); }))},
  });
}

TEST(Integer, ComparisonsAndConversions) {
  expectCases({
      {"setp.lt.s32 p, a, b; selp.b64 D, A, C, p", IS(s32(a) < s32(b) ? a : c)},
      {"setp.ne.b32 q, c, 0; setp.hs.and.u64 p|q, A, B, !q; @p mov.b32 d, 1; @q mov.b32 d, 2",
       IS(u32(c)   ? 0
          : a >= b ? 1
                   : 2)},
      {"set.gt.u32.s16 d, ha, hb", IS(u32(-(s16(a) > s16(b))))},
      {"set.eq.f32.u32 d, a, b", IS(u32(a) == u32(b) ? 0x3f800000 : 0)},
      {"slct.b64.s32 D, A, B, c", IS(s32(c) >= 0 ? a : b)},
      {"cvt.s64.s8 D, a", IS(signedByteOf(a, 0))},
      {"cvt.s8.u32 d, a", IS(u32(signedByteOf(a, 0)))},
      {"cvt.u64.s32 D, a", IS(s32(a))},
      {"cvt.sat.s32.s64 d, A", IS(saturate32(a))},
      {"cvt.sat.u8.s32 d, a", IS(std::clamp<Long>(s32(a), 0, 255))},
      {"cvt.sat.s32.u32 d, a", IS(saturate32(u32(a)))},
      {"cvt.sat.u64.s16 D, ha", IS(std::max<Long>(s16(a), 0))},
      {"cvt.pack.sat.u8.s32.b32 d, a, b, c",
       IS(u32(c << 16 | std::clamp<Long>(s32(a), 0, 255) << 8 | std::clamp<Long>(s32(b), 0, 255)))},
  });
}

TEST(Integer, Video) {
  expectCases({
      {"vadd4.u32.u32.u32.sat d, a, b, c",
       IS(assemble(4, 8, [&](int i) { return std::min<Long>(byteOf(a, i) + byteOf(b, i), 255); }))},
      {"vabsdiff4.s32.s32.s32.add d, a, b, c",
       IS(u32(c +
              sumOf(4, [&](int i) { return std::abs(signedByteOf(a, i) - signedByteOf(b, i)); })))},
      {"vset4.u32.u32.le d, a, b, c",
       IS(assemble(4, 8, [&](int i) { return byteOf(a, i) <= byteOf(b, i); }))},
      {"vmin2.s32.s32.s32 d.h1, a.h01, b, c",
       IS(u16(c) | u16(std::min(s16(a), s16(b >> 16))) << 16)},
      {"vavrg2.s32.s32.s32 d.h0, a, b, 0", IS(u16((s16(a) + s16(b)) / 2 + (s16(a) + s16(b)) % 2))},
      {"vsub.s32.s32.u32.sat d, a, b.b1", IS(saturate32(s32(a) - byteOf(b, 1)))},
      {"vshr.u32.u32.u32.wrap.add d, a, b, c", IS(u32((u32(a) >> b % 32) + c))},
  });
}

TEST(Integer, Atomics) {
  // Gives the new value in the upper half and the old one in the lower.
  const auto onWord = [](const std::string &atom) {
    return "st.b32 [%x0+24], a; " + atom + "; ld.b32 %r2, [%x0+24]; mov.b64 D, {%r1, %r2}";
  };
  expectCases({
      {onWord("atom.add.u32 %r1, [%x0+24], b"), IS(u32(a) | (a + b) << 32)},
      {onWord("atom.relaxed.gpu.global.min.s32 %r1, [%x0+24], b"),
       IS(u32(a) | std::min(s32(a), s32(b)) << 32)},
      {onWord("atom.inc.u32 %r1, [%x0+24], b"), IS(u32(a) | (u32(a) >= u32(b) ? 0 : a + 1) << 32)},
      {onWord("atom.dec.u32 %r1, [%x0+24], b"),
       IS(u32(a) | (u32(a) == 0 || u32(a) > u32(b) ? b : a - 1) << 32)},
      {onWord("atom.cas.b32 %r1, [%x0+24], b, c"), IS(u32(a) | (u32(a) == u32(b) ? c : a) << 32)},
      {onWord("red.xor.b32 [%x0+24], b; mov.b32 %r1, 0"), IS((a ^ b) << 32)},
  });
}

} // namespace
} // namespace opencuda::vgpu::test
