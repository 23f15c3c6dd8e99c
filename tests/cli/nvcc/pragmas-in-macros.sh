#!/usr/bin/env bash
# A macro may expand to a #pragma, which lasts to the end of its line.
# shellcheck source=tests/cli/common.sh
source "$(dirname "$0")/../common.sh"

cat >k.cu <<'END'
#define UNROLL #pragma unroll
#define NEVER #pragma unroll 1
#define LOOP NEVER
#define PACK #pragma pack(push, 1)
#define UNPACK #pragma pack(pop)
#define QUOTE(x) #x
#define TEXT(x) QUOTE(x)
PACK
PACK
UNPACK
struct Packed { char c; int i; };
UNPACK
struct Padded { char c; int i; };
static_assert(sizeof(Packed) == 5 && sizeof(Padded) == 8, "");
static_assert(sizeof(TEXT(UNROLL)) == sizeof("#pragma unroll"), "");

template <int N> struct Loops {
  __device__ void run() {
    UNROLL
    for (int i = 0; i < 200; ++i) asm volatile("// whole");
    LOOP
#if 1
    for (int i = 0; i < 4; ++i) asm volatile("// never");
#endif
    UNROLL N
    for (int i = 0; i < 300; ++i) asm volatile("// thrice");
  }
};
__global__ void k() { Loops<3>().run(); }
END
succeeds opencuda-nvcc -ptx k.cu
for expected in whole:200 never:1 thrice:3; do
  [[ $(grep -c "// ${expected%:*}" k.ptx) == "${expected#*:}" ]] || fail "not $expected in k.ptx"
done
