#include "tests/unit/vgpu_exec/RandomKernel.h"

#include "tests/unit/vgpu_exec/Harness.h"

#include <random>
#include <vector>

namespace opencuda::vgpu::test {
namespace {

// %r2 and %r3 are the thread's index in its block and in the grid, %r10 to %r17 are the variables,
// %r20 and above count the turns of loops, and the others hold what one statement needs.
constexpr const char *prologue = R"(
  .shared .u32 board[128], row[128]; .shared .align 16 .u32 own[512]; .local .align 16 .u32 frame[8];
  mad.lo.u32 %r2, %tid.z, %ntid.y, %tid.y; mad.lo.u32 %r2, %r2, %ntid.x, %tid.x;
  mad.lo.u32 %r3, %ctaid.x, 128, %r2;
  mov.u32 %r10, %tid.x; mov.u32 %r11, %tid.y; mov.u32 %r12, %ctaid.x; mov.u32 %r13, 5;
  mov.u32 %r14, %laneid; mad.lo.u32 %r15, %ctaid.x, %ntid.x, %tid.x;
  mul.lo.u32 %r16, %r3, 2654435761; ld.global.u32 %r17, [%data+4];
  st.local.v4.u32 [frame], {1, 2, 3, 4}; st.local.v4.u32 [frame+16], {5, 6, 7, 8};
  mov.u32 %r4, own; mad.lo.u32 %r4, %r2, 16, %r4; st.shared.v4.u32 [%r4], {0, 0, 0, 0};
  mad.wide.u32 %x4, %r3, 4, %data; mad.wide.u32 %x5, %r3, 32, %data;
)";

constexpr const char *epilogue = R"(
  st.global.v4.u32 [%x5+32768], {%r10, %r11, %r12, %r13};
  st.global.v4.u32 [%x5+32784], {%r14, %r15, %r16, %r17}; ret;
)";

// In these, V is a variable, X a variable or a constant, K a small constant, and C a comparison.
// S stands for statements, in a loop whose counter is N if there is one. @1 to @3 are new labels.
const std::vector<std::string> statements = {
    "add.u32 V, V, X;",
    "add.u32 V, V, K;",
    "sub.u32 V, X, V;",
    "mad.lo.u32 V, V, K, V;",
    "mul.lo.u32 V, V, X;",
    "and.b32 V, V, X;",
    "or.b32 V, V, X;",
    "xor.b32 V, V, X;",
    "shl.b32 V, V, K;",
    "shr.u32 V, V, K;",
    "shr.s32 V, V, X;",
    "div.s32 V, V, X;",
    "rem.u32 V, V, X;",
    "mov.u32 V, %tid.x;",
    "mov.u32 V, %r2;",
    // A signed division by 32, as compilers write it, of a number that may be negative.
    ("sub.u32 %r7, %laneid, X; shr.s32 %r5, %r7, 31; shr.u32 %r5, %r5, 27; add.u32 %r5, %r7, %r5;"
     "shr.s32 V, %r5, 5;"),
    ("mad.lo.u32 %r7, %ctaid.x, -64, %laneid; shr.s32 %r5, %r7, 31; shr.u32 %r5, %r5, 29;"
     "add.u32 %r5, %r7, %r5; shr.s32 V, %r5, 3; and.b32 V, %r5, -8;"),
    "mad.lo.u32 %r5, %ctaid.x, -32, %laneid; setp.C %p2, %r5, X;",
    "setp.C %p1, V, X; selp.u32 V, V, X, %p1;",
    "setp.C %p2, V, X;",
    "@%p2 add.u32 V, V, X;",
    ("cvt.s64.s32 %x1, V; mul.lo.u64 %x1, %x1, 0x100000001b3; cvt.u64.u32 %x2, V;"
     "mul.hi.s64 %x1, %x1, %x2; shr.u64 %x2, %x2, 3; xor.b64 %x1, %x1, %x2; cvt.u32.u64 V, %x1;"),
    "cvt.rn.f32.s32 %r5, V; mul.rn.f32 %r5, %r5, 1.7; cvt.rzi.s32.f32 V, %r5;",
    // Loads, at indices that may be in any pattern.
    "and.b32 %r5, V, 1023; mad.wide.u32 %x1, %r5, 4, %data; ld.global.u32 V, [%x1];",
    "and.b32 %r5, V, 255; mad.wide.s32 %x1, %r5, 16, %data; ld.v4.u32 {V, %r5, V, %r6}, [%x1];",
    "and.b32 %r5, V, 2047; cvt.u64.u32 %x1, %r5; add.u64 %x1, %x1, %data; ld.s8 V, [%x1+3];",
    ("sub.u32 %r5, %r2, K; setp.lt.u32 %p1, %r5, 128; mad.wide.u32 %x1, %r5, 4, %data;"
     "@%p1 ld.global.u32 V, [%x1];"),
    ("add.u32 %r5, %r2, 0x7ffffff0; mad.wide.s32 %x1, %r5, 4, %data; setp.lt.s32 %p1, %r5, 0;"
     "add.u64 %x1, %x1, 0x200000000; @%p1 ld.global.u32 V, [%x1];"),
    ("mad.lo.u32 %r5, %tid.y, %ntid.z, %tid.x; mad.wide.s32 %x1, %r5, 8, %data;"
     "ld.global.v2.u32 {V, %r5}, [%x1];"),
    ("and.b32 %r5, V, 1023; mad.wide.u32 %x1, %r5, 4, %data; ld.u32 V, [%x1]; ld.u32 V, [%x1+4];"
     "ld.u32 V, [%x1+8]; ld.u32 V, [%x1+12];"),
    // Memory that is the thread's own, and sums.
    "st.global.u32 [%x4+16384], V;",
    "st.global.v4.u32 [%x5+49152], {V, V, 7, V};",
    "mov.u32 %r5, own; mad.lo.u32 %r5, %r2, 16, %r5; ld.shared.v4.u32 {V, %r6, V, %r7}, [%r5];",
    ("mov.u32 %r5, row; mad.lo.u32 %r5, %r2, 4, %r5; st.shared.u32 [%r5], V; ld.shared.u32 V, "
     "[%r5];"),
    "ld.global.u32 V, [%x4+16384];",
    "st.shared.v2.u32 [%r4+8], {V, V};",
    "atom.shared.xor.b32 V, [%r4+8], V;",
    ("mov.u64 %x1, frame; and.b32 %r5, V, 7; mad.wide.u32 %x2, %r5, 4, %x1;"
     "st.local.u32 [%x2], V; ld.local.u32 V, [%x1+12];"),
    "and.b32 %r5, V, 63; mad.wide.u32 %x1, %r5, 4, %data; red.add.u32 [%x1+20480], V;",
    "call (V), mix, (V, V);",
};

const std::vector<std::string> constructs = {
    "setp.C %p1, V, X; @%p1 bra @1; S @1:",
    "setp.C %p1, V, X; @%p1 bra @1; S bra @2; @1: S @2:",
    "setp.C %p1, V, X; @%p1 bra @1; setp.C %p1, V, X; @%p1 bra @2; S @1: S @2:",
    "and.b32 %r5, V, 1; @3: .branchtargets @1, @2; brx.idx %r5, @3; @1: S @2: S",
    "and.b32 N, X, 3; @1: S sub.s32 N, N, 1; setp.gt.s32 %p1, N, 0; @%p1 bra @1;",
    // A break, and a continue.
    ("mov.u32 N, 4; @1: S setp.C %p1, V, X; @%p1 bra @2; S sub.s32 N, N, 1; setp.gt.s32 %p1, N, 0;"
     "@%p1 bra @1; S @2:"),
    ("and.b32 N, X, 3; @1: sub.s32 N, N, 1; setp.lt.s32 %p1, N, 0; @%p1 bra @2; setp.C %p1, V, X;"
     "@%p1 bra @1; S bra @1; @2:"),
    // A loop with two entries.
    ("mov.u32 N, 3; setp.C %p1, V, X; @%p1 bra @2; @1: S @2: S sub.s32 N, N, 1;"
     "setp.gt.s32 %p1, N, 0; @%p1 bra @1;"),
    ("mov.u32 N, %r2; @1: mad.wide.s32 %x1, N, 4, %data; ld.u32 %r5, [%x1]; add.u32 V, V, %r5; S"
     "add.u32 N, N, 100; setp.lt.s32 %p1, N, 250; @%p1 bra @1;"),
};

// Every thread of the block comes to these, though not always to the same instruction.
const std::vector<std::string> meetings = {
    ("mov.u32 %r5, board; mad.lo.u32 %r6, %r2, 4, %r5; st.shared.u32 [%r6], V; barrier.sync 0;"
     "and.b32 %r6, V, 7; mad.lo.u32 %r6, %r6, 4, %r5; ld.shared.u32 V, [%r6]; barrier.sync 0;"),
    "setp.C %p1, V, X; @%p1 bra @1; S barrier.sync 1; S bra @2; @1: barrier.sync 1; S @2:",
    "setp.C %p1, V, X; barrier.red.popc.u32 V, 2, %p1;",
    "shfl.sync.bfly.b32 V, V, K, 31, -1;",
    "shfl.sync.up.b32 V|%p2, V, K, 0x1000, -1;",
    "shfl.sync.idx.b32 V, V, V, 31, -1;",
    "setp.C %p1, V, X; vote.sync.ballot.b32 V, %p1, -1;",
    "setp.C %p1, V, X; vote.sync.ballot.b32 %r7, %p1, -1; @%p1 redux.sync.add.u32 V, V, %r7;",
    ("setp.C %p1, V, X; @%p1 bra @1; S shfl.sync.down.b32 V, V, 1, 31, -1; bra @2;"
     "@1: shfl.sync.down.b32 V, V, 2, 31, -1; @2:"),
};

class Writer {
public:
  explicit Writer(unsigned seed) : random_(seed) {}

  std::string kernel() {
    std::string text = prologue;
    text += "setp.eq.u32 %p2, %r2, 3;\n";
    for (int i = 0; i < 5; ++i)
      text += below(3) == 0 ? expand(pick(meetings), 1) : sequence(0);
    text += expand("setp.C %p1, V, X; @%p1 exit; S", 1);
    return text + epilogue;
  }

private:
  unsigned below(unsigned bound) { return random_() % bound; }
  std::string pick(const std::vector<std::string> &from) { return from[below(from.size())]; }
  std::string variable() { return "%r" + std::to_string(10 + below(8)); }

  std::string sequence(unsigned depth) {
    std::string text;
    for (unsigned count = 1 + below(2); count > 0; --count)
      text += expand(pick(below(2 + 2 * depth) == 0 && depth < 3 ? constructs : statements), depth);
    return text;
  }

  std::string expand(const std::string &pattern, unsigned depth) {
    const std::string label = "L" + std::to_string(labels_++) + "_";
    std::string text;
    for (std::size_t i = 0; i < pattern.size(); ++i)
      switch (pattern[i]) {
      case 'V':
        text += variable();
        break;
      case 'X':
        text += below(2) ? variable()
                         : pick({"0", "1", "7", "15", "16", "31", "32", "63", "-1", "-32", "1000"});
        break;
      case 'K':
        text += std::to_string(below(7));
        break;
      case 'C':
        text += pick({"lt.u32", "lt.s32", "gt.u32", "ge.s32", "le.u32", "eq.u32", "ne.u32"});
        break;
      case 'N':
        text += "%r" + std::to_string(20 + depth);
        break;
      case 'S':
        text += sequence(depth + 1);
        break;
      default:
        text += pattern[i] == '@' && pattern[i + 1] != '%' ? label : std::string(1, pattern[i]);
      }
    return text + "\n";
  }

  std::mt19937 random_;
  unsigned labels_ = 0;
};

} // namespace

std::string randomKernel(unsigned seed) {
  return kernelWith(Writer(seed).kernel(), R"(
    .func (.reg .b32 r) mix(.reg .b32 a, .reg .b32 b) {
      .reg .pred p; mov.u32 r, a; setp.lt.u32 p, a, b; @p ret; mad.lo.u32 r, a, 3, b;
    })");
}

} // namespace opencuda::vgpu::test
